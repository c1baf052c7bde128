"""What journals are full of, and nobody wants kept."""

import re

from strata.language.claims import claim_of
from strata.language.cues import pattern
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK

_COMMANDS = "git|np[mx]|pnpm|yarn|pip|uv|docker|kubectl|make|cargo|ls|cd|curl|sudo|python3?|node|ssh|pytest|grep|cat|rm"
_KINDS = {
    "a heartbeat": pattern(
        r"heartbeats?\W+(?:\w+\W+){0,2}?(?:ok|nominal|normal|complete|running|passed|cycles?|checks?|status)|"
        r"^[\W\d]*heartbeat|心跳(?:正常|检查|检测)|no_reply"
    ),
    "a greeting": pattern(
        r"^[\W\d]*(?:good (?:morning|afternoon|evening|night)|hello|hi|hey|thanks|thank you|bye|end of (?:day|daily|"
        r"log)|早上好|早安|晚安|你好|谢谢)(?![a-z])"
    ),
    "template text": pattern(
        r"\{\{|<%|^\W*(?:tbd|n/a|none|todo|placeholder|lorem ipsum.*|待填写?|暂无|无)\W*$|"
        r"^\W*(?:generated|last updated|updated|date|day|time|timezone|weather|生成时间|更新时间|日期|天气)\W*[:：]"
    ),
    "a status line": pattern(
        r"^[\W\d]*(?:no|zero|nothing|quiet|all quiet|routine)\b(?! (?:longer|one)\b)|"
        r"\bnothing (?:new|to (?:report|do))\b|\bno (?:new|pending|significant|unread) \w+|"
        r"\ball (?:\w+ ){0,3}(?:ok|green|healthy|nominal|normal|passing|passed|pass|clear|good)\b|"
        r"\b(?:ok|healthy|nominal|stable|idle|as usual|as expected)\W*$|\bhttp 200\b|"
        r"\b(?:ran|running|completed|finished|passed|sent|delivered|generated|executing) (?:\w+ )?(?:successfully|"
        r"normally|fine|ok|without (?:issues?|errors?))\b|"
        r"\b(?:finished|completed|ran|took|done) in \d|\d+/\d+ (?:tests?|pass|done|checks?)|\d\s?°[cf]|"
        r"\b(?:disk|cpu|uptime|load)\b\W+(?:\w+ )?\d+%|"
        r"^\W*(?:status|health|状态)\W*[:：]|一切正常|运行正常|无异常|没有新|无新|例行"
    ),
}
_COMMAND = pattern(rf"^(?:\w+:? ){{0,1}}`[^`]+`\W*$|^\$ |^(?:{_COMMANDS}) (?:[^\s]+ ?){{0,2}}(?:$|--?\w)")


def noise(markdown: str) -> str:
    """What kind of routine this is, or nothing if it may be worth keeping."""
    text = plain(markdown[:1_000])
    if kind := next((kind for kind, cue in _KINDS.items() if cue.search(text)), ""):
        return kind
    return "a bare command" if _COMMAND.search(markdown[:1_000]) else ""


def is_fragment(markdown: str) -> bool:
    """Whether it cannot stand alone: too short, cut off, or leaning on the sentence before."""
    text = plain(markdown)
    claim = claim_of(markdown)
    unfinished = re.search(r"(?:[:：,，、…]|\.\.\.|\b(?:and|or|but|the|to|of|with|because|that))$", text)
    leaning = re.match(
        r"(?i)(?:(?:it|this|that|they|these|those) (?:is|was|are|were|has|have|works|will|should)|and|but|or|which|"
        r"because|so that)\b",
        text,
    )
    return len(claim.words) < 3 or len(claim.words - claim.values) < 2 or bool(unfinished or leaning) or MASK in text


def shape(markdown: str) -> frozenset[str]:
    """What stays the same when a line is written again each day with other numbers."""
    claim = claim_of(markdown)
    return claim.words - claim.values

"""What journals are full of, and nobody wants kept."""

import re

from strata.language.claims import claim_of
from strata.language.cues import Cue
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK

STATUS_LINE = "a status line"

_A_RULE = Cue(r"\b(?:must|should|never|always|because|has to)\b|必须|因为")
_KINDS = {
    "a heartbeat": Cue(
        r"heartbeats?\W+(?:\w+\W+){0,2}?(?:ok|nominal|normal|complete|running|passed|cycles?|checks?|status)",
        r"^[\W\d]*heartbeat|心跳(?:正常|检查|检测)|no_reply",
    ),
    "a greeting": Cue(
        r"^[\W\d]*(?:good (?:morning|afternoon|evening|night)|hello|hi|hey|thanks|thank you|bye)(?![a-z])",
        r"^[\W\d]*(?:end of (?:day|daily|log)|早上好|早安|晚安|你好|谢谢)",
    ),
    "template text": Cue(
        r"\{\{|<%|^\W*(?:tbd|n/a|none|todo|placeholder|lorem ipsum.*|待填写?|暂无|无)\W*$",
        r"^\W*(?:generated|last updated|updated|date|day|time|timezone|weather)\W*[:：]",
        r"^\W*(?:生成时间|更新时间|日期|时区|天气)\W*[:：]",
    ),
    STATUS_LINE: Cue(
        r"\b(?:is|are) (?:all |still )?(?:green|empty|clear|nice|fine|sunny|quiet|up to date)\b|^\W*weather\b",
        r"^[\W\d]*(?:no|zero|nothing|quiet|all quiet|routine)\b(?! (?:longer|one)\b)",
        r"\bnothing (?:new|to (?:report|do))\b|\bno (?:new|pending|significant|unread) \w+",
        r"\ball (?:\w+ ){0,3}(?:ok|green|healthy|nominal|normal|passing|passed|pass|clear|good|operational)\b",
        r"\b(?:ok|healthy|nominal|stable|idle|as usual|as expected)\W*$|\bhttp 200\b",
        r"\b(?:ran|running|completed|finished|passed|sent|delivered|generated|executing) (?:\w+ )?"
        r"(?:successfully|normally|fine|ok|without (?:issues?|errors?))\b",
        r"\b(?:finished|completed|ran|took|done) in \d|\d+/\d+ (?:tests?|pass|done|checks?)|\d\s?°[cf]",
        r"\b(?:disk|cpu|uptime|load)\b\W+(?:\w+ ){0,2}\d+%|^\W*(?:status|health|状态)\W*[:：]",
        r"一切正常|运行正常|无异常|没有新|无新|例行",
    ),
}
_PROGRAMS = "git|np[mx]|pnpm|yarn|pip|uv|docker|kubectl|make|cargo|ls|cd|curl|sudo|python3?|node|ssh|pytest|grep|cat|rm"
_COMMAND = Cue(r"^(?:\w+:? )?`[^`]+`\W*$|^\$ ", rf"^(?-i:{_PROGRAMS}) (?:\S+ ){{0,2}}(?:\S+$|--?\w)")
_UNFINISHED = Cue(r"(?:[:：,，、…]|\.\.\.|\b(?:and|or|but|the|to|of|with|because|that))$")
_LEANING = Cue(
    r"(?:it|this|that|they|these|those) (?:is|was|are|were|has|have|works|will|should)\b",
    r"(?:and|but|or|which|because|so that)\b",
)


def noise(markdown: str) -> str:
    """What kind of routine this is, or nothing if it may be worth keeping."""
    text = plain(markdown[:1_000])
    kind = next((kind for kind, cue in _KINDS.items() if cue.search(text)), "")
    if kind and not (kind == STATUS_LINE and _A_RULE.search(text)):
        return kind
    return "a bare command" if _COMMAND.search(markdown[:1_000]) else ""


def is_fragment(markdown: str) -> bool:
    """Whether it cannot stand alone: too short, cut off, or leaning on the sentence before."""
    text, claim = plain(markdown), claim_of(markdown)
    too_short = len(claim.words) < 3 or len(claim.words - claim.values) < 2
    only_links = not re.sub(r"\[\[[^\]]*\]\]|\W", "", markdown)
    return too_short or only_links or bool(_UNFINISHED.search(text) or _LEANING.match(text)) or MASK in text


def shape(markdown: str) -> frozenset[str]:
    """What stays the same when a line is written again each day with other numbers."""
    claim = claim_of(markdown)
    return claim.words - claim.values

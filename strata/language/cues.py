"""The words by which a journal says that it decided, finished, is stuck, learned or still has to."""

import re
from enum import Enum

from strata.markdown.quoting import plain
from strata.model.note import Entry, Kind


class Topic(Enum):
    DECISION = "Decisions"
    DONE = "Finished"
    BLOCKER = "Blockers"
    LESSON = "Lessons"
    OPEN = "Open tasks"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_LEAD = r"^[\W\d_]*(?:[ap]m\b\W*)?(?:[\w-]+ ?[:：] *)?(?:(?:i|we|also|finally|today|just|have|has) )*"
_TAGS = {
    Topic.DECISION: ("decision", "decided", "决定", "决策"),
    Topic.LESSON: ("lesson", "learning", "til", "教训", "经验"),
    Topic.BLOCKER: ("blocker", "blocked", "阻塞"),
    Topic.DONE: ("done", "milestone", "完成", "里程碑"),
    Topic.OPEN: ("todo", "待办"),
}
_SENTENCES = {
    Topic.DECISION: pattern(
        r"(?<!not )(?<!n't )(?<!yet )\b(?:decided|agreed (?:to|on|that)|settled on|opted (?:for|to)|chose)\b|"
        r"\bdecision ?[:：]|"
        rf"{_LEAD}(?:going with|will go with|went with)\b|(?<![未没待])决定|决策[:：]|选定|敲定|确定(?:使用|采用)|改用"
    ),
    Topic.LESSON: pattern(
        r"\b(?:lessons?(?: learned)?|learnings?|til|gotcha|takeaway|root cause) ?[:：]|"
        r"\blearn(?:ed|t) (?:that|the|to|how|not)\b|"
        rf"{_LEAD}(?:learn(?:ed|t)|reali[sz]ed)\b|\bturn(?:s|ed) out\b|教训|经验[:：]|学到|踩坑|根因|根本原因"
    ),
    Topic.BLOCKER: pattern(
        rf"\bblocked\b|\bblocker\b|\bstuck (?:on|at|with)\b|{_LEAD}(?:still )?waiting (?:on|for)\b|"
        rf"\bstill (?:failing|broken)\b|"
        r"\b(?:cannot|can't) (?:proceed|continue)\b|被?阻塞(?![式的])|受阻|卡在|卡住|^\W*等待"
    ),
    Topic.OPEN: pattern(
        rf"{_LEAD}(?:todo\b|to-do\b|next(?: steps?| actions?)? ?[:：]|need to\b)|^\W*(?:待办|下一步|明天要?)"
    ),
    Topic.DONE: pattern(
        rf"{_LEAD}(?:finished|completed|shipped|released|deployed|launched|fixed|merged|implemented|resolved|migrated|"
        r"published|delivered|done ?[:：])|\b(?:is|are|was|now) (?:done|finished|completed?|live|shipped|"
        r"fixed)\W*$|(?<!not )(?<!be )\b(?:deployed|shipped|released)\W*$|"
        r"(?<![未没待要])完成了|已(?:经)?(?:完成|修复|上线|发布|解决|部署)|^\W*(?:完成|修复|上线|发布|解决|实现)|"
        r"(?:修复|上线|发布|解决)了|(?<![未没待])(?:完成|上线)\W*$"
    ),
}
_HEADINGS = {
    Topic.DECISION: pattern(r"^\W*(?:\w+ )?decisions?(?: made)?\W*$|^\W*(?:关键|今日)?(?:决定|决策)\W*$"),
    Topic.LESSON: pattern(
        r"^\W*(?:\w+ )?(?:lessons?|learnings?|takeaways?|insights?)\b|what i learned|教训|"
        r"^\W*(?:关键|核心)(?:发现|洞察)|^\W*经验"
    ),
    Topic.BLOCKER: pattern(r"^\W*(?:blockers?|blocked|known issues?)\b|^\W*(?:阻塞|卡点|遇到的?问题)"),
    Topic.OPEN: pattern(
        r"^\W*(?:to-?dos?|next(?: steps?| actions?)?|action items|open (?:tasks|items)|tomorrow|follow-?ups?)\W*$|"
        r"^\W*(?:待办|下一步|明日计划)"
    ),
    Topic.DONE: pattern(
        r"^\W*(?:(?:tasks?|work) )?(?:completed?|done|finished|accomplish\w+|shipped)(?: today| tasks| work)?\W*$|"
        r"^\W*(?:今日|已)?完成(?:项|事项|的工作)?\W*$"
    ),
}
_DENIED = pattern(
    r"^\W*(?:no|none|nothing|n/a|无|暂无|没有)(?![a-z-])|\b(?:no longer|not|un)[ -]?blocked\b|\bno blockers?\b|"
    r"[:：]\W*(?:none|nothing|n/a|无|暂无)\b"
)
_FINISHED_HEADING = pattern(r"✅\s*(?:keep|done|完成)?\s*$")

CONFIRMED = pattern(
    r"(?<!not )(?<!be )(?<!n't )(?<!yet )\b(?:confirmed|decided|verified|validated|agreed|settled|approved|"
    r"finali[sz]ed|chosen|proven|signed off)\b|"
    r"#(?:decision|confirmed)\b|(?<![未待没需要])(?:确认|确定|决定|验证通过|已验证|敲定|选定)"
)
TENTATIVE = pattern(
    r"\b(?:maybe|perhaps|might|probably|possibly|tbd|unsure|to try|for now|temporar\w+|workaround|unclear|unknown|"
    r"may need)\b|[?？]\W*$|也许|可能|暂时|暂定|临时|待定"
)
PREFERENCE = pattern(
    r"\b(?:user|owner|i|he|she|they|(?-i:[A-Z][a-z]+)) (?:always |strongly )?(?:prefers?|dislikes?|hates?|"
    r"insists)\b|\buser (?:likes|wants)\b|^\W*prefers\b|#preference\b|用户(?:偏好|喜欢|希望|不喜欢|要求)"
)
GENERAL_LESSON = pattern(
    r"\b(?:in general|(?:every|any|all|across) projects?)\b|^\W*(?:general )?lesson(?: learned)?\W*[:：]|#lesson\b|"
    r"所有项目|任何项目|^\W*(?:通用)?(?:经验)?教训"
)


def topic_of(entry: Entry) -> Topic | None:
    """What a journal entry is, by its check box, its tags, its own words or, last, what it stands under."""
    if entry.task:
        return Topic.DONE if entry.task in "xX" else None if entry.task == "-" else Topic.OPEN
    text = plain(entry.text)
    for topic, names in _TAGS.items():
        if any(map(entry.has_tag, names)):
            return topic
    if _DENIED.search(text):
        return None
    if stated := next((topic for topic, cue in _SENTENCES.items() if cue.search(text[:300])), None):
        return stated
    if entry.parent and entry.parent.kind is Kind.ITEM:
        return heading_topic(entry.parent.text)
    return heading_topic(entry.headings[-1].text) if entry.headings else None


def heading_topic(heading: str) -> Topic | None:
    text = plain(heading)
    return next((topic for topic, cue in _HEADINGS.items() if cue.search(text)), None) if len(text) < 40 else None


def is_finished_heading(heading: str) -> bool:
    """`### Importer rewrite ✅`, and not `### ✅ Results`."""
    return bool(_FINISHED_HEADING.search(heading))

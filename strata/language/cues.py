"""The words by which a journal says that it decided, finished, is stuck, learned or still has to."""

import re
from enum import Enum
from functools import cached_property, lru_cache

from strata.markdown.quoting import plain
from strata.model.note import Entry, Kind


class Topic(Enum):
    DECISION = "Decisions"
    DONE = "Finished"
    BLOCKER = "Blockers"
    LESSON = "Lessons"
    OPEN = "Open tasks"


class Cue:
    """Any of several expressions, in any letter case. Most runs need few, so each is compiled when first used."""

    def __init__(self, *alternatives: str) -> None:
        self._source = "|".join(alternatives)

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self._pattern.match(text)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)


# A time, a label and a few small words may stand before the verb.
LEAD = r"^[\W\d_]*(?:[ap]m\b\W*)?(?:[\w -]{1,30}[:：] *)?(?:(?:i|we|also|finally|today|just|have|has) )*"

_TAGS = {
    Topic.DECISION: ("decision", "decided", "决定", "决策"),
    Topic.LESSON: ("lesson", "learning", "til", "教训", "经验"),
    Topic.BLOCKER: ("blocker", "blocked", "阻塞"),
    Topic.DONE: ("done", "milestone", "完成", "里程碑"),
    Topic.OPEN: ("todo", "待办"),
}
_SENTENCES = {
    Topic.DECISION: Cue(
        r"(?<!not )(?<!n't )(?<!yet )(?<!never )\b(?:decided|agreed (?:to|on|that)|settled on|opted (?:for|to)|"
        r"chose)\b",
        rf"\bdecision ?[:：]|{LEAD}(?:going with|will go with|went with)\b",
        r"(?<![未没待])决定(?!行|性)|决策[:：]|选定|敲定|确定(?:使用|采用)|改用",
    ),
    Topic.LESSON: Cue(
        r"\b(?:lessons?(?: learned)?|learnings?|til|gotcha|takeaway|root cause) ?[:：]",
        rf"\blearn(?:ed|t) (?:that|the|to|how|not)\b|{LEAD}(?:learn(?:ed|t)|reali[sz]ed)\b|\bturn(?:s|ed) out\b",
        r"教训|经验[:：]|学到|踩坑|根因|根本原因",
    ),
    Topic.BLOCKER: Cue(
        rf"\bblocked\b|\bblocker\b|\bstuck (?:on|at|with)\b|{LEAD}(?:still )?waiting (?:on|for)\b",
        r"\bstill (?:failing|broken)\b|\b(?:cannot|can't) (?:proceed|continue)\b",
        r"阻塞(?![式的])|受阻|卡在|卡住|^\W*等待",
    ),
    Topic.OPEN: Cue(
        rf"{LEAD}(?:todo\b|to-do\b|next(?: steps?| actions?)? ?[:：]|need to\b|remember to\b|don't forget\b)",
        r"^\W*(?:待办|下一步|明天|还需要|记得)",
    ),
    Topic.DONE: Cue(
        rf"{LEAD}(?:finished|completed|shipped|released|deployed|launched|fixed|merged|implemented|resolved)\b",
        rf"{LEAD}(?:migrated|published|delivered|done ?[:：])",
        r"\b(?:is|are|was|now) (?:done|finished|completed?|live|fixed)\W*$",
        r"(?<!not )(?<!be )\b(?:deployed|shipped|released)\W*$",
        r"(?<![未没待要])完成了|已经?(?:完成|修复|上线|发布|解决|部署)|^\W*(?:完成|修复|上线|发布|解决|实现)",
        r"(?:修复|上线|发布|解决)了|(?<![未没待])(?:完成|上线)\W*$",
    ),
}
_HEADINGS = {
    Topic.DECISION: Cue(r"^\W*(?:\w+ )?decisions?(?: made)?\W*$", r"^\W*(?:关键|今日)?(?:决定|决策)\W*$"),
    Topic.LESSON: Cue(
        r"^\W*(?:\w+ )?(?:lessons?|learnings?|takeaways?|insights?)\b|what i learned",
        r"教训|^\W*(?:关键|核心)(?:发现|洞察)|^\W*经验",
    ),
    Topic.BLOCKER: Cue(r"^\W*(?:blockers?|blocked|known issues?)\b", r"^\W*(?:阻塞|卡点|遇到的?问题)"),
    Topic.OPEN: Cue(
        r"^\W*(?:to-?dos?|next(?: steps?| actions?| directions)?|action items|open (?:tasks|items))\W*$",
        r"^\W*(?:tomorrow|follow-?ups?)\W*$|^\W*(?:待办|下一步)",
        r"^\W*(?:not done|unfinished|remaining|next week|plans? for (?:tomorrow|next week)|tomorrow's plans?)\W*$",
        r"^\W*(?:(?:明[日天]|下周|后续)的?(?:计划|安排|任务)|明[日天]\W*$|[未待]完成)",
    ),
    Topic.DONE: Cue(
        r"^\W*(?:(?:tasks?|work) )?(?:completed?|done|finished|accomplish\w+|shipped)(?: today| tasks| work)?\W*$",
        r"^\W*(?:今日|已)?完成(?:项|事项|的工作)?\W*$",
    ),
}
_DENIED = Cue(
    r"(?:^|[:：])\W*(?:no|none|nothing|n/a|无|暂无|没有)(?: (?:new|yet|so far|today|created today|"
    r"to report))?(?:\W*$|\.)",
    r"\b(?:no longer|not|un)[ -]?blocked\b|\bno (?:new |major |significant )?(?:blockers?|decisions?|lessons?|"
    r"issues?|tasks?)\b",
)
_CLEARED = Cue(
    r"\bblocker\b.{0,30}(?<!not )(?<!be )(?<!yet )(?<!n't )\b(?:resolved|cleared|lifted|gone|fixed)\W*$",
    r"阻塞.{0,6}(?:已经?(?:解除|解决|消除)|(?:解除|解决)了)",
)
# Chinese words a task as it words its completion, and so may English: `完成文档`, `Get it shipped`.
_IN_THE_PAST = Cue(r"已|了|✅|#\w|\b(?:was|were|now|already)\b", rf"{LEAD}(?:[a-z]+(?<!ne)ed|done)\b")
_A_QUESTION = Cue(r"^[^.。;；:：]*[?？]\W*$")
_STRUCK_OUT = re.compile(r"~~.+?~~")
_FINISHED_HEADING = Cue(r"✅\s*(?:keep|done|完成|已完成)?\s*$")

DECIDED = _SENTENCES[Topic.DECISION]
CONFIRMED = Cue(
    r"(?<!not )(?<!be )(?<!n't )(?<!yet )(?<!never )\b(?:confirmed|decided|verified|validated|agreed|settled|approved|"
    r"finali[sz]ed|chosen|proven|signed off)\b",
    r"#(?:decision|confirmed)\b|(?<![未待没不需要])(?:确认|确定|决定(?!行|性)|验证通过|已验证|敲定|选定)",
)
TENTATIVE = Cue(
    r"\b(?:maybe|perhaps|might|probably|possibly|tbd|unsure|unclear|unknown|to try|may need)\b|[?？]\W*$",
    r"\b(?:for now|temporar\w+|workaround|whether)\b|是否|不确定|也许|可能|暂时|暂定|临时|待定",
)
PREFERENCE = Cue(
    r"\b(?:user|owner|i|he|she|they|(?-i:[A-Z][a-z]+)) (?:always |strongly )?(?:prefers?|dislikes?|hates?|insists)\b",
    r"\buser (?:always )?(?:likes|wants)\b|^\W*prefers\b|^\W*(?:user )?preference\W*:|#preference\b",
    r"用户(?:偏好|喜欢|希望|不喜欢|要求)",
)
GENERAL_LESSON = Cue(
    r"\b(?:in general|(?:every|any|all|across) projects?)\b|^\W*(?:general )?lesson(?: learned)?\W*[:：]|#lesson\b",
    r"所有项目|任何项目|^\W*(?:通用)?(?:经验)?教训",
)


def topic_of(entry: Entry) -> Topic | None:
    """What a journal entry is: by what it says itself or, failing that, by what it stands under."""
    stated, under = stated_topic(entry), _inherited_topic(entry)
    if stated is Topic.DONE and under is Topic.OPEN and not entry.task and not _IN_THE_PAST.search(plain(entry.text)):
        return Topic.OPEN
    if stated or not under:
        return stated
    return None if entry.task or _DENIED.search(plain(entry.text)) else under


def stated_topic(entry: Entry) -> Topic | None:
    """By its check box, its tags or its words."""
    if entry.task:
        return Topic.DONE if entry.task in "xX" else None if entry.task == "-" else Topic.OPEN
    if tagged := next((topic for topic, names in _TAGS.items() if entry.tags and any(map(entry.has_tag, names))), None):
        return tagged
    text = plain(standing(entry))[:300]
    topic = next((topic for topic, cue in _SENTENCES.items() if cue.search(text)), None)
    if not topic or _DENIED.search(text) or (topic is not Topic.OPEN and _A_QUESTION.match(text)):
        return None
    return Topic.DONE if topic is Topic.BLOCKER and _CLEARED.search(text) else topic


def standing(entry: Entry) -> str:
    """Its text, less what is struck out."""
    return _STRUCK_OUT.sub("", entry.text).strip()


def _inherited_topic(entry: Entry) -> Topic | None:
    if entry.parent and entry.parent.kind is Kind.ITEM:
        return heading_topic(entry.parent.text)
    return heading_topic(entry.headings[-1].text) if entry.headings else None


@lru_cache(maxsize=1_000)
def heading_topic(heading: str) -> Topic | None:
    text = plain(heading)
    return next((topic for topic, cue in _HEADINGS.items() if cue.search(text)), None) if len(text) < 40 else None


def is_finished_heading(heading: str) -> bool:
    """`### Importer rewrite ✅`, and not `### ✅ Results`."""
    return bool(_FINISHED_HEADING.search(heading))

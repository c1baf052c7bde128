"""Whether a journal line states something that will still be true, or only tells what happened."""

from strata.language.claims import claim_of
from strata.language.cues import CONFIRMED, LEAD, PREFERENCE, Cue, Topic, stated_topic
from strata.language.words import CJK_RUN
from strata.markdown.quoting import plain
from strata.model.note import Entry

_MILESTONE_REACHED = Cue(
    rf"{LEAD}(?:completed|finished|reached)\b.*\b(?:milestone|migration|phase \d|mvp|beta|rollout|v\d)",
    r"\b(?:milestone|phase \d+|mvp|migration)\b[^.;:%]{0,30}(?:\b(?:complete|completed|done|reached)\b|完成)",
    r"^\W*(?:milestone|里程碑)\W*[:：]|\b(?:is now live|went live|in production now)\b",
    rf"{LEAD}(?:deployed|rolled out)\b.*\bproduction",
    r"(?:达成|完成).{0,6}里程碑|里程碑.{0,6}(?:达成|完成)|(?:正式|已|成功)上线|上线了",
)
_WE_RELEASED = Cue(rf"{LEAD}(?:released|shipped|launched|published)\b", r"^[\W\d]*(?:正式|已)?发布了?")
_RELEASED = Cue(r"\b(?:released|shipped|launched|is live)\b|(?:上线|发布)(?:了|成功|完成|\W*$)|(?:正式|已|成功)发布")
_A_PRODUCT = Cue(r"\bv?\d+\.\d+|\bv\d|\b(?:version|beta|mvp|app|site|website|feature|customers|users)\b|版本")
_NOT_YET = Cue(
    r"\b(?:will|plan(?:ned|s)?|going to|tomorrow|should|need|not|when|once|if|before|until|goal|target)\b|n't",
    r"\bnext (?:week|month|sprint|\w+day)\b|\b(?:failed|rolled back|reverted|the lock)\b",
    r"计划|准备|预计|将|明天|下周|目标|未|没|待|失败|回滚",
)

_COUNTS_DAYS = Cue(r"\(\d+ days\)|\d\+ days\b|\bday \d+|连续\s*\d+")
_HEALTH = Cue(
    r"[✅❌⚠]|\b(?:healthy|unhealthy|operational|unspecified|needs (?:review|investigation)|still needs)\b|健康"
)
_PASSING = Cue(
    r"\b(?:today|tonight|this (?:morning|evening|week)|currently|right now|ongoing|pending|in progress|failing)\b",
    r"今天|今日|目前",
)
_ABOUT_TODAY = Cue(r"\W*(?:today (?:is|was)\b|今天是)")
_MEASURE = Cue(
    r"\d\s*(?:→|->)\s*\d|\(\+\d+|\d+%|[:：]\s*0\b",
    r"\b\d+\+? (?:\w+ )?(?:tests?|lines|files|commits|cycles|tasks|errors|failures|active|unread)\b",
)
_DOING = Cue(
    rf"{LEAD}(?!decided|remembered|noted|noticed|learned|confirmed|discovered|switched|need|speed)[a-z]{{3,}}ed\b",
    rf"{LEAD}(?:ran|read|sent|wrote|met|did|went|had|took|made|got|built|kept|spent|ate|spoke|paid|continue)\b",
    rf"{LEAD}(?:work|read|runn|check|look)ing\b",
    r"\b(?:sent|delivered|generated|created|updated|committed|pushed|uploaded|rotated|applied|added|ran)\b",
    r"^(?:[\w-]+[:：])?[\W\d]*(?:继续|查看|检查|阅读|整理|更新|提交|运行|处理|回复|开会|参加|添加|新增|完成)",
)

_LASTING = Cue(
    r"\b(?:is|are|must|needs?|requires?|uses?|lives?|listens?|runs|expires?|never|always|because|cannot|can't)\b",
    r"\b(?:doesn't|does not|has to|have to|root cause|defaults?|port \d+)\b",
    r"必须|需要|只能|不能|不要|不支持|默认|(?<=\w)使用(?=\w)|位于|放在|存放|监听|因为|(?<![还但于总])是(?![否])|端口",
)
_VERB = r"(?:[a-z]{2,}(?<![isu])s|can|will|should|have|do|need|use|prefer|go|run|live|take|come|fail|work|stay)"
_SUBJECT_AND_VERB = Cue(
    rf"^(?:the|an?|our|my|all|every) (?:[\w'’./~-]+ ){{1,6}}?{_VERB} \w",
    rf"^(?:[\w'’./~-]+ ){{1,6}}?{_VERB} (?:the|an?|on|in|at|to|out|after|when|if|every|with|only|from|by|\d+)\b",
    r"^\w{2,}[在用要有叫为]\w{3,}",
)
_LABELLED_ADDRESS = Cue(r"^[^:：]{3,40}[:：]\s*(?:\d+\.\d+\.\d+|[\w.-]+:\d{2,5}\b)")
_NO_SUBJECT = Cue(
    r"^[\W\d]*(?:handle|return|respect|support|follow|skip|add|provide|enable|allow|include|create|keep|make)s?\b",
    r"^[\W\d]*(?:both\b|cannot\b|[\w.#]+\(|_\w+)|(?<!must )\breturns?\b",
    r"^\W*[\w./~:-]+[./][\w/-]+\s*(?:\([^()]*\)|[-—:] .{0,40})?$",
)
_WORK_LOG = Cue(r"\b(?:tests?|testing|implementation|baseline|potential|future|ideas?)\b|测试|统计|摘要|亮点")


def is_milestone(entry: Entry, names_a_project: bool) -> bool:
    if entry.task not in ("", "x", "X"):
        return False
    text = plain(entry.text)
    if entry.has_tag("milestone") or entry.has_tag("里程碑"):
        return bool(entry.task) or not _NOT_YET.search(text)
    # Anyone's product can be released; only one of the user's own is a milestone.
    released = _RELEASED.search(text) if names_a_project else _WE_RELEASED.search(text) and _A_PRODUCT.search(text)
    reached = released or _MILESTONE_REACHED.search(text)
    return bool(reached) and not _NOT_YET.search(text) and not _COUNTS_DAYS.search(text)


def why_no_fact(entry: Entry, names_a_project: bool) -> str:
    """Why a line that recurs is still nothing to keep, or nothing if it is. One about no project must do more."""
    text = plain(entry.text)
    if _is_meant(entry):
        return ""
    lasting = _LASTING.search(text) or CONFIRMED.search(text)
    if _HEALTH.search(text) or (not lasting and _MEASURE.search(text)):
        return "it is a status line"
    if not lasting and _DOING.search(text):
        return "it tells what was done, not what is so"
    if (_PASSING.search(text) and not lasting) or _ABOUT_TODAY.match(text) or _COUNTS_DAYS.search(text):
        return "it is true of that day only"
    if names_a_project:
        says_something = claim_of(text).values or CJK_RUN.search(text) or text.count(":") > 1
        is_statement = lasting or says_something or _SUBJECT_AND_VERB.match(text.replace(":", "", 1))
        return "" if is_statement else "it is a fragment, which would not stand alone"
    if _NO_SUBJECT.search(text):
        return "it does not say what it is about"
    if any(_WORK_LOG.search(heading.text) for heading in entry.headings[-1:] if heading.level > 1):
        return "it is a detail of a work log"
    is_statement = lasting or _SUBJECT_AND_VERB.match(text) or _LABELLED_ADDRESS.match(text)
    return "" if is_statement else "it is a fragment, which would not stand alone"


def weight(entry: Entry) -> float:
    """How much a line reads like knowledge."""
    text = plain(entry.text)
    return 1.5 * _is_meant(entry) + bool(_LASTING.search(text)) - bool(_PASSING.search(text))


def _is_meant(entry: Entry) -> bool:
    """Whether its own words or tags make it a decision, a lesson or a preference."""
    return stated_topic(entry) in (Topic.DECISION, Topic.LESSON) or bool(PREFERENCE.search(plain(entry.text)))

"""What every host, hook and plugin may add to a prompt."""

import re

from strata.model.asking import TASK, TRIAL

_OPENS_AN_ELEMENT = re.compile(
    r"(?m)^[ \t]*<(skill|[a-z]{1,20}(?:[-_][a-z]{1,20}){1,4})(?: [^<>\n]{0,500})?>|"
    r"<(system-reminder)>|<!-- strata:begin -->"
)
_NAMES_AN_INJECTION = re.compile(r"context|memor|reminder|hook|^ide_|system|instructions|notification|skill|aborted")
_MOST_INJECTIONS = 100
_COMMAND = re.compile(r"/[\w:.-]{1,60}(?:\s++(?!is |are |has )|$)")
_FEWEST_WORDS_AFTER_A_COMMAND = 4


def without_injections(text: str) -> str:
    """Less Strata's block, elements such as `<system-reminder>`, and any that stand before the first typed word."""
    kept, position = list[str](), 0
    for _ in range(_MOST_INJECTIONS):
        if not (opening := _OPENS_AN_ELEMENT.search(text, position)):
            break
        name = opening[1] or opening[2]
        closing = f"</{name}>" if name else "<!-- strata:end -->"
        end = text.find(closing, opening.end())
        is_first = not "".join([*kept, text[position : opening.start()]]).strip()
        is_injected = end >= 0 and (is_first or not name or _NAMES_AN_INJECTION.search(name))
        kept.append(text[position : opening.start() if is_injected else opening.end()])
        position = end + len(closing) if is_injected else opening.end()
    return "".join([*kept, text[position:]]).strip()


def unless_a_command(text: str) -> str:
    """Nothing for `/model large`. With more words, as in `/plan keep the old names`, it is speech."""
    command = _COMMAND.match(text)
    return text if not command or as_arguments(text[command.end() :]) else ""


def as_arguments(text: str) -> str:
    """Nothing, if they are too few to say anything."""
    words = re.findall(r"[!-~]+|[^\s!-~]{1,2}", text[:200])
    return text if len(words) >= _FEWEST_WORDS_AFTER_A_COMMAND else ""


def is_stratas_own(text: str) -> bool:
    """True for a worksheet or a trial that Strata sent to a host which stores every conversation."""
    return TASK in text[:2_000] or text.startswith(TRIAL)

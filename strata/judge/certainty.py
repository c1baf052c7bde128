"""Which passages score so well that they are filed with nobody looking.

Some agents write every line like a lesson, and others write none so. A passage must stand out among its own kind.
"""

import math
from datetime import date
from statistics import mean

from strata.judge.kinds import Keeper
from strata.judge.past import Said
from strata.judge.readings import Mention, readings
from strata.judge.scores import CUT
from strata.vault.snapshot import Snapshot, remembered

_EVEN_ODDS = 0.0
_BAR = 0.2
_SAY_OF_THE_USUAL = 0.6
_BY_EACH_BETTER_ONE = 0.15
"""The bar rises with what the best lines of a day usually score, and with each better section of the same journal."""
_LESS_FOR_A_LESSON = 0.5
_BEST_OF_A_DAY = 3
_DAYS_OF_THE_USUAL = 30


def stands_out(vault: Snapshot, said: Said, score: float, kind: Keeper) -> bool:
    bar = _bars(vault).get((said.path, said.line), math.inf)
    return score >= max(_EVEN_ODDS, bar - _LESS_FOR_A_LESSON * (kind is Keeper.LESSON))


@remembered
def _bars(vault: Snapshot) -> dict[tuple[str, int], float]:
    """By path and line, the score from which the best passage of a section is certain.

    Only in recent journals: what is older may have been overtaken in words that Strata misses.
    """
    read = readings(vault)
    days = [(day, [path for path in paths if path in read]) for day, paths in vault.journals.items()]
    days = [(day, paths) for day, paths in days if paths]
    found = {}
    for count, (day, paths) in enumerate(days, 1):
        if _is_recent(vault, day):
            latest = [some for _, some in days[max(0, count - _DAYS_OF_THE_USUAL) : count]]
            usual = _usual([one for some in latest for path in some for one in read[path].mentions], len(latest))
            for path in paths:
                for rank, mention in enumerate(_best_of_each_section(read[path].mentions)):
                    found[path, mention.line] = _BAR + _SAY_OF_THE_USUAL * usual + _BY_EACH_BETTER_ONE * rank
    return found


def _is_recent(vault: Snapshot, day: date) -> bool:
    return (vault.today - day).days <= vault.settings.recent_days


def _usual(mentions: list[Mention], days: int) -> float:
    """What the best few passages of a day score. A day with fewer counts as low."""
    scores = sorted((mention.score for mention in mentions if mention.may_rise), reverse=True)
    wanted = _BEST_OF_A_DAY * days
    return mean([*scores[:wanted], *[CUT] * (wanted - len(scores))])


def _best_of_each_section(mentions: list[Mention]) -> list[Mention]:
    """Best first. The rest of a section mostly tells the same matter."""
    best: dict[int, Mention] = {}
    for mention in sorted(mentions, key=lambda mention: -mention.score):
        if mention.may_rise:
            best.setdefault(mention.section or -mention.line, mention)
    return list(best.values())

"""L2 to L1: what two projects hold, a preference of the user's, or a lesson that holds anywhere."""

from collections.abc import Iterator

from strata.distill.gate import objection_to
from strata.distill.verdict import Verdict, no, place_of, yes
from strata.language.claims import Claim, ClaimIndex, claim_of, same
from strata.language.cues import GENERAL_LESSON, PREFERENCE, Cue, Topic, topic_of
from strata.markdown.quoting import plain
from strata.memory.pins import is_preference
from strata.memory.projects import project_named
from strata.model.note import Entry
from strata.model.wording import listed
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_RULE = Cue(r"\b(?:always|never|avoid)\b|^\W*(?:do not|don't)\b|总是|永远|不要|务必|一定要")
# Every core note has these, about itself.
_BOILERPLATE = Cue(r"^\W*(?:see|related|status|date|owner|见|参见|关联)\b")


def from_core(vault: Snapshot) -> Iterator[Verdict]:
    entries = list(vault.entries(Role.CORE))
    index = ClaimIndex((claim_of(entry.text), entry) for entry in entries)
    memory = vault.layout.paths.memory
    told: set[Entry] = set()
    for entry in entries:
        claim, text = _apart_from_projects(vault, claim_of(entry.text)), plain(entry.text)
        twins = [
            other
            for said, other in index.near(claim)
            if other.path != entry.path and same(claim, _apart_from_projects(vault, said)) and not other.private
        ]
        holders = list({each.path: each for each in [entry, *twins]}.values())
        preference = is_preference(entry, vault.settings) or PREFERENCE.search(text)
        lesson = GENERAL_LESSON.search(text) or (_RULE.search(text) and topic_of(entry) is Topic.LESSON)
        if entry in told:
            yield no(entry, "it is suggested once, for all the projects that hold it")
        elif not twins and (not (preference or lesson) or project_named(vault, entry.text)):
            yield no(entry, "one project holds it, and it is no preference or general lesson")
        elif objection := objection_to(vault, entry) or ("it is template text" if _BOILERPLATE.match(text) else ""):
            yield no(entry, objection)
        else:
            told.update(twins)
            names = [project.name for each in holders if (project := vault.project_at(each.path))]
            reason = (
                f"Held by {listed(names)}."
                if twins
                else "A preference of the user's."
                if preference
                else "A general lesson."
            )
            sections = (
                ("Preferences", "偏好")
                if preference
                else ("Lessons", "经验教训")
                if lesson
                else ("Context", "Facts", "Notes")
            )
            yield yes(
                _without_label(vault, entry.text),
                "L2>L1",
                reason,
                [place_of(each) for each in holders],
                memory,
                sections,
                4 + 0.2 * len(twins),
            )


@remembered
def _project_words(vault: Snapshot) -> set[str]:
    return {word for project in vault.projects for word in claim_of(project.name).words}


def _apart_from_projects(vault: Snapshot, claim: Claim) -> Claim:
    """`atlas: builds are signed` and `borealis: builds are signed` are one thing that two projects hold."""
    names = _project_words(vault) & claim.words
    order = tuple(word for word in claim.order if word not in names)
    return Claim(claim.words - names, claim.values - names, claim.denied, order) if names else claim


def _without_label(vault: Snapshot, text: str) -> str:
    label, _, rest = text.partition(": ")
    return rest if rest and any(project.name.casefold() == label.casefold() for project in vault.projects) else text

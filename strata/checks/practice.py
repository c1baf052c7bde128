"""Know-how that is about to be lost. These are information, never warnings."""

import re
from collections.abc import Iterator
from datetime import date

from strata.language.claims import Claim, ClaimIndex, claim_of, same
from strata.language.cues import Cue
from strata.markdown.quoting import excerpt, plain
from strata.memory.withdrawals import withdrawal_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_FIELD = Cue(r"^\W*(what|how|outcome|result|做了什么|怎么做的?|方法|结果)\s*(?:[:：]\s*(.*)|$)")
_NAMES = {"result": "outcome", "做了什么": "what", "怎么做": "how", "怎么做的": "how", "方法": "how", "结果": "outcome"}
_UNFINISHED = Cue(
    r"\b(?:in progress|wip|not (?:yet|done|finished)|unfinished|blocked|ongoing|pending|started)\b|进行中|未完成"
)
_HOW_TO = Cue(r"^\W*(?:[\w-]+: )?(?:how to\b|steps? (?:to|for)\b|to \w+ [^,:]{3,60}[,:] |如何|步骤[:：])")


def work_without_a_how(vault: Snapshot) -> Iterator[Finding]:
    """What was done can be seen later. How it was done is gone unless it is written down that week."""
    for _, note in vault.recent_journals(vault.settings.journal_check_days):
        for work in _pieces_of_work(note.entries):
            (entry, what), outcome = work.get("what", (None, "")), work.get("outcome", (None, ""))[1]
            unfinished = _UNFINISHED.search(f"{what} {outcome}") or ("outcome" in work and not outcome)
            if entry and what and not work.get("how", (None, ""))[1] and not unfinished and _may_quote(vault, entry):
                message = f"“{excerpt(what, 60)}” has a What and no How. Add the steps while they are fresh."
                yield Finding(Code.HOW_MISSING, note.path, message, entry.line, excerpt(what, 60), Severity.INFO)


def how_tos_without_a_procedure(vault: Snapshot) -> Iterator[Finding]:
    """What had to be worked out twice will be needed a third time."""
    how_tos: list[tuple[date, Entry, str]] = []
    for day, note in vault.recent_journals(vault.settings.recurrence_days):
        how_tos += [(day, entry, plain(entry.text)) for entry in note.entries if _HOW_TO.match(plain(entry.text[:200]))]
        how_tos += [(day, *work["how"]) for work in _pieces_of_work(note.entries) if "how" in work]
    written = [
        claim_of(note.path).words.union(*(claim_of(line).words for line in note.data.decode().splitlines()))
        for note in vault.notes(Role.PROCEDURE)
        if note.readable
    ]
    for group in _alike([(claim_of(text), (day, entry, text)) for day, entry, text in how_tos]):
        (_, entry, text), days = group[-1], {day for day, _, _ in group}
        words = claim_of(text).words
        if (
            len(days) > 1
            and _may_quote(vault, entry)
            and all(len(words & known) < 0.6 * len(words) for known in written)
        ):
            message = (
                f"“{excerpt(text, 80)}” was worked out on {len(days)} days. "
                f"Write it down in {vault.layout.paths.procedures}."
            )
            yield Finding(Code.PROCEDURE_MISSING, entry.path, message, entry.line, excerpt(text, 60), Severity.INFO)


def repeated_failures(vault: Snapshot) -> Iterator[Finding]:
    """A failure that comes back was recorded, and not learned from."""
    entries = (entry for entry in vault.entries(Role.FEEDBACK) if not entry.quoted and not entry.parent)
    remedy = Cue(r"^\W*(?:fix|next time|correction|lesson|cause|why|date|status)\b")
    failures = [
        (claim_of(entry.text), (vault.today, entry, entry.text)) for entry in entries if not remedy.match(entry.text)
    ]
    for group in _alike(failures):
        _, entry, text = group[-1]
        if len(group) > 1 and _may_quote(vault, entry):
            message = (
                f"“{excerpt(text, 80)}” has happened {len(group)} times. Make it an anchor, or mend the procedure."
            )
            yield Finding(Code.FAILURE_REPEATED, entry.path, message, entry.line, excerpt(text, 60), Severity.INFO)


_Told = tuple[date, Entry, str]


def _alike(told: list[tuple[Claim, _Told]]) -> list[list[_Told]]:
    groups: list[list[_Told]] = []
    index: ClaimIndex[list[_Told]] = ClaimIndex()
    for claim, item in told:
        if len(claim.words) < 3:
            continue
        group = next((group for other, group in index.near(claim) if same(claim, other)), None)
        if group is None:
            groups.append(group := [])
            index.add(claim, group)
        group.append(item)
    return groups


def _pieces_of_work(entries: tuple[Entry, ...]) -> list[dict[str, tuple[Entry, str]]]:
    """Each What with the How and the Outcome that follow it, be they items, lines of a paragraph or headings."""
    pieces: list[dict[str, tuple[Entry, str]]] = []
    heading_line = 0
    for entry in entries:
        parts = [plain(part) for part in re.split(r"(?i)(?=\*\*(?:what|how|outcome|result)\b)", entry.text) if part]
        if entry.headings and entry.headings[-1].line != heading_line:
            heading_line = entry.headings[-1].line
            parts.append(f"{plain(entry.headings[-1].text)}: {plain(entry.text)}")
        for field in filter(None, map(_FIELD.match, parts)):
            name = _NAMES.get(field[1].lower(), field[1].lower())
            if name == "what":
                pieces.append({})
            if pieces:
                steps = (child.text for child in entries[entry.index + 1 : entry.index + 20] if child.parent is entry)
                pieces[-1].setdefault(name, (entry, field[2] or " ".join(steps) * (entry.kind is Kind.ITEM)))
    return pieces


def _may_quote(vault: Snapshot, entry: Entry) -> bool:
    return not entry.private and not withdrawal_of(vault, entry.text)

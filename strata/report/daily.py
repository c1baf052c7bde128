"""The day's report. It leads with the owner's work and what the memory made of it, and warns only of the new."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property

from strata.markdown.quoting import excerpt, inert, wikilink
from strata.memory.breaks import end_of_the_last_break
from strata.model.finding import Code, Finding, Severity
from strata.model.results import Inspection
from strata.model.suggestion import QUESTION, Suggestion
from strata.model.wording import counted, listed
from strata.records.curation import curation_of
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.records.history import history_of
from strata.records.review_note import ids_offered, review_path
from strata.records.runs import DAILY, Run
from strata.report import findings
from strata.report.changes import Changes, what_the_autopilot_would_do
from strata.report.expiring import expiring
from strata.report.findings import without_the_excused
from strata.report.markup import callout, capped, health_line, place, sentence
from strata.report.names import FINDINGS, NOT_ALL_FOUND, tally
from strata.report.review import SAID_AGAIN, link_to_the_review, questions
from strata.report.work import the_week, what_moved, where_each_was_left
from strata.suggest.from_conversations import said_again
from strata.suggest.shortcuts import DAYS_AHEAD, pins_for_what_was_said_again
from strata.vault.snapshot import Snapshot

_EARLIER = "## Earlier today"
_MOST_KINDS = 4
_DAYS_TOLD_IN_FULL = 7
_MOST_RESOLVED_OF_A_KIND = 3
"""More than this are only counted."""
_MOST_QUESTIONS = 5


class DailyReport:
    def __init__(self, vault: Snapshot, inspection: Inspection, runs: list[Run]) -> None:
        """`runs` are this one, last, and those before it that no report has told of."""
        history = history_of(vault)
        self._vault = vault
        self._inspection = inspection
        self._runs = runs
        self._actions = [action for run in runs for action in run.actions]
        self._changes = Changes(vault, self._actions)
        self._attention = [finding for finding in inspection.findings if finding.needs_attention]
        self._before = set(history.state.findings)
        self._first_run = not history.state.run
        self._offered = ids_offered(vault)
        self._since = history.state.standing_since
        self._open = findings.to_look_at(vault, inspection)
        self._warnings = [finding for finding in self._open if self._days_known(finding) == 0]
        self._resolved = sorted(self._before - {finding.key for finding in inspection.findings})
        earlier_days = (run.day for run in history.runs if run.command == DAILY and run.day < vault.today)
        self._last_day = max(earlier_days, default=None)
        """Of the last report before today's."""

    def text(self, path: str) -> str | None:
        """The whole note, with the day's earlier accounts kept below. None if there is nothing to add."""
        vault = self._vault
        earlier = vault.note(path) if vault.exists(path) else None
        news = self._actions or self._resolved or self._first_run or any(map(self._is_new, self._inspection.findings))
        if earlier and not news:
            return None
        parts = [f"# Memory report, {vault.today:%A} {vault.today}", *self._account()]
        changed = len(self._actions)
        if earlier:
            body = earlier.data[earlier.body_start :].decode().replace("\r\n", "\n").strip()
            latest, _, older = body.removeprefix(parts[0]).strip().partition(f"\n\n{_EARLIER}\n\n")
            parts += [
                _EARLIER,
                callout("quote", f"The run at {inert(earlier.value('time'))}", latest.split("\n"), folded=True),
                older,
            ]
            if earlier.value("changes").isdecimal():
                changed += int(earlier.value("changes"))
        properties = {"ok": self._inspection.ok, "attention": len(self._attention), "changes": changed}
        time, text = f"{self._runs[-1].started:%H:%M}", "\n\n".join(filter(None, parts))
        # Only a sealed report is ever rolled up, so one that holds a person's words stays unsealed.
        sealed = {"seal": seal(text)} if not earlier or is_as_written(earlier) else {}
        return generated_note("report", text, date=vault.today, time=time, **properties, **sealed)

    def log_line(self) -> str:
        run = self._runs[-1]
        state = f"{len(self._open):,} to look at" if self._open else "nothing to look at"
        return f"- {run.day} {run.started:%H:%M} `{run.id}` {state}; {tally(self._actions) or 'no change'}\n"

    def _is_new(self, finding: Finding) -> bool:
        return not self._first_run and finding.key not in self._before

    def _days_known(self, finding: Finding) -> int:
        """An old state kept no days."""
        today = self._vault.today
        usual = today - timedelta(1) if finding.key in self._before else today
        return (today - self._since.get(finding.key, usual)).days

    def _account(self) -> Iterator[str]:
        vault, work = self._vault, list(self._work())
        yield self._headline()
        yield from work
        if memory := list(self._changes.blocks(told="\n".join(work))):
            yield from ["## The memory", *memory]
        yield from _section(SAID_AGAIN, self._said_again())
        yield from _section("Questions for you", self._questions())
        for code, group in findings.by_code(self._warnings).items():
            yield from _section(findings.title(code, len(group)), findings.items(vault, group, self._is_new))
        yield from _section(f"Expiring within {DAYS_AHEAD} days", self._expiring())
        yield from _section("Worth keeping?", self._suggestions())
        yield from _section("Outdated?", self._outdated())
        if self._is_a_new_week:
            monday = vault.today - timedelta(vault.today.weekday() + 7)
            yield from _section(f"The week of {monday}", the_week(vault, monday))
        if would := what_the_autopilot_would_do(vault):
            yield callout("tip", "The autopilot is off", would)
        yield from ["## Upkeep", *self._upkeep()]

    @property
    def _is_a_new_week(self) -> bool:
        today = self._vault.today
        return bool(self._last_day and self._last_day < today - timedelta(today.weekday()))

    def _work(self) -> Iterator[str]:
        """Nobody knows which report will be read first after a break, so each of its days has the projects."""
        vault = self._vault
        since = self._last_day or max((day for day in vault.journals if day < vault.today), default=vault.today)
        last_report = self._path_of(self._last_day) if self._last_day else ""
        told = vault.note(last_report).data.decode() if vault.exists(last_report) else ""
        yield from _section("What moved", what_moved(vault, since, told))
        if (end := end_of_the_last_break(vault)) and end >= since - timedelta(1):
            yield from _section("Where each project was left", where_each_was_left(vault))

    def _path_of(self, day: date) -> str:
        return self._vault.own_path(f"{self._vault.layout.paths.reports}/{day}.md", "report")

    def _headline(self) -> str:
        lines = [f"- {sentence(gap)}" for gap in self._inspection.gaps]
        changes, asked = self._changes.in_brief(), len(self._asked)
        if link := link_to_the_review(self._vault, self._inspection):
            lines.append(f"- **To review:** {link}.")
        if self._warnings:
            return self._warning([f"- **The memory** {changes}.", *lines] if changes else lines)
        if self._open:
            lines.append(f"- **Still open:** [[#Upkeep|{counted(len(self._open), 'thing')}]] that you were told of.")
        news = [f"The memory {changes}" if changes else "", f"{counted(asked, 'question')} for you" if asked else ""]
        if title := "; ".join(filter(None, news)):
            return callout("note", title, lines)
        if self._inspection.gaps:
            return callout("note", NOT_ALL_FOUND, lines)
        return (
            callout("note", "Nothing new needs you", lines) if self._open else callout("success", "All is well", lines)
        )

    def _warning(self, lines: list[str]) -> str:
        titles = [findings.title(code, len(group)) for code, group in findings.by_code(self._warnings).items()]
        links = [f"[[#{title}|{title}]]" for title in titles[:_MOST_KINDS]]
        if len(titles) > _MOST_KINDS:
            links.append(f"{len(titles) - _MOST_KINDS} more kinds")
        title = f"{counted(len(self._warnings), 'thing' if self._first_run else 'new thing')} to look at"
        kind = "danger" if self._warnings[0].severity is Severity.ERROR else "warning"
        return callout(kind, title, [f"- **To do, most urgent first:** {' · '.join(links)}", *lines])

    def _questions(self) -> list[str]:
        lines = [inert(ask.text if ask.kind == QUESTION else f"{ask.text}? {ask.reason}") for ask in self._asked]
        return [*capped(lines, _MOST_QUESTIONS), "", f"Answer in {self._review_note}."] if lines else []

    @cached_property
    def _asked(self) -> list[Suggestion]:
        """A question is put on its first day, and then once a week."""
        return [ask for ask in questions(self._vault) if self._is_a_new_week or ask.id not in self._offered]

    def _said_again(self) -> list[str]:
        """Each is told when its conversation, or a model's word on it, is new."""
        vault, read = self._vault, {action.path for action in self._actions if action.kind == "read"}
        since = self._last_day or date.min
        new = (
            one
            for one in said_again(vault)
            if one.saying.turn.path in read or (one.found_by_a_model_on or since) > since
        )
        again = list(new)[:_MOST_QUESTIONS]
        lines = [
            f"- “{inert(excerpt(rule.text, 140))}” was in {place(vault, rule.path, rule.line)} already, when you typed "
            f"“{inert(excerpt(saying.text, 140))}” on {wikilink(saying.turn.path, label=str(saying.day))}."
            for rule, saying, _ in again
        ]
        may_pin = any(pin.subject == one.rule for pin in pins_for_what_was_said_again(vault) for one in again)
        advice = f"To pin it, tick it in {self._review_note}." if may_pin else "It is pinned already."
        return (
            [*lines, "", f"{advice} If the host does not load the memory, `strata connect` sees to that."]
            if lines
            else []
        )

    def _expiring(self) -> list[str]:
        lines = capped(expiring(self._vault), 10)
        return [*lines, "", f"Or keep or pin it with a tick in {self._review_note}."] if lines else []

    @property
    def _review_note(self) -> str:
        return wikilink(review_path(self._vault), label="the review note")

    def _resolutions(self) -> list[str]:
        resolved = [
            (Code(code), path, subject)
            for code, path, subject in self._resolved
            if code in FINDINGS and self._was_fixed(Code(code), subject)
        ]
        counts = Counter(code for code, _, _ in resolved)
        lines = [f"{FINDINGS[code]}: {count:,}" for code, count in counts.items() if count > _MOST_RESOLVED_OF_A_KIND]
        for code, path, subject in resolved:
            if counts[code] <= _MOST_RESOLVED_OF_A_KIND:
                about = f" ({inert(subject)})" if subject and self._may_repeat(code, path) else ""
                lines.append(f"{FINDINGS[code]}: {place(self._vault, path)}{about}")
        return capped(lines, 10)

    def _may_repeat(self, code: Code, path: str) -> bool:
        """A finding also ends when its words are removed on purpose, or made private."""
        may_be_private = self._vault.exists(path) and self._vault.outlines[path].may_be_private
        return code is not Code.ANCHOR_LOST and not may_be_private

    def _was_fixed(self, code: Code, subject: str) -> bool:
        """A missing day that only slid out of the week was not, nor was an entry that aged on."""
        if code is Code.JOURNAL_MISSING:
            journals = self._vault.journals.get(date.fromisoformat(subject), ())
            return any(not self._vault.outlines[path].blank for path in journals)
        return code not in (
            Code.ENTRY_RARELY_USED,
            Code.STATUS_STALE,
            Code.CORE_STALE,
            Code.EDIT_DEFERRED,
            Code.EDIT_WAITING,
            Code.HOW_MISSING,
            Code.PROCEDURE_MISSING,
        )

    def _suggestions(self) -> list[str]:
        new = (one for one in self._inspection.suggestions if one.kind == "promote" and one.id not in self._offered)
        return capped([f"{inert(excerpt(one.text, 140))} → {one.to_stratum}" for one in new], 3)

    def _outdated(self) -> list[str]:
        new = (one for one in self._inspection.outdated if one.id not in self._offered)
        return capped([f"{inert(excerpt(one.text, 100))} ({one.kind})" for one in new], 3)

    def _upkeep(self) -> Iterator[str]:
        """Strata's own business, mostly folded away."""
        yield from self._still_open()
        if resolved := self._resolutions():
            yield callout("success", "Resolved since the last run", resolved, folded=True)
        yield from self._information()
        if lines := self._changes.bookkeeping():
            yield callout("example", "What else Strata changed", "\n".join(lines).split("\n"), folded=True)
        yield "\n".join([*self._in_brief(), *self._long_standing(), *self._days_off()])
        yield health_line(without_the_excused(self._vault, self._inspection))

    def _in_brief(self) -> Iterator[str]:
        vault = self._vault
        changed = f"- **Changed:** {tally(self._actions) or 'nothing'}."
        if undo := [f"`strata undo {run.id}`" for run in reversed(self._runs) if run.edits]:
            changed += f" To take it back: {', then '.join(undo)}."
        yield changed
        if days := [wikilink(action.path) for action in self._actions if action.kind == "summarised"]:
            yield f"- **Summaries:** {', '.join(days)}."
        reported = {run.id for run in self._runs}
        today = (run for run in history_of(vault).runs if run.day == vault.today and run.id not in reported)
        if earlier := tally(action for run in today if run.is_maintenance for action in run.actions):
            yield f"- **Earlier today:** {earlier}."
        if tokens := curation_of(vault).spent.get(vault.today):
            yield f"- **Your model:** about {tokens:,} tokens today."

    def _is_for_one_line(self, finding: Finding) -> bool:
        """On autopilot, nobody expects MEMORY.md to be too long, so that is told every day."""
        is_unexpected = finding.code is Code.MEMORY_OVER_BUDGET and self._vault.settings.autopilot
        return self._days_known(finding) >= _DAYS_TOLD_IN_FULL and not is_unexpected

    def _still_open(self) -> Iterator[str]:
        recent = (
            finding for finding in self._open if finding not in self._warnings and not self._is_for_one_line(finding)
        )
        for code, group in findings.by_code(recent).items():
            lines = findings.items(self._vault, group, self._is_new)
            yield callout("todo", f"Still open: {findings.title(code, len(group))}", lines, folded=True)

    def _long_standing(self) -> Iterator[str]:
        groups = findings.by_code(filter(self._is_for_one_line, self._open))
        if titles := [findings.title(code, len(group)) for code, group in groups.items()]:
            yield f"- Unchanged for a week or more: {' · '.join(titles)}. `strata check` lists them."

    def _days_off(self) -> Iterator[str]:
        missing = sorted(finding.subject for finding in self._attention if finding.code is Code.JOURNAL_MISSING)
        if days := [day for day in missing if day > str(end_of_the_last_break(self._vault) or "")]:
            yield f"- No journal for {listed(days, 7)}."

    def _information(self) -> Iterator[str]:
        """In full when something in it is new; on other days, counts."""
        quiet = []
        information = (finding for finding in self._inspection.findings if not finding.needs_attention)
        for code, group in findings.by_code(information).items():
            # Those are named when they are about to expire.
            if code is not Code.ENTRY_RARELY_USED and (self._first_run or any(map(self._is_new, group))):
                lines = findings.items(self._vault, group, self._is_new)
                yield callout("info", findings.title(code, len(group)), lines, folded=True)
            else:
                quiet.append(f"{FINDINGS[code].lower()} ({len(group):,})")
        if quiet:
            yield f"As before, for information: {', '.join(quiet)}. `strata check --all` lists them."


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(lines)] if lines else []

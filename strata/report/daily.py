"""The day's report. It leads with what Strata did, and with what is new and needs the owner."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from strata.links.graph import unreachable
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.model.finding import Code, Finding, Severity
from strata.model.results import Inspection
from strata.model.wording import counted, listed
from strata.records.curation import curation_of
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS
from strata.records.review_note import ids_offered, review_path
from strata.records.runs import Run
from strata.report import findings
from strata.report.changes import changes, what_the_autopilot_would_do
from strata.report.expiring import DAYS_AHEAD, expiring
from strata.report.markup import callout, capped, health_line, place
from strata.report.names import FINDINGS, tally
from strata.report.review import link_to_the_review
from strata.suggest.offers import PAUSE, offers
from strata.vault.snapshot import Snapshot

_EARLIER = "## Earlier today"
_MOST_KINDS = 4
_DAYS_TOLD_IN_FULL = 7
_MOST_RESOLVED_OF_A_KIND = 3
"""More than this are only counted."""


class DailyReport:
    def __init__(self, vault: Snapshot, inspection: Inspection, runs: list[Run]) -> None:
        """`runs` are this one, last, and those before it that no report has told of."""
        self._vault = vault
        self._inspection = inspection
        self._runs = runs
        self._actions = [action for run in runs for action in run.actions]
        self._attention = [finding for finding in inspection.findings if finding.needs_attention]
        self._before = set(history_of(vault).state.findings)
        self._first_run = not history_of(vault).state.run
        self._offered = ids_offered(vault)
        self._since = history_of(vault).state.standing_since
        self._current = [finding for finding in self._attention if not self._is_for_one_line(finding)]
        self._resolved = sorted(self._before - {finding.key for finding in inspection.findings})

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
        state = f"{len(self._attention):,} to look at" if self._attention else "all is well"
        return f"- {run.day} {run.started:%H:%M} `{run.id}` {state}; {tally(self._actions) or 'no change'}\n"

    def _is_new(self, finding: Finding) -> bool:
        return not self._first_run and finding.key not in self._before

    def _is_for_one_line(self, finding: Finding) -> bool:
        """On autopilot, nobody expects MEMORY.md to be too long, so that is told every day."""
        if finding.code is Code.MEMORY_OVER_BUDGET and self._vault.settings.autopilot:
            return False
        days = (self._vault.today - self._since.get(finding.key, self._vault.today)).days
        return finding.code is Code.JOURNAL_MISSING or days >= _DAYS_TOLD_IN_FULL

    def _account(self) -> Iterator[str]:
        vault = self._vault
        yield self._headline()
        yield from _section("What Strata changed", changes(vault, self._actions))
        for code, group in findings.by_code(self._current).items():
            yield from _section(findings.title(code, len(group)), findings.items(vault, group, self._is_new))
        yield from _section(f"Expiring within {DAYS_AHEAD} days", capped(expiring(vault), 10))
        yield from _section("Resolved since the last run", self._resolutions())
        yield from _section("Worth keeping?", self._suggestions())
        yield from _section("Outdated?", self._outdated())
        if would := what_the_autopilot_would_do(vault):
            yield callout("tip", "The autopilot is off", would)
        yield from _section("Also", [*self._quiet_projects(), *self._standing(), *self._missing_journals()])
        yield from self._information()
        yield health_line(self._inspection.health)

    def _headline(self) -> str:
        lines = list(self._in_brief())
        if not self._attention:
            return callout("success", "All is well", lines)
        if not self._current:
            return callout("note", "Nothing new needs you", lines)
        titles = [findings.title(code, len(group)) for code, group in findings.by_code(self._current).items()]
        links = [f"[[#{title}|{title}]]" for title in titles[:_MOST_KINDS]]
        if len(titles) > _MOST_KINDS:
            links.append(f"{len(titles) - _MOST_KINDS} more kinds")
        headline = f"{counted(len(self._current), 'thing')} to look at"
        if not self._first_run:
            headline += f", {sum(map(self._is_new, self._current)) or 'none'} new"
        kind = "danger" if self._current[0].severity is Severity.ERROR else "warning"
        return callout(kind, headline, [lines[0], f"- **To do, most urgent first:** {' · '.join(links)}", *lines[1:]])

    def _in_brief(self) -> Iterator[str]:
        vault = self._vault
        changed = f"- **Changed:** {tally(self._actions) or 'nothing'}."
        if undo := [f"`strata undo {run.id}`" for run in reversed(self._runs) if run.edits]:
            changed += f" To take it back: {', then '.join(undo)}."
        yield changed
        reported = {run.id for run in self._runs}
        today = (run for run in history_of(vault).runs if run.day == vault.today and run.id not in reported)
        if earlier := tally(action for run in today if run.is_maintenance for action in run.actions):
            yield f"- **Earlier today:** {earlier}."
        if tokens := curation_of(vault).spent.get(vault.today):
            yield f"- **Your model:** about {tokens:,} tokens today."
        if link := link_to_the_review(vault, self._inspection):
            yield f"- **To review:** {link}."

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

    def _quiet_projects(self) -> Iterator[str]:
        vault = self._vault
        quiet = [vault.project_at(offer.destination) for offer in offers(vault) if offer.kind == PAUSE]
        if names := [inert(project.name) for project in quiet if project]:
            review = wikilink(review_path(vault), label="the review note")
            yield f"- Gone quiet: {listed(names, 5)}. To pause a project, tick it in {review}, or set `status: paused`."

    def _standing(self) -> Iterator[str]:
        old = (finding for finding in self._attention if self._is_for_one_line(finding))
        groups = findings.by_code(finding for finding in old if finding.code is not Code.JOURNAL_MISSING)
        if titles := [findings.title(code, len(group)) for code, group in groups.items()]:
            yield f"- Unchanged for a week or more: {' · '.join(titles)}. `strata check` lists them."

    def _missing_journals(self) -> Iterator[str]:
        if days := sorted(finding.subject for finding in self._attention if finding.code is Code.JOURNAL_MISSING):
            yield f"- No journal for {listed(days, 7)}. Write down what is still known, or set `working_days`."

    def _information(self) -> Iterator[str]:
        """In full when something in it is new; on other days, counts."""
        quiet = []
        information = (finding for finding in self._inspection.findings if not finding.needs_attention)
        for code, group in findings.by_code(information).items():
            if self._first_run or any(map(self._is_new, group)):
                yield callout(
                    "info",
                    findings.title(code, len(group)),
                    findings.items(self._vault, group, self._is_new),
                    folded=True,
                )
            else:
                quiet.append(f"{FINDINGS[code].lower()} ({len(group):,})")
        if quiet:
            yield f"As before, for information: {', '.join(quiet)}. `strata check --all` lists them."
        if stranded := self._stranded():
            links = capped([place(self._vault, path) for path in stranded[:8]], 8, total=len(stranded))
            yield callout("info", f"Not reachable from MEMORY.md or the index ({len(stranded):,})", links, folded=True)

    def _stranded(self) -> list[str]:
        """A note that Strata files into is not its owner's to link."""
        filed = {event.fields.get("note") for event in VERDICTS.events(self._vault)}
        filed.update(action.path for action in self._actions)
        return [path for path in unreachable(self._vault) if path not in filed]


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(lines)] if lines else []

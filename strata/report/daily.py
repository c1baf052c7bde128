"""The day's report. Its first screen says whether anything is wrong, what changed, and what to do."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from strata.links.graph import unreachable
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.model.finding import Code, Finding, Severity
from strata.model.results import Inspection
from strata.model.wording import counted
from strata.records.generated_notes import generated_note, is_as_written, seal
from strata.records.history import history_of
from strata.records.review_note import review_path
from strata.records.runs import Run
from strata.report import findings
from strata.report.expiring import DAYS_AHEAD, expiring
from strata.report.markup import callout, capped, health_line, place
from strata.report.names import FINDINGS, tally
from strata.vault.snapshot import Snapshot

_EARLIER = "## Earlier today"
_MOST_KINDS = 4
_MOST_RESOLVED_OF_A_KIND = 3
"""More than this are only counted."""


class DailyReport:
    def __init__(self, vault: Snapshot, inspection: Inspection, runs: list[Run]) -> None:
        """`runs` are this one, last, and any before it that were cut short and so never reported."""
        self._vault = vault
        self._inspection = inspection
        self._runs = runs
        self._actions = [action for run in runs for action in run.actions]
        self._attention = [finding for finding in inspection.findings if finding.needs_attention]
        self._before = set(history_of(vault).state.findings)
        self._first_run = not history_of(vault).state.run
        self._resolved = sorted(self._before - {finding.key for finding in inspection.findings})

    def text(self, path: str) -> str | None:
        """The whole note, with the day's earlier accounts kept below. None if there is nothing to add."""
        vault = self._vault
        earlier = vault.note(path) if vault.exists(path) else None
        news = self._actions or self._resolved or self._first_run or any(map(self._is_new, self._inspection.findings))
        if earlier and not news:
            return None
        parts = [f"# Memory report, {vault.today:%A} {vault.today}", *self._account()]
        changes = len(self._actions)
        if earlier:
            body = earlier.data[earlier.body_start :].decode().replace("\r\n", "\n").strip()
            latest, _, older = body.removeprefix(parts[0]).strip().partition(f"\n\n{_EARLIER}\n\n")
            parts += [
                _EARLIER,
                callout("quote", f"The run at {inert(earlier.value('time'))}", latest.split("\n"), folded=True),
                older,
            ]
            if earlier.value("changes").isdecimal():
                changes += int(earlier.value("changes"))
        properties = {"ok": self._inspection.ok, "attention": len(self._attention), "changes": changes}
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

    def _account(self) -> Iterator[str]:
        yield self._headline()
        for code, group in findings.by_code(self._attention).items():
            yield f"## {findings.title(code, len(group))}"
            yield "\n".join(findings.items(self._vault, group, self._is_new))
        for title, lines in (
            ("What Strata changed", self._changes()),
            (f"Expiring within {DAYS_AHEAD} days", capped(expiring(self._vault), 10)),
            ("Resolved since the last run", self._resolutions()),
            ("Worth keeping?", self._suggestions()),
        ):
            if lines:
                yield f"## {title}"
                yield "\n".join(lines)
        yield from self._information()
        yield health_line(self._inspection.health)

    def _headline(self) -> str:
        lines = list(self._in_brief())
        if not self._attention:
            return callout("success", "All is well", lines)
        titles = [findings.title(code, len(group)) for code, group in findings.by_code(self._attention).items()]
        links = [f"[[#{title}|{title}]]" for title in titles[:_MOST_KINDS]]
        if len(titles) > _MOST_KINDS:
            links.append(f"{len(titles) - _MOST_KINDS} more kinds")
        headline = f"{counted(len(self._attention), 'thing')} to look at"
        if not self._first_run:
            headline += f", {sum(map(self._is_new, self._attention)) or 'none'} new"
        kind = "danger" if self._attention[0].severity is Severity.ERROR else "warning"
        return callout(kind, headline, [f"- **To do, most urgent first:** {' · '.join(links)}", *lines])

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
        if suggestions := self._inspection.suggestions:
            yield f"- **To review:** {wikilink(review_path(vault), label=counted(len(suggestions), 'suggestion'))}."

    def _changes(self) -> list[str]:
        by_place: dict[tuple[str, str], list[str]] = {}
        for action in self._actions:
            by_place.setdefault((action.kind, action.path), []).append(action.text)
        lines = []
        for (kind, path), texts in by_place.items():
            if kind not in ("summarised", "pruned"):
                # What left a note is named in full, since that is what its owner may miss.
                preposition, most = ("from", 30) if kind == "archived" else ("in", 5)
                quoted = "; ".join(map(inert, texts[:most]))
                if len(texts) > most:
                    quoted += f"; and {len(texts) - most} more"
                lines.append(f"**{kind.capitalize()}** {preposition} {place(self._vault, path)}: {quoted}")
        if days := [wikilink(path) for kind, path in by_place if kind == "summarised"]:
            lines.append(f"**Summarised** {', '.join(days)}")
        return capped(lines, 20, " (`strata log` lists them)")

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
        return code not in (Code.ENTRY_RARELY_USED, Code.EDIT_DEFERRED, Code.HOW_MISSING, Code.PROCEDURE_MISSING)

    def _suggestions(self) -> list[str]:
        suggestions = self._inspection.suggestions
        return capped(
            [f"{inert(excerpt(suggestion.text, 140))} → {suggestion.to_stratum}" for suggestion in suggestions], 3
        )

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
        if stranded := unreachable(self._vault):
            links = capped([place(self._vault, path) for path in stranded[:8]], 8, total=len(stranded))
            yield callout("info", f"Not reachable from MEMORY.md or the index ({len(stranded):,})", links, folded=True)

"""The day's report. Its first screen says whether anything is wrong, what changed, and what to do."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from strata.markdown.generated import generated_note, is_as_written, seal
from strata.markdown.quoting import excerpt, inert, wikilink
from strata.memory.ageing import Fate, ages
from strata.memory.lookup import name_of
from strata.model.finding import Code, Finding, Severity
from strata.model.history import Run
from strata.model.results import Inspection
from strata.model.wording import counted
from strata.report import findings
from strata.report.names import FINDINGS, tally
from strata.report.pieces import callout, capped, health_line, place
from strata.vault.graph import unreachable
from strata.vault.snapshot import Snapshot

_EARLIER = "## Earlier today"
_DAYS_AHEAD = 7


class DailyReport:
    def __init__(self, vault: Snapshot, inspection: Inspection, runs: list[Run]) -> None:
        """`runs` are this one, last, and any before it that were cut short and so never reported."""
        self._vault = vault
        self._inspection = inspection
        self._runs = runs
        self._actions = [action for run in runs for action in run.actions]
        self._attention = [finding for finding in inspection.findings if finding.needs_attention]
        self._before = set(vault.history.state.findings)
        self._first_run = not vault.history.state.run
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
            changes += int(earlier.value("changes")) if earlier.value("changes").isdecimal() else 0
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
        yield self._verdict()
        for code, group in findings.by_code(self._attention).items():
            yield f"## {findings.title(code, len(group))}"
            yield "\n".join(findings.items(self._vault, group, self._is_new))
        for title, lines in (
            ("What Strata changed", self._changes()),
            (f"Expiring within {_DAYS_AHEAD} days", self._expiring()),
            ("Resolved since the last run", self._resolutions()),
            ("Worth keeping?", self._suggestions()),
        ):
            yield from [f"## {title}", "\n".join(lines)] if lines else []
        yield from self._information()
        yield health_line(self._inspection.health)

    def _verdict(self) -> str:
        undo = [f"`strata undo {run.id}`" for run in reversed(self._runs) if run.edits]
        lines = [
            f"- **Changed:** {tally(self._actions) or 'nothing'}."
            + f" To take it back: {', then '.join(undo)}." * bool(undo)
        ]
        reported = {run.id for run in self._runs}
        today = (run for run in self._vault.history.runs if run.day == self._vault.today and run.id not in reported)
        if earlier := tally(action for run in today if run.counts for action in run.actions):
            lines.append(f"- **Earlier today:** {earlier}.")
        if self._inspection.suggestions:
            review = wikilink(
                self._vault.own_path(self._vault.layout.paths.review),
                label=counted(len(self._inspection.suggestions), "suggestion"),
            )
            lines.append(f"- **To review:** {review}.")
        if not self._attention:
            return callout("success", "All is well", lines)
        groups = findings.by_code(self._attention)
        titles = [findings.title(code, len(group)) for code, group in groups.items()]
        links = [f"[[#{title}|{title}]]" for title in titles[:4]] + [f"{len(titles) - 4} more kinds"] * (
            len(titles) > 4
        )
        new = sum(map(self._is_new, self._attention))
        headline = f"{counted(len(self._attention), 'thing')} to look at" + (
            "" if self._first_run else f", {new or 'none'} new"
        )
        kind = "danger" if self._attention[0].severity is Severity.ERROR else "warning"
        return callout(kind, headline, [f"- **To do, most urgent first:** {' · '.join(links)}", *lines])

    def _changes(self) -> list[str]:
        by_place: dict[tuple[str, str], list[str]] = {}
        for action in self._actions:
            by_place.setdefault((action.kind, action.path), []).append(action.text)
        lines = []
        for (kind, path), texts in by_place.items():
            if kind not in ("summarised", "pruned"):
                # What left a note is named in full, since that is what its owner may miss.
                most = 30 if kind == "archived" else 5
                quoted = "; ".join(map(inert, texts[:most])) + f"; and {len(texts) - most} more" * (len(texts) > most)
                lines.append(
                    f"**{kind.capitalize()}** {'from' if kind == 'archived' else 'in'} {place(self._vault, path)}: "
                    f"{quoted}"
                )
        if days := [wikilink(path) for kind, path in by_place if kind == "summarised"]:
            lines.append(f"**Summarised** {', '.join(days)}")
        return capped(lines, 20, " (`strata log` lists them)")

    def _expiring(self) -> list[str]:
        return capped(expiring(self._vault), 10)

    def _resolutions(self) -> list[str]:
        # A missing day that only slid out of the week was not resolved, nor was an entry that aged on.
        passing = (Code.ENTRY_RARELY_USED, Code.EDIT_DEFERRED, Code.HOW_MISSING, Code.PROCEDURE_MISSING)
        resolved = [
            (Code(code), path, subject)
            for code, path, subject in self._resolved
            if code in FINDINGS and code not in passing and (code != Code.JOURNAL_MISSING or self._is_written(subject))
        ]
        counts = Counter(code for code, _, _ in resolved)
        lines = [f"{FINDINGS[code]}: {count:,}" for code, count in counts.items() if count > 3]
        for code, path, subject in resolved:
            if counts[code] <= 3:
                about = f" ({inert(subject)})" * (bool(subject) and code is not Code.ANCHOR_LOST)
                lines.append(f"{FINDINGS[code]}: {place(self._vault, path)}{about}")
        return capped(lines, 10)

    def _is_written(self, day: str) -> bool:
        vault = self._vault
        return any(
            not vault.outlines[path].blank
            for each, paths in vault.journals.items()
            if str(each) == day
            for path in paths
        )

    def _suggestions(self) -> list[str]:
        best = self._inspection.suggestions
        return capped([f"{inert(excerpt(each.text, 140))} → {each.to_stratum}" for each in best], 3)

    def _information(self) -> Iterator[str]:
        """In full when something in it is new; on other days, counts."""
        quiet = []
        for code, group in findings.by_code(
            each for each in self._inspection.findings if not each.needs_attention
        ).items():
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


def expiring(vault: Snapshot) -> list[str]:
    """The entries that go next, soonest first, each with the command that keeps it."""
    last_day = vault.settings.auto_archive_days + 1
    staying = (each for aged in ages(vault).values() for each in aged if each.fate in (Fate.FRESH, Fate.RARELY_USED))
    soon = sorted((each for each in staying if last_day - each.idle <= _DAYS_AHEAD), key=lambda each: -each.idle)
    return [
        f"{vault.today + timedelta(last_day - each.idle)}: {inert(name_of(each.entry))}, in "
        f"{place(vault, each.entry.path, each.entry.line)}. To keep it: `strata touch {each.entry.id}`"
        for each in soon
    ]

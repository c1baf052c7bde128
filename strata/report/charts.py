"""Thirty days of the vault, as Mermaid charts, which Obsidian draws without a plugin."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from strata.memory.ledgers import VERDICTS
from strata.memory.uses import uses
from strata.model.history import Run
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot

DAYS = 30
_STRATA = {"L1": ("🟥", "#d9534f"), "L2": ("🟧", "#e8962e"), "L3": ("🟦", "#3b82c4")}


def charts(vault: Snapshot, runs: Sequence[Run]) -> Iterator[str]:
    """A chart that would show nothing is left out."""
    counts = {run.day: run.counts for run in runs if run.counts and 0 <= (vault.today - run.day).days < DAYS}
    if len(counts) < 2:
        return
    days = [min(counts) + timedelta(number) for number in range((vault.today - min(counts)).days + 1)]
    # A day without a run is drawn as the day before it.
    known = [counts[max(day for day in counts if day <= each)] for each in days]
    used = Counter(day for entry in vault.entries(*STRATA) for day in uses(vault).days(entry))
    promoted = Counter(str(event.day) for event in VERDICTS.events(vault) if event.what == "accepted")
    legend = "  ".join(f"{square} {name}" for name, (square, _) in _STRATA.items())
    palette = ", ".join(colour for _, colour in _STRATA.values())
    yield from _chart(
        f"Entries a stratum: {legend}",
        days,
        "line",
        palette,
        *([day.get(name, 0) for day in known] for name in _STRATA),
    )
    yield from _chart("Things to look at", days, "bar", "#e8962e", [day.get("findings", 0) for day in known])
    yield from _chart("Entries used", days, "bar", "#3b82c4", [used[day] for day in days])
    yield from _chart("Suggestions accepted", days, "bar", "#4a9d5b", [promoted[str(day)] for day in days])


def _chart(title: str, days: list[date], kind: str, palette: str, *series: list[int]) -> Iterator[str]:
    if not (top := max(max(values) for values in series)):
        return
    config = {
        "xyChart": {"width": 760, "height": 230 if kind == "line" else 170},
        "themeVariables": {"xyChart": {"plotColorPalette": palette}},
    }
    # Mermaid takes equal labels for one column, so a day of the month that comes twice is padded.
    labels = [
        f"{day.day}{' ' * any(other.day == day.day for other in days[:number])}" for number, day in enumerate(days)
    ]
    lines = [
        f"%%{{init: {json.dumps(config)}}}%%",
        "xychart-beta",
        f'    x-axis "{days[0].day} {days[0]:%b} to {days[-1].day} {days[-1]:%b}" {json.dumps(labels)}',
        f"    y-axis 0 --> {max(top + 1, 10) if kind == 'line' else top}",
        *(f"    {kind} {values}" for values in series),
    ]
    yield f"**{title}**\n\n```mermaid\n" + "\n".join(lines) + "\n```"

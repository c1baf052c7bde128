"""Thirty days of the vault, as Mermaid charts, which Obsidian draws without a plugin."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from strata.memory.uses import uses
from strata.records.ledgers import VERDICTS
from strata.records.runs import Run
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot

DAYS = 30
_RED, _ORANGE, _BLUE, _GREEN = "#d9534f", "#e8962e", "#3b82c4", "#4a9d5b"
_STRATA = {"L1": ("🟥", _RED), "L2": ("🟧", _ORANGE), "L3": ("🟦", _BLUE)}


def charts(vault: Snapshot, runs: Sequence[Run]) -> Iterator[str]:
    """A chart that would show nothing is left out."""
    counts = {run.day: run.counts for run in runs if run.counts and 0 <= (vault.today - run.day).days < DAYS}
    if len(counts) < 2:
        return
    days = [min(counts) + timedelta(number) for number in range((vault.today - min(counts)).days + 1)]
    # A day without a run is drawn as the day before it.
    known = [counts[max(run_day for run_day in counts if run_day <= day)] for day in days]
    used = Counter(day for entry in vault.entries(*STRATA) for day in uses(vault).days(entry))
    promoted = Counter(str(event.day) for event in VERDICTS.events(vault) if event.what == "accepted")
    legend = " · ".join(f"{square} {name} ({known[-1].get(name, 0):,})" for name, (square, _) in _STRATA.items())
    strata = {colour: [day.get(name, 0) for day in known] for name, (_, colour) in _STRATA.items()}
    yield _chart(f"**Entries a stratum:** {legend}", days, strata)
    for title, colour, values in (
        ("Things to look at", _ORANGE, [day.get("findings", 0) for day in known]),
        ("Entries used", _BLUE, [used[day] for day in days]),
        ("Suggestions accepted", _GREEN, [promoted[str(day)] for day in days]),
    ):
        if any(values):
            yield _chart(f"**{title}:** {min(values):,} to {max(values):,} a day", days, {colour: values})


def _chart(title: str, days: list[date], series: dict[str, list[int]]) -> str:
    """A small chart has its range in its title: on a short axis, Mermaid crowds the labels and shows fractions."""
    is_large = len(series) > 1
    top = max(max(values) for values in series.values())
    size = {"width": 760, "height": 280 if is_large else 110, "yAxis": {"showLabel": is_large, "showTick": is_large}}
    config = {"xyChart": size, "themeVariables": {"xyChart": {"plotColorPalette": ", ".join(series)}}}
    # Mermaid takes equal labels for one column, so a day of the month that comes twice is padded.
    labels: list[str] = []
    for day in days:
        labels.append(f"{day.day} " if str(day.day) in labels else str(day.day))
    period = f'"{days[0].day} {days[0]:%b} to {days[-1].day} {days[-1]:%b}" ' if is_large else ""
    lines = [
        f"%%{{init: {json.dumps(config)}}}%%",
        "xychart-beta",
        f"    x-axis {period}{json.dumps(labels)}",
        f"    y-axis 0 --> {max(top + 1, 10) if is_large else top}",
        *(f"    line {values}" for values in series.values()),
    ]
    return f"{title}\n\n```mermaid\n" + "\n".join(lines) + "\n```"

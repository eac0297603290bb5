"""Charts the recordings that people charted, and reports the held-out ones apart."""

from pathlib import Path
from statistics import mean

import numpy as np
from rich.console import Console
from rich.table import Table

from bench.charting import recordings
from bench.charting.agreement import NEAR_MS, Agreement, compare
from bench.charting.recordings import HOW_TO_GET, RECORDINGS, Recording
from fliperama.services.songs.analysis import onsets, spectrum
from fliperama.services.songs.analysis.alignment import constant_offset_ms
from fliperama.services.songs.analysis.charter import generate_charts

MAX_OFFSETS_MS = {"guitar": 400, "steps": 2000}
"""A step chart may be more than a beat away from its audio."""

Results = dict[Recording, Agreement]


def examine(recording: Recording, chart_file: Path) -> Agreement:
    sound, theirs = recordings.read_sound(chart_file), recordings.read_charts(chart_file)
    starts = onsets.find(sound, spectrum.measure(sound, lambda share: None))
    offset_ms = constant_offset_ms(
        np.concatenate(theirs), 1000 * starts.times, starts.weight, MAX_OFFSETS_MS[recording.kind]
    )
    charts = generate_charts(sound).charts
    ours = {chart.name: np.unique([float(ms) for ms, _ in chart.notes]) for chart in charts}
    return compare(ours, theirs, offset_ms)


def summary(agreements: list[Agreement]) -> dict[str, float]:
    """Every song weighs the same, however many charts it has."""
    return {
        "songs": len(agreements),
        "f1": round(mean(mean(each.as_written.values()) for each in agreements), 3),
        "f1_aligned": round(mean(mean(each.aligned.values()) for each in agreements), 3),
    }


def figures(results: Results) -> dict[str, dict[str, float]]:
    groups: dict[str, list[Agreement]] = {}
    for recording, agreement in results.items():
        use = "held_out" if recording.is_held_out else "tuned_on"
        for name in (use, f"{use}_{recording.kind}"):
            groups.setdefault(name, []).append(agreement)
    return {name: summary(group) for name, group in groups.items()}


def table(results: Results) -> Table:
    rows = Table(
        *("Song", "Chart", "Held out", "F1", "Offset, ms", "Aligned", "Aligned, by level"),
        title=f"F1 within {NEAR_MS} ms of the author's chart with the nearest number of notes",
    )
    for recording, each in results.items():
        means = summary([each])
        rows.add_row(
            *(recording.name, recording.kind, "yes" * recording.is_held_out),
            *(f"{means['f1']:.2f}", f"{each.offset_ms:.0f}", f"{means['f1_aligned']:.2f}"),
            ", ".join(f"{name} {score:.2f}" for name, score in each.aligned.items()),
        )
    return rows


def report(folder: Path | None, console: Console) -> dict[str, dict[str, float]]:
    """Prints a table of the recordings that are in `folder`, and names those that are not."""
    files = {each: folder and recordings.find_chart_file(each, folder) for each in RECORDINGS}
    results = {recording: examine(recording, path) for recording, path in files.items() if path}
    if results:
        console.print(table(results))
    if missing := [recording.name for recording, path in files.items() if not path]:
        console.print(f"Not compared with people's charts: {', '.join(missing)}.", markup=False)
        console.print(HOW_TO_GET, markup=False, highlight=False)
    return figures(results)

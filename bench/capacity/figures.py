"""Turns the samples of several runs into a table and the figures that have targets."""

from collections import defaultdict
from collections.abc import Callable
from statistics import median

from rich.table import Column, Table

from bench.capacity.scenarios import PARTY_MATCHES, USUAL, Samples
from bench.capacity.servers import NODE, SINGLE
from bench.capacity.trial import Sample

FEW, MANY = 50, 500
MEASURES: dict[str, Callable[[Sample], float]] = {
    "cpu_ms": lambda sample: sample.cpu_ms,
    "ack_p99_ms": lambda sample: sample.seen.ack_p99_ms,
    "relay_p50_ms": lambda sample: sample.seen.relay_p50_ms * sample.is_played,
    "relay_p99_ms": lambda sample: sample.seen.relay_p99_ms * sample.is_played,
    "spectator_p99_ms": lambda sample: sample.seen.spectator_p99_ms,
    "page_p99_ms": lambda sample: sample.seen.page_p99_ms,
    "kb_per_match": lambda sample: sample.kb_per_match,
    "bytes_per_player_s": lambda sample: sample.bytes_per_player_s,
    "inputs_per_player_s": lambda sample: sample.inputs_per_player_s,
    "load_busy": lambda sample: sample.seen.load_busy,
}
Figures = dict[str, object]


class Runs:
    """The samples of all runs, by the row of the table that they belong to."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Sample]] = defaultdict(list)

    def add(self, samples: Samples) -> None:
        for row, sample in samples.items():
            self._rows[row].append(sample)

    def flaws(self) -> list[str]:
        return [f"{row}: {s.flaw}" for row, runs in self._rows.items() for s in runs if s.flaw]

    def median(self, row: str, measure: str) -> float:
        return median(map(MEASURES[measure], self._rows[row]))

    def quick_figures(self, matches: int = USUAL) -> Figures:
        ours, theirs = f"{NODE} {matches}", f"colyseus {matches}"
        keys = self._paired_ratios(theirs, ours)
        pointer = self._paired_ratios(f"{theirs} mouse", f"{ours} mouse")
        return {
            "vs_colyseus": round(median(keys), 2),
            "vs_colyseus_pairs": [round(ratio, 2) for ratio in keys],
            "pointer_vs_colyseus": round(median(pointer), 2),
            "pointer_vs_colyseus_pairs": [round(ratio, 2) for ratio in pointer],
            "relay_p99_ms": round(self.median(ours, "relay_p99_ms"), 1),
            "colyseus_relay_p99_ms": round(self.median(theirs, "relay_p99_ms"), 1),
        }

    def figures(self, channels_load: int) -> Figures:
        ours, many = f"{NODE} {USUAL}", f"{NODE} {MANY}"
        party = f"{SINGLE} {PARTY_MATCHES} party"
        holds_many = all(sample.is_held for sample in self._rows[many])
        return self.quick_figures() | {
            "vs_channels": self._cost_ratio(f"channels {channels_load}", f"{NODE} {channels_load}"),
            "vs_colyseus_events": self._cost_ratio(f"colyseus-events {USUAL}", ours),
            "kb_per_match": round(self.median(ours, "kb_per_match")),
            "bytes_per_player_s": round(self.median(ours, "bytes_per_player_s")),
            "growth": self._cost_ratio(many, f"{NODE} {FEW}") if holds_many else None,
            "party_ack_p99_ms": round(self.median(party, "ack_p99_ms"), 1),
            "cpu_ms_by_part": {
                part: round(median(s.cpu_ms_by_part[part] for s in self._rows[ours]), 3)
                for part in self._rows[ours][0].cpu_ms_by_part
            },
            "rows": {row: self._spreads(row) for row in sorted(self._rows)},
        }

    def table(self) -> Table:
        heads = (measure.replace("_", " ") for measure in MEASURES)
        table = Table(
            Column("server and matches", min_width=16), *heads, title="Medians (least to most)"
        )
        for row in sorted(self._rows):
            spreads = self._spreads(row)
            cells = (spreads.get(measure) for measure in MEASURES)
            table.add_row(row, *("{1:g}\n({0:g} to {2:g})".format(*c) if c else "" for c in cells))
        return table

    def _spreads(self, row: str) -> dict[str, list[float]]:
        """The minimum, median and maximum, to three significant figures."""
        measured = {name: list(map(measure, self._rows[row])) for name, measure in MEASURES.items()}
        return {
            name: [float(f"{pick(values):.3g}") for pick in (min, median, max)]
            for name, values in measured.items()
            if any(values)
        }

    def _paired_ratios(self, row: str, other: str) -> list[float]:
        """Each run's cost over that of the run beside it, which cancels the machine's drift."""
        pairs = zip(self._rows[row], self._rows[other], strict=True)
        return [sample.cpu_ms / partner.cpu_ms for sample, partner in pairs]

    def _cost_ratio(self, row: str, other: str) -> float:
        return round(self.median(row, "cpu_ms") / self.median(other, "cpu_ms"), 2)

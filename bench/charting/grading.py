"""Grades the charter's output against the score that was played."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tools.songs.audio import Audio

NEAR_MS = 25
TEMPO_TOLERANCE = 0.005
SHIFTS = 50


@dataclass(frozen=True)
class Tally:
    """Counts of notes in one chart or many. A double counts as two notes."""

    notes: int = 0
    on_onsets: float = 0
    by_chance: float = 0
    seconds: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, name) + getattr(other, name) for name in vars(self)))

    @property
    def share(self) -> float:
        return self.on_onsets / max(1, self.notes)

    @property
    def chance(self) -> float:
        return self.by_chance / max(1, self.notes)


def is_tempo_right(heard_bpm: float, played_bpm: float) -> bool:
    return any(abs(heard_bpm / (played_bpm * by) - 1) <= TEMPO_TOLERANCE for by in (0.5, 1, 2))


def count_near(times_ms: Audio, onsets_ms: Audio) -> int:
    earliest = np.searchsorted(onsets_ms, times_ms - NEAR_MS)
    return int((np.searchsorted(onsets_ms, times_ms + NEAR_MS, "right") > earliest).sum())


def tally(notes_ms: Sequence[int], onsets_ms: Audio, seconds: float) -> Tally:
    """Chance is what the same notes score when they are all shifted by up to a second."""
    times = np.array(notes_ms, dtype=np.float64)
    shifts = np.random.default_rng(0).uniform(-1000, 1000, SHIFTS)
    by_chance = sum(count_near(times + shift, onsets_ms) for shift in shifts) / SHIFTS
    return Tally(len(times), count_near(times, onsets_ms), by_chance, seconds)

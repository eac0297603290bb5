"""Divides a song's bars into the steps on which a note may fall, and ranks them."""

from dataclasses import dataclass

import numpy as np

from fliperama.services.songs.analysis import grid
from fliperama.services.songs.analysis.curves import Floats, Indices
from fliperama.services.songs.analysis.network import FRAMES_PER_BEAT
from fliperama.services.songs.analysis.onsets import Onsets
from fliperama.services.songs.analysis.sections import SongStructure

SIXTEENTHS = np.arange(4) / 4
STRAIGHT_S = 0.012
"""A slot this close to a sixteenth is that sixteenth, played a little early or late."""
BEAT_RANKS = {3: (3.3, 2.6, 2.7), 4: (3.3, 2.6, 2.95, 2.6)}
HALF_BEAT_RANK = 1.6
"""Ranks follow how often the authors of dance charts use each step. A sixteenth ranks 0."""


@dataclass(frozen=True)
class Steps:
    """Parallel arrays, with a value for every step of the song, in order."""

    times: Floats
    beat: Indices
    frame: Indices
    """Its frame in the network's activations."""
    bar: Indices
    place: Indices
    """Which step of its bar it is."""
    rank: Floats


def lay_out(beats: Floats, onsets: Onsets, structure: SongStructure) -> Steps:
    slots = playable_slots(beats, onsets)
    ranks = step_ranks(slots, structure.bar)
    count = np.arange((len(beats) - 1) * len(slots))
    beat, slot = np.divmod(count, len(slots))
    bar, place = np.divmod(count + (structure.bar - structure.downbeat) * len(slots), len(ranks))
    frames = np.round(slots * FRAMES_PER_BEAT).astype(int).clip(max=FRAMES_PER_BEAT - 1)
    times = grid.times_at(beats, beat + slots[slot])
    return Steps(times, beat, beat * FRAMES_PER_BEAT + frames[slot], bar, place, ranks[place])


def playable_slots(beats: Floats, onsets: Onsets) -> Floats:
    """The song's own slots, the beat first. Straight music has all four, however seldom used."""
    slots, period = grid.slots(beats, onsets), grid.period_of(beats)
    margin = grid.SLOTS_APART_S / period
    slots = np.append(0, slots[(slots > margin) & (slots < 1 - margin)])
    is_straight = np.abs(slots - np.round(4 * slots) / 4).max() * period <= STRAIGHT_S
    return SIXTEENTHS if is_straight and margin < 1 / 6 else slots


def step_ranks(slots: Floats, bar: int) -> Floats:
    """Ranks each slot of a bar: beats highest, then straight or swung half-beats, then the rest."""
    ranks = np.zeros((bar, len(slots)))
    ranks[:, np.argmin(np.abs(slots - 0.56))] = HALF_BEAT_RANK
    ranks[:, 0] = BEAT_RANKS[bar]
    return ranks.ravel()

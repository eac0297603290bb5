"""Chooses which of a grid's slots is the beat, and which are off-beats."""

import numpy as np

from fliperama.services.songs.analysis import grid, network
from fliperama.services.songs.analysis.curves import Floats
from fliperama.services.songs.analysis.network import FRAMES_PER_BEAT
from fliperama.services.songs.analysis.onsets import Onsets

TAP_LAG_S = 0.04
TAP_TOLERANCE_S = 0.06
MIN_BEAT, MIN_MARGIN = 0.15, 1.5
"""A beat is sure if the network hears this much of it, and this many times any off-beat."""


def from_audio(beats: Floats, onsets: Onsets, levels: Floats) -> tuple[float, bool]:
    """The slot on which the network hears beats and bars start, and whether it is sure."""
    slots = grid.slots(beats, onsets)
    if len(slots) == 1:
        return float(slots[0]), True
    # The network's frames start on a slot, so that sounds fall in the middle of theirs.
    activations = network.listen(levels, grid.shifted(beats, slots[0]))
    frames = np.round((slots - slots[0]) * FRAMES_PER_BEAT).astype(int) % FRAMES_PER_BEAT
    beat, downbeat = (
        each.reshape(-1, FRAMES_PER_BEAT).mean(axis=0)[frames]
        for each in (activations.beat, activations.downbeat)
    )
    # On a grid of half the tempo there are two beats, and only one of them starts bars.
    scores = beat + 2 * downbeat
    second, best = np.argsort(scores)[-2:]
    is_sure = beat[best] > MIN_BEAT and scores[best] > MIN_MARGIN * scores[second]
    return float(slots[best]), bool(is_sure)


def from_taps(beats: Floats, onsets: Onsets, taps: Floats) -> float:
    """The slot that the taps point to. Between two that are about as close, the stronger."""
    slots = grid.slots(beats, onsets)
    hands = np.exp(2j * np.pi * grid.positions(beats, taps - TAP_LAG_S))
    aim = float(np.angle(hands.sum()) / (2 * np.pi))
    off_s = np.abs((slots - aim + 0.5) % 1 - 0.5) * grid.period_of(beats)
    if off_s.min() > 2 * TAP_TOLERANCE_S:
        return aim % 1
    heights = grid.phase_histogram(beats, onsets.times, onsets.weight)
    scores = heights[np.round(slots * grid.BINS).astype(int)] * np.exp(
        -((off_s / TAP_TOLERANCE_S) ** 2)
    )
    return float(slots[np.argmax(scores)])

"""A small neural network that hears the beat, and which instrument starts a note.

It listens along a grid of beats, so that a bar is as many frames long at any tempo.
`tools/training/train.py` has its twin in PyTorch, which made the weights.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fliperama.services.songs.analysis import grid, semitones
from fliperama.services.songs.analysis.curves import Floats

FRAMES_PER_BEAT = 12
POOLS = (2, 2, 3)
"""How many neighbouring pitches each convolution then merges into one."""
MARGIN = len(POOLS) + 1
"""How many frames the convolutions need on each side."""
DILATIONS = (1, 3, 6, 12, 24, 48, 96, 36, 12, 48, 2)
"""How many frames back and ahead each later layer looks. Together they reach 24 beats."""
USUAL_LEVEL = 2
BLOCK = 256


@dataclass(frozen=True)
class Activations:
    """For each frame of the grid, how likely it is that each of these starts there.

    The fields are in the order of the network's outputs.
    """

    beat: Floats
    """Near 0 all through if the grid's tempo is wrong, unless it is half or double."""
    downbeat: Floats
    onset: Floats
    """A note of any instrument."""
    kick: Floats
    snare: Floats
    bass: Floats
    chords: Floats
    lead: Floats


def listen(levels: Floats, beats: Floats) -> Activations:
    """Takes the levels of `semitones`, and a grid that need not start on the true beat."""
    places = np.arange((len(beats) - 1) * FRAMES_PER_BEAT) / FRAMES_PER_BEAT
    times = grid.times_at(beats, places)
    padded = np.pad(semitones.around(levels, times), ((MARGIN, MARGIN), (0, 0), (0, 0)), "edge")
    starts = range(0, len(times), BLOCK)
    frames = np.vstack([describe(padded[first : first + BLOCK + 2 * MARGIN]) for first in starts])
    for layer, reach in enumerate(DILATIONS):
        wider = np.pad(frames, ((reach, reach), (0, 0)))
        around = np.hstack([wider[: -2 * reach], frames, wider[2 * reach :]])
        frames = frames + dense(f"mix.{layer}", dense(f"context.{layer}", around).clip(0))
    return Activations(*(0.5 + 0.5 * np.tanh(dense("output", frames).T / 2)))


def describe(levels: Floats) -> Floats:
    """What each frame sounds like. The frames in the margins are only context."""
    maps = np.concatenate([levels[1:-1] - USUAL_LEVEL, levels[2:] - levels[:-2]], axis=2)
    for layer, pool in enumerate(POOLS):
        patches = sliding_window_view(np.pad(maps, ((0, 0), (1, 1), (0, 0))), (3, 3), (0, 1))
        count, pitches = patches.shape[:2]
        rows = patches.transpose(0, 1, 3, 4, 2).reshape(count * pitches, -1)
        maps = dense(f"convolutions.{layer}", rows).reshape(count, pitches // pool, pool, -1)
        maps = maps.max(axis=2).clip(0)
    return dense("summary", maps.reshape(len(maps), -1))


def dense(layer: str, rows: Floats) -> Floats:
    return rows @ weights()[f"{layer}.weight"].T + weights()[f"{layer}.bias"]


@cache
def weights() -> dict[str, Floats]:
    with as_file(files(__package__) / "network.npz") as path, np.load(path) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}

"""Finds the bars that sound alike, so that a phrase gets the same notes each time it is played."""

from dataclasses import dataclass

import numpy as np

from fliperama.services.songs.analysis.curves import Floats, Indices
from fliperama.services.songs.analysis.steps import Steps

SIMILAR_BARS = 6


@dataclass(frozen=True)
class Repeats:
    steps: Steps
    similar: Indices
    """A row for each bar, with the bars most like it."""

    def mean(self, values: Floats) -> Floats:
        """For each step, the mean value at its place in the bars most like its own."""
        means: Floats = by_bar(self.steps, values)[self.similar].mean(axis=1)
        return means[self.steps.bar, self.steps.place]


def find(steps: Steps, *traits: Floats) -> Repeats:
    """Compares bars by these traits, each of which has a value for every step."""
    looks = np.hstack([by_bar(steps, trait) for trait in traits])
    similar = np.empty((len(looks), min(SIMILAR_BARS, len(looks))), int)
    for bar, look in enumerate(looks):
        similar[bar] = np.argsort(np.square(looks - look).sum(axis=1), kind="stable")[:SIMILAR_BARS]
    return Repeats(steps, similar)


def by_bar(steps: Steps, values: Floats) -> Floats:
    bars = np.zeros((steps.bar.max() + 1, steps.place.max() + 1), np.float32)
    bars[steps.bar, steps.place] = values
    return bars

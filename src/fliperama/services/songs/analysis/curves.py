"""Smooths curves and finds their peaks."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

TINY = 1e-9


def moving_average(curve: Floats, reach: float) -> Floats:
    """The mean of everything within `reach` steps."""
    sums, at = np.append(0, np.cumsum(curve, dtype=float)), np.arange(len(curve))
    starts, ends = np.maximum(at - int(reach), 0), np.minimum(at + int(reach) + 1, len(curve))
    means: Floats = (sums[ends] - sums[starts]) / (ends - starts)
    return means


def gaussian_blur(curve: Floats, width: float, *, is_round: bool = False) -> Floats:
    """Uses a standard deviation of `width` steps. A round curve wraps around at its ends."""
    reach = int(3 * width) + 1
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    padded = np.pad(curve, reach, "wrap") if is_round else np.pad(curve, reach)
    return np.convolve(padded, bell / bell.sum(), "valid")


def local_maxima(curve: Floats, reach: int) -> Indices:
    """Where the curve is positive, and higher than anywhere else within `reach` steps."""
    is_crest = curve > 0
    for step in range(1, reach + 1):
        is_crest[step:] &= curve[step:] > curve[:-step]
        is_crest[:-step] &= curve[:-step] >= curve[step:]
    return np.flatnonzero(is_crest)


def nearest(marks: Floats, values: Floats) -> Indices:
    """For each value, which of the sorted marks is closest."""
    return np.searchsorted((marks[1:] + marks[:-1]) / 2, values)


def novelty(rows: Floats, reach: int) -> Floats:
    """For each row, how much the next `reach` rows differ from the `reach` rows before it."""
    sums = np.cumsum(np.pad(rows, ((reach + 1, reach), (0, 0)), "edge"), axis=0, dtype=float)
    means = (sums[reach:] - sums[:-reach]) / reach
    unlike: Floats = np.sqrt(np.square(means[reach:] - means[:-reach]).mean(axis=1))[:-1]
    return unlike

"""Finds how far a chart is from its audio. Many charts are, by a constant delay."""

import numpy as np

from fliperama.services.songs.analysis.curves import Floats, gaussian_blur, local_maxima

MAX_OFFSET_MS = 400
NEAR_MS = 20
NEARLY_AS_GOOD = 0.9


def constant_offset_ms(
    notes_ms: Floats, onsets_ms: Floats, weights: Floats, max_ms: int = MAX_OFFSET_MS
) -> float:
    """The delay that puts the notes on the most sound."""
    # With silence before and after, a note outside the audio finds no sound.
    sound = np.append(np.bincount(np.round(onsets_ms).astype(int).clip(0) + 1, weights), 0)
    notes = np.round(notes_ms).astype(int) + 1
    delays = range(-max_ms, max_ms + 1)
    votes = np.array([sound.take(notes + delay, mode="clip").sum() for delay in delays])
    fits = gaussian_blur(votes, NEAR_MS / 2)
    # Regular music fits nearly as well half a beat away. Of such delays, the shortest is taken.
    good = local_maxima(fits - NEARLY_AS_GOOD * fits.max(), NEAR_MS) - max_ms
    return float(min(good, key=abs, default=0))

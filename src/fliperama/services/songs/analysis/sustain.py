"""Measures how long a sound rings on after it starts."""

import numpy as np

from fliperama.services.songs.analysis.curves import TINY, Floats, Indices, moving_average
from fliperama.services.songs.analysis.spectrum import FLOOR, Spectrum

LOWEST_HZ, HIGHEST_HZ = 140, 5000
"""Below, a kick booms, and above, a cymbal rings. Neither sounds like a held note."""
BEFORE_S = (-0.09, -0.025)
SETTLED_S = (0.07, 0.16)
"""By then the click of a drum is over, and what is left of the new sound is a tone."""
MIN_SHARE = 0.25
"""The new sound must be this share of all that is sounding, or nobody would follow it."""
FADED = 0.45
SMOOTHING_S = 0.025
MAX_S = 3


def lengths_ms(spectrum: Spectrum, times: Floats) -> Indices:
    """For each time, how long what starts there stays up. It is 0 if nothing does."""
    levels = spectrum.levels[:, (spectrum.hz >= LOWEST_HZ) & (spectrum.hz < HIGHEST_HZ)]
    return np.array([1000 * length_s(levels, spectrum.step_s, at) for at in times.tolist()], int)


def length_s(levels: Floats, step_s: float, at_s: float) -> float:
    def frames(start_s: float, end_s: float) -> Floats:
        start, end = (max(0, round((at_s + each) / step_s)) for each in (start_s, end_s))
        return levels[start:end]

    earlier, later = frames(*BEFORE_S), frames(*SETTLED_S)
    if not len(earlier) or not len(later):
        return 0
    before, settled = earlier.mean(axis=0), later.mean(axis=0)
    added = np.maximum(settled - before, 0)
    if np.linalg.norm(added) < MIN_SHARE * np.linalg.norm(settled + FLOOR):
        return 0
    # Capping each band keeps a later, louder sound from standing in for this one.
    kept = np.clip(frames(SETTLED_S[0], MAX_S) - before, 0, 1.5 * added)
    left = moving_average((kept * added).sum(axis=1), SMOOTHING_S / step_s)
    is_over = np.append(left < FADED * (np.square(added).sum() + TINY), True)
    return SETTLED_S[0] + step_s * int(np.argmax(is_over))

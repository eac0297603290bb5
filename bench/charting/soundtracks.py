"""Checks the beat on game music, which is made to loop and so nearly always starts on a beat."""

from contextlib import suppress
from math import remainder
from pathlib import Path

import numpy as np
from rich.console import Console

from fliperama.contracts.song_faults import BadSong
from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.analysis.charter import generate_charts

MIN_LENGTH_MS = 35_000
MAX_SILENCE_MS = 70
"""A track that starts later was not cut to loop, and may well start before its first beat."""
NEAR_MS = 45


def starts_on_beat(path: Path) -> bool | None:
    """None for a file that cannot tell: a sound effect, a late start or a drifting tempo."""
    sound = decode(path)
    levels = np.abs(sound.samples)
    first_ms = 1000 * np.argmax(levels > 0.02 * np.quantile(levels, 0.99)) / sound.rate
    if sound.length_ms < MIN_LENGTH_MS or first_ms > MAX_SILENCE_MS:
        return None
    heard = generate_charts(sound)
    apart_ms = remainder(heard.beats_ms[0] - first_ms, 60_000 / heard.bpm)
    return abs(apart_ms) <= NEAR_MS if heard.is_steady else None


def report(folder: Path, console: Console) -> dict[str, int]:
    """Names the tracks in `folder` whose first sound is not on one of our beats."""
    told = {}
    for path in sorted(folder.rglob("*.ogg")):
        with suppress(BadSong):
            if (result := starts_on_beat(path)) is not None:
                told[path] = result
    if missed := [path.name for path, result in told.items() if not result]:
        console.print(f"Not starting on one of our beats: {', '.join(missed)}.", markup=False)
    return {"songs": len(told), "on_beat": sum(told.values())}

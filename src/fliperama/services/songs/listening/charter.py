"""Listens to a song and charts it."""

import numpy as np
from msgspec import Struct

from fliperama.contracts.charts import Sheet
from fliperama.contracts.flaws import BadSong, Doubt, Flaw
from fliperama.services.songs.listening import beats, moments, notes, onsets, sections, spectrum
from fliperama.services.songs.listening.sound import Progress, Sound

SHORTEST_MS = 5000
FEWEST_ONSETS = 4


class Hint(Struct, frozen=True):
    """What the uploader knows better. With both, the taps only say where the beat falls."""

    bpm: float | None = None
    taps_ms: tuple[int, ...] = ()


class Heard(Struct, frozen=True):
    bpm: float
    """The mean, where the beat drifts."""
    is_steady: bool
    beats_ms: tuple[int, ...]
    sheets: tuple[Sheet, ...]
    doubts: tuple[Doubt, ...]
    preview_ms: int


NO_HINT = Hint()


def listen(sound: Sound, hint: Hint = NO_HINT, progress: Progress = lambda share: None) -> Heard:
    """Raises `BadSong`."""
    if sound.length_ms < SHORTEST_MS:
        raise BadSong(Flaw.TOO_SHORT_TO_CHART, str(SHORTEST_MS // 1000))
    bands = spectrum.measure(sound, lambda share: progress(0.4 * share))
    starts = onsets.find(sound, bands)
    if len(starts.times) < FEWEST_ONSETS:
        raise BadSong(Flaw.NOTHING_TO_CHART)
    progress(0.6)
    taps = np.array(sorted(ms for ms in hint.taps_ms if 0 <= ms <= sound.length_ms)) / 1000
    beat = beats.find(bands, starts, hint.bpm, taps)
    progress(0.9)
    form = sections.survey(bands, starts, beat.times)
    sheets = notes.sheets(moments.rate(starts, beat, form), form, sound.length_ms)
    if not sheets[0].notes:
        raise BadSong(Flaw.NOTHING_TO_CHART)
    progress(1)
    beats_ms = (round(1000 * each) for each in beat.times.tolist())
    return Heard(
        round(beat.bpm, 3),
        beat.is_steady,
        tuple(ms for ms in beats_ms if 0 <= ms < sound.length_ms),
        sheets,
        beat.doubts,
        form.preview_ms,
    )

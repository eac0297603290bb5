"""Generates a song's charts from its audio: onsets, then beats, sections, notes and holds."""

from dataclasses import replace

import numpy as np
from msgspec import Struct

from fliperama.contracts.charts import ChartSet, NoteChart
from fliperama.contracts.song_faults import BadSong, SongFault, SongWarning
from fliperama.services.songs.analysis import (
    beats,
    expert,
    holds,
    network,
    note_candidates,
    note_selection,
    onsets,
    sections,
    semitones,
    spectrum,
)
from fliperama.services.songs.analysis.alignment import constant_offset_ms
from fliperama.services.songs.analysis.audio import DecodedAudio, Progress
from fliperama.services.songs.analysis.beat_phase import TAP_LAG_S

MIN_LENGTH_MS = 5000
MIN_ONSETS = 4


class TempoHint(Struct, frozen=True):
    """The uploader's correction. If both are given, the taps only say where the beat falls."""

    bpm: float | None = None
    taps_ms: tuple[int, ...] = ()


class ChartingResult(Struct, frozen=True):
    bpm: float
    """The mean, where the beat drifts."""
    is_steady: bool
    beats_ms: tuple[int, ...]
    charts: tuple[NoteChart, ...]
    warnings: tuple[SongWarning, ...]
    preview_ms: int


NO_HINT = TempoHint()


def generate_charts(
    sound: DecodedAudio, hint: TempoHint = NO_HINT, progress: Progress = lambda share: None
) -> ChartingResult:
    """Raises `BadSong`."""
    beat, structure, candidates = _analyse(sound, *_find_onsets(sound, progress), hint)
    progress(0.9)
    charts = note_selection.make_charts(candidates, structure, sound.length_ms)
    if not charts[0].notes:
        raise BadSong(SongFault.NOTHING_TO_CHART)
    charts = holds.add(charts, candidates, beat.times)
    progress(1)
    beats_ms = (round(1000 * each) for each in beat.times.tolist())
    return ChartingResult(
        round(beat.bpm, 3),
        beat.is_steady,
        tuple(ms for ms in beats_ms if 0 <= ms < sound.length_ms),
        charts,
        beat.warnings,
        structure.preview_ms,
    )


def generate_expert(
    sound: DecodedAudio, existing: ChartSet, progress: Progress = lambda share: None
) -> NoteChart | None:
    """A harder form of the hardest chart, on the same beat. None if the music allows none.

    If the chart is early or late against the audio, the new notes are too. One offset mends both.
    """
    hardest = max(existing.charts, key=lambda chart: len(chart.notes))
    try:
        bands, starts = _find_onsets(sound, progress)
        notes_ms = np.array([note.ms for note in hardest.notes], float)
        offset_ms = round(constant_offset_ms(notes_ms, 1000 * starts.times, starts.weight))
        hint = _hint_from([ms + offset_ms for ms in existing.beats_ms])
        _, _, candidates = _analyse(sound, bands, starts, hint)
    except (BadSong, MemoryError):  # The song is still worth having with its own charts.
        return None
    return expert.extend(hardest, replace(candidates, ms=candidates.ms - offset_ms))


def _hint_from(beats_ms: list[int]) -> TempoHint:
    """Gives known beats as a person's taps, which are expected to come a little late."""
    if len(beats_ms) < 2 or not (beat_ms := float(np.median(np.diff(beats_ms)))):
        return NO_HINT
    return TempoHint(60_000 / beat_ms, tuple(ms + round(1000 * TAP_LAG_S) for ms in beats_ms))


def _find_onsets(
    sound: DecodedAudio, progress: Progress
) -> tuple[spectrum.Spectrum, onsets.Onsets]:
    if sound.length_ms < MIN_LENGTH_MS:
        raise BadSong(SongFault.TOO_SHORT_TO_CHART, str(MIN_LENGTH_MS // 1000))
    bands = spectrum.measure(sound, lambda share: progress(0.4 * share))
    starts = onsets.find(sound, bands)
    if len(starts.times) < MIN_ONSETS:
        raise BadSong(SongFault.NOTHING_TO_CHART)
    progress(0.6)
    return bands, starts


def _analyse(
    sound: DecodedAudio, bands: spectrum.Spectrum, starts: onsets.Onsets, hint: TempoHint
) -> tuple[beats.Beats, sections.SongStructure, note_candidates.NoteCandidates]:
    taps = np.array(sorted(ms for ms in hint.taps_ms if 0 <= ms <= sound.length_ms)) / 1000
    levels = semitones.measure(sound)
    beat = beats.find(bands, levels, starts, hint.bpm, taps)
    activations = network.listen(levels, beat.times)
    structure = sections.find_structure(bands, levels, activations, starts, beat.times)
    return beat, structure, note_candidates.find(bands, activations, starts, beat, structure)

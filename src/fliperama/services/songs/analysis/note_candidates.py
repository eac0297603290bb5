"""Rates each moment at which something is played as a place for a note."""

from dataclasses import dataclass, fields

import numpy as np

from fliperama.contracts.song_faults import SongWarning
from fliperama.services.songs.analysis import repeats, steps, sustain
from fliperama.services.songs.analysis.beats import Beats
from fliperama.services.songs.analysis.curves import (
    TINY,
    Floats,
    Indices,
    Mask,
    moving_average,
    nearest,
)
from fliperama.services.songs.analysis.network import Activations
from fliperama.services.songs.analysis.onsets import MIN_RISE, Onsets
from fliperama.services.songs.analysis.sections import SongStructure
from fliperama.services.songs.analysis.spectrum import Spectrum
from fliperama.services.songs.analysis.steps import HALF_BEAT_RANK, Steps

ON_GRID_S = 0.03
PULL_S = 0.02
"""How far a note may move from its sound towards the grid."""
QUIET = 0.06
"""No note goes where the song is below this share of its loud parts' level (-24 dB)."""
MAX_NOISE_FLOOR = 0.05
AUDIBLE, CERTAIN = 1.5, 2.8
"""Multiples of the noise floor. Below `CERTAIN`, a sound counts only if similar bars have it.

On a beat or a half-beat, where the ear expects one, it need not be `AUDIBLE` either.
"""
MIN_SUPPORT = 0.6
MIN_PROMINENCE = 0.25
"""A note on a sound that is weaker among its neighbours would feel random."""
MAX_PROMINENCE = 1.2
"""Among strong sounds the place in the bar decides, or the snare would take every easy note."""
STROKE_WEIGHT, TUNE_WEIGHT, LOUDNESS_WEIGHT = 2.2, 2.0, 1.6
ACCOMPANIMENT_SHARE = 0.5
"""How much a note of the bass or the chords counts against one of the lead."""
FAINT_TUNE = 0.2
"""Added to how much of a tune there is nearby, so that a trace of one in drums stays small."""
MIN_SOFT_ONSET = 0.8
"""Where the network is this sure of a note, it needs no stroke. Soft sounds often have none."""
OWN_SHARE = 0.4
"""How much a bar's own sound counts against that of the bars like it."""
NEIGHBOURS = 32
"""A sound is compared with this many steps on each side."""


@dataclass(frozen=True)
class NoteCandidates:
    """Parallel arrays, with a value for every moment that could take a note, in order."""

    ms: Indices
    appeal: Floats
    """How much its sound asks for a note."""
    rank: Floats
    """How much its place in the bar does."""
    accent: Floats
    pitch: Floats
    sustain_ms: Indices


@dataclass(frozen=True)
class Strokes:
    """The onsets as the grid sees them. Each array has a value for every onset."""

    step: Indices
    """The nearest."""
    late_s: Floats
    is_on_grid: Mask
    margin: Floats
    """How many times clearer than the noise it is."""
    strength: Floats
    pitch: Floats
    """In standard deviations from the song's mean."""


def find(
    spectrum: Spectrum,
    activations: Activations,
    onsets: Onsets,
    beats: Beats,
    structure: SongStructure,
) -> NoteCandidates:
    layout = steps.lay_out(beats.times, onsets, structure)
    loudness = np.maximum(structure.loudness, moving_average(structure.loudness, 1))[layout.beat]
    heard = strokes(onsets, layout, loudness)
    is_guess = SongWarning.TEMPO in beats.warnings
    # Where the grid does not fit the music, strong sounds get notes even off the grid.
    power = heard.strength**2
    is_lost = moving_average(power * heard.is_on_grid, 12) < 0.6 * moving_average(power, 12)
    is_free = ~heard.is_on_grid & ((is_lost & (heard.strength > 0.5)) | is_guess)
    return merged(
        on_grid(spectrum, activations, layout, heard, loudness, is_guess),
        off_grid(spectrum, onsets, heard, loudness, is_free),
    )


def strokes(onsets: Onsets, layout: Steps, loudness: Floats) -> Strokes:
    step = nearest(layout.times, onsets.times)
    late_s = onsets.times - layout.times[step]
    is_on_grid = np.abs(late_s) <= ON_GRID_S
    margin = onsets.clarity / noise_floor(onsets, is_on_grid)
    is_expected = is_on_grid & (layout.rank[step] >= HALF_BEAT_RANK)
    is_clear = margin > np.where(is_expected, 1, AUDIBLE)
    is_heard = is_clear & (loudness[step] > QUIET) & (onsets.level > QUIET / 3)
    pitch = (onsets.pitch - onsets.pitch.mean()) / (onsets.pitch.std() + TINY)
    return Strokes(step, late_s, is_on_grid, margin, strength(onsets) * is_heard, pitch)


def on_grid(
    spectrum: Spectrum,
    activations: Activations,
    layout: Steps,
    heard: Strokes,
    loudness: Floats,
    is_guess: bool,
) -> NoteCandidates:
    """The steps that have a stroke or a soft note. A grid that is only a guess moves no note."""
    own, margin, late_s, pitch = strongest_on_each_step(heard, len(layout.times))
    stroke, tune = prominence(own), tune_at(activations, layout.frame)
    alike = repeats.find(layout, stroke, tune, own * pitch / 2)
    shared_stroke, shared_tune = (
        OWN_SHARE * each + (1 - OWN_SHARE) * alike.mean(each) for each in (stroke, tune)
    )
    recurs = alike.mean(np.sign(own)) > MIN_SUPPORT
    kept = (own > 0) & ((margin > CERTAIN) | recurs) & (shared_stroke > MIN_PROMINENCE)
    if not is_guess:
        kept |= (activations.onset[layout.frame] > MIN_SOFT_ONSET) & (loudness > QUIET)
    pull_s = 0 if is_guess else PULL_S
    times = (layout.times + late_s - late_s.clip(-pull_s, pull_s))[kept]
    shared = alike.mean(own)
    return NoteCandidates(
        ms=np.round(1000 * times).astype(int),
        appeal=appeal(shared_stroke, shared_tune, loudness)[kept],
        rank=layout.rank[kept],
        accent=((1.3 * own + 0.7 * shared) * loudness)[kept],
        pitch=(alike.mean(own * pitch) / (shared + TINY))[kept],
        sustain_ms=sustain.lengths_ms(spectrum, times),
    )


def tune_at(activations: Activations, frames: Indices) -> Floats:
    """How surely a note of the tune starts in each frame, against the frames around it."""
    accompaniment = activations.bass + activations.chords
    notes = (activations.lead + ACCOMPANIMENT_SHARE * accompaniment)[frames]
    return notes / (moving_average(notes, NEIGHBOURS) + FAINT_TUNE)


def off_grid(
    spectrum: Spectrum, onsets: Onsets, heard: Strokes, loudness: Floats, is_allowed: Mask
) -> NoteCandidates:
    """The allowed onsets that are unmistakable, each at its own time."""
    stroke, loudness = prominence(heard.strength), loudness[heard.step]
    kept = is_allowed & (heard.margin > CERTAIN) & (stroke > MIN_PROMINENCE)
    return NoteCandidates(
        ms=np.round(1000 * onsets.times[kept]).astype(int),
        appeal=appeal(stroke, np.minimum(stroke, MAX_PROMINENCE), loudness)[kept],
        rank=np.full(kept.sum(), HALF_BEAT_RANK / 2),
        accent=(1.6 * heard.strength * loudness)[kept],
        pitch=heard.pitch[kept],
        sustain_ms=sustain.lengths_ms(spectrum, onsets.times[kept]),
    )


def merged(first: NoteCandidates, second: NoteCandidates) -> NoteCandidates:
    order = np.argsort(np.append(first.ms, second.ms), kind="stable")
    names = (field.name for field in fields(NoteCandidates))
    return NoteCandidates(
        *(np.append(getattr(first, name), getattr(second, name))[order] for name in names)
    )


def strongest_on_each_step(heard: Strokes, count: int) -> Floats:
    """Rows of strength, margin, lateness and pitch, with 0 where a step has no stroke."""
    order = np.argsort(-heard.strength, kind="stable")
    order = order[(heard.is_on_grid & (heard.strength > 0))[order]]
    struck, firsts = np.unique(heard.step[order], return_index=True)
    rows, traits = np.zeros((4, count)), [heard.strength, heard.margin, heard.late_s, heard.pitch]
    rows[:, struck] = np.array(traits)[:, order[firsts]]
    return rows


def appeal(stroke: Floats, tune: Floats, loudness: Floats) -> Floats:
    stroke = np.minimum(stroke, MAX_PROMINENCE)
    return STROKE_WEIGHT * stroke + TUNE_WEIGHT * tune + LOUDNESS_WEIGHT * np.minimum(loudness, 1.2)


def prominence(strengths: Floats) -> Floats:
    """About 1 for a sound as strong as its neighbours, in loud and quiet parts alike."""
    usual = np.sqrt(moving_average(strengths**2, NEIGHBOURS).clip(0))
    relative: Floats = strengths / (usual + 0.3 * usual.mean() + TINY)
    return np.sqrt(relative)


def noise_floor(onsets: Onsets, is_on_grid: Mask) -> Floats:
    """How clear the onsets off the grid are. Those come from noise and distortion."""
    stray = np.where(is_on_grid, 0.0, np.minimum(onsets.clarity, MAX_NOISE_FLOOR))
    usual = moving_average(stray, 60) / (moving_average(np.where(is_on_grid, 0.0, 1.0), 60) + TINY)
    return np.maximum(usual, MIN_RISE)


def strength(onsets: Onsets) -> Floats:
    """About 1 for a strong sound. Drums and chords count for more than cymbals."""
    clarity, bass, body = (
        np.minimum(each / (np.quantile(each, 0.9) + TINY), 1.5)
        for each in (onsets.clarity, onsets.bass, onsets.body)
    )
    strengths: Floats = (clarity + bass + body) / 3
    return strengths

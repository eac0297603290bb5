"""Plays a score on drums, synths and plucked strings, and records it."""

from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np
import soundfile
from scipy import signal

from bench.charting.score import PlayedNote, Score
from bench.charting.songs import STYLES, Song
from tools.songs import synth
from tools.songs.audio import RATE, Audio, band, clock, fade_out, gain, pan
from tools.songs.drums import DRUMS, Kit
from tools.songs.effects import reverb

PATCHES = {
    "bass": synth.Patch("saw", 1400, 260, attack_s=0.004, sine=0.8, pick=0.02),
    "saw": synth.Patch("saw", 5000, 1200, attack_s=0.004, pick=0),
    "keys": synth.Patch("glass", 3500, 900, decay_s=0.3, sustain=0.2, attack_s=0.003, pick=0.02),
    "lead": synth.Patch("square", 4000, 1800, attack_s=0.008, vibrato_cents=18, pick=0),
    "singer": synth.Patch(
        "pulse", 2600, 1500, 0.3, 3, attack_s=0.04, sustain=0.9, vibrato_cents=45, pick=0
    ),
    "pad": synth.Patch("saw", 1100, 900, attack_s=0.5, sustain=1, release_s=0.3, pick=0),
}
LEVELS = {"kick": 0.8, "snare": 0.6, "tom": 0.5, "hat": 0.07, "crash": 0.16}
LEVELS |= {"bass": 0.3, "chords": 0.16, "tune": 0.2, "pad": 0.07}
GUITARS = 0.3
"""As loud as the drums, as on a rock record."""
FORMATS = {"opus": ("OGG", "OPUS"), "ogg": ("OGG", "VORBIS")}


@lru_cache(maxsize=256)
def pluck(pitch: int, seconds: float, is_muted: bool, take: int) -> Audio:
    """A burst of noise that goes round a string, and loses its highs on each trip."""
    period = round(RATE / (440 * 2 ** ((pitch - 69) / 12)))
    lap = np.random.default_rng([pitch, take]).standard_normal(period)
    lap = band(np.tile(lap, 3), 70, 900 if is_muted else 3000)[-period:]
    laps = [(lap - lap.mean()) / lap.std()]
    for _ in range(int(seconds * RATE / period)):
        laps.append((laps[-1] + np.roll(laps[-1], 1)) / 2)
    time = clock(seconds)
    ringing = np.concatenate(laps)[: len(time)] * np.exp(-time / (0.045 if is_muted else 0.9))
    return fade_out(ringing, 0.01)


@lru_cache(maxsize=32)
def drum(kit: Kit, part: str, height: int) -> Audio:
    return DRUMS[part](kit, height)


def voice(played: PlayedNote, song: Song, kit: Kit) -> Audio:
    note, style = played.note, STYLES[song.style]
    if note.part in DRUMS:
        return drum(kit, note.part, note.pitch if note.part == "tom" else 0)
    # Lengths are rounded so that notes can be reused.
    held_s = round(played.held_s * 0.9 * 25) / 25 + 0.02
    if note.part == "chords" and style.instrument == "strings":
        strings = [pluck(note.pitch + up, held_s + 0.3, False, 0) for up in (12, 19, 24)]
        return np.asarray(np.sum(strings, axis=0) / 2)
    patch, intervals = {
        "bass": ("bass", (-12,)),
        "chords": (style.instrument, (12, 19, 26)),
        "tune": ("singer" if style.singer else "lead", (0,)),
        "pad": ("pad", (19,)),
    }[note.part]
    tones = [synth.note(PATCHES[patch], note.pitch + up, held_s, 1) for up in intervals]
    return np.asarray(np.sum(tones, axis=0))


def add(track: Audio, at_s: float, audio: Audio) -> None:
    span = track[..., round(at_s * RATE) :][..., : audio.shape[-1]]
    span += audio[..., : span.shape[-1]]


def guitar(chords: list[PlayedNote], samples: int, take: int) -> Audio:
    """Power chords through one overdriven amplifier, which flattens their attacks."""
    strings, volume = np.zeros(samples), np.zeros(samples)
    for played in chords:
        note = played.note
        held_s = round(played.held_s, 2) + (0.06 if note.is_soft else 0.01)
        for string, up in enumerate((0, 7, 12)):
            tone = pluck(note.pitch + up, held_s, note.is_soft, 2 * take + note.step // 2 % 2)
            add(strings, played.at_s + 0.002 * (string + take), tone * (0.4 if note.is_soft else 1))
        volume[round(played.at_s * RATE) :][: 3 * RATE] = note.level
    return band(np.tanh(12 * strings + 0.2) - np.tanh(0.2), 90, 4200) * volume


def play(song: Song, score: Score) -> Audio:
    dice = Random(song.name)
    ranges = ((46, 66), (0.14, 0.3), (1, 2.5), (160, 230), (0.14, 0.3), (5500, 8500))
    kit = Kit(*(dice.uniform(*each) for each in ranges))
    levels = {part: level * gain(dice.uniform(-4, 2)) for part, level in LEVELS.items()}
    mix = np.zeros((2, round(score.length_s * RATE)))
    has_guitars, chords = STYLES[song.style].instrument == "guitar", []
    for played in score.notes:
        note = played.note
        if has_guitars and note.part == "chords":
            chords.append(played)
        else:
            level = levels[note.part] * note.level * (0.4 if note.is_soft else 1)
            add(mix, played.at_s, voice(played, song, kit) * level)
    for take, side in enumerate((-0.8, 0.8) if has_guitars else ()):
        mix += pan(GUITARS * guitar(chords, mix.shape[1], take), side)
    if song.reverb_s:
        mix += 2 * reverb(mix, song.reverb_s)
    if song.noise_db is not None:
        white = np.random.default_rng(dice.randrange(1000)).standard_normal(mix.shape)
        rumble = signal.lfilter([1], [1, -0.98], white) + 2 * white
        mix += rumble * (gain(song.noise_db) * mix.std() / rumble.std())
    return np.asarray(0.89 * np.tanh(mix * (gain(-11) / mix.std())))


def record(song: Song, score: Score, path: Path) -> None:
    audio, rate = play(song, score), RATE
    if song.suffix == "opus":
        audio, rate = signal.resample_poly(audio, 160, 147, axis=1), 48_000
    container, codec = FORMATS.get(song.suffix, (song.suffix, None))
    unfinished = path.with_suffix(".part")
    with soundfile.SoundFile(unfinished, "w", rate, 2, codec, format=container) as file:
        # The Vorbis encoder overflows its stack when given a whole song at once.
        for start in range(0, audio.shape[1], rate):
            file.write(audio[:, start : start + rate].T)
    unfinished.replace(path)

"""Plays a score and mixes it in a random way, as a record might be."""

from dataclasses import dataclass
from random import Random

import numpy as np
from scipy import ndimage, signal

from fliperama.services.songs.analysis.curves import TINY
from tools.songs.audio import Audio, gain
from tools.training import instruments
from tools.training.instruments import LONGEST_S, RATE, between
from tools.training.score import BARS, DRUMS, Part, Role, Score

CLIP_S = 18
LEVELS_DB = {
    Role.KICK: (-8, 6),
    Role.SNARE: (-12, 0),
    Role.PERCUSSION: (-17, -3),
    Role.BASS: (-7, 3),
    Role.CHORDS: (-10, 1),
    Role.LEAD: (-4, 4),
}
TIME = np.arange(CLIP_S * RATE) / RATE


@dataclass(frozen=True)
class Clip:
    samples: Audio
    events: dict[str, list[float]]
    """The seconds of each `beat`, `downbeat` and `onset`, and of each role's notes."""


def render(luck: Random, score: Score) -> Clip:
    beat_s = 60 / score.bpm
    start_s = luck.uniform(-1, max(0, BARS * score.bar * beat_s - CLIP_S))
    beats = (np.arange(BARS * score.bar) * beat_s - start_s).tolist()
    events = {"beat": beats, "downbeat": beats[:: score.bar], "onset": []}
    duck = ducking(luck, (TIME + start_s) % beat_s, beat_s) if score.is_electronic else 1
    dry, wet = np.zeros((2, len(TIME)))
    for part in score.parts:
        track, times = perform(luck, score, part, start_s)
        events.setdefault(part.role, []).extend(times)
        events["onset"] += times
        track = processed(luck, part.role, track, beat_s) * gain(
            luck.uniform(*LEVELS_DB[part.role])
        )
        track *= duck if part.role not in DRUMS and luck.random() < 0.75 else 1
        dry += track
        wet += track * (0.1 if part.role in (Role.KICK, Role.BASS) else luck.uniform(0.2, 1))
    return Clip(mastered(luck, dry + between(luck, 0.12, 1) * reverb(luck, wet)), events)


def perform(luck: Random, score: Score, part: Part, start_s: float) -> tuple[Audio, list[float]]:
    """The part's sound, and when its notes start."""
    play = instruments.choose(luck, part, score.is_electronic)
    jitter_s = luck.uniform(0, 0.012 if part.role == Role.LEAD else 0.007) * (
        not score.is_electronic
    )
    track, times = np.zeros(len(TIME)), []
    loudest = max(note.volume for note in part.notes)
    for note in part.notes:
        at_s = note.beat * 60 / score.bpm - start_s + luck.gauss(0, jitter_s)
        seconds = min(max(round(note.beats * 60 / score.bpm * 50) / 50, 0.04), LONGEST_S)
        if not -seconds < at_s < CLIP_S - 0.01:
            continue
        at = round(at_s * RATE)
        wave = play(note.key, seconds)[max(-at, 0) : len(track) - at]
        track[max(at, 0) :][: len(wave)] += note.volume * luck.uniform(0.85, 1) * wave
        if note.volume > 0.2 * loudest and np.abs(wave).max(initial=0) > 1e-3:
            times.append(at_s)
    return track * bool(times), times


def processed(luck: Random, role: Role, track: Audio, beat_s: float) -> Audio:
    """The track with its effects, at a level of 1 while it plays."""
    if role not in DRUMS and luck.random() < 0.3:
        track = np.tanh(between(luck, 1, 30) * track / (track.std() + TINY))
        track = filtered(track, "lowpass", between(luck, 2500, 7000))
    if luck.random() < 0.2:
        track = filtered(track, "lowpass", between(luck, 500, 6000))
    if role in (Role.CHORDS, Role.LEAD) and luck.random() < 0.3:
        lag = round(luck.choice((0.5, 0.75, 0.75, 1)) * beat_s * RATE)
        track[lag:] += luck.uniform(0.1, 0.45) * track[:-lag]
    by_second = track.reshape(CLIP_S, RATE).std(axis=1)
    return track / (float(np.quantile(by_second, 0.95)) + 0.3 * float(by_second.max()) + TINY)


def filtered(track: Audio, kind: str, hz: float) -> Audio:
    return np.asarray(signal.sosfilt(signal.butter(2, hz, kind, fs=RATE, output="sos"), track))


def ducking(luck: Random, since_beat_s: Audio, beat_s: float) -> Audio:
    """The gain that makes dance music pump: down on each beat, and back up before the next."""
    recovery = (since_beat_s / (luck.uniform(0.3, 0.9) * beat_s)).clip(0, 1)
    depth = luck.choice((0, 0.4, 0.7, 0.95))
    return np.asarray(ndimage.uniform_filter1d(1 - depth * np.cos(np.pi / 2 * recovery) ** 2, 100))


def noise(luck: Random, count: int) -> Audio:
    white = np.random.default_rng(luck.randrange(2**32)).standard_normal(count)
    return filtered(white, "lowpass", luck.uniform(1500, 10_500))


def reverb(luck: Random, track: Audio) -> Audio:
    count = round(between(luck, 0.3, 2.5) * RATE)
    hall = noise(luck, count) * 10 ** (-3 * np.arange(count) / count)
    return np.asarray(signal.oaconvolve(track, hall / np.linalg.norm(hall))[: len(track)])


def mastered(luck: Random, mix: Audio) -> Audio:
    """Adds a wash of noise, and then an equalizer, a compressor and a limiter."""
    swell = np.interp(TIME, np.linspace(0, CLIP_S, 6), [between(luck, 0.1, 1) for _ in range(6)])
    mix = mix / (mix.std() + TINY) + min(between(luck, 0.005, 0.9), 0.35) * swell * noise(
        luck, len(mix)
    )
    hz = np.fft.rfftfreq(len(mix), 1 / RATE)
    curve_db = np.interp(hz, np.geomspace(40, 10_000, 9), [luck.gauss(0, 3.5) for _ in range(9)])
    curve_db += luck.uniform(0, 2.5) * np.log2(hz.clip(300, 5000))
    curve_db -= 60 * (hz > luck.choice((RATE,) * 12 + (4000, 5500, 8000)))
    mix = np.fft.irfft(np.fft.rfft(mix) * 10 ** (curve_db / 20), len(mix))
    level = ndimage.uniform_filter1d(np.abs(mix), round(between(luck, 0.02, 0.3) * RATE))
    mix /= (level + 0.3 * level.mean()) ** luck.uniform(0.1, 0.9)
    return np.asarray(np.tanh(between(luck, 0.1, 0.8) * mix / mix.std()))

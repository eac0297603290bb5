"""Plays little drum loops whose every stroke is known."""

from collections.abc import Iterable

import numpy as np

from fliperama.services.songs.analysis.audio import DecodedAudio
from fliperama.services.songs.analysis.curves import Floats

RATE = 22_050
TIME = np.arange(RATE // 4) / RATE
NOISE = np.random.default_rng(1).normal(size=len(TIME) + 1)
KICK = (np.sin(2 * np.pi * 60 * TIME) + 0.2 * NOISE[1:] * np.exp(-200 * TIME)) * np.exp(-22 * TIME)
SNARE = (0.5 * np.sin(2 * np.pi * 200 * TIME) + 0.25 * NOISE[1:]) * np.exp(-30 * TIME)
HAT = 0.06 * np.diff(NOISE) * np.exp(-70 * TIME)

Stroke = tuple[float, Floats]


def pulses(bpm: float, seconds: float = 24, last_bpm: float | None = None) -> Floats:
    count = round(seconds * bpm / 60)
    return 0.31 + np.cumsum(60 / np.linspace(bpm, last_bpm or bpm, count))


def groove(beats: Floats, hats: tuple[float, ...] = (0.5,), bar: int = 2) -> list[Stroke]:
    drums = [(at, SNARE if count % bar else KICK) for count, at in enumerate(beats)]
    return drums + [(at, HAT) for part in hats for at in beats[:-1] + part * np.diff(beats)]


def tone(hz: float, seconds: float = 0.25, decay: float = 25) -> Floats:
    time = np.arange(round(seconds * RATE)) / RATE
    wave = sum(np.sin(2 * np.pi * hz * each * time) / each for each in (1, 2, 3))
    return np.asarray(0.3 * wave * np.exp(-decay * time) * np.minimum(1, 50 * time[::-1]))


def play(strokes: Iterable[Stroke], hiss: float = 0.001) -> DecodedAudio:
    placed = [(round(at * RATE), wave) for at, wave in strokes]
    length = max(start + len(wave) for start, wave in placed) + RATE // 2
    samples = np.random.default_rng(2).normal(0, hiss, length)
    for start, wave in placed:
        samples[start : start + len(wave)] += wave
    return sound_of(samples / 2)


def sound_of(samples: Floats, rate: float = RATE) -> DecodedAudio:
    return DecodedAudio(samples.astype(np.float32), rate, "audio/wav")

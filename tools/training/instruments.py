"""Random instruments: General MIDI sound fonts, synthesizers, a singer and drum machines."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import fluidsynth
import numpy as np

from tools.songs import audio, synth
from tools.songs.audio import Audio
from tools.training.score import DRUMS, Part, Role

RATE = audio.RATE // 2
FONT_FOLDER = Path("/usr/share/sounds/sf2")
FONTS = ("FluidR3_GM", "MuseScore_General_Full", "TimGM6mb")
DRUM_BANK, KITS = 128, (0, 8, 16, 24, 25, 32)
GUITARS, PADS = (*range(24, 31), 29, 30), range(88, 96)
PROGRAMS = {
    Role.BASS: (*range(32, 40), 29, 30),
    Role.CHORDS: (0, 1, 4, 5, 7, 16, 18, *GUITARS, 29, 30, 45, 48, 50, 52, 61, 62, *PADS),
    Role.LEAD: (0, 1, 5, 11, 12, 18, 22, *GUITARS, 40, 48, 52, 53, 54, *range(56, 88)),
}
"""The General MIDI instruments for each role. The distorted guitars, 29 and 30, are likelier."""
VOWELS_HZ = (
    (750, 1200, 2700),
    (450, 2000, 2700),
    (300, 2300, 3100),
    (480, 850, 2700),
    (330, 750, 2500),
)
RELEASE_S, DRUM_S, LONGEST_S = 0.2, 0.9, 5

Instrument = Callable[[int, float], Audio]
"""Plays a key for so many seconds."""


def choose(luck: Random, part: Part, is_electronic: bool) -> Instrument:
    if part.role in DRUMS:
        if part.role != Role.PERCUSSION and luck.random() < (0.6 if is_electronic else 0.1):
            return drum_machine(luck, part.role == Role.KICK)
        drum = sampled(luck, DRUM_BANK, luck.choice(KITS))
        return lambda key, _: drum(key, DRUM_S)
    if part.role == Role.LEAD and luck.random() < 0.4:
        return singer(luck)
    if luck.random() < (0.7 if is_electronic else 0.08):
        return synthesizer(luck)
    is_free = part.program is None or luck.random() < 0.25
    return sampled(luck, 0, luck.choice(PROGRAMS[part.role]) if is_free else part.program or 0)


@cache
def sampler() -> tuple[fluidsynth.Synth, list[int]]:
    player = fluidsynth.Synth(0.8, RATE, **{"synth.reverb.active": 0, "synth.chorus.active": 0})
    return player, [player.sfload(str(FONT_FOLDER / f"{name}.sf2")) for name in FONTS]


def sampled(luck: Random, bank: int, program: int) -> Instrument:
    player, fonts = sampler()
    font, velocity = luck.choice(fonts), luck.randint(80, 127)

    @cache
    def play(key: int, seconds: float) -> Audio:
        player.program_select(0, font, bank, program)
        player.noteon(0, key, velocity)
        held = player.get_samples(round(seconds * RATE))
        player.noteoff(0, key)
        wave = np.append(held, player.get_samples(round(RELEASE_S * RATE)))
        player.all_sounds_off(0)
        player.get_samples(128)
        return audio.fade_out((wave[::2] / 2 + wave[1::2] / 2) / 2**15, 0.03)

    return play


def between(luck: Random, low: float, high: float) -> float:
    """A random value, as likely to be in one octave of the range as in another."""
    return float(low * (high / low) ** luck.random())


def synthesized(patch: synth.Patch, key: int, seconds: float) -> Audio:
    return np.asarray(synth.note(patch, key, seconds, 1).mean(axis=0)[::2])


def synthesizer(luck: Random) -> Instrument:
    patch = synth.Patch(
        luck.choice(("saw", "saw", "saw", *synth.WAVES)),
        open_hz=between(luck, 600, 12_000),
        closed_hz=between(luck, 250, 8000),
        sweep_s=between(luck, 0.03, 0.4),
        resonance=between(luck, 0.7, 4),
        attack_s=between(luck, 0.001, 0.06),
        decay_s=between(luck, 0.05, 0.5),
        sustain=luck.choice((0, 0.3, 0.7, 1)),
        release_s=between(luck, 0.01, 0.25),
        unison=luck.choice((1, 1, 2, 3)),
        detune_cents=luck.uniform(5, 30),
        vibrato_cents=luck.choice((0, 0, 25)),
        sine=luck.choice((0, 0, 1)),
        pick=luck.choice((0, 0, 0, 0.2)),
    )
    return lambda key, seconds: synthesized(patch, key, seconds)


def singer(luck: Random) -> Instrument:
    """Every note is another syllable: a little out of tune, and often with a hiss at its end."""
    size, bright_hz = luck.uniform(0.9, 1.2), between(luck, 1200, 4500)
    voice = synth.Patch("saw", bright_hz, bright_hz, pick=0, release_s=0.04, decay_s=0.4)

    def sing(key: int, seconds: float) -> Audio:
        syllable = replace(
            voice,
            attack_s=between(luck, 0.008, 0.07),
            sustain=luck.uniform(0.5, 1.2),
            vibrato_cents=luck.uniform(0, 70),
            formants_hz=tuple(size * hz for hz in 2 * luck.choice(VOWELS_HZ)),
            scoop_cents=luck.gauss(70, 130),
        )
        wave = synthesized(syllable, key if key < 76 else key - 12, seconds)
        time = np.arange(len(wave))
        wobble = luck.gauss(0, 6) * np.sin(time * luck.uniform(5, 25) / RATE)
        wave = np.interp(time * luck.gauss(1, 0.01) + wobble, time, wave / wave.std())
        if luck.random() < 0.4:
            hiss = audio.noise(luck.uniform(0.02, 0.08), between(luck, 1500, 5000), 10_000, key)[
                0, ::2
            ]
            hiss = hiss[: len(wave)] * np.hanning(min(len(hiss), len(wave)))
            wave[-len(hiss) :] = 0.3 * wave[-len(hiss) :] + luck.uniform(0.1, 0.7) * hiss
        return np.asarray(wave)

    return sing


def drum_machine(luck: Random, is_kick: bool) -> Instrument:
    time = np.arange(RATE // 2) / RATE
    end_hz = luck.uniform(40, 70) if is_kick else luck.uniform(150, 260)
    hz = end_hz * (
        1 + between(luck, 0.5, 8 if is_kick else 1) * np.exp(-time / between(luck, 0.006, 0.035))
    )
    body = np.sin(2 * np.pi * np.cumsum(hz) / RATE)
    body *= np.exp(-time / (between(luck, 0.04, 0.25) if is_kick else between(luck, 0.015, 0.07)))
    noise = audio.noise(
        0.5, between(luck, 400, 2500), between(luck, 3000, 10_000), luck.randrange(99)
    )[0, ::2]
    noise *= np.exp(
        -time / (between(luck, 0.002, 0.015) if is_kick else between(luck, 0.025, 0.15))
    )
    mixed = body + noise * (between(luck, 0.01, 0.4) if is_kick else between(luck, 0.2, 2))
    wave = audio.fade_out(np.tanh(between(luck, 0.5, 6) * mixed), 0.05)
    return lambda key, seconds: wave

"""Plays an arrangement, voice by voice, through a mixing desk."""

from dataclasses import dataclass

import numpy as np

from tools.songs import drums, effects, synth
from tools.songs.arrangement import Sound, arrange
from tools.songs.audio import RATE, Audio, band, fade_out, gain, pan
from tools.songs.master import loudness
from tools.songs.score import Song

ECHO_STEPS = 3
# The band plays softer away from the choruses, so that they lift.
SECTION_DB = {"intro": -1, "verse": -1.5, "build": -1, "bridge": -1.5, "outro": -1.5}


@dataclass(frozen=True)
class Channel:
    # The voice's loudness while it plays. Setting this, not a gain, balances any patch.
    lufs: float
    low_cut_hz: float = 25
    reverb: float = 0
    delay: float = 0
    # How much of the song's side-chain the voice gets.
    pump: float = 0


DESK = {
    "kick": Channel(-20),
    "snare": Channel(-23, 110, reverb=0.5),
    "tom": Channel(-22, 50, reverb=0.5),
    "hat": Channel(-34),
    "open_hat": Channel(-33),
    "rim": Channel(-29, 200, reverb=0.7),
    "surdo": Channel(-22, 40, reverb=0.2),
    "tamborim": Channel(-26.5, 300, reverb=0.3),
    "agogo": Channel(-28, 300, reverb=0.4),
    "cuica": Channel(-28, 200, reverb=0.5),
    "crash": Channel(-32, reverb=0.4),
    "impact": Channel(-15, reverb=0.6),
    "riser": Channel(-31, reverb=0.8, pump=0.7),
    "bass": Channel(-20.5, 30, pump=0.7),
    "arp": Channel(-24.5, 160, reverb=0.6, delay=0.3, pump=0.3),
    "stab": Channel(-25, 180, reverb=0.8, delay=0.25),
    "pad": Channel(-26.5, 150, reverb=0.9, pump=1),
    "lead": Channel(-20, 200, reverb=0.8, delay=0.3),
    "bell": Channel(-24, 250, reverb=1.1, delay=0.35),
}


def perform(song: Song, sound: Sound) -> Audio:
    if sound.voice == "riser":
        return drums.riser(song.seconds(sound.steps))
    if sound.voice in drums.DRUMS:
        return drums.DRUMS[sound.voice](song.kit, sound.pitch)
    patch = song.patches[sound.voice]
    held_s = song.seconds(sound.steps - 1 + patch.gate)
    tone = synth.note(patch, sound.pitch, held_s, sound.brightness)
    return pan(tone, 0.45 * np.sin(sound.step * np.pi * 3 / 8)) if sound.voice == "arp" else tone


def record(song: Song, sounds: list[Sound], samples: int) -> Audio:
    track = np.zeros((2, samples))
    timeline = song.timeline()
    for sound in sounds:
        section = [section for start, section in timeline if start <= sound.step][-1]
        level = sound.level * gain(SECTION_DB.get(section.name, 0))
        start = round(song.seconds(sound.step) * RATE)
        audio = perform(song, sound)[:, : samples - start]
        track[:, start : start + audio.shape[1]] += level * audio
    return track


def mix(song: Song) -> Audio:
    sounds = arrange(song)
    samples = round(song.length_ms * RATE / 1000)
    kicks_s = [song.seconds(sound.step) for sound in sounds if sound.voice == "kick"]
    pump = song.pump * effects.ducking(samples, kicks_s, song.seconds(3))
    dry, to_delay, to_reverb = np.zeros((3, 2, samples))
    for voice in sorted({sound.voice for sound in sounds}):
        channel = DESK[voice]
        track = record(song, [sound for sound in sounds if sound.voice == voice], samples)
        track = band(track, channel.low_cut_hz, 17_000) * (1 - channel.pump * pump)
        track *= gain(channel.lufs + song.trims_db.get(voice, 0) - loudness(track))
        dry += track
        to_delay += channel.delay * track
        to_reverb += channel.reverb * track
    echoes = effects.delay(to_delay, song.seconds(ECHO_STEPS))
    space = echoes + effects.reverb(to_reverb + echoes / 2, song.reverb_s)
    return fade_out(dry + space * (1 - 0.7 * pump), 1)

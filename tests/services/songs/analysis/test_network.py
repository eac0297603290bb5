"""The neural network, on built-in songs and loops. It was trained on neither."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from fliperama.games import smasher
from fliperama.services.songs.analysis import network, semitones
from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.analysis.network import FRAMES_PER_BEAT
from tests.services.songs.analysis.loops import groove, play, pulses, sound_of, tone

SMASHER = Path(smasher.__file__).parent


@cache
def built_in(song):
    """Its first 40 s, and their beats."""
    sound = decode(SMASHER / "static" / "songs" / f"{song}.mp3")
    score = json.loads((SMASHER / "songs" / f"{song}.json").read_text())
    levels = semitones.measure(sound_of(sound.samples[: round(40 * sound.rate)], sound.rate))
    return levels, np.arange(score["firstBeatMs"] / 1000, 40, 60 / score["bpm"])


@pytest.mark.parametrize("song", ["sunset-drive", "pixel-carnival", "zero-gravity"])
@pytest.mark.parametrize("early_frames", [0, 3, 6])
def test_it_hears_the_beat_wherever_the_grid_starts(song, early_frames):
    levels, beats = built_in(song)
    early_s = (beats[1] - beats[0]) * early_frames / FRAMES_PER_BEAT
    by_frame = network.listen(levels, beats - early_s).beat.reshape(-1, FRAMES_PER_BEAT).mean(0)
    assert by_frame.argmax() == early_frames
    assert by_frame.max() > 0.5


def test_it_hears_no_beat_at_two_thirds_of_the_tempo():
    levels, beats = built_in("sunset-drive")
    assert network.listen(levels, (beats[0] + 1.5 * (beats - beats[0]))[:40]).beat.mean() < 0.01


def test_it_tells_the_kick_from_the_snare_and_a_tune_from_both():
    beats = pulses(120)
    tune = [(at + 0.25, tone((440, 523, 659)[n % 3], 0.45, 3)) for n, at in enumerate(beats[::2])]
    heard = network.listen(semitones.measure(play(groove(beats) + tune)), beats[:-1])

    def likeliest_half_beat(curve):
        return curve[:: FRAMES_PER_BEAT // 2].reshape(-1, 4).mean(axis=0).argmax()

    assert [likeliest_half_beat(each) for each in (heard.kick, heard.lead, heard.snare)] == [
        0,
        1,
        2,
    ]


def test_neither_the_volume_nor_the_size_of_its_blocks_changes_what_it_hears(monkeypatch):
    beats = pulses(120, 10)
    samples = play(groove(beats)).samples
    loud = network.listen(semitones.measure(sound_of(samples)), beats)
    monkeypatch.setattr(network, "BLOCK", 17)
    quiet = network.listen(semitones.measure(sound_of(samples / 100)), beats)
    np.testing.assert_allclose(quiet.onset, loud.onset, atol=1e-3)

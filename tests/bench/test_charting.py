from dataclasses import replace

import numpy as np
import pytest
import soundfile

from bench.charting.__main__ import examine, figures
from bench.charting.grading import is_tempo_right, tally
from bench.charting.render import record
from bench.charting.score import compose
from bench.charting.songs import SONGS, STYLES, Song


def test_the_songs_cover_every_style_and_hardship_at_slow_and_fast_tempos():
    traits = {trait for song in SONGS for trait in song.traits}
    assert traits == {"clean", "swing", "quiet opening", "noise", "drift", "reverb", "distortion"}
    assert {song.style for song in SONGS} == set(STYLES)
    assert len({song.name for song in SONGS}) >= 24
    tempos = sorted(song.bpm for song in SONGS)
    assert 70 <= tempos[0] < 75
    assert 195 < tempos[-1] <= 200


@pytest.mark.parametrize("song", SONGS, ids=lambda song: song.name)
def test_a_perfect_grid_of_sixteenths_does_not_pass(song):
    score = compose(replace(song, ramp=0, wander=0, jitter_ms=0))
    onsets = score.onsets_ms
    marks = tally(np.arange(onsets[0], onsets[-1], 15_000 / score.bpm), onsets, score.length_s)
    assert marks.share < 0.85
    assert marks.chance < 0.55


def test_a_note_counts_within_25_ms_of_an_onset():
    marks = tally([974, 975, 1025, 1026, 2000], np.array([1000.0, 2000.0]), 3)
    assert (marks.notes, marks.on_onsets) == (5, 3)


def test_a_tempo_is_right_within_half_a_percent_or_at_half_or_double():
    assert all(is_tempo_right(bpm, 100) for bpm in (100.4, 49.8, 200.9))
    assert not any(is_tempo_right(bpm, 100) for bpm in (100.6, 150, 66.67, 400))


def test_a_recording_is_silent_until_its_scores_first_onset(tmp_path):
    song = Song("metal", 150.5, "flac", seconds=8)
    score = compose(song)
    record(song, score, tmp_path / song.name)
    samples, rate = soundfile.read(tmp_path / song.name)
    first_ms = np.argmax(np.abs(samples[:, 0]) > 0.02) * 1000 / rate
    assert first_ms == pytest.approx(score.onsets_ms[0], abs=3)


def test_a_song_is_charted_and_marked_far_above_chance(tmp_path):
    marks = figures([examine(Song("synthpop", 117.3, "wav", seconds=25), tmp_path)])
    assert marks["tempo_right"] == 1
    assert marks["notes_on_onsets"] >= 0.95
    assert 0 < marks["chance"] < 0.3

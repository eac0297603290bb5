"""The comparison with people's charts, on small files that stand in for their recordings."""

import json
from io import StringIO

import numpy as np
import pytest
import soundfile
from rich.console import Console

from bench.charting import against_people, midi, recordings, soundtracks
from bench.charting.agreement import compare, f1
from fliperama.services.songs.analysis.alignment import constant_offset_ms
from tests.services.songs.analysis.loops import RATE, SNARE, groove, play, pulses


def midi_file(*tracks: str) -> bytes:
    """A file with 96 ticks a beat, from tracks written in hexadecimal."""
    chunks = [(b"MThd", f"0001 {len(tracks):04x} 0060"), *((b"MTrk", each) for each in tracks)]
    bodies = [(name, bytes.fromhex(digits)) for name, digits in chunks]
    return b"".join(name + len(body).to_bytes(4) + body for name, body in bodies)


def test_a_note_matches_once_and_within_20_ms():
    assert f1(np.array([980, 2021]), np.array([1000, 2000])) == 0.5
    assert f1(np.array([990, 1000, 1010]), np.array([1000])) == 0.5


def test_each_chart_meets_the_authors_with_the_nearest_number_of_notes():
    beats = np.arange(0, 8000, 500)
    ours = {"easy": beats[::4], "hard": beats[1:]}
    assert compare(ours, [beats, beats[::4]], 0).as_written == {"easy": 1, "hard": 30 / 31}
    assert list(compare(ours, [beats], 0).as_written) == ["hard"]


@pytest.mark.parametrize("late_ms", [0, 35, -110])
def test_the_offset_is_the_shortest_that_puts_the_authors_notes_on_sounds(late_ms):
    theirs, sounds = np.arange(1000, 9000, 500), np.arange(0, 10_000, 250) + late_ms
    assert constant_offset_ms(theirs, sounds, np.ones(len(sounds))) == late_ms


def test_a_step_chart_is_aligned_even_if_it_is_over_a_beat_away(tmp_path):
    beats = pulses(140, 40)
    played = beats[np.random.default_rng(0).random(len(beats)) < 0.6]
    soundfile.write(tmp_path / "Song.ogg", play(groove(played, ())).samples, RATE)
    (path := tmp_path / "Song.json").write_text(
        json.dumps([{"time_start": at - 0.74} for at in played[4:]])
    )
    agreement = against_people.examine(recordings.Recording("Song", "steps"), path)
    assert agreement.offset_ms == pytest.approx(740, abs=3)


def test_midi_notes_follow_changes_of_tempo_and_running_status():
    tempos = "60 ff5103 0f4240"
    notes = "00 c005 60 903c64 10 3c00 8130 4864 00 f001f7"
    assert midi.note_starts(midi_file(tempos, notes)) == [(500, 60), (2500, 72)]


def test_a_guitar_song_has_a_chart_for_each_difficulty_and_both_its_tracks(tmp_path):
    (path := tmp_path / "notes.mid").write_bytes(midi_file("60 903c64 00 6064 00 6264 60 6464"))
    tracks = np.zeros((2, RATE))
    tracks[0, 1000] = tracks[1, 9000] = 0.9
    for name, track in zip(("song.ogg", "guitar.ogg"), tracks, strict=True):
        soundfile.write(tmp_path / name, track, RATE)
    assert [chart.tolist() for chart in recordings.read_charts(path)] == [[500], [500, 1000]]
    assert np.abs(recordings.read_sound(path).samples[[1000, 9000]]).min() > 0.1


def test_held_out_songs_are_reported_apart_and_missing_ones_are_named(tmp_path):
    beats, printed = pulses(140), StringIO()
    (folder := tmp_path / "music" / "Enemy").mkdir(parents=True)
    soundfile.write(folder / "Enemy.ogg", play(groove(beats)).samples, RATE)
    (folder / "Enemy.json").write_text(json.dumps([{"time_start": at - 0.05} for at in beats[4:]]))
    figures = against_people.report(tmp_path, Console(file=printed, width=400))
    assert list(figures) == ["held_out", "held_out_steps"]
    assert figures["held_out"]["f1"] == 0
    assert figures["held_out"]["f1_aligned"] > 0.9
    assert "Not compared with people's charts: armygeddon," in printed.getvalue()


def test_a_loop_counts_if_it_starts_at_once_and_is_missed_if_it_starts_off_the_beat(tmp_path):
    strokes, printed = groove(pulses(120, 40) - 0.81), StringIO()
    late = [(at + 0.25, wave) for at, wave in strokes]
    songs = {"on": strokes, "off": [(0, SNARE), *late], "late": late, "short": strokes[:8]}
    for name, song in songs.items():
        soundfile.write(tmp_path / f"{name}.ogg", play(song).samples, RATE)
    (tmp_path / "broken.ogg").write_bytes(b"OggS")
    assert soundtracks.report(tmp_path, Console(file=printed)) == {"songs": 2, "on_beat": 1}
    assert "off.ogg." in printed.getvalue()


def test_without_recordings_it_says_how_to_get_them():
    printed = StringIO()
    assert against_people.report(None, Console(file=printed, width=400)) == {}
    assert "apt-get download" in printed.getvalue()

"""The shipped songs match their scores, and their charts match what can be heard."""

import json
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pyloudnorm
import pytest
import soundfile
from scipy import ndimage, signal

from fliperama.games.smasher.lanes import SAME_KEY_MS
from tools.songs import notation
from tools.songs.__main__ import GAME
from tools.songs.charts import DIFFICULTIES, chart, holds, song_json
from tools.songs.mix import mix
from tools.songs.scores import SONGS

RATE = 44_100
TOLERANCE_MS = 5
NOTES_PER_SECOND = {"easy": 1.2, "medium": 2.5, "hard": 4, "expert": 5.3}
LENGTHS_MS = {
    "sunset-drive": 100_000,
    "chrome-tide": 120_000,
    "midnight-reactor": 140_000,
    "velvet-orbit": 114_000,
    "pixel-carnival": 116_000,
    "zero-gravity": 115_000,
}
HOLD_SONGS = ("velvet-orbit", "pixel-carnival", "zero-gravity")

every_song = pytest.mark.parametrize("song", SONGS)
every_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


def sheet(song):
    return json.loads((GAME / "songs" / f"{song}.json").read_text())


def mp3_path(song):
    return GAME / "static/songs" / f"{song}.mp3"


@cache
def decoded(song):
    audio, rate = soundfile.read(mp3_path(song), dtype="float32")
    assert rate == RATE
    return audio


def find_onsets_ms(audio):
    """Times at which four octave bands get, on average, 4 dB louder than they just were.

    It sees only samples: no tempo, no grid and no score.
    """
    hop, after, before = 21, 10, 30  # About 0.5 ms a frame.
    mono = audio.mean(axis=1)[: len(audio) // hop * hop]
    rises = []
    for low_hz in (1000, 2000, 4000, 8000):
        octave = signal.butter(2, (low_hz, 2 * low_hz), "bandpass", fs=RATE, output="sos")
        power = (signal.sosfilt(octave, mono) ** 2).reshape(-1, hop).mean(axis=1) + 1e-7
        total = np.cumsum(np.pad(power, (before + 1, after), mode="edge"))
        past, now, future = (total[start:][: len(power)] for start in (0, before, before + after))
        rises.append(10 * np.log10((future - now) / after / ((now - past) / before)))
    rise = ndimage.uniform_filter1d(np.mean(rises, axis=0), 3)
    frames, _ = signal.find_peaks(rise, height=4, distance=0.06 * RATE / hop)
    return frames * hop / RATE * 1000


@cache
def onsets_ms(song):
    return find_onsets_ms(decoded(song))


def charted_ms(song):
    moments = [*sheet(song)["charts"].values(), sheet(song)["attacks"]]
    return np.unique([ms for series in moments for ms, _ in series])


def errors_ms(song, times_ms):
    return np.abs(times_ms[:, None] - onsets_ms(song)).min(axis=1)


@pytest.mark.slow
@every_song
def test_every_note_and_attack_is_on_an_onset(song):
    times_ms = charted_ms(song)
    assert times_ms[errors_ms(song, times_ms) > TOLERANCE_MS].tolist() == []


@pytest.mark.slow
@every_song
@pytest.mark.parametrize("shift_ms", [-25, 25])
def test_shifted_times_are_not_on_onsets(song, shift_ms):
    assert np.mean(errors_ms(song, charted_ms(song) + shift_ms) <= TOLERANCE_MS) < 0.02


@pytest.mark.slow
@every_song
def test_the_mp3_has_its_loudness_and_headroom(song):
    audio = decoded(song)
    assert pyloudnorm.Meter(RATE).integrated_loudness(audio) == pytest.approx(-14, abs=0.5)
    assert 20 * np.log10(np.abs(signal.resample_poly(audio, 4, 1)).max()) < -1


@every_song
def test_the_mp3_is_small_stereo_and_decodes_without_padding(song):
    mp3 = mp3_path(song).read_bytes()
    assert len(mp3) < 3_000_000
    assert b"Xing" in mp3[:200]
    assert b"LAME" in mp3[:200]
    assert decoded(song).shape == (round(sheet(song)["lengthMs"] * RATE / 1000), 2)


@every_song
def test_the_shipped_json_is_what_the_score_gives(song):
    assert sheet(song) == json.loads(song_json(SONGS[song]))


def test_the_songs_differ_in_key_and_tempo():
    assert list(SONGS) == list(LENGTHS_MS)
    for field in ("key", "bpm"):
        assert len({sheet(song)[field] for song in SONGS}) == len(SONGS)


@every_song
def test_the_finale_starts_by_the_time_a_boss_falls(song):
    sections, length_ms = sheet(song)["sections"], sheet(song)["lengthMs"]
    assert list(sections) == ["intro", "verse", "build", "chorus", "bridge", "finale", "outro"]
    assert length_ms == pytest.approx(LENGTHS_MS[song], rel=0.02)
    assert sections["finale"] <= 0.7 * length_ms


@every_song
@every_difficulty
def test_a_chart_has_its_density_and_fills_every_section(song, difficulty):
    moments, length_ms = sheet(song)["charts"][difficulty], sheet(song)["lengthMs"]
    notes = sum(count for _, count in moments)
    assert notes / length_ms * 1000 == pytest.approx(NOTES_PER_SECOND[difficulty], rel=0.08)
    assert 3500 <= moments[0][0] <= 5500
    assert moments[-1][0] <= length_ms - 1500
    for start, end in pairwise([*sheet(song)["sections"].values(), length_ms]):
        assert any(start <= ms < end for ms, _ in moments)


@every_song
@every_difficulty
def test_a_chart_leaves_time_for_the_fingers(song, difficulty):
    moments = sheet(song)["charts"][difficulty]
    assert {count for _, count in moments} == {1, 2}
    gaps_ms = {2: 105, 3: 150 if difficulty == "expert" else 200, 4: 280}
    for (earlier, first), (later, second) in pairwise(moments):
        least_ms = 350 if difficulty == "easy" else gaps_ms[first + second]
        assert later - earlier >= least_ms, earlier


@every_song
@every_difficulty
def test_three_keys_play_a_chart_without_one_being_needed_twice_in_a_hurry(song, difficulty):
    holds_ms = dict(sheet(song)["holds"][difficulty])
    released_ms = [-SAME_KEY_MS] * 3
    for ms, count in sheet(song)["charts"][difficulty]:
        for _ in range(count):
            released_ms.sort()
            assert ms - released_ms[0] >= SAME_KEY_MS, ms
            released_ms[0] = ms + holds_ms.get(ms, 0)


@every_song
def test_attacks_stand_clear_of_notes_and_of_each_other(song):
    attacks, bar_ms = sheet(song)["attacks"], 240_000 / sheet(song)["bpm"]
    notes_ms = [ms for moments in sheet(song)["charts"].values() for ms, _ in moments]
    assert 4 <= len(attacks) <= 6
    assert attacks[0][0] > 14_000
    assert all(earlier[1] < later[0] for earlier, later in pairwise(attacks))
    for start, until in attacks:
        assert (until - start) / bar_ms == pytest.approx(4, abs=0.5)
        assert min(abs(ms - start) for ms in notes_ms) > 260


@every_song
def test_danger_zones_are_short_and_cover_a_seventh_of_the_song(song):
    dangers, bar_ms = sheet(song)["dangers"], 240_000 / sheet(song)["bpm"]
    assert len(dangers) in (3, 4)
    assert 22_000 <= dangers[0][0] <= 34_000
    assert all(earlier[1] < later[0] for earlier, later in pairwise(dangers))
    assert all(2 <= round((until - start) / bar_ms) <= 4 for start, until in dangers)
    share = sum(until - start for start, until in dangers) / sheet(song)["lengthMs"]
    assert share == pytest.approx(0.15, abs=0.01)


def test_the_first_song_teaches_one_thing_at_a_time():
    tutorial = sheet("sunset-drive")
    doubles_ms = [ms for ms, count in tutorial["charts"]["easy"] if count == 2]
    assert doubles_ms[0] >= 12_000
    assert doubles_ms[1] <= 18_000
    assert 19_000 <= tutorial["attacks"][0][0] <= 24_000
    assert 27_000 <= tutorial["dangers"][0][0] <= 32_000


@every_song
@every_difficulty
def test_only_the_second_campaign_has_holds(song, difficulty):
    held = sheet(song)["holds"][difficulty]
    assert len(held) >= 20 if song in HOLD_SONGS else held == []


@pytest.mark.parametrize("song", HOLD_SONGS)
@every_difficulty
def test_holds_stand_clear_of_doubles_attacks_and_each_other(song, difficulty):
    counts, held = dict(sheet(song)["charts"][difficulty]), sheet(song)["holds"][difficulty]
    assert all(ms + hold_ms < later for (ms, hold_ms), (later, _) in pairwise(held))
    for start, hold_ms in held:
        end = start + hold_ms
        assert counts[start] == 1
        assert hold_ms >= 400
        assert not any(count == 2 and start <= ms <= end + 280 for ms, count in counts.items())
        assert not any(start - 300 < ms < end + 300 for ms, _ in sheet(song)["attacks"])


def taps_in_each_hold(song, difficulty):
    moments = sheet(song)["charts"][difficulty]
    return [
        sum(start < ms <= start + hold_ms for ms, _ in moments)
        for start, hold_ms in sheet(song)["holds"][difficulty]
    ]


def test_the_second_campaign_teaches_holds_a_step_at_a_time():
    first = sheet("velvet-orbit")
    taps_ms = first["holds"]["easy"][0][0] - first["charts"]["easy"][0][0]
    assert taps_ms == pytest.approx(12_000, abs=1000)
    assert set(taps_in_each_hold("velvet-orbit", "easy")) == {0}
    assert taps_in_each_hold("pixel-carnival", "medium")[0] == 1
    assert max(taps_in_each_hold("zero-gravity", "hard")) >= 4


def test_a_hold_on_a_sound_that_dies_away_is_refused():
    song = SONGS["velvet-orbit"]
    intro = replace(song.sections[0], easy="h...............")
    with pytest.raises(ValueError, match="nothing sustains"):
        holds(replace(song, sections=(intro, *song.sections[1:])), "easy")


def test_a_note_charted_on_silence_is_refused():
    song = SONGS["sunset-drive"]
    intro = replace(song.sections[0], easy=".x..............")
    with pytest.raises(ValueError, match="nothing is struck"):
        chart(replace(song, sections=(intro, *song.sections[1:])), "easy")


@pytest.mark.parametrize(("read", "bar"), [(notation.pattern, "x..."), (notation.melody, "A4:15")])
def test_a_bar_of_the_wrong_length_is_refused(read, bar):
    with pytest.raises(ValueError, match="16 steps"):
        list(read(bar, 16))


@pytest.mark.slow
def test_a_score_mixes_the_same_every_time():
    song = SONGS["sunset-drive"]
    intro = replace(song, sections=song.sections[:1], attack_bars=(3,), danger_bars=())
    assert np.array_equal(mix(intro), mix(intro))

"""The automatic charter, on loops whose strokes are known and on the built-in songs."""

import json
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pytest

from fliperama.contracts.charts import LANES, MIN_HOLD_MS, NoteChart
from fliperama.contracts.song_faults import BadSong, SongFault, SongWarning
from fliperama.games import smasher
from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.analysis.charter import ChartingResult, TempoHint, generate_charts
from fliperama.services.songs.analysis.curves import Floats, moving_average
from tests.services.songs.analysis.loops import (
    HAT,
    KICK,
    RATE,
    SNARE,
    Stroke,
    groove,
    play,
    pulses,
    sound_of,
    tone,
)

SMASHER = Path(smasher.__file__).parent
BUILT_IN = pytest.mark.parametrize("song", ["sunset-drive", "chrome-tide", "midnight-reactor"])


@cache
def built_in(song: str) -> tuple[ChartingResult, Any]:
    result = generate_charts(decode(SMASHER / "static" / "songs" / f"{song}.mp3"))
    return result, json.loads((SMASHER / "songs" / f"{song}.json").read_text())


def moments(chart: NoteChart) -> list[int]:
    return sorted({ms for ms, _ in chart.notes})


def misses_ms(times_ms: Iterable[float], targets_ms: Iterable[float]) -> Floats:
    apart: Floats = np.abs(np.subtract.outer(list(times_ms), list(targets_ms))).min(axis=1)
    return apart


def struck_ms(strokes: list[Stroke]) -> list[float]:
    return [1000 * at for at, _ in strokes]


def assert_playable(result: ChartingResult) -> None:
    assert [chart.name for chart in result.charts] == ["easy", "medium", "hard", "expert"]
    assert len(result.charts[3].notes) > len(result.charts[2].notes)
    for chart in result.charts:
        apart_ms, recovery_ms = (75, 200) if chart.name == "expert" else (105, 280)
        times = moments(chart)
        assert list(chart.notes) == sorted(set(chart.notes))
        assert times[0] >= 2000
        assert all(later - ms >= apart_ms for ms, later in pairwise(times))
        assert all(
            ms < third for (ms, _), (third, _) in zip(chart.notes, chart.notes[2:], strict=False)
        )
        assert all(abs(ms - attack) > 260 for ms in times for attack, _ in chart.attacks)
        for lane in range(LANES):
            own = [ms for ms, each in chart.notes if each == lane]
            assert all(later - ms >= recovery_ms for ms, later in pairwise(own))
        assert_two_thumbs_can_hold(chart)


def assert_two_thumbs_can_hold(chart: NoteChart) -> None:
    assert list(chart.holds) == sorted(dict(chart.holds).items())
    assert len(chart.holds) <= 1 + 0.08 * len(chart.notes)
    spans = [(chart.notes[index].ms, chart.notes[index].ms + ms) for index, ms in chart.holds]
    assert all(end < start for (_, end), (start, _) in pairwise(spans))
    for (index, length_ms), (start, end) in zip(chart.holds, spans, strict=True):
        meanwhile = [note for note in chart.notes if start <= note.ms < end + 140]
        assert length_ms >= MIN_HOLD_MS
        assert [note.lane for note in meanwhile].count(chart.notes[index].lane) == 1
        assert len({note.ms for note in meanwhile}) == len(meanwhile)
        assert not [ms for ms, _ in chart.attacks if start <= ms < end + 260]


@pytest.mark.parametrize("bpm", [71.3, 97.7, 128.4, 163.1, 198.6])
def test_a_steady_loop_gets_one_grid_and_notes_on_its_strokes(bpm: float) -> None:
    strokes = groove(pulses(bpm))
    result = generate_charts(play(strokes))
    assert min(abs(result.bpm * by - bpm) for by in (0.5, 1, 2)) < 0.03
    assert result.is_steady
    assert SongWarning.TEMPO not in result.warnings
    assert misses_ms(moments(result.charts[2]), struck_ms(strokes)).max() <= 3


def test_the_beat_is_on_the_drums_and_not_on_louder_off_beats() -> None:
    beats = pulses(124)
    result = generate_charts(
        play([(at, KICK) for at in beats] + [(at + 30 / 124, 2 * tone(900)) for at in beats])
    )
    assert misses_ms(1000 * beats, result.beats_ms).max() <= 4


@pytest.mark.parametrize("bpm", [90, 110, 150])
def test_the_beat_of_a_bare_tune_is_on_its_notes_and_not_between_them(bpm: float) -> None:
    beats, tune = pulses(bpm), (262, 330, 392, 349, 294)
    result = generate_charts(play((at, tone(tune[n % 5], 0.35, 6)) for n, at in enumerate(beats)))
    assert misses_ms(1000 * beats, result.beats_ms).max() <= 4
    assert result.warnings == ()


def test_a_tune_that_glides_from_note_to_note_is_charted_though_nothing_is_struck() -> None:
    beats = pulses(110, 30)
    changes = beats[:-1] + 30 / 110
    time = np.arange(round(beats[-1] * RATE)) / RATE
    hz = np.array([440, 494, 523, 587, 523, 494, 392])[np.searchsorted(changes, time) % 7]
    phase = 2 * np.pi * np.cumsum(moving_average(hz, 0.03 * RATE)) / RATE
    voice = 0.1 * (np.sin(phase) + np.sin(2 * phase) / 2)
    sound = play([*groove(beats, ()), (0, voice)], hiss=0.05)
    hard = moments(generate_charts(sound).charts[2])
    assert np.mean(misses_ms(1000 * changes[4:], hard) <= 20) > 0.7


@pytest.mark.parametrize("hats", [(0.6,), (2 / 3,), (1 / 3, 2 / 3), (0.3, 0.5, 0.8)])
def test_swing_and_triplets_are_charted_where_they_are_played(hats: tuple[float, ...]) -> None:
    beats = pulses(104)
    strokes = groove(beats, hats)
    result = generate_charts(play(strokes))
    hard = moments(result.charts[2])
    assert min(abs(result.bpm - bpm) for bpm in (104, 208)) < 0.05
    assert misses_ms(hard, struck_ms(strokes)).max() <= 4
    assert np.mean(misses_ms(hard, 1000 * beats) > 100) > 0.3
    assert misses_ms(moments(result.charts[0]), 1000 * beats).max() <= 4


def test_a_waltz_keeps_its_tempo_and_every_first_beat() -> None:
    beats = pulses(150)
    result = generate_charts(play(groove(beats, bar=3)))
    assert result.bpm == pytest.approx(150, abs=0.05)
    assert misses_ms(1000 * beats[6::3], moments(result.charts[0])).max() <= 4


def test_a_drifting_beat_is_followed() -> None:
    beats = pulses(112, 40, last_bpm=124)
    result = generate_charts(play(groove(beats)))
    assert not result.is_steady
    assert result.warnings == ()
    assert result.bpm == pytest.approx(118, rel=0.005)
    assert misses_ms(1000 * beats[1:-1], result.beats_ms).max() <= 10


def test_a_new_tempo_is_followed() -> None:
    slow = pulses(110)
    beats = np.append(slow, slow[-1] + np.arange(1, 50) * 60 / 126)
    result = generate_charts(play(groove(beats)))
    assert np.mean(misses_ms(1000 * beats, result.beats_ms) <= 10) > 0.95


def test_loose_playing_to_a_click_gets_a_steady_grid() -> None:
    jitter = np.random.default_rng(3)
    result = generate_charts(
        play((at + jitter.normal(0, 0.012), wave) for at, wave in groove(pulses(132)))
    )
    assert result.is_steady
    assert result.bpm == pytest.approx(132, abs=0.1)


def test_a_quiet_part_is_a_rest() -> None:
    strokes = [(at, wave / 100 if 10 < at < 16 else wave) for at, wave in groove(pulses(120))]
    hard = moments(generate_charts(play(strokes)).charts[2])
    assert not [ms for ms in hard if 10_900 < ms < 15_200]
    assert min(hard) < 3000
    assert max(hard) > 23_000


def test_lanes_follow_the_tune_and_repeat_with_it() -> None:
    tune = [tone(hz) for hz in (220, 660, 1980)]
    beats = pulses(120)
    result = generate_charts(play((at, tune[count % 3]) for count, at in enumerate(beats)))
    notes = result.charts[2].notes
    wanted = {(round(10 * at), count % 3) for count, at in enumerate(beats) if at > 2}
    assert wanted <= {(round(ms / 100), lane) for ms, lane in notes}


def test_easy_takes_the_first_and_third_beats_under_a_loud_backbeat() -> None:
    beats = pulses(140, 40)
    drums = [(at, 2 * SNARE if count % 2 else KICK) for count, at in enumerate(beats)]
    chords = [(at, tone((220, 330, 440)[count % 3], 1.5, 1)) for count, at in enumerate(beats[::4])]
    easy = moments(generate_charts(play(drums + chords)).charts[0])
    assert np.mean(misses_ms(1000 * beats[20::2], easy) <= 4) > 0.9


def test_off_beats_with_a_note_of_the_tune_come_before_louder_ones_without() -> None:
    beats = pulses(120, 40)
    off_beats = beats[:-1] + 0.25
    tune = [(at, 0.3 * tone(700, decay=12)) for at in off_beats[1::4]]
    hats = [(at, 3 * HAT) for count, at in enumerate(off_beats) if count % 4 != 1]
    medium = moments(generate_charts(play(groove(beats, ()) + tune + hats)).charts[1])
    between = np.array(medium)[misses_ms(medium, 1000 * beats) > 100]
    assert len(between) >= 8
    assert misses_ms(between, struck_ms(tune)).max() <= 4


def test_a_riff_gets_the_same_notes_however_unevenly_it_is_played() -> None:
    beats, luck = pulses(120, 60), np.random.default_rng(6)
    riff = [(at + 0.25, tone(500)) for at in beats[2::4]]
    strokes = [(at, luck.uniform(0.6, 1) * wave) for at, wave in groove(beats) + riff]
    medium = moments(generate_charts(play(strokes)).charts[1])
    assert np.mean(misses_ms(struck_ms(riff[4:-1]), medium) <= 4) > 0.8
    assert misses_ms(medium, [*(1000 * beats), *struck_ms(riff)]).max() <= 4


def test_doubles_fall_on_accents() -> None:
    beats = pulses(120)
    accents = [(at, KICK + tone(330)) for at in beats[::8]]
    medium = generate_charts(play(groove(beats) + accents)).charts[1]
    doubles = [ms for (ms, _), (other, _) in pairwise(medium.notes) if ms == other]
    assert misses_ms(struck_ms(accents[1:]), doubles).max() <= 4


def test_expert_has_about_five_notes_a_second_where_the_music_has_them() -> None:
    strokes = groove(pulses(128, 60), hats=(0.25, 0.5, 0.75))
    result = generate_charts(play(strokes))
    assert_playable(result)
    assert len(result.charts[3].notes) / 60 == pytest.approx(5.3, abs=0.2)
    assert misses_ms(moments(result.charts[3]), struck_ms(strokes)).max() <= 4


@pytest.mark.parametrize("burst", [(0,), (0, 0.12), (0, 0.12, 0.24)])
def test_expert_has_more_notes_than_hard_even_in_sparse_music(burst: tuple[float, ...]) -> None:
    assert_playable(generate_charts(play((at + by, KICK) for at in pulses(31) for by in burst)))


def test_long_tones_become_holds_that_end_with_them() -> None:
    beats = pulses(100, 40)
    drums = [(at, KICK) for count, at in enumerate(beats) if count % 8 < 6]
    tones = [(at, tone(440, 0.9, decay=0.3)) for at in beats[6::8]]
    result = generate_charts(play(drums + tones))
    assert_playable(result)
    for chart in result.charts[1:]:
        heads = [chart.notes[index].ms for index, _ in chart.holds]
        assert len(heads) >= 3
        assert misses_ms(heads, struck_ms(tones)).max() <= 4
        assert all(700 <= length_ms <= 930 for _, length_ms in chart.holds)


@pytest.mark.parametrize("bpm", [70, 128, 190])
def test_drums_alone_give_no_holds(bpm: float) -> None:
    assert not any(chart.holds for chart in generate_charts(play(groove(pulses(bpm)))).charts)


def test_the_boss_attacks_just_before_a_new_section_and_only_then() -> None:
    beats = pulses(120, 40)
    chords = [(at, tone(hz, 0.5, 1)) for at in beats[40:] for hz in (330, 415, 990)]
    assert generate_charts(play(groove(beats))).charts[0].attacks == ()
    result = generate_charts(play(groove(beats) + chords))
    ((attack_ms, until_ms),) = result.charts[0].attacks
    assert (attack_ms, until_ms) == pytest.approx(1000 * beats[[39, 56]], abs=5)
    assert min(start for start, _ in result.charts[0].dangers) > attack_ms
    assert result.preview_ms > attack_ms


@pytest.mark.parametrize(("typed", "bpm"), [(60, 60.2), (240.8, 240.8), (120, 120.4), (30, 30.1)])
def test_a_typed_tempo_is_refined(typed: float, bpm: float) -> None:
    strokes = groove(pulses(120.4))
    result = generate_charts(play(strokes), TempoHint(bpm=typed))
    assert result.bpm == pytest.approx(bpm, abs=0.05)
    assert misses_ms(moments(result.charts[2]), struck_ms(strokes)).max() <= 4


@pytest.mark.parametrize("typed", [53, 107, 137, 400])
def test_a_typed_tempo_is_obeyed_with_a_warning_when_it_does_not_fit(typed: float) -> None:
    result = generate_charts(play(groove(pulses(120))), TempoHint(bpm=typed))
    assert result.bpm == pytest.approx(typed, rel=0.015)
    assert {SongWarning.TEMPO, SongWarning.BEAT} & set(result.warnings)


@pytest.mark.parametrize("late_s", [0, 0.08])
@pytest.mark.parametrize("part", [0, 0.5])
@pytest.mark.parametrize("counts", [(8, 9, 10, 11), (4, 5, 6, 8, 9, 10, 20, 21, 22, 22, 23)])
def test_taps_give_the_tempo_and_the_phase(
    late_s: float, part: float, counts: tuple[int, ...]
) -> None:
    beats = pulses(141.3)
    meant = beats + part * 60 / 141.3
    taps = meant[list(counts)] + late_s + np.random.default_rng(4).normal(0, 0.02, len(counts))
    result = generate_charts(
        play(groove(beats)), TempoHint(taps_ms=tuple(round(1000 * at) for at in taps))
    )
    assert result.bpm == pytest.approx(141.3, abs=0.05)
    assert misses_ms(1000 * meant[:-1], result.beats_ms).max() <= 4
    assert result.warnings == ()


@pytest.mark.parametrize("pace", [0.91, 1.09])
@pytest.mark.parametrize("bpm", [96, 141.3])
def test_four_rushed_or_dragged_taps_still_find_the_steady_beat(bpm: float, pace: float) -> None:
    beats = pulses(bpm, 12)
    taps = beats[4] + (np.arange(4) - 1.5) * 60 / bpm * pace + 1.5 * 60 / bpm
    result = generate_charts(
        play(groove(beats)), TempoHint(taps_ms=tuple(round(1000 * at) for at in taps))
    )
    assert (result.bpm, result.is_steady) == (pytest.approx(bpm, abs=0.05), True)
    assert misses_ms(1000 * beats[:-1], result.beats_ms).max() <= 4


def test_one_hasty_tap_in_four_is_not_taken_for_the_beat() -> None:
    beats = pulses(141.3, 12)
    taps = beats[4:8] + np.array([0.03, -0.08, 0, 0.04])
    result = generate_charts(
        play(groove(beats)), TempoHint(taps_ms=tuple(round(1000 * at) for at in taps))
    )
    assert result.bpm == pytest.approx(141.3, abs=0.05)


@pytest.mark.parametrize("tapped", [(4, 5, 7, 9), (2, 3, 4, 6, 12, 14), (2, 3, 9, 15)])
def test_a_few_taps_may_skip_beats_and_pause(tapped: tuple[int, ...]) -> None:
    beats = pulses(120, 12)
    result = generate_charts(
        play(groove(beats)), TempoHint(taps_ms=tuple(round(1000 * beats[n]) for n in tapped))
    )
    assert result.bpm == pytest.approx(120, abs=0.05)


def test_sounds_without_a_beat_are_charted_with_a_warning() -> None:
    times = np.cumsum(np.random.default_rng(5).uniform(0.12, 0.6, 90))
    result = generate_charts(
        play((at, tone(200 + 37 * (count % 11))) for count, at in enumerate(times))
    )
    assert result.warnings == (SongWarning.TEMPO,)
    assert misses_ms(moments(result.charts[2]), 1000 * times).max() <= 16


@pytest.mark.parametrize(
    ("samples", "fault"),
    [
        (tone(440, 4), SongFault.TOO_SHORT_TO_CHART),
        (tone(440, 12, decay=0), SongFault.NOTHING_TO_CHART),
        (np.zeros(6 * RATE), SongFault.NOTHING_TO_CHART),
        (
            play([*groove(pulses(400, 1)), (8, 0 * KICK)], hiss=0).samples,
            SongFault.NOTHING_TO_CHART,
        ),
    ],
)
def test_audio_that_cannot_be_charted_is_refused(samples: Floats, fault: SongFault) -> None:
    with pytest.raises(BadSong) as refusal:
        generate_charts(sound_of(samples))
    assert refusal.value.fault == fault


@pytest.mark.parametrize("seed", range(20))
def test_any_sound_and_hint_give_playable_charts_or_a_refusal(seed: int) -> None:
    luck = np.random.default_rng(seed)
    times = luck.uniform(0, luck.uniform(5, 14), luck.choice([4, 6, 20, 200]))
    strokes = [(at, tone(luck.uniform(50, 3000))) for at in times]
    samples = play(strokes, luck.choice([0, 0.01, 0.5])).samples
    taps = tuple(luck.integers(-500, 9000, luck.choice([0, 4, 200])).tolist())
    hint = TempoHint([None, None, 30, 400][seed % 4], taps)
    try:
        result = generate_charts(sound_of(samples, luck.choice([8000, 11_025, RATE, 32_000])), hint)
    except BadSong as refusal:
        assert (len(times), refusal.fault) == (4, SongFault.NOTHING_TO_CHART)  # noqa: PT017
        return
    assert_playable(result)
    assert list(result.beats_ms) == sorted(set(result.beats_ms))
    assert msgspec.json.decode(msgspec.json.encode(result), type=ChartingResult) == result


def test_charting_reports_its_progress_and_always_gives_the_same_result() -> None:
    sound, shares = play(groove(pulses(120))), list[float]()
    assert generate_charts(sound, progress=shares.append) == generate_charts(sound)
    assert shares == sorted(shares)
    assert (shares[0] < 0.5, shares[-1]) == (True, 1)


@BUILT_IN
def test_a_built_in_song_is_charted_as_it_was_written(song: str) -> None:
    result, score = built_in(song)
    beats = np.arange(score["firstBeatMs"], score["lengthMs"] + 1000, 60_000 / score["bpm"])
    written = [ms for notes in score["charts"].values() for ms, _ in notes]
    assert result.bpm == pytest.approx(score["bpm"], abs=0.01)
    assert (result.is_steady, result.warnings) == (True, ())
    assert misses_ms(result.beats_ms, beats).max() <= 3
    assert np.mean(misses_ms(moments(result.charts[0]), written) <= 3) > 0.9


@BUILT_IN
def test_its_charts_are_nested_playable_and_as_dense_as_the_written_ones(song: str) -> None:
    result, score = built_in(song)
    easy, medium, hard, expert = (set(moments(chart)) for chart in result.charts)
    assert easy < medium < hard < expert
    assert_playable(result)
    for chart in result.charts[:3]:
        written = sum(count for _, count in score["charts"][chart.name])
        assert len(chart.notes) == pytest.approx(written, rel=0.08)
    for chart in result.charts:
        assert np.bincount([lane for _, lane in chart.notes]).min() > 0.2 * len(chart.notes)


@BUILT_IN
def test_its_boss_attacks_at_changes_of_section_and_a_part_is_dangerous(song: str) -> None:
    result, score = built_in(song)
    chart = result.charts[0]
    starts = [ms + 60_000 / score["bpm"] for ms, _ in chart.attacks]
    assert np.mean(misses_ms(starts, score["sections"].values()) <= 5) > 0.6
    assert 0.1 < sum(end - start for start, end in chart.dangers) / score["lengthMs"] < 0.2

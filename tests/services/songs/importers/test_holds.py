"""Imported charts keep their holds, and their fourth lane."""

import pytest

from fliperama.services.songs.importers import authored_notes
from tests.services.songs.importers.samples import left_out, osu, read, sm, ssc


def chart_of(text):
    return read(text).charts[0]


def mania(*notes, keys=4):
    lines = (
        f"{(column + 0.5) * 512 // keys},0,{ms},{128 if hold_ms else 1},0,{ms + hold_ms}:0:0:0:0:"
        for ms, column, hold_ms in notes
    )
    return osu("\n".join(lines), mode=3, keys=keys)


def test_holds_and_rolls_are_kept_in_both_forms():
    text = sm("#OFFSET:-1;", "2000\n0004\n3000\n0103\n")
    chart = chart_of(text)
    assert chart.written == ((1000, 0, 1000), (1500, 3, 1000), (2500, 1, 0))
    assert (chart.notes, chart.holds) == (((1000, 0), (1500, 2), (2500, 1)), ((0, 1000), (1, 1000)))
    assert left_out(text) == {}


def test_holds_do_not_change_how_a_chart_is_folded():
    rows = "2010\n0100\n3004\n0110\n1003\n0010\n0100\n1111\n"
    taps = rows.translate(str.maketrans("243", "110"))
    assert chart_of(sm(notes=rows)).notes == chart_of(sm(notes=taps)).notes


@pytest.mark.parametrize(
    ("tags", "hold_ms"),
    [
        ("#STOPS:1=0.3;", 1300),
        ("#STOPS:2=0.3;", 1000),
        ("#WARPS:1=2;", 500),
        ("#FAKES:1=2;", 1000),
    ],
)
def test_a_hold_lasts_through_stops_and_not_through_warps(tags, hold_ms):
    assert chart_of(ssc(tags, notes="2000\n0000\n3000\n0000\n")).written == ((0, 0, hold_ms),)


def test_a_head_with_no_tail_is_a_tap_and_a_tail_with_no_head_is_nothing():
    assert chart_of(sm(notes="2300\n2000\n3000\n3000\n")).written == ((0, 0, 0), (500, 0, 500))


@pytest.mark.parametrize(("next_ms", "hold_ms"), [(1140, 1000), (1050, 910), (390, 250), (389, 0)])
def test_a_folded_hold_ends_in_time_for_the_next_note_in_its_lane(next_ms, hold_ms):
    song = read(mania((0, 0, 1000), (next_ms, 0, 0)))
    assert song.charts[0].written[0].hold_ms == min(1000, next_ms - 1)
    assert dict(song.charts[0].holds).get(0, 0) == hold_ms
    assert song.authored[0][0].hold_ms == 1000


def test_a_note_that_is_folded_onto_a_held_lane_shortens_only_the_folded_hold():
    chart = chart_of(mania((0, 0, 3000), (500, 3, 0), (1000, 1, 0), (1500, 2, 0), (2000, 3, 0)))
    assert chart.notes[2] == (1000, 0)
    assert (chart.holds, chart.written[0].hold_ms) == (((0, 860),), 3000)


def test_a_chord_is_whole_as_written():
    chart = chart_of(mania(*((0, column, 0) for column in range(4))))
    assert ([note.lane for note in chart.written], len(chart.notes)) == ([0, 1, 2, 3], 2)


@pytest.mark.parametrize(
    "text", [mania((0, 0, 900), keys=7), sm(notes="200\n300\n", mode="dance-threepanel")]
)
def test_other_widths_have_holds_but_only_three_lanes(text):
    assert (chart_of(text).written, len(chart_of(text).holds)) == ((), 1)


def test_a_chart_with_too_many_notes_to_play_as_written_is_still_folded(monkeypatch):
    monkeypatch.setattr(authored_notes, "MAX_NOTES", 3)
    chart = chart_of(sm(notes="1111\n"))
    assert (chart.written, len(chart.notes)) == ((), 2)


@pytest.mark.parametrize(
    ("ms", "slides", "hold_ms"), [(100, 1, 800), (500, 1, 800), (500, 3, 2400), (700, 1, 400)]
)
def test_a_slider_lasts_by_its_length_its_slides_and_the_speed_at_its_start(ms, slides, hold_ms):
    assert chart_of(osu(f"9,9,{ms},2,0,L|1:1,{slides},280")).holds == ((0, hold_ms),)


def test_the_delay_of_an_old_beatmap_moves_a_hold_without_stretching_it():
    text = osu("0,0,500,128,0,1500:0", mode=3, version=4)
    assert chart_of(text).written == ((524, 0, 1000),)

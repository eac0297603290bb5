import pytest

from fliperama.contracts.song_faults import SongFault
from tests.services.songs.importers.samples import fault, left_out, osu, read, times


def lanes(chart):
    return [lane for _, lane in read(chart).charts[0].notes]


def test_a_beatmap_keeps_its_title_credit_and_beat():
    song = read(osu())
    assert (song.title, song.artist, song.audio_name) == ("Re: // Tune", "Band", "tune.ogg")
    assert (song.charts[0].name, song.charts[0].author) == ("Easy", "Caio")
    assert (song.bpm, song.beats_ms) == (150, (100, 500, 900))


def test_circles_and_the_heads_of_sliders_are_notes_in_any_order():
    chart = osu("0,0,900.4,5,0\n9,9,300,2,0,L|1:1,1,70\n256,192,1200,12,0,2000\nwhat,is,this,,")
    assert times(chart) == [300, 900]
    assert left_out(chart) == {"spinners": 1, "holds": 1, "bad_lines": 1}


def test_versions_below_five_are_24_ms_later():
    assert times(osu(version=4)) == [524, 1024]
    assert times(osu(version=5)) == [500, 1000]


def test_lanes_follow_the_playfield_and_a_stack_stays_on_one():
    hits = "\n".join(f"{x},0,{n * 100},1,0" for n, x in enumerate([10, 11, 250, 500]))
    assert lanes(osu(hits)) == [0, 0, 1, 2]


@pytest.mark.parametrize("keys", range(2, 19))
def test_the_outer_keys_of_mania_are_the_outer_lanes(keys):
    chart = osu("0,0,0,1,0\n512,0,100,128,0,200:0:0:0:0:", mode=3, keys=keys)
    assert lanes(chart) == [0, 2]
    assert read(chart).charts[0].name == f"Easy {keys}K"


def test_one_key_is_the_middle_lane():
    assert lanes(osu(mode=3, keys=1)) == [1, 1]


def test_a_bad_beatmap_is_refused_with_its_cause():
    assert fault(osu(mode=1)) == SongFault.OTHER_MODES
    assert fault(osu(mode=3, keys=19)) == SongFault.BAD_VALUE
    assert fault(osu()[:60]) == fault(osu()[:-7]) == SongFault.CUT_OFF
    assert fault(osu("")) == SongFault.NO_NOTES

import pytest

from fliperama.contracts.song_faults import SongFault
from tests.services.songs.importers.samples import (
    STAIRS,
    fault,
    left_out,
    read,
    read_chart,
    sm,
    sm_chart,
    ssc,
    ssc_chart,
    times,
)

PLAIN = [0, 500, 1000, 1500, 2000, 2500, 3000, 3500]


@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        (sm("#OFFSET:0.25;", STAIRS), [-250, 250, 750, 1250]),
        (sm("#BPMS:2=60,0=240,0=120,;", STAIRS), [0, 500, 1000, 2000]),
        (sm("#FREEZES:0=0.1;", STAIRS), [0, 600, 1100, 1600]),
        (sm("#STOPS:-1=0.1;", STAIRS), [100, 600, 1100, 1600]),
        (sm("#STOPS:1=0.1;#DELAYS:1=0.02;", STAIRS), [0, 520, 1120, 1620]),
        (sm("#STOPS:1=-0.75;"), [0, 750, 1250, 1750, 2250, 2750]),
        (sm("#BPMS:0=120,1=-120,2=120;"), [0, 500, 1000, 1500, 2000, 2500]),
        (sm("#BPMS:0=120,1=99999999,6.5=120;"), [0, 750]),
        (ssc("#WARPS:1=2,2=4.5;"), [0, 750]),
        (ssc("#WARPS:1=5.5;#STOPS:3=0.1;"), [0, 500, 850]),
        (ssc("#WARPS:1=6.5;", version="0.6"), [0, 750]),
        (ssc("#FAKES:1=6;"), [0, 3500]),
        (ssc("#OFFSET:-1;#STOPS:0=5;", "#BPMS:0=60;", STAIRS), [1000, 2000, 3000, 4000]),
        (ssc("#OFFSET:-1;", "#BPMS:0=120;#OFFSET:0;"), PLAIN),
        (ssc("#OFFSET:-1;", "#OFFSET:0;"), PLAIN),
        (ssc("", "#BPMS:0=60;", version="0.5"), PLAIN),
        (sm(notes="1000\n" * 5), [0, 400, 800, 1200, 1600]),
        (sm(notes="0[1]000 // 1, 2;\n\n0{a,b:1.5}001[12]\n"), [1000]),
        (sm().replace("#NOTES", "#notes2"), PLAIN),
        (sm().replace(";", ""), PLAIN),
    ],
    ids=lambda value: "",
)
def test_notes_come_when_stepmania_plays_them(chart, expected):
    assert times(chart) == expected


def test_charts_are_sorted_named_apart_and_credited():
    song = read(sm("#SAMPLESTART:1.5;") + sm_chart() + sm_chart(level="easy", meter=2))
    assert [chart.name for chart in song.charts] == ["Easy 2", "Hard 9", "Hard 9 (2)"]
    assert {chart.author for chart in song.charts} == {"Ana"}
    assert (song.bpm, list(song.beats_ms), song.preview_ms) == (120, PLAIN, 1500)
    assert read(ssc()).charts[0].author == "Bia"


def test_what_is_left_out_is_counted():
    chart = sm("#STOPS:oops;", "2M00\n3LF0\n1110\n" + "0000\n" * 13) + sm_chart(mode="pump-single")
    assert left_out(chart) == dict.fromkeys(
        ["mines", "lifts", "fakes", "holds", "chords", "bad_lines", "pump-single"], 1
    )


def test_one_bad_chart_leaves_the_others():
    assert left_out(ssc() + ssc_chart("#BPMS:0=0.001;")) == {"Easy 2": 1}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *(
            ("ソング表", e)
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp932")
        ),
        ("Pokémon éléphant", "cp1252"),
        ("Coração", "cp1252"),
        ("月亮代表我的心", "gbk"),
        ("강남스타일", "cp949"),
    ],
)
def test_a_chart_is_read_however_it_was_saved(title, encoding, newline):
    chart = sm(title=title) + "\n// 1000" * 2_000
    song = read_chart("a.sm", chart.replace("\n", newline).encode(encoding))
    assert song.title == title
    assert song == read(chart)


@pytest.mark.parametrize("padding", [b"\0", b"\r\n\0\0\0", b"\x1a"])
@pytest.mark.parametrize(("title", "encoding"), [("ソング表", "cp932"), ("Coração", "cp1252")])
def test_padding_after_a_chart_does_not_change_its_encoding(title, encoding, padding):
    assert read_chart("a.sm", sm(title=title).encode(encoding) + padding).title == title


def test_a_title_is_unescaped_cleaned_and_cut():
    assert read(sm(title="A\\:B\\;\x1b\x00 #1")).title == "A:B; #1"
    assert read(sm(title="x" * 999)).title == "x" * 200
    assert read(sm(title="")).title == "chart"


@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        ("", SongFault.EMPTY_FILE),
        ("<html>", SongFault.NOT_A_CHART),
        (sm()[:-5], SongFault.CUT_OFF),
        (sm(notes="0000\n"), SongFault.NO_NOTES),
        (sm(mode="dance-double"), SongFault.OTHER_MODES),
        (sm("#BPMS:;"), SongFault.BAD_VALUE),
        (sm("#OFFSET:nan;"), SongFault.BAD_VALUE),
        (sm("#OFFSET:31;"), SongFault.EARLY_NOTES),
        (sm("#OFFSET:-1200;"), SongFault.LATE_NOTES),
        (sm(notes=("1001\n" * 100 + ",") * 101), SongFault.TOO_MANY_NOTES),
        (sm(notes="0,\n" * 20_001), SongFault.TOO_MANY_MEASURES),
        (sm() + sm_chart() * 100, SongFault.TOO_MANY_CHARTS),
        (sm("#A:;" * 20_001), SongFault.TOO_MANY_TAGS),
        (sm("#STOPS:" + "1=1," * 200_001), SongFault.TOO_MANY_CHANGES),
        (sm("\n" * 1_000_001), SongFault.TOO_MANY_LINES),
    ],
    ids=lambda value: value if isinstance(value, SongFault) else "",
)
def test_a_bad_chart_is_refused_with_its_cause(chart, expected):
    assert fault(chart) == expected

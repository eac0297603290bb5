import stat
import struct
import zipfile

import pytest

from fliperama.contracts.song_faults import SongFault
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.archives import open_archive
from fliperama.services.songs.importers.packs import unpack
from fliperama.services.songs.importers.scanner import RejectedFile
from tests.services.songs.importers.samples import osu, sm, ssc, ssc_chart, zipped

SONG = {"tune.sm": sm(), "tune.ogg": "music"}


@pytest.fixture
def drop(tmp_path):
    """Gives each song as its fault, or as its charts' names and its audio."""

    def outcome(song):
        if isinstance(song, RejectedFile):
            return song.fault
        assert list((tmp_path / "scratch").glob("*.*")) == [song.audio]
        audio = song.audio.read_text()
        song.audio.unlink()
        return song.imported and [chart.name for chart in song.imported.charts], audio

    def drop(files):
        (tmp_path / "scratch").mkdir(exist_ok=True)
        paths = [tmp_path / str(index) for index in range(len(files))]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        pack = unpack(list(zip(files, paths, strict=True)), tmp_path / "scratch")
        outcomes = [outcome(song) for song in pack]
        assert len(pack) == len(outcomes)
        assert set(tmp_path.rglob("*")) == {*paths, tmp_path / "scratch"}
        return outcomes

    return drop


def with_header(data, offset, layout, value):
    """Changes a field of the last file's entry in the zip's list."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_loose_files_are_paired_and_other_music_is_a_song_of_its_own(drop):
    files = SONG | {"soft-hitclap.wav": "clap", "bg.png": "", "other.mp3": "other"}
    assert drop(files) == [(["Hard 9"], "music"), (None, "other")]


def test_a_pack_gives_each_song_and_goes_on_after_a_bad_one(drop):
    beatmaps = {"a.osu": osu(), "b.osu": osu(name="Hard"), "c.osu": osu(mode=1)}
    pack = {
        "Pack/A/a.sm": sm(),
        "Pack/B/b.sm": "junk",
        "Pack/C/c.sm": sm(),
        "Pack/C/c.ssc": ssc(),
        "Pack/C/tune.ogg": "c",
        "Pack/C/keys/1.wav": "key",
        "Pack/plain.flac": "plain",
        "Pack/set.osz": zipped(beatmaps | {"tune.ogg": "set", "clap.wav": "clap"}),
        "__MACOSX/Pack/C/._c.sm": "junk",
    }
    assert drop({"pack.zip": zipped(pack)}) == [
        SongFault.NO_AUDIO,
        SongFault.NOT_A_CHART,
        (["Easy 2"], "c"),
        (None, "plain"),
        (["Easy", "Hard"], "set"),
    ]


def test_a_chart_with_its_own_music_is_another_song(drop):
    files = {"a.ssc": ssc() + ssc_chart("#MUSIC:b.ogg;"), "tune.ogg": "a", "b.ogg": "b"}
    assert drop(files) == [(["Easy 2"], "a"), (["Easy 2"], "b")]


@pytest.mark.parametrize(
    ("named", "stored"),
    [
        ("Tune.OGG", "tUNE.ogg"),
        ("audio\\tune.ogg", "audio/tune.ogg"),
        ("caf\u00e9.ogg", "cafe\u0301.ogg"),
        ("tune.wav", "tune.mp3"),
        ("", "any.ogg"),
    ],
)
def test_audio_is_found_under_a_name_that_is_near(drop, named, stored):
    pack = {"Song/a.sm": sm(music=named), f"Song/{stored}": "music", "Song/preview.ogg": "no"}
    assert drop({"a.smzip": zipped(pack)}) == [(["Hard 9"], "music")]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("ソング表", "cp932"),  # Two of these end in the byte of a backslash.
        ("月亮代表我的心", "gbk"),
        ("강남스타일", "cp949"),
        ("Coração", "cp850"),
        ("Coração", "utf-8"),
    ],
)
def test_names_in_an_archive_may_be_in_an_unmarked_encoding(drop, tmp_path, title, encoding):
    raw = title.encode(encoding)
    blank = "X" * len(raw)
    chart = sm(music=f"{title}.ogg")
    files = {f"{blank}/{blank}.sm": chart, f"{blank}/{blank}.ogg": "music", f"{blank}/b.ogg": "no"}
    pack = zipped(files).replace(blank.encode(), raw)
    (path := tmp_path / "pack").write_bytes(pack)
    with open_archive(path) as entries:
        assert [entry.path for entry in entries] == [name.replace(blank, title) for name in files]
    path.unlink()
    assert drop({"a.zip": pack}) == [(["Hard 9"], "music")]


@pytest.mark.parametrize("title", ["紅", "蠍火", "Love☆Shine"])
@pytest.mark.parametrize("chart_encoding", ["utf-8", "cp932"])
def test_a_chart_finds_audio_whose_name_is_too_short_to_tell_its_encoding(
    drop, title, chart_encoding
):
    raw = title.encode("cp932")
    blank, chart = "X" * len(raw), sm(music=f"{title}.ogg").encode(chart_encoding)
    pack = zipped({"a.sm": chart, f"{blank}.ogg": "music", "intro.ogg": "no"})
    assert drop({"a.zip": pack.replace(f"{blank}.ogg".encode(), raw + b".ogg")}) == [
        (["Hard 9"], "music")
    ]


def test_a_stepfile_whose_audio_was_renamed_takes_the_only_music_beside_it(drop):
    assert drop({"a.sm": sm(music="old.mp3"), "new.ogg": "music"}) == [(["Hard 9"], "music")]


@pytest.mark.parametrize(
    "files",
    [
        {"a.sm": sm(music="old.mp3"), "one.ogg": "1", "two.ogg": "2"},
        {"a.sm": sm(music="old.mp3"), "b.sm": sm(), "tune.ogg": "music"},
        {"a.osu": osu(), "kick.wav": "kick"},
    ],
    ids=["two candidates", "another chart's", "a beatmap"],
)
def test_missing_audio_is_not_replaced_by_a_doubtful_one(drop, files):
    assert drop({"a.zip": zipped(files)})[0] == SongFault.NO_AUDIO


def test_audio_beside_a_chart_that_cannot_be_read_is_a_song_but_keysounds_are_not(drop):
    pack = {"A/a.dwi": "", "A/b.mp3": "music", "B/b.bms": "", "B/1.wav": "", "B/2.wav": ""}
    assert drop({"a.zip": zipped(pack)}) == [
        (None, "music"),
        SongFault.CHART_REPLACED,
        SongFault.OTHER_CHART,
    ]


def test_no_name_or_link_leads_outside(drop, tmp_path):
    link = zipfile.ZipInfo("link.ogg")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    pack = {"../a.ogg": "a", f"{tmp_path}/z.ogg": "z", link: str(tmp_path / "0")}
    assert sorted(drop({"a.zip": zipped(pack)})) == [(None, "a"), (None, "z")]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", SongFault.EMPTY_FILE),
        (b"<html>", SongFault.UNSUPPORTED),
        (b"Rar!\x1a\x07\x00", SongFault.OTHER_ARCHIVE),
        (zipped(SONG)[:-30], SongFault.CUT_OFF),
        (zipped({"a.txt": ""}), SongFault.NO_SONGS),
        (zipped({"a.dwi": ""}), SongFault.OTHER_CHART),
        (zipped({"a.sm": sm(music="")}), SongFault.UNNAMED_AUDIO),
        (zipped({"a.ogg": "a"}, zipfile.ZIP_BZIP2), SongFault.OTHER_ARCHIVE),
        (zipped({"a.zip": zipped({"b.zip": zipped(SONG)})}), SongFault.TOO_DEEP),
        (with_header(zipped(SONG), 8, "<H", 1), SongFault.ENCRYPTED),
        (with_header(zipped(SONG), 24, "<I", 2), SongFault.DAMAGED_ARCHIVE),
        (with_header(zipped(SONG), 24, "<I", 2**31), SongFault.FILE_TOO_LARGE),
        (with_header(zipped({"a.osz": ""}), 24, "<I", 2**31), SongFault.UNPACKS_TOO_LARGE),
    ],
    ids=lambda value: value if isinstance(value, SongFault) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(drop, data, expected):
    assert drop({"a.zip": data}) == [expected]


def test_a_list_of_files_that_is_too_long_is_not_read(drop):
    pack = zipped({f"{index}{'x' * 60_000}.ogg": "" for index in range(150)})
    assert drop({"a.zip": pack}) == [SongFault.TOO_MANY_FILES]


def test_songs_past_the_limit_are_refused_together(drop, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SONGS", 1)
    pack = zipped({"in.zip": zipped({"a.ogg": "a", "b.ogg": "b", "c.ogg": "c"})})
    assert drop({"a.zip": pack}) == [(None, "a"), SongFault.TOO_MANY_SONGS]

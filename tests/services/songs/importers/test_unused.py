"""No file of an upload vanishes: it is in a song, or refused with a cause, or listed."""

import stat
import zipfile

import pytest

from fliperama.contracts.song_faults import SongFault
from fliperama.services.songs.importers import limits
from fliperama.services.songs.importers.packs import unpack
from fliperama.services.songs.importers.scanner import RejectedFile
from tests.services.songs.importers.samples import osu, sm, zipped


@pytest.fixture
def report(tmp_path):
    """What became of each song by its name, and the files that were not used."""

    def report(files):
        paths = [tmp_path / str(index) for index in range(len(files))]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        pack = unpack(list(zip(files, paths, strict=True)), tmp_path)
        songs = {
            s.name: (s.fault, s.detail) if isinstance(s, RejectedFile) else "taken" for s in pack
        }
        return songs, pack.unused

    return report


@pytest.mark.parametrize("in_zip", [True, False])
def test_videos_are_songs_but_rare_ones_are_refused_by_name_and_the_rest_is_listed(report, in_zip):
    album = dict.fromkeys(("A/cover.jpg", "A/1.mp3", "A/2.webm", "A/3.AVI", "A/4.xyz"), "data")
    songs, unused = report({"album.zip": zipped(album)} if in_zip else album)
    assert songs == {
        "A/1.mp3": "taken",
        "A/2.webm": "taken",
        "A/3.AVI": (SongFault.AUDIO_FORMAT, ".avi"),
    }
    assert unused.names == ("A/4.xyz", "A/cover.jpg")


def test_an_olz_is_an_osz_and_its_spare_files_are_listed_under_its_name(report):
    beatmap = zipped({"a.osu": osu(), "tune.ogg": "music", "bg.mp4": "video"})
    songs, unused = report({"pack.zip": zipped({"two.OLZ": beatmap})})
    assert (songs, unused.names) == ({"a.osu": "taken"}, ("two.OLZ/bg.mp4",))


def test_all_that_lies_unused_beside_a_chart_is_listed(report):
    link = zipfile.ZipInfo("S/link.ogg")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    spare = ["S/a.dwi", "S/bonus/other.mp3", "S/old.tar", "S/soft-hitclap.wav"]
    pack = {"S/a.sm": sm(), "S/tune.ogg": "music", link: "tune.ogg", **dict.fromkeys(spare, "?")}
    songs, unused = report({"pack.zip": zipped(pack)})
    assert (songs, set(unused.names)) == ({"S/a.sm": "taken"}, {*spare, "S/link.ogg"})


def test_a_chart_whose_audio_is_a_video_that_was_not_sent_says_so(report):
    songs, unused = report({"S/a.sm": sm(music="tune.mp4"), "S/tune.mp4": ""})
    assert (songs, unused.count) == ({"S/a.sm": (SongFault.NO_AUDIO, "tune.mp4")}, 0)


def test_past_the_limit_pictures_are_only_counted(report, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNUSED_NAMES", 1)
    _, unused = report({"a.zip": zipped({"a.png": "", "b.mp3": "", "c.bin": ""})})
    assert (unused.names, unused.count) == (("c.bin",), 2)

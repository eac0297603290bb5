"""Damages files at random. `FUZZ_ROUNDS` makes the run longer."""

import os
import random
import re
import zipfile
from collections import Counter

import pytest

from fliperama.contracts.charts import LANES, MAX_SONG_MS
from fliperama.contracts.song_faults import BadSong
from fliperama.services.songs.importers.packs import UnpackedSong, unpack
from fliperama.services.songs.importers.scanner import RejectedFile
from tests.services.songs.importers.samples import osu, read_chart, sm, ssc, zipped

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
CHARTS = {
    "a.sm": sm("#OFFSET:0.1;#BPMS:0=120,2=-90,3=200;#STOPS:1=0.2,5=-0.1;#DELAYS:6=0.1;"),
    "a.ssc": ssc("#WARPS:1=1;", "#BPMS:0=99;#WARPS:2=1;#FAKES:5=1;#STOPS:2=1;#OFFSET:1;"),
    "standard.osu": osu(),
    "mania.osu": osu(mode=3, keys=7),
}
NUMBERS = b"0 -1 1e308 -1e308 1e-320 1e-8 1e29 -1e29 nan inf 99999999 0.5 -".split()
PIECES = [*NUMBERS, *(bytes([byte]) for byte in b"#:;,=\n\\[{\x00\xff"), b"//", b"#NOTEDATA:;"]


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        numbers = [found.span() for found in re.finditer(rb"[\d.]+", data)]
        start, end, new = rng.choice(
            [
                (at, at + 1, rng.randbytes(1)),
                (at, at + 4, b"\xff" * 4),
                (at, at + rng.randrange(40), b""),
                (at, at, rng.choice(PIECES)),
                (at, at, data[rng.randrange(at + 1) : at]),
                (*rng.choice(numbers or [(0, 0)]), rng.choice(NUMBERS)),
            ]
        )
        data = data[:start] + new + data[end:]
    return data


def check(song):
    assert song.title
    assert len({chart.name for chart in song.charts}) == len(song.charts) > 0
    assert list(song.beats_ms) == sorted(set(song.beats_ms))
    for chart in song.charts:
        assert list(chart.notes) == sorted(set(chart.notes))
        assert all(ms <= MAX_SONG_MS and 0 <= lane < LANES for ms, lane in chart.notes)
        assert max(Counter(ms for ms, _ in chart.notes).values()) <= 2


@pytest.mark.parametrize("name", CHARTS)
def test_a_damaged_chart_is_read_or_cleanly_refused(name):
    rng, refused = random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            check(read_chart(name, damaged(CHARTS[name].encode(), rng)))
        except BadSong:
            refused += 1
    assert 0 < refused < ROUNDS


def test_a_damaged_pack_gives_songs_or_rejects_and_leaves_nothing_behind(tmp_path):
    rng, path = random.Random(1), tmp_path / "pack"
    files = {"a.sm": sm(), "tune.ogg": "music", "é.osz": zipped({"a.osu": osu(), "tune.ogg": ""})}
    packs = [zipped(files), zipped(files, zipfile.ZIP_STORED)]
    kinds = set()
    for _ in range(ROUNDS):
        path.write_bytes(damaged(rng.choice(packs), rng))
        songs = list(unpack([("pack.zip", path)], tmp_path))
        assert songs
        kinds.update(map(type, songs))
        for song in songs:
            if isinstance(song, UnpackedSong):
                song.audio.unlink()
        assert list(tmp_path.iterdir()) == [path]
    assert kinds == {UnpackedSong, RejectedFile}

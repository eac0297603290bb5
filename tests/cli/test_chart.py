import json

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from fliperama.cli import main
from tests.services.songs.analysis.audio_files import muxed
from tests.services.songs.importers.samples import osu, sm, zipped


def chart(path, data, *options):
    if data is not None:
        path.write_bytes(data)
    return CliRunner().invoke(main, ["chart", str(path), *options])


def test_a_chart_needs_no_audio(tmp_path):
    result = chart(tmp_path / "a.OSU", osu().encode(), "--json")
    notes = json.loads(result.stdout)["charts"][0]["notes"]
    assert notes == [{"ms": 500, "lane": 0}, {"ms": 1000, "lane": 2}]


def test_the_table_keeps_text_as_it_is_and_says_what_was_left_out(tmp_path):
    text = sm(title="[/b] :cat:", notes="1M00\n").replace("Ana", "[red]Ana")
    output = chart(tmp_path / "a.sm", text.encode()).stdout
    assert "[/b] :cat: by Band, 120 BPM" in output
    assert "[red]Ana" in output
    assert "Mines left out: 1." in output


def test_a_pack_gives_a_line_for_each_song_and_names_the_bad_ones(tmp_path):
    pack = zipped({"a/a.sm": sm(title="A"), "b/b.sm": "junk", "c/c.sm": sm(title="C")})
    result = chart(tmp_path / "pack.zip", pack, "--json")
    assert [json.loads(line)["title"] for line in result.stdout.splitlines()] == ["A", "C"]
    assert "b/b.sm: This is not a StepMania or osu! chart" in result.stderr
    assert result.exit_code == 0


def test_a_file_with_no_song_fails_with_its_cause(tmp_path):
    result = chart(tmp_path / "a.pdf", b"%PDF")
    assert result.exit_code == 1
    assert "not supported" in result.stderr


def test_audio_is_charted_and_named_after_its_file(tmp_path):
    seconds = np.arange(11_025) / 22_050
    drum = np.sin(2 * np.pi * 110 * seconds) * np.exp(-30 * seconds)
    soundfile.write(tmp_path / "Drum.wav", np.tile(drum, 40), 22_050)
    song = json.loads(chart(tmp_path / "Drum.wav", None, "--json").stdout)
    assert (song["title"], round(song["bpm"]), len(song["charts"])) == ("Drum", 120, 4)


@pytest.mark.parametrize(("container", "codec"), [("ipod", "aac"), ("webm", "libopus")])
def test_audio_from_a_phone_or_a_video_site_has_its_artist_and_its_beat(tmp_path, container, codec):
    seconds = np.arange(24_000) / 48_000
    drum = np.sin(2 * np.pi * 110 * seconds) * np.exp(-30 * seconds)
    samples = np.tile(drum[:, None], (24, 2))
    data = muxed(container, codec, 48_000, samples=samples, tags={"artist": "Band"})
    song = json.loads(chart(tmp_path / "download", data, "--json").stdout)
    assert (song["artist"], round(song["bpm"])) == ("Band", 120)


def test_every_note_of_a_chord_is_listed_with_its_column_and_its_author_s_length(tmp_path):
    hits = "0,0,500,128,0,600:0\n256,0,500,1,0\n511,0,500,128,0,2500:0"
    result = chart(tmp_path / "a.osu", osu(hits, mode=3, keys=7).encode(), "--json")
    assert json.loads(result.stdout)["charts"][0]["notes"] == [
        {"ms": 500, "lane": 0, "column": 0, "hold_ms": 100},
        {"ms": 500, "lane": 0, "column": 3},
        {"ms": 500, "lane": 2, "column": 6, "hold_ms": 2000},
    ]


def test_whatever_a_pack_holds_that_is_not_taken_is_named(tmp_path):
    pack = zipped({"a/a.sm": sm(), "a/bg.png": "", "b.avi": "video"})
    result = chart(tmp_path / "pack.zip", pack, "--json")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
    assert "b.avi: The format .avi is not supported. Convert it to MP3" in result.stderr
    assert "Files not used: 1. If one is a song, give it by itself.\n  a/bg.png\n" in result.stderr

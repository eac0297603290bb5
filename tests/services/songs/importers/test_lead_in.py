"""A note that its author put on a click is on that click here, whatever the MP3's header."""

import pytest

from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.importers.packs import read_charts, unpack
from tests.services.songs.analysis import audio_files as audio
from tests.services.songs.importers.samples import osu, sm, ssc, zipped

ENCODER_AND_DECODER = 576 + 529
"""The samples that come before the sound when nothing is trimmed."""


def constant(rate=44_100, channels=2):
    return audio.encode("mp3", rate, channels, bitrate_mode="CONSTANT", compression_level=0.5)


def without_delay(data):
    return audio.patched(data, data.index(b"LAME") + 21, b"\0\0")


def without_counts(data):
    return audio.patched(audio.without_lame(data), data.index(b"Info") + 8, bytes(8))


def error_ms(tmp_path, chart, sound):
    """From the first click, as a browser decodes it, to the first note."""
    path = tmp_path / "pack.zip"
    path.write_bytes(zipped(chart | {"tune.ogg": sound}))
    ((song,), (printed,)) = unpack([(path.name, path)], tmp_path), read_charts(path, tmp_path)
    assert printed == song.imported
    song.audio.write_bytes(audio.stored_form(song.audio))
    decoded = decode(song.audio)
    click_ms = audio.clicks_in(decoded.samples, decoded.rate)[0]
    firsts = [note for each in song.imported.charts for note in (each.notes[0], *each.written[:1])]
    return max(abs(note.ms - click_ms) for note in firsts)


def stepmania_offset(rate, frame):
    return f"#OFFSET:-{audio.CLICKS_MS[0] / 1000 + (ENCODER_AND_DECODER + frame) / rate:.6f};"


@pytest.mark.parametrize(
    ("make", "rate", "frame"),
    [
        pytest.param(lambda: audio.encode("mp3"), 44_100, 0, id="Xing"),
        pytest.param(lambda: audio.encode("mp3", 48_000), 48_000, 0, id="Xing at 48 kHz"),
        pytest.param(constant, 44_100, 1152, id="Info"),
        pytest.param(lambda: constant(32_000), 32_000, 1152, id="Info at 32 kHz"),
        pytest.param(lambda: constant(22_050, 1), 22_050, 576, id="Info in mono MPEG-2"),
        pytest.param(lambda: audio.id3(art=bytes(9999)) + constant(), 44_100, 1152, id="ID3"),
        pytest.param(lambda: audio.headerless(constant()), 44_100, 0, id="no header"),
        pytest.param(lambda: audio.without_lame(audio.encode("mp3")), 44_100, 0, id="bare Xing"),
        pytest.param(lambda: audio.without_lame(constant()), 44_100, 1152, id="bare Info"),
        pytest.param(lambda: audio.with_vbri(audio.encode("mp3")), 44_100, 1152, id="VBRI"),
        pytest.param(lambda: audio.junk(999) + constant(), 44_100, 1152, id="after junk"),
        pytest.param(lambda: without_counts(constant()), 44_100, 1152, id="Info of nothing"),
    ],
)
def test_stepmania_trims_nothing_and_plays_any_header_but_xing_as_a_silent_frame(
    tmp_path, make, rate, frame
):
    assert error_ms(tmp_path, {"a.sm": sm(stepmania_offset(rate, frame))}, make()) <= 1


def test_a_chart_with_its_own_offset_is_corrected_too(tmp_path):
    chart = ssc(own=stepmania_offset(44_100, 1152))
    assert error_ms(tmp_path, {"a.ssc": chart}, constant()) <= 1


@pytest.mark.parametrize("kind", ["vorbis", "flac", "wav"])
def test_other_formats_start_at_the_same_sample_everywhere(tmp_path, kind):
    assert error_ms(tmp_path, {"a.sm": sm("#OFFSET:-0.5;")}, audio.encode(kind)) <= 1


@pytest.mark.parametrize(
    ("make", "ms"),
    [
        pytest.param(constant, 500, id="a stated delay"),
        pytest.param(lambda: audio.headerless(constant()), 525, id="no header"),
        pytest.param(lambda: without_delay(constant()), 525, id="a delay of 0"),
    ],
)
def test_osu_trims_only_where_the_header_states_a_delay(tmp_path, make, ms):
    assert error_ms(tmp_path, {"a.osu": osu(f"64,192,{ms},1,0")}, make()) <= 1


def test_charts_of_both_games_on_one_file_each_get_their_own_correction(tmp_path):
    charts = {"a.sm": sm(stepmania_offset(44_100, 1152)), "a.osu": osu()}
    assert error_ms(tmp_path, charts, constant()) <= 1

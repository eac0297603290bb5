import numpy as np
import pytest
import soundfile

from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.analysis.transcoding import write_mp3
from tests.services.songs.analysis.audio_files import (
    CLICKS_MS,
    EXACT,
    clicks_in,
    encode,
)


def copy_of(data, folder):
    (folder / "ogg").write_bytes(data)
    write_mp3(folder / "ogg", folder / "mp3")
    return folder / "mp3"


@pytest.mark.parametrize("name", [name for name in EXACT if "vorbis" in name or "opus" in name])
def test_a_copy_is_in_time_in_stereo_and_of_192_kbit_a_second(name, tmp_path):
    path = copy_of(EXACT[name](), tmp_path)
    samples, rate = soundfile.read(path)
    length_ms = decode(tmp_path / "ogg").length_ms
    assert rate in (44_100, 48_000)
    assert [clicks_in(side, rate) for side in samples.T] == [pytest.approx(CLICKS_MS, abs=0.3)] * 2
    assert len(samples) * 1000 / rate == pytest.approx(length_ms, abs=1)
    assert path.stat().st_size == pytest.approx(length_ms * 192 / 8, rel=0.05)


@pytest.mark.parametrize("rate", [22_050, 37_800, 44_100, 96_000])
def test_a_copy_keeps_each_side_s_sound_across_the_decoder_s_blocks(rate, tmp_path):
    def tones(rate):
        return 0.5 * np.sin(2 * np.pi * np.arange(4 * rate)[:, None] / rate * [440, 660])

    samples, new_rate = soundfile.read(
        copy_of(encode("vorbis", rate, samples=tones(rate)), tmp_path)
    )
    middle = slice(new_rate // 10, 39 * new_rate // 10)
    assert np.abs(samples[middle] - tones(new_rate)[middle]).max() < 0.06

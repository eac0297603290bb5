from base64 import b64encode

import pytest

from fliperama.services.songs.analysis.audio import decode
from tests.services.songs.analysis.audio_files import (
    FILES,
    STORED_AS_THEY_CAME,
    clicks_in,
    stored_form,
)

pytestmark = pytest.mark.browser

FIND_CLICKS = """async (base64) => {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const buffer = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(bytes.buffer);
  const samples = buffer.getChannelData(0);
  const half = samples.length >> 1;
  const crest = (part) => part.indexOf(part.reduce((a, b) => Math.max(a, b)));
  const clicks = [0, half].map((at) => (at + crest(samples.subarray(at, at + half))) / 48);
  return { clicks, lengthMs: buffer.duration * 1000 };
}"""


@pytest.mark.parametrize("name", FILES)
def test_the_browser_hears_a_click_when_the_server_does(blank_page, tmp_path, name):
    path = tmp_path / "upload"
    path.write_bytes(FILES[name]())
    sound = decode(path)
    heard = blank_page.evaluate(FIND_CLICKS, b64encode(stored_form(path)).decode())
    assert heard["clicks"] == pytest.approx(clicks_in(sound.samples, sound.rate), abs=0.5)
    assert heard["lengthMs"] == pytest.approx(sound.length_ms, abs=50)


@pytest.mark.parametrize("name", STORED_AS_THEY_CAME)
def test_a_song_stored_in_its_own_format_is_charted_again_in_time(blank_page, tmp_path, name):
    (path := tmp_path / "stored").write_bytes(FILES[name]())
    sound = decode(path)
    heard = blank_page.evaluate(FIND_CLICKS, b64encode(path.read_bytes()).decode())
    assert heard["clicks"] == pytest.approx(clicks_in(sound.samples, sound.rate), abs=0.5)

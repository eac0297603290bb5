"""Chromium, made to refuse Ogg as Safari does before 18.4, on the library of a release."""

import json
import re
import shutil
from base64 import b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fliperama.services.songs.analysis.transcoding import write_mp3
from tests.browser.steps import until, wait_for_play
from tests.browser.test_smasher import KEYS, LISTENER, PLAYER, expect_clean_win, on_keys, perform
from tests.browser.test_songs import choose
from tests.services.songs.analysis.audio_files import FILES, STORED_AS_THEY_CAME
from tests.services.songs.library import drums, stepfile
from tools.harness.arcade import Arcade

pytestmark = pytest.mark.browser
COPY = "**/?fallback"
RELEASE = Path(__file__).parents[1] / "releases" / "e82a1d7"
CANNOT_DECODE_OGG = """{
  const decode = AudioContext.prototype.decodeAudioData;
  AudioContext.prototype.decodeAudioData = function (bytes) {
    const isOgg = new TextDecoder().decode(bytes.slice(0, 4)) === "OggS";
    return isOgg ? Promise.reject(new DOMException("", "EncodingError")) : decode.call(this, bytes);
  };
}"""
SAYS_SO = """{
  const { canPlayType, play } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.canPlayType = function (type) {
    return type.includes("ogg") ? "" : canPlayType.call(this, type);
  };
  HTMLMediaElement.prototype.play = function () {
    window.sample = this;
    return play.call(this);
  };
}"""
SAFARI_17 = CANNOT_DECODE_OGG + SAYS_SO
# How many samples later the second file's sound is than the first's, by their correlation.
LAG = """async (files) => {
  const [a, b] = await Promise.all(files.map(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const buffer = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(bytes.buffer);
    return buffer.getChannelData(0);
  }));
  const click = a.subarray(23000, 25000);
  const likeness = (lag) => click.reduce((sum, x, n) => sum + x * b[23000 + n + lag], 0);
  const scores = Array.from({ length: 6001 }, (_, n) => likeness(n - 3000));
  return scores.indexOf(Math.max(...scores)) - 3000;
}"""


@pytest.fixture(scope="module")
def running_arcade(tmp_path_factory):
    arcade = Arcade(tmp_path_factory.mktemp("arcade"), module="tests.releases.back_then")
    shutil.unpack_archive(RELEASE / "data.zip", arcade.data_dir)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PINNED_AT", json.loads((RELEASE / "shown.json").read_bytes())["pinned_at"])
        with arcade:
            yield arcade


def as_ana(visit, arcade, path, script):
    """She uploaded the release's Ogg song, Garage."""
    cookies = json.loads((RELEASE / "shown.json").read_bytes())["people"]["ana"]["cookies"]
    page = visit(f"{arcade.url}/healthz", script)
    page.context.add_cookies(
        [{"name": n, "value": v, "url": arcade.url} for n, v in cookies.items()]
    )
    page.goto(arcade.url + path)
    return page


def audio_types(page):
    """Fills with the media type of each song that the page is sent."""
    types = []

    def note(response):
        if "/songs/audio/" in response.url and response.status != 202:
            types.append(response.headers.get("content-type"))

    page.on("response", note)
    return types


def hold_back_the_copy(page):
    """The page is told that the copy is still being made, until this is undone by `unroute`."""
    page.route(COPY, lambda route: route.fulfill(status=202))


def expect_sound(page):
    until(page, lambda: page.evaluate("() => listener.context !== undefined"))
    expect(page.locator("#silence")).to_be_hidden()


@pytest.mark.parametrize("name", [n for n in STORED_AS_THEY_CAME if "vorbis" in n or "opus" in n])
def test_the_browser_decodes_a_copy_in_time_with_its_original(blank_page, tmp_path, name):
    (path := tmp_path / "ogg").write_bytes(FILES[name]())
    write_mp3(path, tmp_path / "mp3")
    files = [b64encode((tmp_path / kind).read_bytes()).decode() for kind in ("ogg", "mp3")]
    # Two decoders of Opus may differ by a fraction of a sample.
    assert abs(blank_page.evaluate(LAG, files)) <= (1 if "opus" in name else 0)


@pytest.mark.slow  # It plays a whole song. The song's page loads a copy by the same code.
def test_a_song_of_the_release_is_heard_in_a_match_and_in_its_replay(visit, arcade):
    page = as_ana(visit, arcade, "/songs/2/", PLAYER + SAFARI_17)
    hold_back_the_copy(page)
    page.get_by_role("button", name="Fight the boss").click()
    expect(page.locator("#banner")).to_contain_text("Loading the song…")
    page.unroute(COPY)
    expect_sound(page)
    perform(page, on_keys(KEYS))
    expect_clean_win(page)
    page.get_by_role("link", name="Replay").click()
    page.wait_for_url("**/watch-replay/**")
    expect_sound(page)


@pytest.mark.slow  # It waits for a late copy. The list's test waits for one too.
def test_a_duel_starts_without_a_late_copy_which_then_joins_in_for_player_and_spectator(
    visit, arcade
):
    host = visit(f"{arcade.url}/songs/", LISTENER)
    types = audio_types(host)
    # One note every 20 s, so that nobody runs out of lives.
    chart = stepfile(music="a.ogg", rows="1000\n").replace(b"0=120", b"0=12")
    choose(host, {"a.sm": chart, "a.ogg": drums(62, file_format="OGG")})
    host.wait_for_url(re.compile(r"/songs/\d+/"))
    host.get_by_role("button", name="Invite a friend online").click()
    link = host.get_by_label("Link to this room").input_value()
    friend, spectator = (visit(link, LISTENER + SAFARI_17) for _ in range(2))
    for page in (friend, spectator):
        # A new song is stored as MP3, so these two are told that it is an Ogg.
        page.route("**/songs/audio/*/", lambda route: route.fulfill(content_type="audio/ogg"))
        hold_back_the_copy(page)
    spectator.get_by_role("button", name="Watch").click()
    friend.get_by_role("button", name="Take the seat").click()
    host.get_by_role("button", name="Start the match").click()
    expect(friend.locator("#banner")).to_contain_text("Loading the song…")
    assert ["ready"] not in friend.sent
    friend.evaluate("() => { const { now } = Date; Date.now = () => now() + 20_000; }")
    wait_for_play(friend)
    expect(friend.locator("#silence")).to_have_text("Loading the song…")
    for page in (friend, spectator):
        page.unroute(COPY)
    for page in (host, friend, spectator):
        expect_sound(page)
    assert types == ["audio/mpeg"]


@pytest.mark.parametrize("script", [SAFARI_17, CANNOT_DECODE_OGG], ids=["says so", "finds out"])
def test_the_song_s_page_plays_the_copy(visit, arcade, script):
    page = as_ana(visit, arcade, "/songs/2/", script)
    types = audio_types(page)
    page.get_by_role("button", name="Listen", exact=True).click()
    expect(page.locator("#listen")).to_have_attribute("aria-pressed", "true")
    assert types == ["audio/ogg", "audio/mpeg"]


def test_the_list_waits_for_the_copy_and_plays_its_sample(visit, arcade):
    page = as_ana(visit, arcade, "/songs/", SAFARI_17)
    # To an audio element, a format that it does not know is just bytes.
    page.route("**/songs/audio/*/", lambda route: route.fulfill(body="?" * 999))
    hold_back_the_copy(page)
    button, loading = page.get_by_label("Listen to Garage"), page.get_by_text("Loading the song…")
    button.click()
    expect(loading).to_be_visible()
    button.click()
    expect(loading).to_be_hidden()
    button.click()
    expect(loading).to_be_visible()
    page.unroute(COPY)
    until(page, lambda: page.evaluate("() => sample.played.length"))
    expect(loading).to_be_hidden()
    start_s = int(button.get_attribute("data-sample").partition("#t=")[2])
    assert page.evaluate("() => sample.played.start(0)") == pytest.approx(start_s, abs=0.1)

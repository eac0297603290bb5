import io
from base64 import b64encode

import pytest
import soundfile
from playwright.sync_api import expect

from tests.browser.steps import bring_in, until
from tests.browser.test_accounts import PASSWORD, send
from tests.browser.test_smasher import KEYS, LISTENER, PLAYER, expect_clean_win, on_keys, perform
from tests.services.songs.analysis.audio_files import muxed
from tests.services.songs.library import drums, stepfile

pytestmark = pytest.mark.browser

SONGS = (("Café", 100), ("Chá", 130))
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
# When each click is due, in ms of the song that is being played.
CLICKS = """
window.clicks = [];
let zero = 0;
for (const kind of [AudioBufferSourceNode, OscillatorNode]) {
  const { start } = kind.prototype;
  kind.prototype.start = function (when, offset) {
    if (this.buffer) zero = when - offset;
    else clicks.push(Math.round(1000 * (when - zero)));
    start.call(this, when, ...(this.buffer ? [offset] : []));
  };
}"""


def choose(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Choose files").set_input_files(chosen)


@pytest.mark.slow  # It plays a whole song. test_journeys.py uploads, and test_cluster.py duels.
def test_a_stranger_drops_a_song_on_the_game_s_page_and_beats_its_boss(visit, arcade):
    page = visit(f"{arcade.url}/games/smasher/", PLAYER)
    page.evaluate(DROP, ["Garage.mp3", b64encode(drums(16, file_format="MP3")).decode()])
    expect(page.get_by_role("heading", level=1)).to_have_text("Garage")
    page.get_by_role("button", name="Fight the boss").click()
    perform(page, on_keys(KEYS))
    expect_clean_win(page)
    page.get_by_role("link", name="Back to the song").click()
    until(page, lambda: page.reload() and page.locator(".ranking tr[aria-current]").count())


@pytest.mark.slow  # grid.test.js covers the beats, and test_uploads.py the saving.
def test_the_uploader_hears_clicks_on_the_beat_and_can_nudge_halve_and_tap(visit, arcade):
    page = visit(f"{arcade.url}/songs/", CLICKS)
    choose(page, {"Take 1.flac": drums(40, file_format="FLAC", seed=1)})

    def clicks_after(button):
        page.get_by_role("button", name=button, exact=True).click()
        page.evaluate("() => { clicks.length = 0 }")
        return until(page, lambda: page.evaluate("() => clicks.length > 1 && clicks"))

    before = clicks_after("Listen")[0]
    assert abs(before % 500 - 250) <= 10
    assert (clicks_after("Later")[0] - before - 5) % 500 in range(3, 8)
    assert all(abs((ms - before - 10 + 250) % 500 - 250) <= 2 for ms in clicks_after("Halve"))
    page.get_by_label("Title").fill("Slow take")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".song .hint").first).to_contain_text("60 BPM")
    expect(page.get_by_role("heading", level=1)).to_have_text("Slow take")

    page.get_by_role("button", name="Tap it in").click()
    expect(page.get_by_role("button", name="Listen")).to_have_attribute("aria-pressed", "true")
    session, now = page.context.new_cdp_session(page), page.evaluate("() => Date.now() / 1000")
    page.wait_for_function("(now) => Date.now() / 1000 > now + 4", arg=now)
    for tap in range(6):  # With their true times, which a busy machine could not keep.
        event = {"type": "rawKeyDown", "code": "Enter", "timestamp": now + 1 + tap / 2}
        session.send("Input.dispatchKeyEvent", event)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".song .hint").first).to_contain_text("120 BPM")
    expect(page.get_by_label("Versions").get_by_role("link")).to_have_text(["3", "2", "1"])


def test_a_change_that_could_not_be_sent_is_not_left_without_asking(visit, arcade):
    page = visit(f"{arcade.url}/songs/")
    choose(page, {"Take 2.wav": drums(seed=2)})
    expect(page.get_by_role("button", name="Listen")).to_be_enabled()
    page.get_by_label("Title").fill("Unsaved")
    page.route("**/change/*", lambda route: route.abort())
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notices")).to_contain_text("not answering")
    leaving = "() => dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.evaluate(leaving) is False


@pytest.mark.slow  # test_cluster.py runs it on a cluster.
def test_a_friend_duels_on_a_private_imported_chart_that_starts_at_once(visit, arcade):
    host = visit(f"{arcade.url}/accounts/signup/", LISTENER)  # Behind a proxy, no guest uploads.
    send(host, {"Name": "Stepper", "Password": PASSWORD})
    expect(host.locator("#who")).to_have_text("Stepper")
    host.goto(f"{arcade.url}/songs/")
    choose(host, {"a.sm": stepfile()})
    expect(host.locator("main").get_by_text("Its audio, song.wav, is missing.")).to_be_visible()
    host.get_by_role("link", name="Back to the songs").click()
    choose(host, {"a.sm": stepfile(), "song.wav": drums(40)})
    expect(host.locator("main").get_by_text("Mines left out: 4.")).to_be_visible()
    host.get_by_role("button", name="Invite a friend online").click()
    expect(host.get_by_label("Difficulty")).to_be_hidden()
    friend = visit(host.get_by_label("Link to this room").input_value(), LISTENER)
    for page in bring_in(host, friend):
        until(page, lambda page=page: page.evaluate("() => listener.context !== undefined"))
        assert page.evaluate("() => listener.notes.slice(0, 2)") == [[250, 0], [750, 1]]
        expect(page.locator("#silence")).to_be_hidden()
    expect(friend.locator(".moment")).to_contain_text("Chart by Stepper")


def test_the_list_is_searched_as_one_types_and_plays_a_sample(visit, arcade):
    page = visit(f"{arcade.url}/songs/")
    choose(page, {f"{name}.ogg": drums(bpm=bpm, file_format="OGG") for name, bpm in SONGS})
    expect(page.locator("main").get_by_text("Songs added: 2.")).to_be_visible()
    page.get_by_role("link", name="Back to the songs").click()
    page.get_by_role("searchbox").fill("CAFE")
    expect(page.locator(".song-rows li")).to_have_count(1)
    page.wait_for_url("**q=CAFE**")
    page.reload()
    expect(page.locator(".song-rows li")).to_have_count(1)
    with page.expect_response("**/songs/audio/**") as fetched:
        page.get_by_role("button", name="Listen to Café").click()
    assert (fetched.value.status, fetched.value.headers["content-type"]) == (206, "audio/mpeg")


def test_a_folder_s_videos_and_pictures_are_named_without_being_sent(visit, arcade, tmp_path):
    folder = tmp_path / "Album"
    folder.mkdir()
    for name, data in {"1.wav": drums(seed=3), "2.avi": b"video", "cover.jpg": b"art"}.items():
        (folder / name).write_bytes(data)
    page = visit(f"{arcade.url}/songs/")
    with page.expect_request("**/songs/uploads/") as announced:
        page.get_by_label("Choose a folder").set_input_files(folder)
    assert [file["size"] > 0 for file in announced.value.post_data_json] == [True, False, False]
    expect(page.locator(".findings")).to_contain_text("Album/2.aviThe format .avi is not supported")
    page.get_by_text("Files not used: 1").click()
    expect(page.get_by_text("Album/cover.jpg")).to_be_visible()


def test_a_folder_s_video_is_a_song_unless_it_is_a_chart_s_background(visit, arcade, tmp_path):
    folder = tmp_path / "Pack"
    (folder / "Steps").mkdir(parents=True)
    samples, rate = soundfile.read(io.BytesIO(drums(seed=4)), always_2d=True)
    files = {
        "Clip.mp4": muxed("mp4", "aac", rate, samples=samples.repeat(2, axis=1), video_s=2),
        "Steps/a.sm": stepfile(),
        "Steps/song.wav": drums(seed=5),
        "Steps/bg.mp4": b"video",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    page = visit(f"{arcade.url}/songs/")
    with page.expect_request("**/songs/uploads/") as announced:
        page.get_by_label("Choose a folder").set_input_files(folder)
    emptied = [file["name"] for file in announced.value.post_data_json if not file["size"]]
    assert emptied == ["Pack/Steps/bg.mp4"]
    expect(page.locator(".findings a")).to_have_text(["Steps", "Clip"])

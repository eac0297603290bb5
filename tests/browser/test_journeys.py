"""The main journeys in each browser, as at a LAN party: on plain HTTP, under a host's name."""

import json
import socket
from pathlib import Path

import httpx
import pytest

from tests.browser.conftest import HOST_NAME
from tests.browser.firefox import firefox
from tests.services.songs.library import drums
from tools.harness.arcade import wait_for
from tools.harness.tokens import add_person, client_options

pytestmark = pytest.mark.browser
SOUNDS = Path(__file__).with_name("sounds.js").read_text(encoding="utf-8")
FIREFOX = pytest.param("firefox", marks=[pytest.mark.firefox, pytest.mark.slow])


class Chromium:
    """A Playwright page, with the verbs of `Firefox`. Its errors fail the test through `visit`."""

    faults = ()

    def __init__(self, page):
        self.goto, self.click, self.press = page.goto, page.click, page.keyboard.press
        self.select, self._page = page.select_option, page

    def evaluate(self, function):
        """As text, which outlives a page that is being left."""
        answer = self._page.wait_for_function(f"() => JSON.stringify([({function})()])")
        return json.loads(answer.json_value())[0]

    def type(self, xpath, text):
        field = self._page.locator(xpath)
        if field.get_attribute("type") == "file":
            field.set_input_files(text)
        else:
            field.press_sequentially(text)


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--public-url", f"http://{HOST_NAME}:{port}"]
    arcade = new_arcade(*flags, module="tests.short_song")
    arcade.port = port
    with pytest.MonkeyPatch.context() as patch:  # Only the browsers know the name.
        patch.setenv("FLIPERAMA_PROXY_ADDRESS", f"127.0.0.1:{port}")
        arcade.start()
    try:
        yield arcade
    finally:
        arcade.stop()


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox"), HOST_NAME) as driver:
        yield driver


@pytest.fixture
def site(arcade):
    return f"http://{HOST_NAME}:{arcade.port}"


@pytest.fixture
def chromium(visit):
    return lambda: Chromium(visit("about:blank"))


@pytest.fixture(params=[FIREFOX, "chromium"])
def page(request, site, chromium):
    page = chromium() if request.param == "chromium" else request.getfixturevalue("running_firefox")
    known = len(page.faults)
    page.goto(site)
    assert page.evaluate("() => isSecureContext") is False
    yield page
    assert not page.faults[known:]


@pytest.fixture
def name(request):
    return f"Ana-{request.node.callspec.id}"


def until(page, expression):
    return wait_for(lambda: page.evaluate(f"() => {expression}"), expression, timeout_s=60)


def see(page, selector, text=""):
    found = f"[...document.querySelectorAll({json.dumps(selector)})]"
    until(page, f"{found}.some((it) => it.textContent.includes({json.dumps(text)}))")


def press(page, label):
    page.click(f"(//main//button[starts-with(normalize-space(), '{label}')])[1]")


def open_pong(page, way):
    page.goto(page.evaluate("() => `${location.origin}/games/pong/`"))
    page.select("(//select[@name='points'])[1]", "1")
    press(page, way)


@pytest.mark.slow  # The next test plays Pong here, and test_cluster.py watches a replay.
def test_pong_against_the_ai_is_played_and_replayed(page):
    open_pong(page, "Hard")
    see(page, "#banner[hidden]")
    page.press("w")
    see(page, ".result h1", "wins")
    match = page.evaluate("() => location.href")

    def has_replay():
        page.goto(f"{match}watch-replay/")
        return page.evaluate("() => document.querySelector('#clock') !== null")

    wait_for(has_replay, "the replay")
    see(page, ".side-score", "1")


def test_two_meet_in_a_room_and_chat_and_play(page, chromium):
    open_pong(page, "Invite a friend online")
    friend = chromium()
    friend.goto(until(page, "document.querySelector('input[readonly]')?.value"))
    press(friend, "Take the seat")
    see(friend, "#who")  # The page is loaded again for a new guest, which would close its chat.
    for one in (friend, page):
        one.click("//*[@id='chat-toggle']")
    page.type("//*[@id='chat-text']", "Good luck\n")
    see(friend, ".chat-words", "Good luck")
    friend.type("//*[@id='chat-text']", "You too\n")
    see(page, ".chat-words", "You too")
    page.click("//*[@id='chat-toggle']")
    press(page, "Start the match")
    for one in (page, friend):
        see(one, ".result h1", "wins")


@pytest.mark.slow  # It plays a whole song, as test_smasher.py does.
def test_a_boss_is_fought_to_its_song(page, site):
    page.goto(f"{site}/games/smasher/")
    press(page, "Fight Boombox Baron")
    see(page, "#banner[hidden]")
    page.press("p")
    page.evaluate(f"() => {{ {SOUNDS} }}")
    press(page, "Resume")
    assert until(page, "window.sounds.songSeconds") > 60
    page.press("w")
    see(page, ".result h1")
    assert page.evaluate("() => window.sounds.tones") > 0


def register(page, site, name):
    page.goto(f"{site}/accounts/signup/")
    for field, text in {"username": name, "email": f"{name}@example.org"}.items():
        page.type(f"//input[@name='{field}']", text)
    passphrase = page.evaluate("() => document.querySelector('[name=password1]').value")
    page.type("//input[@name='email']", "\n")
    see(page, "#who", name)
    return passphrase


def log_out(page, site):
    page.goto(f"{site}/accounts/logout/")
    press(page, "Log out")
    until(page, "location.pathname === '/'")


def test_a_song_is_uploaded(page, site, name, tmp_path):
    register(page, site, f"DJ-{name}")
    song = tmp_path / f"{name}.mp3"
    song.write_bytes(drums(16, file_format="MP3", seed=len(name)))
    page.goto(f"{site}/songs/")
    page.type("//input[@id='files']", str(song))
    see(page, ".song .hint", "BPM")
    see(page, "h1", name)
    log_out(page, site)


@pytest.mark.slow  # The upload registers too, and test_cluster.py logs in again.
def test_a_player_registers_and_logs_in_again(page, site, name):
    passphrase = register(page, site, name)
    log_out(page, site)
    page.goto(f"{site}/accounts/login/")
    page.type("//input[@name='login']", name)
    page.type("//input[@name='password']", f"{passphrase}\n")
    see(page, "#who", name)


@pytest.mark.slow  # test_cluster.py follows a tournament to its podium.
def test_a_tournament_page_follows_the_night_to_its_podium(page, site, name, arcade):
    with httpx.Client(**client_options(arcade, add_person(arcade, f"GM{name}", "gm"))) as gm:
        plan = {"name": "Friday", "game": "pong", "format": "single", "options": {"points": 1}}
        code = gm.post("/tournaments", json=plan).json()["code"]
        page.goto(f"{site}/t/{code}/")
        gm.post(f"/tournaments/{code}/ai", json={"level": "easy", "count": 4}).raise_for_status()
        gm.put(f"/tournaments/{code}/phase", json={"phase": "running"}).raise_for_status()
    see(page, ".podium .place-1", "AI")

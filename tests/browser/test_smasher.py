import math
import re
from itertools import groupby
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import bring_in, until, wait_for_play

pytestmark = pytest.mark.browser
LISTENER = Path(__file__).with_name("listener.js").read_text()
PLAYER = LISTENER + "listener.plays = true;"
KEYS = ["ArrowLeft", "KeyW", "ArrowRight", "Space"]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SAFARI_17 = """
    navigator.audioSession = { type: "auto" };
    AudioContext.prototype.getOutputTimestamp = function () {
        const { currentTime, sampleRate } = this;
        return { contextTime: currentTime / sampleRate, performanceTime: performance.now() };
    };
"""


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade(module="tests.short_song") as arcade:
        yield arcade


@pytest.fixture
def hub(arcade):
    return f"{arcade.url}/games/smasher/"


def begin(page, mode, button="Play", level="Medium", **options):
    page.locator(".song-levels label", has_text=level).click()
    page.get_by_role("radio", name=mode).check()
    fields = page.locator("fieldset[data-mode]:visible")
    fields.locator("details").evaluate_all("(all) => all.forEach((each) => { each.open = true })")
    for label, choice in options.items():
        fields.get_by_label(label).select_option(choice)
    fields.get_by_role("button", name=button, exact=True).click()


def perform(page, press, delay_ms=0, until_ms=math.inf):
    """Play every note and parry every attack, `delay_ms` after it is sent to the speakers."""
    page.wait_for_url("**/m/**")
    until(page, lambda: page.evaluate("() => listener.notes.length"))
    notes, attacks = page.evaluate("() => [listener.notes, listener.attacks]")
    session = page.context.new_cdp_session(page)
    due = sorted(note for note in notes + [[ms, 3] for ms, _ in attacks] if note[0] < until_ms)
    for ms, group in groupby(due, lambda note: note[0]):
        timestamp = page.evaluate("(ms) => listener.reach(ms)", ms + delay_ms)
        press(session, [key for _, key in group], timestamp)
    if until_ms == math.inf:
        page.evaluate("() => { listener.holdAt = Infinity }")


def on_keys(codes):
    def press(session, keys, timestamp):
        for kind in ("rawKeyDown", "keyUp"):
            for key in keys:
                event = {"type": kind, "code": codes[key], "timestamp": timestamp}
                session.send("Input.dispatchKeyEvent", event)

    return press


def with_fingers(session, keys, timestamp):
    places = [(60, 500), (180, 500), (300, 500), (180, 705)]
    fingers = [{"x": places[key][0], "y": places[key][1], "id": key} for key in keys]
    for kind, points in (("touchStart", fingers), ("touchEnd", [])):
        event = {"type": kind, "touchPoints": points, "timestamp": timestamp}
        session.send("Input.dispatchTouchEvent", event)


def figure(page, label, seat=0):
    row = page.locator(".result tr", has=page.get_by_role("rowheader", name=label, exact=True))
    return row.locator("td").nth(seat).inner_text()


def expect_clean_win(page):
    expect(page.locator(".result h1")).to_have_text("Boss defeated")
    assert figure(page, "Score") == page.locator("#score").inner_text() != "0"
    hits = sum(int(figure(page, grade)) for grade in ("Great", "Good", "Ok"))
    assert (figure(page, "Missed"), figure(page, "Best combo")) == ("0", str(hits))


def overlap(first, second):
    a, b = first.bounding_box(), second.bounding_box()
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_safari_17_beats_a_boss_by_keyboard_which_opens_the_next_stage_with_an_item(visit, hub):
    page = visit(hub, PLAYER + SAFARI_17, viewport={"width": 1100, "height": 680})
    expect(page.get_by_role("button", name="Locked")).to_have_count(5)
    page.get_by_role("button", name="Fight Boombox Baron").click()
    perform(page, on_keys(KEYS))
    expect_clean_win(page)
    expect(page.locator(".result")).to_contain_text("A personal best!")
    # Otherwise an iPhone's silent switch would mute the song.
    assert page.evaluate("() => navigator.audioSession.type") == "playback"

    # A campaign's win has the longest result.
    for width, height in ((1100, 680), (1100, 820), (360, 560)):
        page.set_viewport_size({"width": width, "height": height})
        retry = page.get_by_role("button", name="Retry")
        others = page.locator(".result > :not(:has([name=mode]), :empty)").all()
        assert len(others) > 3
        assert not any(overlap(retry, other) for other in others if other.is_visible())

    page.set_viewport_size({"width": 800, "height": 600})
    until(page, lambda: "Fight Medusa Modem" in page.request.get(hub).text())
    page.get_by_role("button", name="Fight Medusa Modem").click()
    expect(page.locator("#boss")).to_have_text("Medusa Modem")
    expect(page.locator("#timer")).to_have_text(re.compile("2:00|1:5"))
    page.keyboard.press("1")
    expect(page.locator("[data-press=Item0]")).to_contain_text(re.compile(r"\d s"))
    expect(page.locator("[data-press=Item1]")).to_be_hidden()


@pytest.mark.slow  # It plays a whole song. test_pong.py has two fingers too.
def test_two_fingers_beat_a_boss(visit, hub):
    page = visit(hub, PLAYER, **PHONE)
    begin(page, "Boss fight", level="Hard")
    perform(page, with_fingers)
    expect_clean_win(page)
    assert 3 in [message[4] for message in page.sent if message[0] == "act"]


@pytest.mark.slow  # timing.test.js covers the calibration and the binding.
def test_rebound_keys_and_a_calibration_for_slow_headphones_beat_a_boss(visit, hub):
    page = visit(f"{hub}#settings", PLAYER)
    page.get_by_label("Sound delay").fill("650")
    page.get_by_text("Keys", exact=True).click()
    for action, key in enumerate("frpm"):
        page.locator(f"button[data-key='{action}.0']").first.click()
        page.keyboard.press(key)
    begin(page, "Boss fight", level="Easy")
    perform(page, on_keys(["KeyF", "KeyR", "KeyP", "KeyM"]), delay_ms=650)
    expect_clean_win(page)


def test_tapping_along_measures_the_delay(visit, hub):
    page = visit(f"{hub}#settings")
    page.evaluate("""() => {
        const schedule = AudioParam.prototype.setValueAtTime;
        AudioParam.prototype.setValueAtTime = function (value, at) {
            if (value === 1320) window.highClickMs ??= 1000 * at;
            return schedule.call(this, value, at);
        };
        // A clock that does not wander, so that the answer is exact however busy the machine is.
        Object.defineProperty(AudioContext.prototype, "currentTime", { value: 1 });
        AudioContext.prototype.getOutputTimestamp = () => ({ contextTime: 1, performanceTime: 1 });
    }""")
    page.get_by_role("button", name="Calibrate by tapping").click()
    expect(page.locator("#calibrate")).to_have_text("Tap (6 to go)")
    heard = page.evaluate("() => (performance.timeOrigin + highClickMs - 999) / 1000")
    session = page.context.new_cdp_session(page)
    for bar in range(6):
        on_keys(["Space"])(session, [0], heard + 2.4 * bar + 0.650)
    expect(page.locator("#smasher-settings")).to_contain_text("Calibrated")
    page.reload()
    expect(page.get_by_label("Sound delay")).to_have_value(re.compile("^6(4[5-9]|5[0-5])$"))


@pytest.mark.slow  # test_cluster.py runs it on a cluster.
def test_a_player_who_does_nothing_runs_out_of_lives_and_retries_at_once(visit, hub):
    page = visit(hub)
    begin(page, "Boss fight")
    expect(page.locator(".result h1")).to_have_text("Out of lives")
    assert (figure(page, "Missed"), page.locator("#lives").inner_text()) == ("6", "♡" * 6)
    for _ in range(2):  # From the end screen, then from the middle of a play.
        before = page.url
        page.keyboard.press("r")
        page.wait_for_url(lambda url, before=before: "/m/" in url and url != before)
        expect(page.locator("#lives")).to_contain_text("♥")


@pytest.mark.slow  # test_rules.py and test_campaign.py cover it.
def test_without_lives_to_lose_time_runs_out(visit, hub):
    page = visit(hub)
    begin(page, "Boss fight", Lives="No-fail")
    expect(page.locator(".result h1")).to_have_text("Out of time")
    expect(page.locator("#timer")).to_have_text("0:00")
    expect(page.locator(".result")).to_contain_text("unranked")


@pytest.mark.slow  # test_cluster.py plays a duel, and the match service's tests end one run.
def test_a_duel_goes_on_when_one_player_is_out_and_shows_the_rivals_progress(visit, hub):
    host = visit(hub, PLAYER)
    begin(host, "Duel", "Invite a friend online")
    host, friend = bring_in(host, visit(host.get_by_label("Link to this room").input_value()))
    perform(host, on_keys(KEYS))
    for page, verdict in ((host, "won"), (friend, "lost")):
        expect(page.locator(f".result.{verdict}")).to_be_visible()
        assert figure(page, "Damage") == page.locator("#dealt-0").inner_text() != "0"
        assert (figure(page, "Missed", 0), figure(page, "Missed", 1)) == ("0", "6")
    assert figure(friend, "Score") == host.locator("#score").inner_text()


@pytest.mark.slow  # recovery.test.js and the referee's tests cover late inputs.
def test_a_network_stall_of_four_seconds_costs_no_note(visit, hub):
    stall = """
        const send = WebSocket.prototype.send, held = [];
        WebSocket.prototype.send = function (text) {
            held.push(text);
            const ms = performance.now() + listener.offsetMs;
            if (listener.context && ms > 2000 && ms < 6000) return;
            for (const message of held.splice(0)) send.call(this, message);
        };
    """
    page = visit(hub, PLAYER + stall)
    begin(page, "Boss fight", level="Hard")
    perform(page, on_keys(KEYS))
    expect_clean_win(page)
    assert page.sent.count(["ready"]) == 1


# recovery.test.js covers all three. Only the reload needs a browser's storage.
@pytest.mark.parametrize(
    "ending",
    [*(pytest.param(cut, marks=pytest.mark.slow) for cut in ("silence", "reset")), "reload"],
)
def test_hits_made_on_a_dead_link_count_and_no_unseen_note_costs_a_life(visit, hub, ending):
    dead_once_the_song_plays = """
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {
            if (this.url.includes("/play/") && listener.context) window.dead ??= this;
            if (window.dead !== this) send.call(this, text);
        };
    """
    page = visit(hub, PLAYER + dead_once_the_song_plays)
    begin(page, "Boss fight", level="Hard")
    perform(page, on_keys(KEYS), until_ms=4000)
    page.evaluate("() => listener.reach(0)")  # No more frames, until the pause has taken hold.
    page.keyboard.press("Escape")
    page.evaluate("() => { listener.plays = false; listener.holdAt = Infinity }")
    page.wait_for_function("() => performance.now() + listener.offsetMs > 6000")
    shown = page.locator("#score").inner_text()
    assert int(shown) > 0
    if ending == "reload":
        page.reload()
    elif ending == "reset":
        page.evaluate("() => dead.close()")
    until(page, lambda: page.sent.count(["recover"]) == 2 and ["pause"] in page.sent[-9:])
    expect(page.locator("#score")).to_have_text(shown)
    expect(page.locator("#lives")).to_have_text("♥" * 6)
    page.evaluate("() => { listener.plays = false; listener.holdAt = Infinity; dead = {} }")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".result h1")).to_have_text("Out of lives")
    assert figure(page, "Score") == shown


def test_a_song_that_fails_to_load_says_so_and_costs_nothing(visit, hub):
    page = visit(hub, PLAYER)
    page.route("**/*.mp3", lambda route: route.fulfill(body="not audio"))
    begin(page, "Boss fight")
    expect(page.locator("#banner")).to_contain_text("did not load")
    assert ["ready"] not in page.sent
    page.unroute("**/*.mp3")
    perform(page, on_keys(KEYS))
    expect_clean_win(page)


def test_blocked_sound_and_a_hidden_tab_each_pause_the_play(visit, hub):
    page = visit(hub, LISTENER)
    begin(page, "Practice")
    wait_for_play(page)
    until(page, lambda: page.evaluate("() => listener.context !== undefined"))
    page.evaluate("() => listener.context.suspend()")
    expect(page.locator("#banner")).to_contain_text("blocking the sound")
    assert [m for m in page.sent if m[0] in ("ready", "pause")][-1] == ["pause"]
    page.keyboard.press("x")
    expect(page.locator("#banner")).to_contain_text("Get ready")
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()

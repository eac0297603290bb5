"""One module, so that one installation serves all of these tests."""

import re
import subprocess
import tarfile
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.steps import bring_in, choose, scores, until, wait_for_play
from tests.services.songs.library import drums
from tools.harness.arcade import wait_for
from tools.harness.tokens import add_person, client_options

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
SOUNDS = (ROOT / "tests" / "browser" / "sounds.js").read_text(encoding="utf-8")
CALM = {"reduced_motion": "reduce"}
# Plays Eclipse by ear: presses a beat after every third tick.
AIM = """
let ticks = 0;
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (when) {
  const press = () => dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
  if (this.type === "triangle" && ++ticks % 3 === 0) setTimeout(press, 400);
  start.call(this, when);
};"""


def tracked(folder):
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT / folder, text=True).splitlines()
    return {name for name in names if (ROOT / folder / name).exists()}


def cabinet(page, title):
    return page.get_by_role("region", name=title, exact=True)


def test_the_wheel_holds_the_package_with_compiled_translations_and_no_more(dist):
    with ZipFile(*dist.glob("fliperama-*.whl")) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert names == {name for name in tracked("src") if not name.endswith(".po")}


def test_the_sdist_holds_the_sources_and_the_manual_and_no_more(dist):
    with tarfile.open(*dist.glob("*.tar.gz")) as sdist:
        tops = {name.split("/")[1] for name in sdist.getnames()} - {".gitignore"}
    assert tops == {"LICENSE", "PKG-INFO", "README.md", "docs", "pyproject.toml", "src"}


@pytest.mark.browser
def test_pong_is_played_with_sound(visit, arcade):
    page = visit(arcade.url, SOUNDS, **CALM)
    choose(page, "Hard")
    wait_for_play(page)
    page.keyboard.down("w")
    expect(page.locator(".result h1")).to_contain_text("wins")
    assert page.evaluate("() => sounds.tones") > 0


@pytest.mark.browser
def test_a_boss_is_fought_in_portuguese_to_its_song(visit, arcade):
    page = visit(f"{arcade.url}/games/smasher/", SOUNDS, locale="pt-BR", **CALM)
    page.get_by_role("button", name=re.compile("^Enfrentar")).first.click()
    wait_for_play(page)
    assert until(page, lambda: page.evaluate("() => sounds.songSeconds")) > 60
    page.keyboard.press("ArrowLeft")
    until(page, lambda: any(message[0] == "act" for message in page.sent))
    expect(page.get_by_role("button", name="Tela cheia")).to_be_visible()


@pytest.mark.browser
def test_an_uploaded_song_is_charted(visit, arcade):
    page = visit(f"{arcade.url}/songs/", **CALM)
    song = {"name": "Garage.mp3", "mimeType": "", "buffer": drums(16, file_format="MP3")}
    page.get_by_label("Choose files").set_input_files(song)
    expect(page.locator(".song .hint").first).to_contain_text(re.compile(r"120(\.0)? BPM"))


@pytest.mark.browser
def test_the_example_game_gets_a_room_a_spectator_history_and_a_replay(visit, arcade):
    host = visit(arcade.url, **CALM)
    expect(cabinet(host, "Eclipse").get_by_role("button", name="Play")).to_be_visible()
    cabinet(host, "Eclipse").get_by_role("link", name="More ways to play").click()
    host.get_by_label("Moons").select_option("3")
    host.get_by_role("button", name="Invite a friend online").click()
    link = host.get_by_label("Link to this room").input_value()
    fan = visit(link, **CALM)
    fan.get_by_role("button", name="Watch").click()
    host.add_init_script(AIM)
    _, friend = bring_in(host, visit(link, **CALM))
    for page in (host, friend, fan):
        expect(page.locator(".result h1")).to_contain_text("wins")
    final = scores(host)
    assert final[0] > final[1] == 0
    until(fan, lambda: scores(fan) == final)

    match = host.url
    until(host, lambda: host.request.get(f"{match}replay/").ok)
    host.goto(f"{arcade.url}/history/")
    expect(host.locator("main li", has_text="Eclipse")).to_contain_text("Won")
    host.goto(f"{match}report/")
    expect(host.get_by_role("row", name="Points").first).to_contain_text(str(final[0]))
    host.goto(f"{match}watch-replay/")
    expect(host.locator("#clock")).to_contain_text(" / 0:10")
    host.get_by_label("Position").press("End")
    until(host, lambda: scores(host) == final)


def test_the_example_game_gets_a_tournament_and_its_translations(arcade):
    with httpx.Client(**client_options(arcade, add_person(arcade, "Gil", "gm"))) as gm:
        plan = {"name": "Moon night", "game": "eclipse", "format": "single", "size": 4}
        path = "/tournaments/" + gm.post("/tournaments", json=plan).json()["code"]
        gm.post(f"{path}/ai", json={"level": "hard", "count": 4}).raise_for_status()
        gm.put(f"{path}/phase", json={"phase": "running"}).raise_for_status()
        wait_for(lambda: gm.get(path).json()["phase"] == "finished", "the final")
        night = gm.get(path).json()
        pages = [f"{arcade.url}/t/{night['code']}/{page}" for page in ("", "report/")]
        assert all("Eclipse" in gm.get(page).text for page in pages)
        assert "Luas" in gm.get(arcade.url, headers={"Accept-Language": "pt-BR"}).text
    assert [standing["place"] for standing in night["standings"]] == [1, 2, 3, 3]

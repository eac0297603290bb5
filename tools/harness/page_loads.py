"""Counts the bytes that reach a browser between the home page and a running match."""

from typing import Any

from playwright.sync_api import Page

from tools.harness.arcade import Site


class Meter:
    """Headers, bodies as compressed, and socket messages. Songs are left out."""

    def __init__(self, page: Page) -> None:
        self._bytes = 0
        self._songs: set[str] = set()
        session = page.context.new_cdp_session(page)
        session.on("Network.requestWillBeSent", self._note_request)
        session.on("Network.loadingFinished", self._note_response)
        session.on("Network.webSocketFrameReceived", self._note_message)
        session.send("Network.enable")
        # On a LAN's plain HTTP, browsers do not ask for brotli.
        page.set_extra_http_headers({"Accept-Encoding": "gzip"})

    def take(self) -> int:
        taken, self._bytes = self._bytes, 0
        return taken

    def _note_request(self, event: dict[str, Any]) -> None:
        self._bytes += event.get("redirectResponse", {}).get("encodedDataLength", 0)
        if event["request"]["url"].endswith(".mp3"):
            self._songs.add(event["requestId"])

    def _note_response(self, event: dict[str, Any]) -> None:
        if event["requestId"] not in self._songs:
            self._bytes += event["encodedDataLength"]

    def _note_message(self, event: dict[str, Any]) -> None:
        self._bytes += len(event["response"]["payloadData"].encode())


def walk_in(page: Page, site: Site, game: str) -> None:
    """From the home page, once its demos have come, by the game's own page, into a match."""
    with page.expect_response("**/pong/demo/") as pong, page.expect_response("**/smasher/demo/"):
        page.goto(site.url)
    pong.value.finished()
    page.evaluate("""() => Promise.all(
        [...document.querySelectorAll(".demo")].map((demo) => import(demo.dataset.module)),
    ).then(() => {})""")
    page.goto(f"{site.url}/games/{game}/")
    if game == "smasher":
        page.get_by_role("radio", name="Practice").check()
    page.get_by_role("button", name={"pong": "Hard", "smasher": "Play"}[game]).first.click()
    page.wait_for_url("**/m/**")
    page.evaluate("() => player.sit()")

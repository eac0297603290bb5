"""The guests who are real browsers, and the record of their traffic."""

import json
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import psutil
from playwright.sync_api import Browser, sync_playwright

from bench.guests import traffic
from bench.guests.observations import Observations, PageLoad
from bench.guests.skills import Skills

FOLDER = Path(__file__).parent
SCRIPTS = ["load/habits.js", "load/sightings.js", "phone.js"]
LIGHT_DRAWING = FOLDER.parents[1] / "tests" / "browser" / "light.js"
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
OVERDUE_MS = 100
BROWSER_NICENESS = 5
Event = dict[str, Any]


def now_ms() -> float:
    return 1000 * time.time()


@dataclass
class OpenRequest:
    load: PageLoad
    kind: str
    sent_at: float
    is_page: bool
    """A document, or a fragment that a script gets."""
    is_cached: bool = False


@dataclass
class OpenSocket:
    load: PageLoad
    is_for_match: bool
    unanswered: dict[int, float] = field(default_factory=dict)
    """When each input was sent, by its sequence number."""


class Phone:
    """`phone.js` acts in the page, and this listens through the DevTools protocol."""

    def __init__(
        self, browser: Browser, url: str, number: int, chats: bool, skills: Skills
    ) -> None:
        self._url, self._name = url, f"phone {number}"
        self._loads: list[PageLoad] = []
        self._open_pages: dict[str, PageLoad] = {}
        """By the id of the frame that shows each."""
        self._frames_of_contexts: dict[int, str] = {}
        self._errors: Counter[str] = Counter()
        self._requests: dict[str, OpenRequest] = {}
        self._sockets: dict[str, OpenSocket] = {}
        self._clock_offset_ms = 0.0
        self._shed = 0
        self.page = browser.new_page(
            viewport={"width": 390, "height": 844},
            is_mobile=True,
            has_touch=True,
            reduced_motion="reduce",
            extra_http_headers={"Accept-Encoding": "gzip"},
        )
        self.page.add_init_script(path=LIGHT_DRAWING)
        settings = {"seed": -100 * number, "chats": chats, "skills": msgspec.to_builtins(skills)}
        self.page.add_init_script(_script(settings))
        self.page.on("pageerror", lambda error: self._errors.update([f"In a browser: {error}"]))
        session = self.page.context.new_cdp_session(self.page)
        self._top_frame = session.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
        for name, listener in {
            "Page.frameNavigated": self._navigated,
            "Page.frameDetached": lambda event: self._close_page(event["frameId"], now_ms()),
            "Runtime.executionContextCreated": self._context_created,
            "Runtime.bindingCalled": self._reported,
            "Network.requestWillBeSent": self._requested,
            "Network.requestServedFromCache": self._served_from_cache,
            "Network.responseReceived": self._answered,
            "Network.loadingFinished": self._finished,
            "Network.loadingFailed": self._failed,
            "Network.webSocketCreated": self._socket_opened,
            "Network.webSocketFrameSent": lambda event: self._message("SEND", event),
            "Network.webSocketFrameReceived": lambda event: self._message("RECEIVE", event),
        }.items():
            session.on(name, listener)
        for domain in ("Page", "Runtime", "Network"):
            session.send(f"{domain}.enable")
        session.send("Runtime.addBinding", {"name": "report"})

    @property
    def has_joined(self) -> bool:
        return any(load.noted("name") for load in self._loads)

    def open(self, path: str) -> None:
        """Returns at once, however slow the server is."""
        self.page.evaluate("(url) => { setTimeout(() => location.assign(url)) }", self._url + path)

    def add_to(self, seen: Observations) -> None:
        for request_id in list(self._requests):
            self._end(request_id, seen.stopped_at, is_cut_short=True)
        for frame_id in list(self._open_pages):
            self._close_page(frame_id, seen.stopped_at)
        seen.loads += self._loads
        seen.errors = dict(Counter(seen.errors) + self._errors)
        seen.shed += self._shed

    def _page_in(self, frame_id: str) -> PageLoad:
        """A new tab or frame has a page with no path, which asks for its first document."""
        return self._open_pages.get(frame_id) or self._open_page(frame_id, "")

    def _open_page(self, frame_id: str, path: str) -> PageLoad:
        load = self._open_pages[frame_id] = PageLoad(self._name, path, now_ms(), float("inf"))
        self._loads.append(load)
        return load

    def _close_page(self, frame_id: str, at: float, next_document: str = "") -> None:
        if (load := self._open_pages.pop(frame_id, None)) is None:
            return
        load.closed_at = at
        for request_id, request in list(self._requests.items()):
            if request.load is load and request_id != next_document:
                self._end(request_id, at, is_cut_short=True)
        for socket in (socket for socket in self._sockets.values() if socket.load is load):
            ages = (at - sent_at for sent_at in socket.unanswered.values())
            load.acks_ms += [ms for ms in ages if ms > OVERDUE_MS]
            socket.unanswered.clear()

    def _navigated(self, event: Event) -> None:
        frame = event["frame"]
        if frame["id"] == self._top_frame:
            for frame_id in self._open_pages.keys() - {self._top_frame}:
                self._close_page(frame_id, now_ms())
        self._close_page(frame["id"], now_ms(), next_document=frame["loaderId"])
        self._open_page(frame["id"], frame["url"].removeprefix(self._url))

    def _context_created(self, event: Event) -> None:
        context = event["context"]
        self._frames_of_contexts[context["id"]] = context["auxData"]["frameId"]

    def _reported(self, event: Event) -> None:
        kind, subject, at = json.loads(event["payload"])
        frame_id = self._frames_of_contexts[event["executionContextId"]]
        self._page_in(frame_id).events.append((kind, subject, at))

    def _requested(self, event: Event) -> None:
        url, method = event["request"]["url"], event["request"]["method"]
        if not url.startswith(self._url):
            return
        self._clock_offset_ms = 1000 * (event["wallTime"] - event["timestamp"])
        kind = traffic.request_kind(method, url.removeprefix(self._url))
        is_page = event["type"] == "Document" or (
            event["type"] in ("Fetch", "XHR") and method == "GET"
        )
        load = self._page_in(event.get("frameId", self._top_frame))
        request = OpenRequest(load, kind, self._moment(event), is_page)
        if redirected := self._requests.get(event["requestId"]):
            _count(redirected.load, redirected.kind)
            request.sent_at = redirected.sent_at
        self._requests[event["requestId"]] = request

    def _served_from_cache(self, event: Event) -> None:
        if request := self._requests.get(event["requestId"]):
            request.is_cached = True

    def _answered(self, event: Event) -> None:
        if not (request := self._requests.get(event["requestId"])):
            return
        response = event["response"]
        request.is_cached |= response.get("fromDiskCache", False)
        if response["status"] == 503 and "retry-after" in map(str.lower, response["headers"]):
            self._shed += 1
        elif response["status"] >= 400:
            self._errors[f"{request.kind}: {response['status']}"] += 1

    def _finished(self, event: Event) -> None:
        self._end(event["requestId"], self._moment(event))

    def _failed(self, event: Event) -> None:
        if (request := self._requests.get(event["requestId"])) and not event.get("canceled"):
            self._errors[f"{request.kind}: {event['errorText']}"] += 1
        self._end(event["requestId"], self._moment(event), is_cut_short=True)

    def _end(self, request_id: str, at: float, is_cut_short: bool = False) -> None:
        request = self._requests.pop(request_id, None)
        if request is None or request.is_cached:
            return
        _count(request.load, request.kind)
        if request.is_page and (not is_cut_short or at - request.sent_at > OVERDUE_MS):
            request.load.page_waits.append((request.sent_at, at - request.sent_at))

    def _socket_opened(self, event: Event) -> None:
        """The event does not say whose socket it is. A match's belongs to the latest document."""
        path = event["url"].removeprefix(self._url.replace("http", "ws"))
        is_for_match = path.startswith("/play/")
        load = self._loads[-1] if is_for_match else self._page_in(self._top_frame)
        self._sockets[event["requestId"]] = OpenSocket(load, is_for_match)
        _count(load, traffic.request_kind("SOCKET", path))

    def _message(self, direction: str, event: Event) -> None:
        socket, text = self._sockets[event["requestId"]], event["response"]["payloadData"]
        load, unanswered, at = socket.load, socket.unanswered, self._moment(event)
        if not socket.is_for_match:
            _count(load, traffic.message_kind(direction, text))
            return
        match json.loads(text):
            case ["act", sequence, *_]:
                unanswered[sequence] = at
            case ["ack" | "dropped", sequence, *_]:
                answered = [earlier for earlier in unanswered if earlier <= sequence]
                load.acks_ms += [at - unanswered.pop(earlier) for earlier in answered]
            case ["status", "running", *_]:
                load.events.append(("running", "", at))
            case ["end"]:
                load.events.append(("end", "", at))

    def _moment(self, event: Event) -> float:
        return float(1000 * event["timestamp"] + self._clock_offset_ms)


@contextmanager
def launched(url: str, count: int, chats: bool, skills: Skills) -> Iterator[list[Phone]]:
    """The first phone keeps its chat panel open, if there is any chat."""
    if not count:
        yield []
        return
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as playwright, ExitStack() as stack:
        browsers = [
            stack.enter_context(playwright.chromium.launch(executable_path=program, args=FLAGS))
            for _ in range(count)
        ]
        _lower_priority_of_browsers()
        yield [
            Phone(browser, url, n, chats and n == 1, skills)
            for n, browser in enumerate(browsers, 1)
        ]


def _lower_priority_of_browsers() -> None:
    """A browser that loads a page would stall the simulated guests, who share its core.

    Each browser leads its own session, and Linux shares a core out by session.
    """
    for child in psutil.Process().children(recursive=True):
        with suppress(OSError, psutil.Error):
            if os.getsid(child.pid) == child.pid and "chrom" in child.name():
                Path(f"/proc/{child.pid}/autogroup").write_text(str(BROWSER_NICENESS))


def _count(load: PageLoad, kind: str) -> None:
    load.traffic[kind] = load.traffic.get(kind, 0) + 1


def _script(settings: dict[str, object]) -> str:
    """Joins the modules into one script, since one that runs before the page cannot import."""
    source = "".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    joined = re.sub(r"^(import .*|export )", "", source, flags=re.MULTILINE)
    return f"window.phone = {json.dumps(settings)}; (() => {{ {joined} }})();"

"""A real `fliperama serve` in another process, and visitors who use it as a browser would."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, Self, TypeVar

import httpx

Found = TypeVar("Found")


def wait_for(look: Callable[[], Found | None], what: str, timeout_s: float = 30) -> Found:
    """Looks ever less often, since each look takes CPU time from what it waits for."""
    deadline, pause_s = time.monotonic() + timeout_s, 0.02
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout_s} s for {what}")
        time.sleep(pause_s)
        pause_s = min(1.5 * pause_s, 0.25)
    return found


class Arcade:
    def __init__(
        self,
        folder: Path,
        flags: Sequence[str] = (),
        module: str = "fliperama",
        program: Path | None = None,
    ) -> None:
        """`program` is the `fliperama` command of another installation."""
        self.data_dir = folder / "data"
        self.port = 0
        self._scheme = "https" if {"--domain", "--tls-cert"} & set(flags) else "http"
        self._log = folder / "server.log"
        launcher = [str(program)] if program else [sys.executable, "-m", module]
        self._command = [*launcher, "serve", "--data-dir", str(self.data_dir), *flags]

    @property
    def url(self) -> str:
        return f"{self._scheme}://127.0.0.1:{self.port}"

    @property
    def output(self) -> str:
        return self._log.read_text(encoding="utf-8")

    def start(self) -> None:
        """After a stop, it comes back on the same port."""
        with self._log.open("wb") as log:
            command = [*self._command, "--port", str(self.port)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        self.port = int(wait_for(self._announced_port, "the server to start", timeout_s=60))
        probe = f"{self.url}/healthz"
        httpx.get(probe, timeout=30, trust_env=False, verify=False).raise_for_status()

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        self.process.send_signal(how)
        return self.process.wait(timeout=30)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _announced_port(self) -> str | None:
        if self.process.poll() is not None:
            raise RuntimeError(f"The server stopped:\n{self.output}")
        found = re.search(r"open at https?://[^\s]+:(\d+)", self.output)
        return found[1] if found else None


class Site(Protocol):
    @property
    def url(self) -> str: ...


class Visitor:
    def __init__(self, arcade: Site) -> None:
        # There is no TLS on loopback, and loading the certificates takes a while.
        self.http = httpx.Client(base_url=arcade.url, timeout=30, trust_env=False, verify=False)
        self.http.get("/")

    def post(self, path: str, **fields: object) -> httpx.Response:
        token = self.http.cookies["fliperama_csrf"]
        return self.http.post(path, data={"csrfmiddlewaretoken": token, **fields})

    def open_room(self, game: str, play: str, **options: object) -> str:
        """Returns the room's path."""
        return self.post(f"/games/{game}/rooms/", play=play, **options).headers["location"]

    def match_in(self, room: str) -> str:
        """Returns the id of the room's match, once it has started."""
        path: str = wait_for(lambda: self.http.get(room).headers.get("location"), "the match")
        return path.split("/")[2]

    def ticket(self, match_id: str) -> str:
        return str(self.http.get(f"/m/{match_id}/ticket/").raise_for_status().json()["ticket"])

    def replay(self, match_id: str) -> bytes:
        def download() -> bytes | None:
            response = self.http.get(f"/m/{match_id}/replay/")
            return response.content if response.is_success else None

        return wait_for(download, "the replay")


def start_online_match(host: Visitor, guest: Visitor, game: str, **options: object) -> str:
    room = host.open_room(game, "online", **options)
    guest.post(f"{room}join/")
    host.post(f"{room}start/")
    return host.match_in(room)

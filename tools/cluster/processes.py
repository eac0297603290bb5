"""A program of the cluster, which can be started, signalled and started again."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

START_S = 120
STOP_S = 30


class Process:
    def __init__(
        self,
        log: Path,
        command: Sequence[object],
        is_up: Callable[[], bool],
        variables: Mapping[str, str] | None = None,
        user: str | None = None,
    ) -> None:
        self.log, self.is_up = log, is_up
        self._command, self._user = [str(word) for word in command], user
        self._environment = {**os.environ, **(variables or {})}
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def launch(self) -> None:
        self.log.touch(mode=0o600)  # That of `accounts` has the link that makes the first admin.
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment,
                user=self._user,
                cwd=self.log.parent,
                start_new_session=True,  # Ctrl-C must not stop them out of order.
            )

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + START_S
        while not self.is_up():
            if not self.is_running or time.monotonic() > deadline:
                said = self.log.read_text(encoding="utf-8")[-3000:]
                raise RuntimeError(f"{self.log.stem} did not start:\n{said}")
            time.sleep(0.05)

    def start(self) -> None:
        self.launch()
        self.wait_until_up()

    def send(self, how: signal.Signals) -> None:
        """To its children too: each of PostgreSQL's is in a process group of its own."""
        if self._child and self.is_running:
            listing = Path(f"/proc/{self._child.pid}/task/{self._child.pid}/children")
            is_forceful = how in (signal.SIGKILL, signal.SIGSTOP, signal.SIGCONT)
            self._child.send_signal(signal.SIGSTOP if how is signal.SIGKILL else how)
            children = listing.read_text().split() if is_forceful and listing.exists() else []
            for pid in [*map(int, children), *[self._child.pid] * (how is signal.SIGKILL)]:
                with suppress(ProcessLookupError):
                    os.kill(pid, how)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self.send(signal.SIGCONT)
        self.send(how)
        self.wait_until_gone()

    def wait_until_gone(self) -> None:
        try:
            if self._child:
                self._child.wait(STOP_S)
        except subprocess.TimeoutExpired:
            self.stop(signal.SIGKILL)


def find_program(name: str, package: str, *folders: Path) -> str:
    search = os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
    if found := shutil.which(name, path=search):
        return found
    raise RuntimeError(f"{name} is not installed. On Debian: sudo apt-get install {package}")


def free_port() -> int:
    """Below the ports that the system lends to clients, so that it is still free after a kill."""
    while True:
        port = 20_000 + int.from_bytes(os.urandom(2)) % 12_000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False

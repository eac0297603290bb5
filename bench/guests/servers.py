"""The arcade under test, as one process or as a cluster, with what it uses and what it logs."""

import os
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from bench.capacity import cores
from tools.cluster import Cluster
from tools.harness.arcade import Arcade, Visitor, wait_for

HOST_PASSWORD = "a benchmark's password"
PATIENCE_S = 4
"""How long a single process has to answer, once the crowd has gone."""


@dataclass(frozen=True)
class ServerShape:
    is_cluster: bool = False
    module: str = "fliperama"


class Server:
    def __init__(self, arcade: Arcade | Cluster) -> None:
        self._arcade = arcade
        self.url = arcade.url

    def log_in_host(self) -> Visitor:
        """Makes the first admin, who lets guests in."""
        link = wait_for(
            lambda: re.search(r"/accounts/setup/\S+/", "".join(self.logs())), "the setup link"
        )
        host = Visitor(self)
        account = {"name": "Gabi", "new_password": HOST_PASSWORD}
        reply = host.post(link[0], admits_guests="on", admits_signups="on", **account)
        assert reply.is_redirect, reply.text
        return host

    def logs(self) -> list[str]:
        """All that each of the arcade's own processes has printed."""
        if isinstance(self._arcade, Arcade):
            return [self._arcade.output]
        return [each.log.read_text(encoding="utf-8") for each in self._arcade.instances.values()]

    def cpu_s(self) -> float:
        return cores.cpu_ms(self._pids()) / 1000

    def forget_peak(self) -> None:
        """Hashing the host's password takes 100 MB for a moment, which is not the crowd's doing."""
        for folder in self._process_folders():
            with suppress(OSError):
                (folder / "clear_refs").write_text("5")

    def peak_mb(self) -> float:
        total_kb = 0
        for folder in self._process_folders():
            with suppress(OSError):
                total_kb += sum(
                    map(int, re.findall(r"VmHWM:\s+(\d+)", (folder / "status").read_text()))
                )
        return total_kb * 1024 / 1e6

    def read_api(self, path: str) -> dict[str, Any]:
        """A process that is still swamped is restarted first."""
        url = f"{self.url}/api/v1/{path}"
        if isinstance(self._arcade, Arcade):
            with suppress(httpx.HTTPError):
                return _get(url, PATIENCE_S)
            self._arcade.stop(signal.SIGKILL)
            self._arcade.start()
        return _get(url, 60)

    def _pids(self) -> list[int]:
        if isinstance(arcade := self._arcade, Arcade):
            return [arcade.process.pid]
        processes = [*arcade.instances.values(), arcade.caddy, arcade.nats, arcade.postgres]
        return [process.pid for process in processes if process.pid]

    def _process_folders(self) -> list[Path]:
        children = [c.pid for pid in self._pids() for c in psutil.Process(pid).children(True)]
        return [Path(f"/proc/{pid}") for pid in self._pids() + children]


@contextmanager
def running(shape: ServerShape) -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        if shape.is_cluster:
            Path(folder).chmod(0o711)  # PostgreSQL may run as another user.
            with Cluster(Path(folder)) as cluster:
                yield Server(cluster)
            return
        arcade, all_cores = Arcade(Path(folder), module=shape.module), os.sched_getaffinity(0)
        try:
            arcade.start()
            # Guests bring their own processors, so the server has one core and they the other.
            cores.pin(arcade.process.pid, cores.SERVER)
            os.sched_setaffinity(0, {cores.LOAD})
            yield Server(arcade)
            # Another module may be a profiler, which writes its findings as it stops.
            if shape.module != ServerShape.module:
                arcade.stop()
        finally:
            os.sched_setaffinity(0, all_cores)
            arcade.stop(signal.SIGKILL)


def _get(url: str, timeout_s: float) -> dict[str, Any]:
    response = httpx.get(url, timeout=timeout_s, trust_env=False, verify=False)
    return dict(response.raise_for_status().json())

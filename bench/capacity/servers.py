"""The servers under test, each started afresh on the server's core."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from bench.capacity import cores, generator, match_requester
from bench.peers import PEERS
from fliperama.contracts.accounts import GuestLogin
from tools.cluster import Cluster, is_healthy
from tools.cluster.processes import Process, free_port, is_listening

NODE, SINGLE = "fliperama", "fliperama-single"
NO_LIMIT = {"FLIPERAMA_MOST_MATCHES": "100000", "FLIPERAMA_MOST_LOAD_PERCENT": "100"}
"""The server's caps are lifted, so that the benchmark can find its real limit."""


@dataclass
class Server:
    name: str
    port: int
    parts: dict[str, int]
    """The processes whose CPU time counts. The first one hosts the matches."""
    driver: tuple[Path, str]

    def addresses(self, matches: int) -> Sequence[object]:
        return [f"127.0.0.1:{self.port}"] * matches


@dataclass
class FliperamaServer(Server):
    office: ProcessPoolExecutor
    guests: list[GuestLogin] = field(default_factory=list)
    match_ids: list[UUID] = field(default_factory=list)
    options: dict[str, int] = field(default_factory=lambda: {"points": 21})

    def addresses(self, matches: int) -> Sequence[object]:
        return self.start("pong", matches, **self.options)

    @property
    def capacity(self) -> int:
        return self.office.submit(match_requester.stated_capacity).result()

    def start(self, game: str, matches: int, **options: int) -> list[list[str]]:
        guests = self._admit(2 * matches)
        ids = self.office.submit(match_requester.start_matches, game, options, guests).result()
        self.match_ids += ids
        urls = self._urls([(ids[number // 2], guest) for number, guest in enumerate(guests)])
        return [urls[first : first + 2] for first in range(0, len(urls), 2)]

    def spectators(self, match_ids: Sequence[UUID]) -> list[str]:
        return self._urls(list(zip(match_ids, self._admit(len(match_ids)), strict=True)))

    def _admit(self, count: int) -> list[GuestLogin]:
        self.guests += (admitted := self.office.submit(match_requester.admit, count).result())
        return admitted

    def _urls(self, visits: list[tuple[UUID, GuestLogin]]) -> list[str]:
        paths = self.office.submit(match_requester.socket_paths, visits).result()
        return [f"ws://127.0.0.1:{self.port}{path}" for path in paths]


@contextmanager
def running(name: str) -> Iterator[Server]:
    with (ours if name in (NODE, SINGLE) else _peer)(name) as server:
        yield server


@contextmanager
def ours(name: str, is_limited: bool = False) -> Iterator[FliperamaServer]:
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)  # PostgreSQL may run as another user.
        with (_node if name == NODE else _single)(
            Path(folder), {} if is_limited else NO_LIMIT
        ) as server:
            yield server


@contextmanager
def _node(folder: Path, limit: dict[str, str]) -> Iterator[FliperamaServer]:
    """Players connect to the node itself, as they do to the peers. Caddy only stands by."""
    instances = {"web": 1, "accounts": 1, "matches": 1}
    with Cluster(folder, instances=instances, variables=limit) as cluster:
        node = cluster.instances["matches-1"]
        for process in (cluster.caddy, *cluster.instances.values()):
            cores.pin(_pid(process), cores.LOAD)
        parts = _pinned(server=node, postgres=cluster.postgres, nats=cluster.nats)
        variables = {"FLIPERAMA_ONLY": "matches", "FLIPERAMA_DATA_DIR": str(folder)}
        with _office(cluster.variables | variables) as office:
            yield FliperamaServer(NODE, cluster.ports["matches-1"], parts, _DRIVER, office)
        _check_silent(node)


@contextmanager
def _single(folder: Path, limit: dict[str, str]) -> Iterator[FliperamaServer]:
    port = free_port()
    variables = {"FLIPERAMA_DATA_DIR": str(folder), "FLIPERAMA_SECRET_KEY": "a benchmark's key"}
    command = [sys.executable, "-m", "fliperama", "serve", "--port", port]
    with _started(folder, command, partial(is_healthy, port), variables | limit) as process:
        with _office(variables) as office:
            yield FliperamaServer(SINGLE, port, _pinned(server=process), _DRIVER, office)
        _check_silent(process)


@contextmanager
def _peer(name: str) -> Iterator[Server]:
    peer, port = PEERS[name], free_port()
    peer.install()
    with (
        TemporaryDirectory() as folder,
        _started(
            Path(folder), peer.command(port), partial(is_listening, port), peer.variables
        ) as process,
    ):
        yield Server(name, port, _pinned(server=process), (peer.driver, peer.export))


@contextmanager
def _started(
    folder: Path, command: Sequence[object], is_up: Callable[[], bool], variables: Mapping[str, str]
) -> Iterator[Process]:
    process = Process(folder / "server.log", command, is_up, variables)
    try:
        process.start()
        yield process
    finally:
        process.stop()


def _office(variables: Mapping[str, str]) -> ProcessPoolExecutor:
    office = ProcessPoolExecutor(1, get_context("spawn"), match_requester.join, (variables,))
    office.submit(os.sched_setaffinity, 0, {cores.LOAD})
    return office


def _pinned(**parts: Process) -> dict[str, int]:
    for process in parts.values():
        cores.pin(_pid(process), cores.SERVER)
    return {name: _pid(process) for name, process in parts.items()}


def _pid(process: Process) -> int:
    assert process.pid is not None
    return process.pid


def _check_silent(process: Process) -> None:
    if errors := [line for line in process.log.read_text().splitlines() if '"error"' in line]:
        raise RuntimeError(f"The server logged {len(errors)} errors, first:\n{errors[0]}")


_DRIVER = (generator.FOLDER / "fliperama.js", "openMatch")

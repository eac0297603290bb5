"""Puts a load on one server, and measures it for a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import click
import msgspec
from msgspec import Struct

from bench.capacity import cores
from bench.capacity.generator import LoadGenerator, ServerOverloaded
from bench.capacity.servers import Server

CONNECT_BATCH = 100
"""Matches start in batches that are small enough to connect before their tickets expire."""
GROWING_S = 180
MAX_P99_MS = 100
MAX_LOAD = 0.9


class PlayerMetrics(Struct, frozen=True):
    """What the players saw. `load/tally.js` counts it."""

    matches: int
    stalled: int
    faults: int
    refused: int
    inputs: int
    thinned: int
    returns: int
    points: int
    pages: int
    bytes: int
    ack_p50_ms: float
    ack_p99_ms: float
    relay_p50_ms: float
    relay_p99_ms: float
    spectator_p99_ms: float
    page_p99_ms: float
    load_busy: float


@dataclass(frozen=True)
class Sample:
    matches: int
    seconds: float
    seen: PlayerMetrics
    cpu_ms_by_part: dict[str, float]
    """CPU time per match per second."""
    kb_per_match: float
    inputs_wanted: float
    """The inputs that each player should make per second, before a pointer's are thinned."""
    is_played: bool

    @property
    def cpu_ms(self) -> float:
        return sum(self.cpu_ms_by_part.values())

    @property
    def p99_ms(self) -> float:
        return self.seen.relay_p99_ms if self.is_played else self.seen.ack_p99_ms

    @property
    def bytes_per_player_s(self) -> float:
        return self.seen.bytes / (2 * self.matches * self.seconds)

    @property
    def inputs_per_player_s(self) -> float:
        return self.seen.inputs / (2 * self.matches * self.seconds)

    @property
    def is_load_the_limit(self) -> bool:
        return self.seen.load_busy > MAX_LOAD

    @property
    def flaw(self) -> str:
        """Why this sample does not represent normal play, if it does not."""
        seen, wanted = self.seen, 2 * self.matches * self.seconds * self.inputs_wanted
        flaws = {
            "the load generator was the limit": self.is_load_the_limit,
            "sockets or pages failed": seen.faults or seen.matches < 0.95 * self.matches,
            "too few inputs were sent": seen.inputs + seen.thinned < 0.9 * wanted,
            "matches stood still": self.is_played and seen.stalled,
            "most balls were missed": seen.returns < seen.points,
        }
        return next((flaw for flaw, is_so in flaws.items() if is_so), "")

    @property
    def is_held(self) -> bool:
        return not self.flaw and self.p99_ms < MAX_P99_MS


class Trial:
    def __init__(self, server: Server, load: LoadGenerator, warm_s: float, window_s: float) -> None:
        self.server, self.load = server, load
        self.matches = 0
        self.inputs_wanted = 4.0
        self._warm_s, self._window_s = warm_s, window_s
        self._empty_kb = self.resident_kb()

    def resident_kb(self) -> float:
        return cores.resident_kb(self.server.parts["server"])

    def grow_to(self, matches: int) -> None:
        """Matches that have ended are replaced."""
        deadline = time.monotonic() + GROWING_S
        while missing := min(CONNECT_BATCH, matches - self.load.order("running")):
            if time.monotonic() > deadline:
                raise ServerOverloaded(f"{self.server.name} did not reach {matches} matches")
            self.load.order("play", *self.server.driver, self.server.addresses(missing))
        self.matches = matches

    @contextmanager
    def on_pointers(self, inputs_per_second: float) -> Iterator[None]:
        usual, self.inputs_wanted = self.inputs_wanted, inputs_per_second
        self.load.order("pace", inputs_per_second, True)
        yield
        self.inputs_wanted = usual
        self.load.order("pace", usual, False)

    def sample(self) -> Sample:
        time.sleep(self._warm_s)
        self.load.order("begin")
        began, before = time.monotonic(), self._cpu_ms()
        time.sleep(self._window_s)
        seconds, after = time.monotonic() - began, self._cpu_ms()
        sample = Sample(
            matches=self.matches,
            seconds=seconds,
            seen=msgspec.convert(self.load.order("report"), PlayerMetrics),
            cpu_ms_by_part={
                part: (after[part] - before[part]) / (self.matches * seconds) for part in after
            },
            kb_per_match=(self.resident_kb() - self._empty_kb) / self.matches,
            inputs_wanted=self.inputs_wanted,
            is_played=self.server.name != "echo",
        )
        progress = f"{self.matches} matches, {sample.cpu_ms:.2f} CPU ms, p99 {sample.p99_ms:.0f} ms"
        click.echo(f"{self.server.name}: {progress} {sample.flaw}", err=True)
        return sample

    def _cpu_ms(self) -> dict[str, float]:
        return {part: cores.cpu_ms([pid]) for part, pid in self.server.parts.items()}

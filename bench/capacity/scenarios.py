"""The loads that the servers are put under. Each scenario starts a fresh server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bench.capacity import servers
from bench.capacity.generator import LoadGenerator, ServerOverloaded
from bench.capacity.servers import NODE, SINGLE, FliperamaServer
from bench.capacity.trial import CONNECT_BATCH, Sample, Trial

USUAL = 200
QUICK_MATCHES = 150
"""A quick run has no second try, and 200 matches on pointers can saturate the load generator."""
MOUSE_INPUTS_PER_SECOND = 20
SPECTATORS = 2000
DUELS = 100
PARTY_MATCHES, PARTY_SPECTATORS = 100, 200
TURNED_AWAY = 100
STEP = 1.25

Samples = dict[str, Sample]
"""Samples, by the name of their row in the table."""


@dataclass(frozen=True)
class Ceiling:
    """The loads that a server held, and what kept it from a higher one."""

    held: list[Sample]
    limit: str


@dataclass(frozen=True)
class Scenarios:
    warm_s: float = 4
    window_s: float = 8

    def pong(self, name: str, loads: list[int], with_mouse: bool = False) -> Samples:
        samples = {}
        with self._trial(name) as trial:
            for matches in loads:
                trial.grow_to(matches)
                samples[f"{name} {matches}"] = trial.sample()
                if with_mouse:
                    with trial.on_pointers(MOUSE_INPUTS_PER_SECOND):
                        samples[f"{name} {matches} mouse"] = trial.sample()
        return samples

    def pair(self, matches: int, is_ours_first: bool) -> Samples:
        """Our node and the 60 Hz Colyseus room back to back, each on keys and then on pointers."""
        first, second = (NODE, "colyseus") if is_ours_first else ("colyseus", NODE)
        return self.pong(first, [matches], with_mouse=True) | self.pong(
            second, [matches], with_mouse=True
        )

    def ceiling(self, name: str, first: int) -> Ceiling:
        """A load that fails is measured once more, so that one hiccup sets no server's limit."""
        held: list[Sample] = []
        with self._trial(name) as trial:
            while True:
                try:
                    trial.grow_to(round(held[-1].matches * STEP) if held else first)
                except ServerOverloaded:
                    return Ceiling(held, "it could not take the players in")
                if (
                    not (sample := trial.sample()).is_held
                    and not (sample := trial.sample()).is_held
                ):
                    return Ceiling(held, sample.flaw or "p99 passed 100 ms")
                held.append(sample)

    def spectators(self) -> Samples:
        with self._our_trial(NODE) as (server, trial):
            trial.grow_to(1)
            for _ in range(SPECTATORS // CONNECT_BATCH):
                trial.load.order("watch", server.spectators(server.match_ids * CONNECT_BATCH))
            return {f"{NODE} 1 watched": trial.sample()}

    def duels(self) -> Samples:
        with self._our_trial(NODE) as (server, trial):
            trial.load.order(
                "duel", server.start("smasher", DUELS, song=2, difficulty=2, no_fail=1)
            )
            trial.matches, trial.inputs_wanted = DUELS, 2
            time.sleep(15)  # Wait out the song's quiet opening.
            return {f"{NODE} {DUELS} smasher": trial.sample()}

    def party(self) -> Samples:
        with self._our_trial(SINGLE) as (server, trial):
            trial.grow_to(PARTY_MATCHES)
            watched = server.match_ids * (PARTY_SPECTATORS // PARTY_MATCHES)
            trial.load.order("watch", server.spectators(watched))
            site = f"127.0.0.1:{server.port}"
            trial.load.order("party", [{"site": site, "cookie": g.cookie} for g in server.guests])
            return {f"{SINGLE} {PARTY_MATCHES} party": trial.sample()}

    def overload(self, name: str) -> Samples:
        """The stated capacity, with more players trying to get in as their browsers would."""
        with self._our_trial(name, is_limited=True) as (server, trial):
            trial.grow_to(server.capacity)
            trial.load.order("keepRetrying", server.start("pong", TURNED_AWAY))
            sample = trial.sample()
        if sample.seen.refused < TURNED_AWAY:
            raise RuntimeError(f"{name} did not refuse the matches past its capacity")
        return {f"{name} {sample.matches} overload": sample}

    @contextmanager
    def _trial(self, name: str) -> Iterator[Trial]:
        with servers.running(name) as server, LoadGenerator() as load:
            yield Trial(server, load, self.warm_s, self.window_s)

    @contextmanager
    def _our_trial(
        self, name: str, is_limited: bool = False
    ) -> Iterator[tuple[FliperamaServer, Trial]]:
        with servers.ours(name, is_limited) as server, LoadGenerator() as load:
            yield server, Trial(server, load, self.warm_s, self.window_s)

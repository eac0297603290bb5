"""Plans the faults, injects each one, and restores the part that it broke."""

import random
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice, product, zip_longest

import psycopg

from tools.cluster import INSTANCES, Cluster
from tools.cluster.processes import Process
from tools.harness.arcade import Arcade, wait_for

KINDS = {"kill": signal.SIGKILL, "freeze": signal.SIGSTOP, "restart": signal.SIGTERM}
ON_PATH = ("matches", "web", "accounts", "nats", "postgres")
"""The parts that a player needs in order to get back into a match."""
OFF_PATH = ("lobby", "tournaments", "stats", "chat")
FREEZE_S = 6
"""A freeze outlasts a match's lease and a request's timeout."""
TAKE_OVER_S = 30


@dataclass
class Fault:
    part: str
    kind: str
    struck_at: float = 0
    back_at: float = 0
    running: int = 0
    """How many matches were running when the fault struck."""

    @property
    def has_replica(self) -> bool:
        return INSTANCES.get(self.part, 1) > 1


def plan(count: int, parts: Sequence[str], kinds: Sequence[str]) -> list[list[Fault]]:
    """Rounds of simultaneous faults, each with at most one on the players' path and one off it."""
    pairs = list(product(parts, kinds))
    random.shuffle(pairs)
    faults = [Fault(*pair) for pair in islice(cycle(pairs), count)]
    aside = [fault for fault in faults if fault.part in OFF_PATH]
    random.shuffle(aside)
    rounds = zip_longest((fault for fault in faults if fault.part not in OFF_PATH), aside)
    return [[fault for fault in together if fault] for together in rounds]


def strike_arcade(arcade: Arcade, fault: Fault) -> None:
    fault.struck_at = time.monotonic()
    arcade.stop(KINDS[fault.kind])
    arcade.start()
    fault.back_at = time.monotonic()


def strike_cluster(cluster: Cluster, fault: Fault, has_resumed: Callable[[], bool]) -> None:
    """A part that has a replica stays down until play has resumed without it."""
    process = _victim(cluster, fault.part)
    fault.struck_at = time.monotonic()
    # SIGTERM would have PostgreSQL wait for its clients. Service managers send it SIGINT.
    is_fast_shutdown = (fault.part, fault.kind) == ("postgres", "restart")
    process.send(signal.SIGINT if is_fast_shutdown else KINDS[fault.kind])
    if fault.kind == "freeze":
        time.sleep(FREEZE_S)
    else:
        process.wait_until_gone()
    if fault.has_replica:
        time.sleep(max(0, fault.struck_at + 1 - time.monotonic()))  # Give the bots time to notice.
        with suppress(TimeoutError):  # The resume time will show it.
            wait_for(has_resumed, "play to resume", TAKE_OVER_S)
    if fault.kind == "freeze":
        process.send(signal.SIGCONT)
    else:
        _revive(process)
    fault.back_at = time.monotonic()


def _revive(process: Process) -> None:
    """Retry as a supervisor would, since a service cannot start without NATS and PostgreSQL."""
    for _ in range(10):
        with suppress(RuntimeError):
            return process.start()
        process.stop()
    return process.start()


def _victim(cluster: Cluster, part: str) -> Process:
    if part in ("nats", "postgres"):
        return cluster.nats if part == "nats" else cluster.postgres
    names = [name for name in cluster.instances if name.startswith(f"{part}-")]
    if part != "matches":
        return cluster.instances[random.choice(names)]
    with psycopg.connect(cluster.postgres.url("fliperama_matches")) as database:
        owners = database.execute("SELECT node FROM matches_match WHERE outcome IS NULL").fetchall()
    loads = {name: sum(f":{cluster.ports[name]}" in node for (node,) in owners) for name in names}
    return cluster.instances[max(names, key=loads.__getitem__)]

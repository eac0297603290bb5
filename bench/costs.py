"""Measures the CPU time that each player action costs in each part of a real cluster."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
import psutil
from rich.console import Console
from rich.table import Table
from websockets.asyncio.client import ClientConnection, connect

from fliperama.games.pong import motion
from tools.cluster import Cluster
from tools.harness.arcade import Visitor, start_online_match

PAGES = ("/", "/history/", "/rooms/", "/tournaments/", "/chat/")
Costs = dict[str, float]


class Meter:
    """CPU time by part, less what the cluster uses when idle."""

    def __init__(self, cluster: Cluster, idle_s: float) -> None:
        servers = {"caddy": cluster.caddy, "nats": cluster.nats, "postgres": cluster.postgres}
        self._parts = [
            (name.partition("-")[0], psutil.Process(process.pid))
            for name, process in (servers | cluster.instances).items()
        ]
        self.idle: Costs = {}
        self.idle = self.cost(lambda: time.sleep(idle_s), idle_s)

    def cost(self, work: Callable[[], object], units: float) -> Costs:
        """In milliseconds for each unit."""
        began, before = time.monotonic(), self._used_ms()
        work()
        seconds, after = time.monotonic() - began, self._used_ms()
        return {
            part: round(max(0, after[part] - used - self.idle.get(part, 0) * seconds) / units, 2)
            for part, used in before.items()
        }

    def _used_ms(self) -> Counter[str]:
        used: Counter[str] = Counter()
        for part, process in self._parts:
            used[part] += round(
                1000 * sum(sum(p.cpu_times()[:4]) for p in [process, *process.children()])
            )
        return used


def measure(cluster: Cluster, matches: int, seconds: float) -> dict[str, Costs]:
    visitors = [Visitor(cluster) for _ in range(2 * matches)]
    pairs = list(zip(visitors[::2], visitors[1::2], strict=True))
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda visitor: visitor.post("/stop-seeking/"), visitors)
        )  # They are guests now.
        list(pool.map(_browse, visitors[:4]))  # The first view of a page compiles its templates.
        meter, ids = Meter(cluster, seconds / 2), list[str]()
        page = meter.cost(lambda: list(pool.map(_browse, visitors)), len(visitors) * len(PAGES))
        start = meter.cost(lambda: ids.extend(pool.map(_start, pairs)), matches)
    seats = [(visitor, ids[number // 2]) for number, visitor in enumerate(visitors)]
    play, ending = asyncio.run(_play(cluster, meter, seats, seconds))
    return {
        "idle_second": meter.idle,
        "page": page,
        "start_and_finish": {part: round(start[part] + ending[part], 2) for part in start},
        "match_second": play,
    }


def _start(pair: tuple[Visitor, Visitor]) -> str:
    return start_online_match(*pair, "pong", points=21)


def _browse(visitor: Visitor) -> None:
    for path in PAGES:
        visitor.http.get(path).raise_for_status()


async def _play(
    cluster: Cluster, meter: Meter, seats: list[tuple[Visitor, str]], seconds: float
) -> tuple[Costs, Costs]:
    """Each player also has the live socket open, as a match's page does."""
    site, loop, matches = (
        cluster.url.replace("http", "ws"),
        asyncio.get_running_loop(),
        len(seats) / 2,
    )
    async with AsyncExitStack() as stack:
        players, tasks = [], []
        for number, (visitor, match_id) in enumerate(seats):
            page = await asyncio.to_thread(visitor.http.get, f"/m/{match_id}/")
            login = re.findall(r'data-login="([^"]+)"', page.text)[0]
            ticket = await asyncio.to_thread(visitor.ticket, match_id)
            cookies = {"Cookie": f"fliperama_login={visitor.http.cookies['fliperama_login']}"}
            live = f"{site}/live?login={login}&language=en"
            await stack.enter_async_context(connect(live, proxy=None, additional_headers=cookies))
            socket = connect(f"{site}/play/{match_id}?ticket={ticket}", proxy=None)
            players.append(Player(await stack.enter_async_context(socket), number % 2))
            tasks += [asyncio.create_task(job) for job in (players[-1].listen(), players[-1].act())]
        await asyncio.sleep(4)  # The first serve.
        play = await asyncio.to_thread(meter.cost, lambda: time.sleep(seconds), matches * seconds)
        if any(task.done() for task in tasks) or min(player.verdicts for player in players) < 2:
            raise RuntimeError("Not every match was being played")

        def finish() -> None:
            for player in players[::2]:
                asyncio.run_coroutine_threadsafe(player.say("leave"), loop).result()
            for visitor, match_id in seats[::2]:
                visitor.replay(match_id)

        ending = await asyncio.to_thread(meter.cost, finish, matches)
        await asyncio.gather(*tasks, return_exceptions=True)
    return play, ending


class Player:
    """Sends four inputs a second and a ping every two, and returns every ball."""

    def __init__(self, socket: ClientConnection, seat: int) -> None:
        self.verdicts = 0
        self._socket, self._seat = socket, seat
        self._target = motion.HEIGHT // 2
        self._tick_zero_at: float | None = None

    async def say(self, *message: object) -> None:
        await self._socket.send(json.dumps(message))

    async def listen(self) -> None:
        async for text in self._socket:
            match json.loads(text):
                case ["snapshot", view, *_]:
                    ball = msgspec.convert(view["ball"], motion.Ball)
                    self._target = motion.ball_y(ball, motion.crossing_tick(ball))
                case ["status", "running", match_ms, server_ms]:  # One machine, so one clock.
                    self._tick_zero_at = (server_ms - match_ms) / 1000
                case ["verdict", _]:
                    self.verdicts += 1

    async def act(self) -> None:
        await self.say("snapshots")
        await self.say("ready")
        for turn in range(10**6):
            if turn % 8 == 0:
                await self.say("ping", turn, 0)
            if self._tick_zero_at is not None:
                tick = int(
                    max(0, time.perf_counter() - self._tick_zero_at) * motion.TICKS_PER_SECOND
                )
                await self.say("act", turn, self._seat, tick, self._target)
            await asyncio.sleep(0.25)


@click.command()
@click.option("--quick", is_flag=True, help="4 matches for 6 seconds, instead of 60 for 20.")
def main(quick: bool) -> None:
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)  # PostgreSQL may run as another user.
        with Cluster(Path(folder)) as cluster:
            costs = measure(cluster, *((4, 6) if quick else (60, 20)))
    table = Table("Part", *(name.replace("_", " ") for name in costs), title="CPU ms for each")
    for part in costs["page"]:
        table.add_row(part, *(str(cost[part]) for cost in costs.values()))
    Console(width=100).print(table)
    click.echo(json.dumps(costs))


if __name__ == "__main__":
    main()

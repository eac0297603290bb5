"""One run: the bots play, the faults are injected, and the stored results are audited."""

import asyncio
import random
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial

import click
import httpx

from bench.chaos import audit
from bench.chaos.bot import Bot
from bench.chaos.crowd import Crowd
from bench.chaos.faults import Fault, strike_arcade, strike_cluster
from bench.chaos.observations import ObservedMatch
from tools.cluster import Cluster
from tools.harness.arcade import Arcade
from tools.harness.tokens import client_options

RECOVER_S = 90
PLAY_OUT_S = 150
CATCH_UP_S = 60


@dataclass
class Trial:
    site: Arcade | Cluster
    rounds: Sequence[Sequence[Fault]]
    points: int
    entrants: int
    """The other bots play in rooms."""
    longest_calm_s: float
    observations: Mapping[str, ObservedMatch] = field(default_factory=dict)
    tournaments: Sequence[str] = ()
    findings: list[audit.Finding] = field(default_factory=list)

    async def hold(self, gm_token: str, tokens: Mapping[str, str]) -> None:
        async with AsyncExitStack() as stack:
            bots = []
            for name, token in {"GM": gm_token, **tokens}.items():
                http = httpx.AsyncClient(**client_options(self.site, token))
                bots.append(Bot(name, await stack.enter_async_context(http)))
            try:
                await self._play(bots[0], bots[1:])
            except* (RuntimeError, TimeoutError) as group:
                self.findings += [(audit.ERROR, repr(e), "ended the run") for e in group.exceptions]
            self.findings += await asyncio.wait_for(self._audit(bots[1:]), 2 * CATCH_UP_S)

    async def _play(self, gm: Bot, bots: Sequence[Bot]) -> None:
        async with asyncio.timeout(None) as limit, asyncio.TaskGroup() as tasks:
            crowd = Crowd(self.points, tasks)
            self.observations, self.tournaments = crowd.observations, crowd.tournaments
            tasks.create_task(crowd.keep_tournaments(gm, bots[: self.entrants]))
            for first in range(self.entrants, len(bots), 2):
                tasks.create_task(crowd.keep_room(*bots[first : first + 2]))
            for faults in self.rounds:
                await asyncio.sleep(random.uniform(0, self.longest_calm_s))
                await _until(self._has_score_at_stake, "play to go on")
                await asyncio.gather(*map(self._strike, faults))
                await _until(self._has_resumed, "play to resume")
            crowd.is_closing = True
            limit.reschedule(asyncio.get_running_loop().time() + PLAY_OUT_S)

    async def _strike(self, fault: Fault) -> None:
        fault.running = sum(seen.is_running for seen in self.observations.values())
        if isinstance(self.site, Arcade):
            await asyncio.to_thread(strike_arcade, self.site, fault)
            return
        click.echo(f"{time.strftime('%X')} {fault.kind} {fault.part}", err=True)
        await asyncio.to_thread(partial(strike_cluster, self.site, fault, self._has_resumed))

    def _has_score_at_stake(self) -> bool:
        """There is a running match with a score to lose."""
        running = (seen for seen in self.observations.values() if seen.is_running)
        return self._has_resumed() and any(any(seen.shown) for seen in running)

    def _has_resumed(self) -> bool:
        return not any(seen.is_stalled for seen in list(self.observations.values()))

    async def _audit(self, bots: Sequence[Bot]) -> list[audit.Finding]:
        """A result may still be in a queue, so one that is missing is waited for."""
        deadline = time.monotonic() + CATCH_UP_S
        while True:
            findings = audit.compare(self.observations, await audit.read(bots, self.tournaments))
            is_behind = any(figure == audit.LOST for figure, *_ in findings)
            if not is_behind or time.monotonic() > deadline:
                return findings
            await asyncio.sleep(1)


async def _until(is_so: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + RECOVER_S
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {RECOVER_S} s for {what}")
        await asyncio.sleep(0.05)

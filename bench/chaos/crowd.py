"""Keeps bots playing rated matches, in rooms and in one tournament after another."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from bench.chaos.bot import Bot
from bench.chaos.observations import ObservedMatch

POLL_S = 1
NO_SHOW_S = 20


class Crowd:
    def __init__(self, points: int, plays: asyncio.TaskGroup) -> None:
        self.observations: defaultdict[str, ObservedMatch] = defaultdict(ObservedMatch)
        self.tournaments: list[str] = []
        self.is_closing = False
        """Once this is set, running matches are played out and no new ones begin."""
        self._game = {"game": "pong", "options": {"points": points, "speed": 2}}
        self._plays = plays

    async def keep_room(self, host: Bot, guest: Bot) -> None:
        path = "/rooms/" + (await host.ask("POST", "/rooms", self._game))["code"]
        await host.ask("PATCH", path, {"is_rated": True})
        await guest.ask("POST", f"{path}/join")
        await host.ask("POST", f"{path}/start")
        while True:
            _, room = await asyncio.gather(host.ask("GET", path), guest.ask("GET", path))
            if room["stage"] == "playing":
                self._attend(host, room["match_id"])
                self._attend(guest, room["match_id"])
            elif room["stage"] != "starting":
                if self.is_closing:
                    return
                await host.ask("POST", f"{path}/rematch")
                await guest.ask("POST", f"{path}/rematch")
            await asyncio.sleep(POLL_S)

    async def keep_tournaments(self, gm: Bot, entrants: Sequence[Bot]) -> None:
        plan = self._game | {"name": "Chaos cup", "format": "single", "no_show_s": NO_SHOW_S}
        while not self.is_closing:
            code = (await gm.ask("POST", "/tournaments", plan))["code"]
            self.tournaments.append(code)
            await asyncio.gather(*(b.ask("POST", f"/tournaments/{code}/join") for b in entrants))
            await gm.ask("PUT", f"/tournaments/{code}/phase", {"phase": "running"})
            await asyncio.gather(*(self._answer_calls(bot, code) for bot in entrants))

    async def _answer_calls(self, bot: Bot, code: str) -> None:
        path = f"/tournaments/{code}"
        while True:
            call = await bot.ask("GET", f"{path}/call")
            if call["is_out"] or call["phase"] in ("finished", "cancelled"):
                return
            if call["match_id"]:
                self._attend(bot, call["match_id"], code)
            elif call["key"] and not call["is_ready"]:
                await bot.ask("POST", f"{path}/ready")
            await asyncio.sleep(POLL_S)

    def _attend(self, bot: Bot, match_id: str, tournament: str | None = None) -> None:
        seen = self.observations[match_id]
        if bot.name not in seen.players:
            seen.players.add(bot.name)
            seen.tournament = tournament
            self._plays.create_task(bot.play(match_id, seen))

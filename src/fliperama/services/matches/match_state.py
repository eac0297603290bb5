"""A match in memory: its referee and its clocks, restored from a checkpoint and saved as one."""

import asyncio
from collections.abc import Collection
from itertools import starmap, zip_longest
from typing import Any

import msgspec
from django.conf import settings
from msgspec.structs import replace

from fliperama.bus.threads import off_loop
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Decision, Input
from fliperama.contracts.matches import LiveMatch, MatchInfo, MatchKind, Occupant, Substitution
from fliperama.contracts.replay import judge
from fliperama.services.matches import store
from fliperama.services.matches.checkpoint import Checkpoint, StateDiff
from fliperama.services.matches.checkpoint_writer import CheckpointWriter
from fliperama.services.matches.clock import MatchClock, server_ms
from fliperama.services.matches.grace import GracePeriods
from fliperama.services.matches.referee import Referee
from fliperama.services.matches.store import CheckpointWrite, StoredMatch

FIRST_COUNT_IN_MS = 300
COUNT_IN_MS = 2_100
SLOW_SAVE_S = 1.0
SAVE_EVERY_MS = 2_000


class MatchState:
    def __init__(self, saved: StoredMatch, writer: CheckpointWriter) -> None:
        self._saved, self._writer = saved, writer
        self.game = find_game(saved.fixture.game)
        self.is_solo = saved.fixture.kind is not MatchKind.ONLINE
        self.has_begun = self._is_stored = saved.checkpoint is not None
        self.fence = saved.fence
        self._is_shared = self.game.timing.shared
        last = saved.checkpoint or self._opening()
        self._setup = replace(last.setup, material=saved.material or last.setup.material)
        self._substitutions = last.substitutions
        self._input_counts = list(last.input_counts)
        self._earned = [0] * len(last.input_counts)
        self._saved_at = float("-inf")
        self.lineup = MatchInfo(saved.fixture, None, last.substitutions).lineup
        bots = {s: who.bot_level for s, who in enumerate(self.lineup.occupants) if who.bot_level}
        self._abridger: StateDiff | None = None
        if saved.material and saved.checkpoint:
            state: object = self._abridge_from(self._start()).decode(last.state)
        else:
            state = msgspec.json.decode(last.state, type=self.game.state_type)
        # Where the stamp is what is judged, even a lone player's must keep up with the clock.
        patient = self.is_solo and self._is_shared
        self.referee = Referee(self.game, state, last.frontiers, bots, patient=patient)
        self.grace = GracePeriods(settings.GRACE_S * 1000, last.grace_spent_ms, last.disconnections)
        self.clocks = list(starmap(MatchClock, zip_longest(last.clocks_ms, last.origins_ms)))
        """One for each seat. Seats that stop and start together have the same one."""
        if self._is_shared or self.is_solo:
            self.clocks = self.clocks[:1] * len(self.clocks)

    @property
    def has_private_clocks(self) -> bool:
        """Whether each clock serves one socket, so that its late inputs wrong nobody."""
        return self.is_solo or not self._is_shared

    @property
    def can_pause(self) -> bool:
        """Online, a pause is an absence. It is for a player who cannot hear their own timeline."""
        return self.has_private_clocks or not self.has_begun

    def clocks_ms(self) -> list[float]:
        return [clock.now_ms() for clock in self.clocks]

    def clock_reaching(self, seat: int, time: int) -> MatchClock:
        """The seat's clock, by which to judge a stamp. A player may have played past its stop."""
        clock = self.clocks[seat]
        if clock.runs_from is None and self.has_private_clocks:
            clock.catch_up(self.game.timing.to_ms(time))
        return clock

    def count_inputs(self, seats: Collection[int]) -> int:
        """How many inputs these seats have sent in the match, dropped ones included."""
        return sum(self._input_counts[seat] for seat in seats)

    def admit_input(self, seat: int) -> bool:
        if self._input_counts[seat] >= self._earned[seat]:
            self._earned[seat] = self.game.timing.max_inputs(self.referee.frontiers[seat])
            if self._input_counts[seat] >= self._earned[seat]:
                return False
        self._input_counts[seat] += 1
        return True

    def resume(self, missing: Collection[int]) -> list[MatchClock]:
        """Start each stopped clock that has all its players. Returns the clocks started."""
        if not self.has_begun:
            return [] if missing else self._begin()
        started = []
        for clock in self.clocks:
            if clock.runs_from is None and all(self.clocks[seat] is not clock for seat in missing):
                clock.start(self._resuming_ms(clock), COUNT_IN_MS)
                started.append(clock)
        return started

    def rewind(self, seat: int) -> None:
        """Stop the seat's clock where play will resume, so that no deadline passes meanwhile."""
        clock = self.clocks[seat]
        clock.stop()
        clock.base_ms = self._resuming_ms(clock)

    def substitute(self, seat: int, occupant: Occupant) -> None:
        match_ms = self._resuming_ms(self.clocks[seat])
        self._substitutions += (Substitution(seat, round(match_ms), occupant),)
        self.lineup = MatchInfo(self._saved.fixture, None, self._substitutions).lineup
        self.grace.renew(seat)
        if occupant.bot_level:
            self.referee.hand_to_bot(seat, occupant.bot_level, match_ms)

    @property
    def next_save_at(self) -> float:
        return self._saved_at + SAVE_EVERY_MS

    @property
    def owes_first_save(self) -> bool:
        """A match takes late inputs after a crash only if it is stored as begun."""
        return self.has_private_clocks and self.has_begun and not self._is_stored

    def should_save(self, decisions: list[Decision]) -> bool:
        is_milestone = any(decision.kind in self.game.milestones for decision in decisions)
        return is_milestone or (not self._is_shared and server_ms() >= self.next_save_at)

    async def save(self, viewers: int, has_new_lineup: bool) -> None:
        self._saved_at = server_ms()
        if not self.has_begun:
            return
        self._is_stored = True
        figures = self.game.rules.figures(self.referee.state)
        live = LiveMatch(
            self.lineup, self.game.mode(self.lineup.mode).team_scores(figures), viewers
        )
        checkpoint, inputs = self._take_checkpoint()
        if self._saved.material:
            checkpoint = replace(checkpoint, setup=replace(self._setup, material=None))
        row = CheckpointWrite(
            match_id=self.lineup.match_id,
            fence=self.fence,
            checkpoint=msgspec.json.encode(checkpoint),
            listing=msgspec.json.encode(live) if self.lineup.is_public else None,
            expires_at=store.expiry(self.lineup),
            inputs=msgspec.json.encode(inputs) if inputs else None,
            new_lineup=self.lineup if has_new_lineup else None,
        )
        slowness = asyncio.get_running_loop().call_later(SLOW_SAVE_S, self._wait_for_the_save)
        try:
            await self._writer.save(row)
        finally:
            slowness.cancel()

    async def end(self, gone: tuple[int, ...], *, cancels: bool) -> None:
        """Store the result. Without one, or without an opponent to give it to, cancel the match."""
        if self.referee.is_over:
            gone, cancels = (), False
        result = judge(self.game, self.referee.state, self.lineup.mode, gone)
        # In a tournament an AI is a rival like any other, and walking out on it loses.
        has_rival = len(gone) < len(self.referee.allowances) or (
            self.lineup.tournament and not self.is_solo
        )
        abandoned = bool(gone) and not (has_rival and self.has_begun)
        last, inputs = self._take_checkpoint()
        if result is None or abandoned or cancels or (gone and 1 not in result.ranks):
            await off_loop(store.cancel, self.lineup.match_id, gone, last, self.fence)
        else:
            await off_loop(store.finish, self._saved, last, inputs, result, gone)

    def _wait_for_the_save(self) -> None:
        if self._is_shared:  # Play waits for the verdict, so must not run on unseen.
            self.clocks[0].stop()

    def _opening(self) -> Checkpoint:
        fixture = self._saved.fixture
        zeros = (0,) * len(fixture.occupants)
        setup = self.game.set_up(fixture.mode, fixture.options, zeros, self._saved.material)
        state = msgspec.Raw(msgspec.json.encode(self.game.rules.start(setup, self._saved.seed)))
        return Checkpoint(setup, state, zeros, zeros, zeros, zeros, (), ())

    def _begin(self) -> list[MatchClock]:
        """The players' delays are known by now, so the rules can allow for them."""
        allowances = {} if self.is_solo else self.referee.allowances
        seats = range(len(self.clocks))
        delays_ms = tuple(allowances[s].one_way_ms if s in allowances else 0 for s in seats)
        self._setup = replace(self._setup, delays_ms=delays_ms)
        self.referee.state = self._start()
        if self._saved.material:
            self._abridge_from(self.referee.state)
        self.has_begun = True
        for clock in self.clocks:
            clock.start(0, FIRST_COUNT_IN_MS if self._is_shared else COUNT_IN_MS)
        return self.clocks

    def _start(self) -> Any:
        return self.game.rules.start(self._setup, self._saved.seed)

    def _abridge_from(self, opening: Any) -> StateDiff:
        self._abridger = StateDiff(opening)
        return self._abridger

    def _resuming_ms(self, clock: MatchClock) -> float:
        """Unless others have played on with it, time goes back to what its seats had reached."""
        seats = [seat for seat in self.referee.players if self.clocks[seat] is clock]
        reached = [self.game.timing.to_ms(self.referee.frontiers[seat]) for seat in seats]
        if self._is_shared and not self.is_solo:
            return max([clock.now_ms(), *reached])
        return min(reached, default=clock.now_ms())

    def _take_checkpoint(self) -> tuple[Checkpoint, list[Input]]:
        """Call right after `Referee.settle`, when no input is waiting outside the state."""
        referee = self.referee
        inputs, referee.log = referee.log, []
        checkpoint = Checkpoint(
            setup=self._setup,
            state=msgspec.Raw((self._abridger or msgspec.json).encode(referee.state)),
            frontiers=tuple(referee.frontiers),
            clocks_ms=tuple(self.clocks_ms()),
            grace_spent_ms=self.grace.spent_ms(server_ms()),
            input_counts=tuple(self._input_counts),
            disconnections=tuple(self.grace.record),
            substitutions=self._substitutions,
            origins_ms=tuple(clock.origin_ms for clock in self.clocks),
        )
        return checkpoint, inputs

"""A match in memory: its referee and its clocks, restored from a checkpoint and saved as one."""

import asyncio
from collections.abc import Collection
from itertools import starmap, zip_longest
from typing import Any, cast

import msgspec
from django.conf import settings
from msgspec.structs import replace

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Decision, Input
from fliperama.contracts.matches import LiveMatch, MatchInfo, MatchKind, Occupant, Substitution
from fliperama.contracts.replay import judge
from fliperama.contracts.timelines import COUNT_IN_MS, timeline_for
from fliperama.runtime.threads import off_loop
from fliperama.services.matches import store
from fliperama.services.matches.checkpoint import Checkpoint, StateDiff
from fliperama.services.matches.checkpoint_batches import CheckpointWrite
from fliperama.services.matches.checkpoint_writer import CheckpointWriter
from fliperama.services.matches.clock import MatchClock, server_ms
from fliperama.services.matches.grace import GracePeriods
from fliperama.services.matches.referee import Referee
from fliperama.services.matches.store import StoredMatch

SLOW_SAVE_S = 1.0
SAVE_EVERY_MS = 2_000


class MatchState:
    def __init__(self, saved: StoredMatch, writer: CheckpointWriter) -> None:
        self._saved, self._writer = saved, writer
        self.game = find_game(saved.fixture.game)
        self.is_solo = saved.fixture.kind is not MatchKind.ONLINE
        """Whether one socket plays all the seats that people have."""
        self.has_begun = self._is_stored = saved.checkpoint is not None
        self.fence = saved.fence
        self.timeline = timeline_for(self.game.timing, self.is_solo)
        last = (
            msgspec.json.decode(saved.checkpoint, type=Checkpoint)
            if saved.checkpoint
            else self._first_checkpoint()
        )
        self._setup = replace(last.setup, material=saved.material or last.setup.material)
        self._substitutions = last.substitutions
        self._input_counts = list(last.input_counts)
        self._input_limits = [0] * len(last.input_counts)
        self._saved_at = float("-inf")
        self.lineup = MatchInfo(saved.fixture, None, last.substitutions).lineup
        bots = {s: who.bot_level for s, who in enumerate(self.lineup.occupants) if who.bot_level}
        self._state_diff: StateDiff | None = None
        if saved.material and saved.checkpoint:
            self._state_diff = StateDiff(self._first_state())
            state: object = self._state_diff.decode(last.state)
        else:
            state = msgspec.json.decode(last.state, type=self.game.state_type)
        self.referee = Referee(self.game, self.timeline, state, last.frontiers, bots)
        self.grace = GracePeriods(settings.GRACE_S * 1000, last.grace_spent_ms, last.disconnections)
        if saved.fixture.connect_within_s and not self.has_begun:
            self.grace.expect(1000 * saved.fixture.connect_within_s)
        self.clocks = list(starmap(MatchClock, zip_longest(last.clocks_ms, last.origins_ms)))
        """One for each seat. Seats that stop and start together have the same one."""
        if self.timeline.has_one_clock or self.is_solo:
            self.clocks = self.clocks[:1] * len(self.clocks)

    @property
    def can_pause(self) -> bool:
        return self.timeline.allows_pause or not self.has_begun

    def clocks_ms(self) -> list[float]:
        return [clock.now_ms() for clock in self.clocks]

    def clock_for_stamp(self, seat: int, time: int) -> MatchClock:
        """The seat's clock, by which to judge a stamp.

        A player may have played on before they heard that their clock had stopped. If late inputs
        count, the stopped clock is first moved up to the stamp.
        """
        clock = self.clocks[seat]
        if clock.runs_from is None and self.timeline.takes_late_inputs:
            clock.catch_up(self.game.timing.to_ms(time))
        return clock

    def count_inputs(self, seats: Collection[int]) -> int:
        """How many inputs these seats have sent in the match, dropped ones included."""
        return sum(self._input_counts[seat] for seat in seats)

    def admit_input(self, seat: int) -> bool:
        """Count an input. Returns False if the seat has sent more than it has earned."""
        if self._input_counts[seat] >= self._input_limits[seat]:
            self._input_limits[seat] = self.game.timing.max_inputs(self.referee.frontiers[seat])
            if self._input_counts[seat] >= self._input_limits[seat]:
                return False
        self._input_counts[seat] += 1
        return True

    def resume(self, missing: Collection[int]) -> list[MatchClock]:
        """Start each stopped clock that waits for no missing seat. Returns the clocks started."""
        if not self.has_begun:
            return [] if missing else self._begin()
        started = []
        for clock in self.clocks:
            if clock.runs_from is None and all(self.clocks[seat] is not clock for seat in missing):
                clock.start(self._resume_ms(clock), COUNT_IN_MS)
                started.append(clock)
        return started

    def rewind(self, seat: int) -> None:
        """Stop the seat's clock where play will resume, so that no deadline passes meanwhile."""
        clock = self.clocks[seat]
        clock.stop()
        clock.base_ms = self._resume_ms(clock)

    def substitute(self, seat: int, occupant: Occupant) -> None:
        match_ms = self._resume_ms(self.clocks[seat])
        self._substitutions += (Substitution(seat, round(match_ms), occupant),)
        self.lineup = MatchInfo(self._saved.fixture, None, self._substitutions).lineup
        self.grace.renew(seat)
        if occupant.bot_level:
            self.referee.hand_to_bot(seat, occupant.bot_level, match_ms)

    @property
    def next_save_at(self) -> float:
        return self._saved_at + SAVE_EVERY_MS

    @property
    def needs_first_save(self) -> bool:
        """Whether to save at once. After a crash, late inputs count only if the start is stored."""
        return self.timeline.takes_late_inputs and self.has_begun and not self._is_stored

    def should_save(self, decisions: list[Decision]) -> bool:
        is_milestone = any(decision.kind in self.game.milestones for decision in decisions)
        is_due = self.timeline.decides_on_every_input and server_ms() >= self.next_save_at
        return is_milestone or is_due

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
        slow_save_timer = asyncio.get_running_loop().call_later(
            SLOW_SAVE_S, self._stop_for_slow_save
        )
        try:
            await self._writer.save(row)
        finally:
            slow_save_timer.cancel()

    async def end(self, gone: tuple[int, ...], *, cancels: bool) -> None:
        """Store the result, or cancel the match if it has none or no opponent is left to win it.

        `gone` are the seats whose leaving ends the match.
        """
        if self.referee.is_over:
            gone, cancels = (), False
        result = None
        if gone or self.referee.is_over:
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

    def _stop_for_slow_save(self) -> None:
        if self.timeline.stops_for_slow_saves:
            for clock in self.clocks:
                clock.stop()

    def _first_checkpoint(self) -> Checkpoint:
        fixture = self._saved.fixture
        zeros = (0,) * len(fixture.occupants)
        setup = self.game.set_up(fixture.mode, fixture.options, zeros, self._saved.material)
        state = msgspec.Raw(msgspec.json.encode(self.game.rules.start(setup, self._saved.seed)))
        return Checkpoint(setup, state, zeros, zeros, zeros, zeros, (), ())

    def _begin(self) -> list[MatchClock]:
        """Start the match. The players' delays are known by now, so the setup includes them."""
        allowances = {} if self.is_solo else self.referee.allowances
        seats = range(len(self.clocks))
        delays_ms = tuple(allowances[s].one_way_ms if s in allowances else 0 for s in seats)
        self._setup = replace(self._setup, delays_ms=delays_ms)
        self.referee.state = self._first_state()
        if self._saved.material:
            self._state_diff = StateDiff(cast(Any, self.referee.state))
        self.has_begun = True
        is_sudden = self.lineup.connect_within_s and not self.game.timing.has_own_count_in
        for clock in self.clocks:
            clock.start(0, COUNT_IN_MS if is_sudden else self.timeline.first_count_in_ms)
        return self.clocks

    def _first_state(self) -> Any:
        return self.game.rules.start(self._setup, self._saved.seed)

    def _resume_ms(self, clock: MatchClock) -> float:
        seats = [seat for seat in self.referee.players if self.clocks[seat] is clock]
        reached = [self.game.timing.to_ms(self.referee.frontiers[seat]) for seat in seats]
        return self.timeline.resume_ms(clock.now_ms(), reached)

    def _take_checkpoint(self) -> tuple[Checkpoint, list[Input]]:
        """Returns a checkpoint, and the inputs since the last one.

        Call it right after `Referee.settle`, when no input is waiting outside the state.
        """
        referee = self.referee
        inputs, referee.log = referee.log, []
        checkpoint = Checkpoint(
            setup=self._setup,
            state=msgspec.Raw((self._state_diff or msgspec.json).encode(referee.state)),
            frontiers=tuple(referee.frontiers),
            clocks_ms=tuple(self.clocks_ms()),
            grace_spent_ms=self.grace.spent_ms(server_ms()),
            input_counts=tuple(self._input_counts),
            disconnections=tuple(self.grace.record),
            substitutions=self._substitutions,
            origins_ms=tuple(clock.origin_ms for clock in self.clocks),
        )
        return checkpoint, inputs

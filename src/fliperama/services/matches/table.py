"""A match in memory: its referee and its clock, restored from a checkpoint and saved as one."""

import asyncio

import msgspec

from fliperama.bus.threads import off_loop
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Decision, Input
from fliperama.contracts.matches import Kind
from fliperama.contracts.replay import judge
from fliperama.services.matches import store
from fliperama.services.matches.clock import MatchClock
from fliperama.services.matches.grace import Grace
from fliperama.services.matches.referee import Referee
from fliperama.services.matches.store import Checkpoint, Saved

FIRST_COUNT_IN_MS = 300
COUNT_IN_MS = 2_100
SLOW_SAVE_S = 1.0
SAVE_EVERY_MS = 2_000


class Table:
    def __init__(self, saved: Saved) -> None:
        self._saved = saved
        self.fixture = saved.fixture
        self.game = find_game(self.fixture.game)
        self.is_solo = self.fixture.kind is not Kind.ONLINE
        self.has_begun = saved.checkpoint is not None
        seats = len(self.fixture.occupants)
        checkpoint = saved.checkpoint
        if checkpoint is None:
            self._setup = self.game.set_up(self.fixture.mode, self.fixture.options, (0,) * seats)
            state = self.game.rules.start(self._setup, saved.seed)
        else:
            self._setup = checkpoint.setup
            state = msgspec.json.decode(checkpoint.state, type=self.game.state_type)
        bots = {s: who.bot_level for s, who in enumerate(self.fixture.occupants) if who.bot_level}
        frontiers = checkpoint.frontiers if checkpoint else (0,) * seats
        self._is_shared = self.game.timing.shared
        # Where the stamp is what is judged, even a lone player's must keep up with the clock.
        patient = self.is_solo and self._is_shared
        self.referee = Referee(self.game, state, frontiers, bots, patient=patient)
        self._saved_at_ms = 0.0
        self.clock = MatchClock(checkpoint.match_ms if checkpoint else 0)
        self.grace = Grace(checkpoint.grace_spent_ms if checkpoint else (0,) * seats)
        self._input_counts = list(checkpoint.input_counts if checkpoint else (0,) * seats)

    @property
    def is_running(self) -> bool:
        return self.clock.runs_from is not None

    @property
    def can_pause(self) -> bool:
        """Online, a pause is an absence. It is for a player who cannot hear their own timeline."""
        return self.is_solo or not self.has_begun or not self._is_shared

    def admit_input(self, seat: int) -> bool:
        if self._input_counts[seat] >= self.game.timing.most_inputs(self.referee.frontiers[seat]):
            return False
        self._input_counts[seat] += 1
        return True

    def resume(self) -> None:
        if not self.has_begun:
            self._begin()
            return
        # Unless others have played on with it, time goes back to what the slowest seat had reached.
        reached = [self.game.timing.to_ms(self.referee.frontiers[s]) for s in self.referee.players]
        if self._is_shared and not self.is_solo:
            self.clock.start(max(self.clock.now_ms(), *reached), COUNT_IN_MS)
        else:
            self.clock.start(min(reached, default=self.clock.now_ms()), COUNT_IN_MS)

    def should_save(self, decisions: list[Decision]) -> bool:
        is_overdue = abs(self.clock.now_ms() - self._saved_at_ms) >= SAVE_EVERY_MS
        is_milestone = any(decision.kind in self.game.milestones for decision in decisions)
        return is_milestone or (is_overdue and not self._is_shared)

    async def save(self) -> None:
        if not self.has_begun:
            return
        self._saved_at_ms = self.clock.now_ms()
        saving = asyncio.ensure_future(off_loop(store.save, self.fixture, *self._take_checkpoint()))
        done, _ = await asyncio.wait([saving], timeout=SLOW_SAVE_S)
        if not done and self._is_shared:  # Play waits for the verdict, so must not run on unseen.
            self.clock.stop()
        await saving

    async def end(self, gone: tuple[int, ...]) -> None:
        """Store the result. Without one, or without an opponent to give it to, cancel the match."""
        if self.referee.is_over:
            gone = ()
        result = judge(self.game, self.referee.state, self.fixture.mode, gone)
        abandoned = bool(gone) and (len(gone) == len(self.referee.allowances) or not self.has_begun)
        if result is None or abandoned:
            await off_loop(store.cancel, self.fixture.match_id, gone)
        else:
            await off_loop(store.finish, self._saved, *self._take_checkpoint(), result, gone)

    def _begin(self) -> None:
        """The players' delays are known by now, so the rules can allow for them."""
        allowances = {} if self.is_solo else self.referee.allowances
        seats = range(len(self.fixture.occupants))
        delays_ms = tuple(allowances[s].one_way_ms if s in allowances else 0 for s in seats)
        self._setup = msgspec.structs.replace(self._setup, delays_ms=delays_ms)
        self.referee.state = self.game.rules.start(self._setup, self._saved.seed)
        self.has_begun = True
        self.grace = Grace([0] * len(seats))
        self.clock.start(0, FIRST_COUNT_IN_MS if self._is_shared else COUNT_IN_MS)

    def _take_checkpoint(self) -> tuple[Checkpoint, list[Input]]:
        """Call right after `Referee.settle`, when no input is waiting outside the state."""
        referee = self.referee
        inputs, referee.log = referee.log, []
        checkpoint = Checkpoint(
            setup=self._setup,
            state=msgspec.Raw(msgspec.json.encode(referee.state)),
            frontiers=tuple(referee.frontiers),
            match_ms=self.clock.now_ms(),
            grace_spent_ms=tuple(self.grace.spent_ms),
            input_counts=tuple(self._input_counts),
        )
        return checkpoint, inputs

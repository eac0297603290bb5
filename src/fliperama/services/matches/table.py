"""A match in memory: its referee and its clock, restored from a checkpoint and saved as one."""

import asyncio

import msgspec

from fliperama.bus.threads import off_loop
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Input, Setup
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
SPARE_INPUTS = 256
INPUTS_PER_SECOND = 60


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
            self._setup = Setup(self.fixture.mode, self.fixture.options, (0,) * seats)
            state = self.game.rules.start(self._setup, saved.seed)
        else:
            self._setup = checkpoint.setup
            state = msgspec.json.decode(checkpoint.state, type=self.game.state_type)
        bots = {s: who.bot_level for s, who in enumerate(self.fixture.occupants) if who.bot_level}
        frontiers = checkpoint.frontiers if checkpoint else (0,) * seats
        self.referee = Referee(self.game, state, frontiers, bots, patient=self.is_solo)
        self.clock = MatchClock(checkpoint.match_ms if checkpoint else 0)
        self.grace = Grace(checkpoint.grace_spent_ms if checkpoint else (0,) * seats)
        self._input_counts = list(checkpoint.input_counts if checkpoint else (0,) * seats)

    @property
    def is_running(self) -> bool:
        return self.clock.runs_from is not None

    def admit_input(self, seat: int) -> bool:
        """Inputs are earned by playing on, so that they cannot pile up while time stands still."""
        played_ms = self.game.timing.to_ms(self.referee.frontiers[seat])
        if self._input_counts[seat] >= SPARE_INPUTS + played_ms * INPUTS_PER_SECOND / 1000:
            return False
        self._input_counts[seat] += 1
        return True

    def resume(self) -> None:
        if not self.has_begun:
            self._begin()
            return
        # A lone socket carries on from as far as it had got: its lateness costs it nothing.
        reached = max(self.referee.frontiers[seat] for seat in self.referee.allowances)
        reached_ms = self.game.timing.to_ms(reached)
        match_ms = reached_ms if self.is_solo else max(reached_ms, self.clock.now_ms())
        self.clock.start(match_ms, COUNT_IN_MS)

    async def save(self) -> None:
        """Verdicts wait for this, so if it is slow the match must not run on unseen."""
        if self.has_begun:
            brake = asyncio.get_running_loop().call_later(SLOW_SAVE_S, self.clock.stop)
            await off_loop(store.save, self.fixture, *self._take_checkpoint())
            brake.cancel()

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
        self.clock.start(0, FIRST_COUNT_IN_MS)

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

"""The loop that sends a match's state to its group at every tick."""

import asyncio
import secrets
import time

import msgspec
from channels.layers import get_channel_layer

from fliperama.contracts.game import Input, Setup
from fliperama.games.pong import motion, rules

SETUP = Setup("duel", {"points": 21, "speed": 1}, (0, 0))


class Match:
    def __init__(self, group: str) -> None:
        self.group = group
        self.seats = 0
        self.loop: asyncio.Task[None] | None = None
        self._state = rules.start(SETUP, secrets.randbelow(2**30))
        self._tick = 0
        self._inputs: list[Input] = []
        self._heights = [paddle.y for paddle in self._state.paddles]
        self._targets: list[int | None] = [None, None]

    def move(self, seat: int, target: int) -> None:
        self._inputs.append(Input(seat, self._tick, target))
        self._targets[seat] = target

    async def run(self) -> None:
        """A loop that falls behind skips ticks, so that the ball keeps its speed."""
        layer, began_at = get_channel_layer(), time.monotonic()
        while rules.ranks(self._state) is None:
            due_at = began_at + (self._tick + 1) / motion.TICKS_PER_SECOND
            await asyncio.sleep(due_at - time.monotonic())
            tick = int((time.monotonic() - began_at) * motion.TICKS_PER_SECOND)
            self._step(max(tick, self._tick + 1))
            await layer.group_send(self.group, {"type": "match.state", "text": self._frame()})
        await layer.group_send(self.group, {"type": "match.over"})

    def _step(self, tick: int) -> None:
        for seat, target in enumerate(self._targets):
            if target is not None:
                self._heights[seat] = motion.approach(
                    self._heights[seat], target, tick - self._tick
                )
        self._tick = tick
        if tick >= motion.crossing_tick(self._state.ball):
            self._state, _ = rules.advance(self._state, self._inputs, (tick, tick))
            self._inputs.clear()

    def _frame(self) -> str:
        ball, (left, right) = self._state.ball, self._state.tallies
        tick = max(self._tick, ball.tick)
        frame = (
            self._targets,
            left.returns + right.returns,
            (left.points, right.points),
            rules.defender(self._state),
            motion.ball_y(ball, motion.crossing_tick(ball)),
            (ball.x + ball.vx * (tick - ball.tick), motion.ball_y(ball, tick)),
            self._heights,
        )
        return msgspec.json.encode(frame).decode()

"""Stands between the seats and the rules: checks stamps, plays the AI, and moves the frontiers.

It has no clock and no sockets. Every `now_ms` is a seat's match time, which stops during a pause.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from fliperama.contracts.game import LONGEST_MATCH_MS, Decision, Game, Input
from fliperama.services.matches.allowance import Allowance

FUTURE_MS = 100
"""How far a browser's estimate of the match time may run ahead."""
FUTURE_APART_MS = 250
"""The same on a timeline of its own, where a stamp beyond it is lost instead of clamped."""


class Referee:
    def __init__(
        self,
        game: Game[Any],
        state: object,
        frontiers: Sequence[int],
        bots: Mapping[int, str],
        *,
        patient: bool,
    ) -> None:
        """A patient referee waits for its seats however late they are: they share one socket."""
        self.game = game
        self.state = state
        self.frontiers = list(frontiers)
        self.allowances = {
            seat: Allowance(game.timing) for seat in range(len(frontiers)) if seat not in bots
        }
        self.log: list[Input] = []
        """The inputs that the rules have taken in. Whoever saves them empties it."""
        self._bots = dict(bots)
        self._patient = patient
        self._inbox: list[Input] = []
        self._plans: dict[int, deque[Input]] = {}
        self._wakes: list[int | None] = []
        self._wakes_of: object = None
        self._make_plans()

    def submit(self, move: Input, now_ms: float) -> Input | None:
        """Take a player's input. Returns it as it will be applied, or None if it is dropped."""
        earliest = self.frontiers[move.seat]
        if not self._patient:
            oldest_ms = now_ms - self.allowances[move.seat].ms(now_ms)
            earliest = max(earliest, self.game.timing.to_time(oldest_ms))
        time = max(earliest, min(move.time, self._latest(now_ms)))
        if time != move.time and not self.game.timing.shared:
            return None
        applied = Input(move.seat, time, move.value)
        self._inbox.append(applied)
        self._move_frontier(move.seat, time, now_ms)
        return applied

    def mark(self, seat: int, time: int, now_ms: float) -> None:
        """The seat says that all its inputs before `time` have been sent."""
        self._move_frontier(seat, min(time, self._latest(now_ms)), now_ms)

    def can_decide(self, seat: int) -> bool:
        """Whether the seat's last word may have made a decision possible."""
        if not self.game.timing.shared:  # There, an input is a matter for decision in itself.
            return True
        wake = self._wake(seat)
        return wake is not None and wake <= self.frontiers[seat]

    def settle(self, clocks_ms: Sequence[float]) -> tuple[list[Input], list[Decision]]:
        """Decide all that can be by each seat's time. Returns the AI's inputs and the decisions."""
        bot_moves: list[Input] = []
        decisions: list[Decision] = []
        while True:
            for seat, now_ms in enumerate(clocks_ms):
                wake = self._wake(seat)
                if seat in self._bots:
                    bot_moves += self._play_bot(
                        seat, self.game.timing.to_time(self._bot_ms(now_ms))
                    )
                elif wake is not None and self._deadline_ms(seat, wake, now_ms) <= now_ms:
                    self._move_frontier(seat, wake, now_ms)
            self.state, made = self.game.rules.advance(self.state, self._inbox, self.frontiers)
            self.log += self._inbox
            self._inbox = []
            if not made:
                return bot_moves, decisions
            decisions += made
            self._make_plans()

    def due_ms(self, seat: int, now_ms: float) -> float:
        """When `settle` next has work to do for the seat, even if no player sends anything."""
        to_ms, wake = self.game.timing.to_ms, self._wake(seat)
        dues: list[float] = [LONGEST_MATCH_MS]
        if plan := self._plans.get(seat):
            dues.append(to_ms(plan[0].time))
        if wake is not None and wake > self.frontiers[seat]:
            dues.append(
                to_ms(wake) if seat in self._bots else self._deadline_ms(seat, wake, now_ms)
            )
        return min(dues)

    def hand_to_bot(self, seat: int, level: str, now_ms: float) -> None:
        """The AI plays from now on. It does not get to go back and mend what has gone by."""
        del self.allowances[seat]
        self._bots[seat] = level
        now = self.game.timing.to_time(now_ms)
        self._plans[seat] = deque(
            Input(seat, max(move.time, now, self.frontiers[seat]), move.value)
            for move in self.game.bot(self.state, seat, level)
            if self.game.timing.shared or move.time > self.frontiers[seat]
        )

    @property
    def is_over(self) -> bool:
        return self.game.rules.ranks(self.state) is not None

    @property
    def players(self) -> list[int]:
        """The seats of people who have something left to play."""
        shared = self.game.timing.shared
        return [seat for seat in self.allowances if shared or self._wake(seat) is not None]

    def _bot_ms(self, now_ms: float) -> float:
        """Once every person has finished, nobody need sit and watch the AI finish too."""
        return LONGEST_MATCH_MS if self.allowances and not self.players else now_ms

    def _wake(self, seat: int) -> int | None:
        """Asked many times for each state, which never changes."""
        if self._wakes_of is not self.state:
            seats, self._wakes_of = range(len(self.frontiers)), self.state
            self._wakes = [self.game.rules.next_wake(self.state, seat) for seat in seats]
        return self._wakes[seat]

    def _latest(self, now_ms: float) -> int:
        ahead_ms = FUTURE_MS if self.game.timing.shared else FUTURE_APART_MS
        return self.game.timing.to_time(min(now_ms + ahead_ms, LONGEST_MATCH_MS))

    def _deadline_ms(self, seat: int, wake: int, now_ms: float) -> float:
        if self._patient:
            return float("inf")
        return self.game.timing.to_ms(wake) + self.allowances[seat].ms(now_ms)

    def _move_frontier(self, seat: int, time: int, now_ms: float) -> None:
        wake = self._wake(seat)
        if wake is not None and self.frontiers[seat] < wake <= time:
            self.allowances[seat].charge(now_ms - self.game.timing.to_ms(wake), now_ms)
        self.frontiers[seat] = max(self.frontiers[seat], time)

    def _make_plans(self) -> None:
        for seat, level in self._bots.items():
            plan = [] if self.is_over else self.game.bot(self.state, seat, level)
            self._plans[seat] = deque(move for move in plan if move.time > self.frontiers[seat])

    def _play_bot(self, seat: int, now: int) -> list[Input]:
        """Its frontier follows its moves, not the clock, so a late player costs the AI nothing."""
        wake, plan = self._wake(seat), self._plans[seat]
        until = now if wake is None else min(now, wake)
        moves = []
        while plan and plan[0].time <= until:
            moves.append(plan.popleft())
            self.frontiers[seat] = moves[-1].time
        if wake is not None and wake <= now:
            self.frontiers[seat] = max(self.frontiers[seat], wake)
        self._inbox += moves
        return moves

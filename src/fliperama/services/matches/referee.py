"""Stands between the seats and the rules: checks stamps, plays the AI, and moves the frontiers.

A seat's frontier is the time before which none of its inputs is missing. Its wake is the frontier
at which the rules next decide something for it. The referee has no clock and no sockets: every
`now_ms` is a seat's match time, which stops during a pause.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from fliperama.contracts.game import MAX_MATCH_MS, Decision, Game, Input
from fliperama.contracts.timelines import Timeline
from fliperama.services.matches.lag_allowance import SLACK_MS, LagAllowance


class Referee:
    def __init__(
        self,
        game: Game[Any],
        timeline: Timeline,
        state: object,
        frontiers: Sequence[int],
        bots: Mapping[int, str],
    ) -> None:
        self.game, self._timeline = game, timeline
        self._unit_ms = game.timing.to_ms(1)
        self._prompt_ms = min(SLACK_MS, game.timing.allowance_ms)
        """An input younger than this is within any allowance, so `submit` can skip the check."""
        self.frontiers = list(frontiers)
        self.allowances = {
            seat: LagAllowance(timeline) for seat in range(len(frontiers)) if seat not in bots
        }
        """By seat, for the seats that people play."""
        self.log: list[Input] = []
        """The inputs that the rules have taken in. Whoever saves them empties it."""
        self._bots = dict(bots)
        """The AI's level by seat."""
        self._inbox: list[Input] = []
        self._plans: dict[int, deque[Input]] = {}
        self.state = state
        self._make_plans()

    @property
    def state(self) -> object:
        return self._state

    @state.setter
    def state(self, state: object) -> None:
        """Also works out the wakes and `is_over`, which are read many times for each state."""
        rules, self._state = self.game.rules, state
        self._wakes = [rules.next_wake(state, seat) for seat in range(len(self.frontiers))]
        self.is_over = rules.ranks(state) is not None

    def submit(self, move: Input, now_ms: float) -> Input | None:
        """Take a player's input. Returns it as it will be applied, or None if it is dropped."""
        age_ms, ahead_ms = now_ms - move.time * self._unit_ms, self._timeline.max_ahead_ms
        is_usual = -ahead_ms < age_ms < self._prompt_ms and now_ms < MAX_MATCH_MS - ahead_ms
        if not (is_usual and move.time >= self.frontiers[move.seat]):
            time = self._legal_time(move, now_ms)
            if time != move.time and not self._timeline.clamps_bad_stamps:
                return None
            move = Input(move.seat, time, move.value)
        self._inbox.append(move)
        self._move_frontier(move.seat, move.time, now_ms)
        return move

    def mark(self, seat: int, time: int, now_ms: float) -> None:
        """The seat says that all its inputs before `time` have been sent."""
        self._move_frontier(seat, min(time, self._latest_legal_time(now_ms)), now_ms)

    def can_decide(self, seat: int) -> bool:
        """Whether the seat's latest input or mark may have made a decision possible."""
        return self._timeline.decides_on_every_input or self._has_reached_its_wake(seat)

    def settle(self, clocks_ms: Sequence[float]) -> tuple[list[Input], list[Decision]]:
        """Decide all that can be by each seat's time. Returns the AI's inputs and the decisions."""
        bot_moves: list[Input] = []
        decisions: list[Decision] = []
        while True:
            for seat, now_ms in enumerate(clocks_ms):
                wake = self._wakes[seat]
                if seat in self._bots:
                    bot_moves += self._play_bot(
                        seat, self.game.timing.to_time(self._bot_ms(now_ms))
                    )
                elif wake is not None and self._deadline_ms(seat, wake, now_ms) <= now_ms:
                    self._move_frontier(seat, wake, now_ms)
            if not self._inbox and not any(map(self._has_reached_its_wake, range(len(clocks_ms)))):
                return bot_moves, decisions
            self.state, made = self.game.rules.advance(self.state, self._inbox, self.frontiers)
            self.log += self._inbox
            self._inbox = []
            if not made:
                return bot_moves, decisions
            decisions += made
            self._make_plans()

    def due_ms(self, seat: int, now_ms: float) -> float:
        """When `settle` next has work to do for the seat, even if no player sends anything."""
        to_ms, wake = self.game.timing.to_ms, self._wakes[seat]
        due_times: list[float] = [MAX_MATCH_MS]
        if plan := self._plans.get(seat):
            due_times.append(to_ms(plan[0].time))
        if wake is not None and wake > self.frontiers[seat]:
            due_times.append(
                to_ms(wake) if seat in self._bots else self._deadline_ms(seat, wake, now_ms)
            )
        return min(due_times)

    def awaited_ms(self, seat: int) -> float:
        """The time of the decision that waits for the seat's inputs, if it has a deadline."""
        wake = self._wakes[seat]
        if self._timeline.waits_without_deadline or wake is None or wake <= self.frontiers[seat]:
            return inf
        return self.game.timing.to_ms(wake)

    def hand_to_bot(self, seat: int, level: str, now_ms: float) -> None:
        """Let the AI play the seat from now on. It cannot make inputs in the past."""
        del self.allowances[seat]
        self._bots[seat] = level
        now = self.game.timing.to_time(now_ms)
        self._plans[seat] = deque(
            Input(seat, max(move.time, now, self.frontiers[seat]), move.value)
            for move in self.game.bot(self.state, seat, level)
            if self._timeline.clamps_bad_stamps or move.time > self.frontiers[seat]
        )

    @property
    def players(self) -> list[int]:
        """The seats of people who have something left to play."""
        apart = self._timeline.seats_play_apart
        return [seat for seat in self.allowances if not apart or self._wakes[seat] is not None]

    @property
    def finished(self) -> list[int]:
        """The seats, people's or the AI's, whose own run has ended."""
        seats = range(len(self.frontiers)) if self._timeline.seats_play_apart else ()
        return [seat for seat in seats if self._wakes[seat] is None]

    def _has_reached_its_wake(self, seat: int) -> bool:
        wake = self._wakes[seat]
        return wake is not None and wake <= self.frontiers[seat]

    def _bot_ms(self, now_ms: float) -> float:
        """How far the AI may play. Once every person has finished, it plays to the end at once."""
        return MAX_MATCH_MS if self.allowances and not self.players else now_ms

    def _legal_time(self, move: Input, now_ms: float) -> int:
        earliest = self.frontiers[move.seat]
        if not self._timeline.waits_without_deadline:
            oldest_ms = now_ms - self.allowances[move.seat].ms(now_ms)
            earliest = max(earliest, self.game.timing.to_time(oldest_ms))
        return max(earliest, min(move.time, self._latest_legal_time(now_ms)))

    def _latest_legal_time(self, now_ms: float) -> int:
        return self.game.timing.to_time(min(now_ms + self._timeline.max_ahead_ms, MAX_MATCH_MS))

    def _deadline_ms(self, seat: int, wake: int, now_ms: float) -> float:
        if self._timeline.waits_without_deadline:
            return inf
        return self.game.timing.to_ms(wake) + self.allowances[seat].ms(now_ms)

    def _move_frontier(self, seat: int, time: int, now_ms: float) -> None:
        wake = self._wakes[seat]
        if wake is not None and self.frontiers[seat] < wake <= time:
            self.allowances[seat].charge(now_ms - self.game.timing.to_ms(wake), now_ms)
        if time > self.frontiers[seat]:
            self.frontiers[seat] = time

    def _make_plans(self) -> None:
        for seat, level in self._bots.items():
            plan = [] if self.is_over else self.game.bot(self.state, seat, level)
            self._plans[seat] = deque(move for move in plan if move.time > self.frontiers[seat])

    def _play_bot(self, seat: int, now: int) -> list[Input]:
        """Make the AI's planned inputs up to `now`.

        Its frontier follows its inputs and not the clock, so a late player costs the AI nothing.
        """
        wake, plan = self._wakes[seat], self._plans[seat]
        until = now if wake is None else min(now, wake)
        moves = []
        while plan and plan[0].time <= until:
            moves.append(plan.popleft())
            self.frontiers[seat] = moves[-1].time
        if wake is not None and wake <= now:
            self.frontiers[seat] = max(self.frontiers[seat], wake)
        self._inbox += moves
        return moves

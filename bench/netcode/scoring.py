"""Compares what a player saw with what the stored replay says that the server decided."""

from collections import Counter
from collections.abc import Mapping

from fliperama.contracts.replay import Replay
from fliperama.games.pong import rules

LAST_TICKS = 3


def score(replay: Replay, seat: int, saw: Mapping[int, bool]) -> Counter[str]:
    counts: Counter[str] = Counter()
    state, _ = rules.advance(rules.start(replay.setup, replay.seed), replay.inputs, (0, 0))
    while not rules.ranks(state):
        defender, tick = rules.defender(state), rules.crossing_tick(state.ball)
        if tick > replay.frontiers[defender]:
            break
        was_there = _covers(state, defender, tick - LAST_TICKS, rules.ball_y(state.ball, tick))
        state, decision = rules.cross(state)
        if defender != seat:
            continue
        returned = decision.kind == "return"
        counts["crossings"] += 1
        counts["returns"] += returned
        counts["late_returns"] += returned and not was_there
        counts["unseen"] += tick not in saw
        counts["phantom_misses"] += saw.get(tick) is True and not returned
        counts["phantom_hits"] += saw.get(tick) is False and returned
    return counts


def _covers(state: rules.State, seat: int, tick: int, y: int) -> bool:
    centre = rules.confine(state, seat, rules.paddle_y(state.paddles[seat], tick))
    return abs(y - centre) <= rules.paddle_half(state) + rules.BALL_RADIUS

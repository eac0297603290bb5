"""Compares what a player saw with what the stored replay says that the server decided."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from fliperama.contracts.replay import Replay
from fliperama.games.pong import motion, rules

LAST_TICKS = 3


class Sighting(Struct, array_like=True, frozen=True):
    """A crossing, and what came of it."""

    kind: str
    shot: str
    ball: motion.Ball
    power_ups: int


def score(replay: Replay, seat: int, saw: Mapping[int, Sighting]) -> Counter[str]:
    counts: Counter[str] = Counter()
    state, _ = rules.advance(rules.start(replay.setup, replay.seed), replay.inputs, (0, 0))
    while not rules.ranks(state):
        defender, tick = rules.defender(state), motion.crossing_tick(state.ball)
        if tick > replay.frontiers[defender]:
            break
        was_there = _covers(state, defender, tick - LAST_TICKS, motion.ball_y(state.ball, tick))
        state, decision = rules.cross(state)
        if defender != seat:
            continue
        returned = decision.kind == "return"
        counts["crossings"] += 1
        counts["returns"] += returned
        counts["late_returns"] += returned and not was_there
        counts["unseen"] += tick not in saw
        if not (seen := saw.get(tick)):
            continue
        counts["phantom_misses"] += seen.kind == "return" and not returned
        counts["phantom_hits"] += seen.kind != "return" and returned
        if arcade := state.arcade:
            shot, power_ups = arcade.flight.shot, arcade.kits[decision.seat].power_ups
            counts["phantoms"] += seen != Sighting(decision.kind, shot, state.ball, power_ups)
            counts.update({shot: 1, "pickups": len(arcade.flight.pickups)})
    return counts


def _covers(state: rules.State, seat: int, tick: int, y: int) -> bool:
    centre = rules.confine(state, seat, motion.paddle_y(state.paddles[seat], tick))
    return abs(y - centre) <= rules.reach(state, seat, tick + LAST_TICKS)

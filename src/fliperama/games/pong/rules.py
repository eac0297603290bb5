"""The rules of Pong. `static/rules.js` has the same functions in the same order.

The only decisions are crossings: the ticks at which the ball reaches a paddle's line. Arcade adds
to Classic where `state.arcade` is set, and the rest of it is in `arcade/`.

Even seats play on the left and odd ones on the right. In doubles, seats 0 and 1 defend the upper
halves of the goal lines, and 2 and 3 the lower. A lone seat plays against a wall.
"""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from fliperama.contracts.game import Decision, Input, Setup
from fliperama.games.pong.arcade import shots
from fliperama.games.pong.arcade.state import Arcade
from fliperama.games.pong.arcade.terms import terms_of
from fliperama.games.pong.motion import (
    BALL_RADIUS,
    HEIGHT,
    LINES,
    TICKS_PER_SECOND,
    WIDTH,
    Ball,
    Paddle,
    ball_y,
    clamp,
    crossing_tick,
    launch,
    next_random,
    paddle_y,
    settle,
    side,
)

BUTTON = HEIGHT + 1
"""The input for a press of Arcade's button. Any other is a height for the paddle to go to."""
PADDLE_HALF = 5_000
MIN_HALF = 1_500
SHRINK_AFTER = 10
SHRINK_STEP = 175
KEPT_TICKS = 30
"""A paddle's recent moves stay in the state, so that a browser can draw it a little late."""

COUNTDOWN_TICKS = 180
"""The countdown outlasts the server's detection of a dead link, so no serve goes to an absent
player.
"""
SERVE_SPEEDS = (620, 800, 1_050)
FASTEST_CROSSING_MS = 650


class SeatStats(Struct, frozen=True, rename="camel"):
    """One seat's score and statistics."""

    points: int = 0
    returns: int = 0
    misses: int = 0
    longest_rally: int = 0
    fastest: int = 0


class State(Struct, frozen=True, rename="camel"):
    random: int
    goal: int
    """The points needed to win."""
    serve_speed: int
    top_speed: int
    ball: Ball
    """The ball as it will reach a paddle's line. In Arcade, that is the last leg of its flight."""
    last_ball: Ball
    """The flight before this one, which a browser may still be drawing."""
    paddles: tuple[Paddle, ...]
    rally: int
    tallies: tuple[SeatStats, ...]
    paddle_percent: int = 100
    arcade: Arcade | UnsetType = UNSET


def start(setup: Setup, seed: int) -> State:
    seats, terms = len(setup.delays_ms), terms_of(setup)
    options = setup.options | (terms.options if terms else {})
    slowest = (max(setup.delays_ms[end::2], default=0) for end in (0, 1))
    crossing_ms = FASTEST_CROSSING_MS + sum(slowest)
    pace = options.get("ball_percent", 100)
    speed = SERVE_SPEEDS[options["speed"]] * pace // 100
    random = next_random(next_random(seed + 1))
    ball = serve(random, COUNTDOWN_TICKS, speed, seats)
    homes = [sum(zone(seats, seat)) // 2 for seat in range(seats)]
    return State(
        random=random,
        goal=options["points"],
        serve_speed=speed,
        top_speed=(LINES[1] - LINES[0]) * 10 * pace // (crossing_ms * TICKS_PER_SECOND),
        ball=ball,
        last_ball=ball,
        paddles=tuple(Paddle(0, y, y, ()) for y in homes),
        rally=0,
        tallies=(SeatStats(),) * seats,
        paddle_percent=options.get("paddle_percent", 100),
        arcade=shots.start(terms, seats, random, ball) if terms else UNSET,
    )


def advance(
    state: State, inputs: Sequence[Input], frontiers: Sequence[int]
) -> tuple[State, list[Decision]]:
    moves = [i for i in inputs if i.value != BUTTON]
    paddles = tuple(
        replace(paddle, moves=(*paddle.moves, *((i.time, i.value) for i in moves if i.seat == s)))
        for s, paddle in enumerate(state.paddles)
    )
    state = replace(state, paddles=paddles)
    if state.arcade and len(moves) < len(inputs):
        presses = [i for i in inputs if i.value == BUTTON]
        state = replace(state, arcade=shots.with_presses(state.arcade, presses))
    decisions = []
    while ranks(state) is None and crossing_tick(state.ball) <= frontiers[defender(state)]:
        state, decision = cross(state)
        decisions.append(decision)
    return state, decisions


def next_wake(state: State, seat: int) -> int | None:
    if ranks(state) is None and seat == defender(state):
        return crossing_tick(state.ball)
    return None


def view(state: State) -> State:
    return state


def figures(state: State) -> tuple[dict[str, int], ...]:
    return tuple(
        {
            "points": tally.points,
            "returns": tally.returns,
            "misses": tally.misses,
            "longest_rally": tally.longest_rally,
            # In km/h, on a court 19.2 m long.
            "fastest_ball": tally.fastest * 432 // 10_000,
            **(shots.figures(state.arcade.kits[seat]) if state.arcade else {}),
        }
        for seat, tally in enumerate(state.tallies)
    )


def ranks(state: State) -> tuple[int, ...] | None:
    if len(state.tallies) == 1:
        return (1,) if state.tallies[0].misses else None
    if all(tally.points < state.goal for tally in state.tallies):
        return None
    return tuple(1 if tally.points == state.goal else 2 for tally in state.tallies)


def cross(state: State) -> tuple[State, Decision]:
    """Decide whether the defender returns the ball."""
    seat, tick = defender(state), crossing_tick(state.ball)
    y = ball_y(state.ball, tick)
    paddle = settle(state.paddles[seat], tick - KEPT_TICKS)
    offset = y - confine(state, seat, paddle_y(paddle, tick))
    paddles = tuple(paddle if s == seat else other for s, other in enumerate(state.paddles))
    state = replace(state, paddles=paddles, last_ball=state.ball)
    if abs(offset) <= reach(state, seat, tick):
        return hit(state, seat, tick, y, offset), Decision("return", seat, tick, y)
    if state.arcade and shots.is_saved(state.arcade, seat, y, state.rally):
        return save(state, state.arcade, seat, tick, y), Decision("save", seat, tick, y)
    return miss(state, seat, tick), Decision("point", 1 - seat % 2, tick, y)


def hit(state: State, seat: int, tick: int, y: int, offset: int) -> State:
    speed = min(state.ball.speed + state.ball.speed // 16, state.top_speed)
    ball = launch(tick, seat % 2, y, offset, reach(state, seat, tick), speed)
    arcade = state.arcade
    if arcade:
        now, before = (
            confine(state, seat, paddle_y(state.paddles[seat], at))
            for at in (tick, tick - shots.SWING_TICKS)
        )
        arcade = shots.strike(arcade, seat, ball, now - before, state.top_speed)
        ball, speed = arcade.flight.legs[-1], arcade.flight.speed
    tallies = list(state.tallies)
    tally = tallies[seat]
    tallies[seat] = replace(
        tally,
        returns=tally.returns + 1,
        longest_rally=max(tally.longest_rally, state.rally + 1),
        fastest=max(tally.fastest, speed),
    )
    return replace(state, ball=ball, rally=state.rally + 1, tallies=tuple(tallies), arcade=arcade)


def save(state: State, arcade: Arcade, seat: int, tick: int, y: int) -> State:
    """A wall or a shield sends back a ball that the paddle has missed."""
    ball = launch(tick, seat % 2, y, HEIGHT // 2 - y, HEIGHT, state.ball.speed)
    arcade = shots.rebound(arcade, seat, ball, state.rally)
    return replace(state, ball=arcade.flight.legs[-1], rally=state.rally + 1, arcade=arcade)


def miss(state: State, seat: int, tick: int) -> State:
    tallies = list(state.tallies)
    tallies[seat] = replace(tallies[seat], misses=tallies[seat].misses + 1)
    worth = shots.worth(state.arcade, 1 - seat % 2) if state.arcade else 1
    for scorer in range(1 - seat % 2, len(tallies), 2):
        points = min(state.goal, tallies[scorer].points + worth)
        tallies[scorer] = replace(tallies[scorer], points=points)
    random = next_random(state.random)
    ball = serve(random, tick + COUNTDOWN_TICKS, state.serve_speed, len(tallies))
    arcade = state.arcade and shots.after_point(state.arcade, seat, tick, ball)
    return replace(state, random=random, ball=ball, rally=0, tallies=tuple(tallies), arcade=arcade)


def serve(random: int, tick: int, speed: int, seats: int) -> Ball:
    step = speed * 707 // 1000
    vx = step if random & 256 and seats > 1 else -step
    vy = step if random & 512 else -step
    return Ball(tick, WIDTH // 2, HEIGHT // 2, vx, vy, speed)


def defender(state: State) -> int:
    """The one seat that can return the ball. A crossing waits only for that seat's inputs."""
    is_low = len(state.paddles) > 2 and ball_y(state.ball, crossing_tick(state.ball)) >= HEIGHT // 2
    return side(state.ball) + (2 if is_low else 0)


def zone(seats: int, seat: int) -> tuple[int, int]:
    """The top and bottom of the part of the goal line that a seat defends."""
    length = HEIGHT // 2 if seats > 2 else HEIGHT
    return seat // 2 * length, (seat // 2 + 1) * length


def confine(state: State, seat: int, y: int) -> int:
    """The nearest height at which the whole paddle is inside its seat's zone."""
    (top, bottom), half = zone(len(state.paddles), seat), paddle_half(state, seat)
    return clamp(y, top + half, bottom - half)


def reach(state: State, seat: int, tick: int) -> int:
    """How far from the paddle's middle a ball is still returned. A counter reaches further."""
    half = paddle_half(state, seat)
    if state.arcade and shots.is_countered(state.arcade, seat, tick):
        half = half * state.arcade.terms.counter_percent // 100
    return half + BALL_RADIUS


def paddle_half(state: State, seat: int) -> int:
    half = max(MIN_HALF, PADDLE_HALF - SHRINK_STEP * max(0, state.rally - SHRINK_AFTER))
    half = half * state.paddle_percent // 100
    if state.arcade and state.arcade.kits[seat].big_returns:
        half = half * state.arcade.terms.big_percent // 100
    return half * 7 // 10 if len(state.paddles) > 2 else half

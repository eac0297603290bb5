"""The rules of Pong. `static/rules.js` has the same functions in the same order.

Nothing is stepped tick by tick. A position follows from the last change of course, and the only
decisions are crossings: the ticks at which the ball reaches a paddle's line. No negative number
is ever divided, because Python and JavaScript round those differently.

Even seats play on the left and odd ones on the right. In doubles, seats 0 and 1 defend the upper
halves of the goal lines, and 2 and 3 the lower.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.game import Decision, Input, Setup

TICKS_PER_SECOND = 60
WIDTH = 96_000
HEIGHT = 54_000
BALL_RADIUS = 750
LINES = (5_000, WIDTH - 5_000)
"""Where the ball's centre is when it touches each seat's paddle."""

PADDLE_SPEED = 950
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
# Angles are tangents of the half angle, in thousandths, which keeps the sines in whole numbers.
MIN_SLOPE = 35  # 4°
MAX_SLOPE = 520  # 55°


class Ball(Struct, frozen=True):
    """A straight flight from a position and a tick.

    `ball_y` works out the bounces off the walls.
    """

    tick: int
    x: int
    y: int
    vx: int
    vy: int
    speed: int


class Paddle(Struct, frozen=True):
    """A paddle that was at `y` on `tick`, moving toward `target` at top speed."""

    tick: int
    y: int
    target: int
    moves: tuple[tuple[int, int], ...]
    """The later changes of target, as (tick, target)."""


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
    last_ball: Ball
    """The flight before this one, which a browser may still be drawing."""
    paddles: tuple[Paddle, ...]
    rally: int
    tallies: tuple[SeatStats, ...]
    paddle_percent: int = 100


def start(setup: Setup, seed: int) -> State:
    seats = len(setup.delays_ms)
    crossing_ms = FASTEST_CROSSING_MS + max(setup.delays_ms[::2]) + max(setup.delays_ms[1::2])
    pace = setup.options.get("ball_percent", 100)
    speed = SERVE_SPEEDS[setup.options["speed"]] * pace // 100
    random = next_random(next_random(seed + 1))
    ball = serve(random, COUNTDOWN_TICKS, speed)
    homes = [sum(zone(seats, seat)) // 2 for seat in range(seats)]
    return State(
        random=random,
        goal=setup.options["points"],
        serve_speed=speed,
        top_speed=(LINES[1] - LINES[0]) * 10 * pace // (crossing_ms * TICKS_PER_SECOND),
        ball=ball,
        last_ball=ball,
        paddles=tuple(Paddle(0, y, y, ()) for y in homes),
        rally=0,
        tallies=(SeatStats(),) * seats,
        paddle_percent=setup.options.get("paddle_percent", 100),
    )


def advance(
    state: State, inputs: Sequence[Input], frontiers: Sequence[int]
) -> tuple[State, list[Decision]]:
    paddles = tuple(
        replace(paddle, moves=(*paddle.moves, *((i.time, i.value) for i in inputs if i.seat == s)))
        for s, paddle in enumerate(state.paddles)
    )
    state = replace(state, paddles=paddles)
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
        }
        for tally in state.tallies
    )


def ranks(state: State) -> tuple[int, ...] | None:
    if all(tally.points < state.goal for tally in state.tallies):
        return None
    return tuple(1 if tally.points == state.goal else 2 for tally in state.tallies)


def cross(state: State) -> tuple[State, Decision]:
    """Decide whether the defender returns the ball."""
    seat, tick = defender(state), crossing_tick(state.ball)
    y = ball_y(state.ball, tick)
    paddle = settle(state.paddles[seat], tick - KEPT_TICKS)
    half = paddle_half(state)
    offset = y - confine(state, seat, paddle_y(paddle, tick))
    paddles = tuple(paddle if s == seat else other for s, other in enumerate(state.paddles))
    state = replace(state, paddles=paddles, last_ball=state.ball)
    if abs(offset) <= half + BALL_RADIUS:
        return hit(state, seat, tick, y, offset), Decision("return", seat, tick, y)
    return miss(state, seat, tick), Decision("point", 1 - seat % 2, tick, y)


def hit(state: State, seat: int, tick: int, y: int, offset: int) -> State:
    speed = min(state.ball.speed + state.ball.speed // 16, state.top_speed)
    reach = paddle_half(state) + BALL_RADIUS
    slope = MIN_SLOPE + (MAX_SLOPE - MIN_SLOPE) * abs(offset) // reach
    vx = speed * (1_000_000 - slope * slope) // (1_000_000 + slope * slope)
    vy = speed * 2_000 * slope // (1_000_000 + slope * slope)
    ball = Ball(tick, LINES[seat % 2], y, -vx if seat % 2 else vx, -vy if offset < 0 else vy, speed)
    tallies = list(state.tallies)
    tally = tallies[seat]
    tallies[seat] = replace(
        tally,
        returns=tally.returns + 1,
        longest_rally=max(tally.longest_rally, state.rally + 1),
        fastest=max(tally.fastest, speed),
    )
    return replace(state, ball=ball, rally=state.rally + 1, tallies=tuple(tallies))


def miss(state: State, seat: int, tick: int) -> State:
    tallies = list(state.tallies)
    tallies[seat] = replace(tallies[seat], misses=tallies[seat].misses + 1)
    for scorer in range(1 - seat % 2, len(tallies), 2):
        tallies[scorer] = replace(tallies[scorer], points=tallies[scorer].points + 1)
    random = next_random(state.random)
    ball = serve(random, tick + COUNTDOWN_TICKS, state.serve_speed)
    return replace(state, random=random, ball=ball, rally=0, tallies=tuple(tallies))


def serve(random: int, tick: int, speed: int) -> Ball:
    step = speed * 707 // 1000
    vx = step if random & 256 else -step
    vy = step if random & 512 else -step
    return Ball(tick, WIDTH // 2, HEIGHT // 2, vx, vy, speed)


def defender(state: State) -> int:
    """The one seat that can return the ball. A crossing waits only for that seat's inputs."""
    is_low = len(state.paddles) > 2 and ball_y(state.ball, crossing_tick(state.ball)) >= HEIGHT // 2
    return side(state.ball) + (2 if is_low else 0)


def side(ball: Ball) -> int:
    return 1 if ball.vx > 0 else 0


def crossing_tick(ball: Ball) -> int:
    distance, step = abs(LINES[side(ball)] - ball.x), abs(ball.vx)
    return ball.tick + (distance + step - 1) // step


def ball_y(ball: Ball, tick: int) -> int:
    span = HEIGHT - 2 * BALL_RADIUS
    folded = abs(ball.y - BALL_RADIUS + ball.vy * (tick - ball.tick)) % (2 * span)
    return BALL_RADIUS + min(folded, 2 * span - folded)


def zone(seats: int, seat: int) -> tuple[int, int]:
    """The top and bottom of the part of the goal line that a seat defends."""
    length = 2 * HEIGHT // seats
    return seat // 2 * length, (seat // 2 + 1) * length


def confine(state: State, seat: int, y: int) -> int:
    """The nearest height at which the whole paddle is inside its seat's zone."""
    (top, bottom), half = zone(len(state.paddles), seat), paddle_half(state)
    return clamp(y, top + half, bottom - half)


def paddle_half(state: State) -> int:
    half = max(MIN_HALF, PADDLE_HALF - SHRINK_STEP * max(0, state.rally - SHRINK_AFTER))
    half = half * state.paddle_percent // 100
    return half * 7 // 10 if len(state.paddles) > 2 else half


def paddle_y(paddle: Paddle, tick: int) -> int:
    paddle = settle(paddle, tick)
    return approach(paddle.y, paddle.target, tick - paddle.tick)


def settle(paddle: Paddle, tick: int) -> Paddle:
    """The same paddle, with its moves before `tick` worked into its position."""
    since, y, target, done = paddle.tick, paddle.y, paddle.target, 0
    for move_tick, move_target in paddle.moves:
        if move_tick >= tick:
            break
        y = approach(y, target, move_tick - since)
        since, target, done = move_tick, move_target, done + 1
    return Paddle(since, y, target, paddle.moves[done:])


def approach(y: int, target: int, ticks: int) -> int:
    reach = PADDLE_SPEED * max(0, ticks)
    return clamp(target, y - reach, y + reach)


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


def next_random(random: int) -> int:
    """Lehmer's generator. The product stays below 2**53, so JavaScript computes it exactly."""
    return random * 48_271 % 2_147_483_647

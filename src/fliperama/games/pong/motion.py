"""How the ball and the paddles move. `static/motion.js` has the same functions in the same order.

A position follows from the last change of course, so nothing is stepped tick by tick.
"""

from msgspec import Struct

TICKS_PER_SECOND = 60
WIDTH = 96_000
HEIGHT = 54_000
BALL_RADIUS = 750
LINES = (5_000, WIDTH - 5_000)
"""Where the ball's centre is when it touches each seat's paddle."""
PADDLE_SPEED = 950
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


def launch(tick: int, end: int, y: int, offset: int, reach: int, speed: int) -> Ball:
    """A ball that leaves one end's line. The nearer `offset` is to `reach`, the steeper."""
    slope = MIN_SLOPE + (MAX_SLOPE - MIN_SLOPE) * abs(offset) // reach
    vx = speed * (1_000_000 - slope * slope) // (1_000_000 + slope * slope)
    vy = speed * 2_000 * slope // (1_000_000 + slope * slope)
    return Ball(tick, LINES[end], y, -vx if end else vx, -vy if offset < 0 else vy, speed)


def side(ball: Ball) -> int:
    return 1 if ball.vx > 0 else 0


def crossing_tick(ball: Ball) -> int:
    distance, step = abs(LINES[side(ball)] - ball.x), abs(ball.vx)
    return ball.tick + (distance + step - 1) // step


def ball_y(ball: Ball, tick: int) -> int:
    span = HEIGHT - 2 * BALL_RADIUS
    folded = abs(ball.y - BALL_RADIUS + ball.vy * (tick - ball.tick)) % (2 * span)
    return BALL_RADIUS + min(folded, 2 * span - folded)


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

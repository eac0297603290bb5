"""Works out a ball's way across an Arcade court, as a few straight legs.

`static/arcade/flight.js` has the same functions in the same order. Where a negative number is
divided, it rounds down as Python does.
"""

from msgspec.structs import replace

from fliperama.games.pong.arcade.state import PowerUp, Turn
from fliperama.games.pong.arcade.terms import Court
from fliperama.games.pong.motion import (
    BALL_RADIUS,
    HEIGHT,
    WIDTH,
    Ball,
    ball_y,
    clamp,
    crossing_tick,
)

BUMPER_LENGTH, BUMPER_HEIGHT = 7_000, 4_000
"""From the centre of a bumper, which is a diamond, to where the ball's centre touches its tips."""
GATE_REACH = 1_200
"""From the centre line to where the ball's centre touches the wall on it."""
GAP_SPEED = 110
BEND_PAST_CENTRE = 8_000
MAX_SLOPE_PERCENT = 143  # 55°

Legs = list[tuple[Turn, Ball]]


def turns_of(ball: Ball, court: Court, bend_percent: int) -> Legs:
    """The legs that follow a ball's first. It can hit one obstacle, and a slice then bends."""
    if court.gap and (rebound := off_the_gate(ball, court.gap)):
        return [("wall", rebound)]
    legs: Legs = []
    if court.bumpers and (glance := off_a_bumper(ball, court.bumpers)):
        legs.append(("bumper", glance))
        ball = glance
    if bend_percent:
        past = BEND_PAST_CENTRE if ball.vx > 0 else -BEND_PAST_CENTRE
        leg = leg_from(ball, tick_at(ball, WIDTH // 2 + past))
        steepest = abs(leg.vx) * MAX_SLOPE_PERCENT // 100
        vy = leg.vy + (1 if bend_percent > 0 else -1) * (abs(leg.vx * bend_percent) // 100)
        legs.append(("slice", replace(leg, vy=clamp(vy, -steepest, steepest))))
    return legs


def off_the_gate(ball: Ball, gap: int) -> Ball | None:
    leg = leg_from(ball, tick_at(ball, WIDTH // 2 + (-GATE_REACH if ball.vx > 0 else GATE_REACH)))
    is_through = abs(leg.y - gap_centre(gap, leg.tick)) <= gap // 2
    return None if is_through else replace(leg, vx=-leg.vx)


def gap_centre(gap: int, tick: int) -> int:
    """The gap goes from wall to wall and back at an even speed."""
    span = HEIGHT - gap
    folded = (span // 2 + GAP_SPEED * tick) % (2 * span)
    return gap // 2 + min(folded, 2 * span - folded)


def off_a_bumper(ball: Ball, bumpers: tuple[int, ...]) -> Ball | None:
    """A bumper turns the ball 45° up or down, and never back."""
    near, far = sorted(tick_at(ball, WIDTH // 2 + end * BUMPER_LENGTH) for end in (-1, 1))
    for tick in range(near, far, max(1, (far - near) // 8)):
        along, y = abs(ball.x + ball.vx * (tick - ball.tick) - WIDTH // 2), ball_y(ball, tick)
        height = BUMPER_HEIGHT * (BUMPER_LENGTH - along) // BUMPER_LENGTH
        for centre in bumpers:
            if abs(y - centre) <= height:
                step = ball.speed * 707 // 1000
                vx, vy = step if ball.vx > 0 else -step, step if y > centre else -step
                return replace(leg_from(ball, tick), vx=vx, vy=vy)
    return None


def pickups_of(
    legs: tuple[Ball, ...], power_ups: tuple[PowerUp, ...], radius: int
) -> tuple[tuple[int, PowerUp], ...]:
    """The power-ups that a flight passes through, each with the tick at which it does."""
    ends = [*(leg.tick for leg in legs[1:]), crossing_tick(legs[-1])]
    found = []
    for power_up in power_ups:
        for leg, end in zip(legs, ends, strict=True):
            tick = tick_at(leg, power_up.x)
            if not leg.tick <= tick <= end:
                continue
            # The distance from the leg's line, squared so that it needs no root.
            across = (ball_y(leg, tick) - power_up.y) * leg.vx
            if across**2 <= (radius + BALL_RADIUS) ** 2 * (leg.vx**2 + leg.vy**2):
                found.append((tick, power_up))
                break
    return tuple(found)


def tick_at(ball: Ball, x: int) -> int:
    """The first tick at which the ball is at `x` or beyond. It may be before the ball's own."""
    return ball.tick - (ball.x - x) // ball.vx


def leg_from(ball: Ball, tick: int) -> Ball:
    """The same flight, starting at a later tick."""
    span = HEIGHT - 2 * BALL_RADIUS
    bounces = (ball.y - BALL_RADIUS + ball.vy * (tick - ball.tick)) // span
    x, vy = ball.x + ball.vx * (tick - ball.tick), -ball.vy if bounces % 2 else ball.vy
    return Ball(tick, x, ball_y(ball, tick), ball.vx, vy, ball.speed)

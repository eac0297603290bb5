"""What a return does under Arcade rules. `static/arcade/shots.js` is its twin.

All that a flight brings about is decided when it is struck, from the striker's inputs alone. So
the browser that predicts a return also knows its bends, its pickups and who must meet it.

Stored replays depend on the constants here and in `flight.py`. To retune one, move it to `Terms`
with its present value as the default.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from fliperama.contracts.game import Input
from fliperama.games.pong.arcade.flight import pickups_of, turns_of
from fliperama.games.pong.arcade.state import SMASHES, Arcade, Flight, Kit, PowerUp, Shot
from fliperama.games.pong.arcade.terms import Power, Terms
from fliperama.games.pong.motion import (
    HEIGHT,
    PADDLE_SPEED,
    WIDTH,
    Ball,
    ball_y,
    crossing_tick,
    launch,
    next_random,
)

SWING_TICKS = 3
MIN_SWING = 2 * PADDLE_SPEED
"""A paddle slices if it has moved this far in the last `SWING_TICKS`."""
MAX_ANSWER_TICKS = 30
MAX_POWER_UPS = 2
POWER_UP_OFF_CENTRE = 18_000
POWER_UP_MARGIN = 7_000


def start(terms: Terms, seats: int, random: int, ball: Ball) -> Arcade:
    flight, random = served(ball), next_random(random)
    court = terms.courts[random // 16 % len(terms.courts)]
    return Arcade(terms, court, random, (Kit(),) * seats, flight, flight)


def served(ball: Ball) -> Flight:
    return Flight("serve", 0, ball.tick, ball.speed, (ball,))


def with_presses(arcade: Arcade, presses: Sequence[Input]) -> Arcade:
    kits = tuple(
        replace(kit, presses=(*kit.presses, *(i.time for i in presses if i.seat == seat)))
        for seat, kit in enumerate(arcade.kits)
    )
    return replace(arcade, kits=kits)


def figures(kit: Kit) -> dict[str, int]:
    return {
        "slices": kit.slices,
        "smashes": kit.smashes,
        "counters": kit.counters,
        "power_ups": kit.power_ups,
    }


def is_countered(arcade: Arcade, seat: int, tick: int) -> bool:
    if arcade.flight.shot not in SMASHES:
        return False
    answer = answer_to_smash(arcade, seat, tick)
    return answer is not None and tick - arcade.terms.counter_ticks <= answer < tick


def answer_to_smash(arcade: Arcade, seat: int, arrival: int) -> int | None:
    """Only the first press counts, so that mashing counters nothing.

    A press from before the defender could have seen the smash, over a slow link, is no answer.
    """
    since = max(arcade.flight.legs[0].tick, arrival - MAX_ANSWER_TICKS)
    return next((press for press in arcade.kits[seat].presses if press > since), None)


def shot_of(arcade: Arcade, seat: int, tick: int, swing: int) -> Shot:
    terms, kit = arcade.terms, arcade.kits[seat]
    if is_countered(arcade, seat, tick):
        return "counter"
    if kit.presses and kit.presses[0] < tick and 0 < terms.meter <= kit.meter:
        return "smash"
    return "slice" if terms.bend_percent and abs(swing) >= MIN_SWING else "return"


def strike(arcade: Arcade, seat: int, ball: Ball, swing: int, top_speed: int) -> Arcade:
    """`ball` is what Classic rules would make of the return, and `swing` how the paddle moved."""
    terms, kit = arcade.terms, arcade.kits[seat]
    shot = shot_of(arcade, seat, ball.tick, swing)
    if shot in SMASHES:
        flight = smashed(arcade, shot, seat, ball, top_speed)
    else:
        spin = 0 if shot == "return" else 1 if swing > 0 else -1
        flight = flown(arcade, shot, seat, ball, spin, kit.foggy_shots > 0)
    kit = replace(
        kit,
        meter=0 if shot == "smash" else min(terms.meter, kit.meter + 1),
        presses=later_presses(kit, ball.tick),
        big_returns=max(0, kit.big_returns - 1),
        foggy_shots=kit.foggy_shots - flight.is_foggy,
        slices=kit.slices + (shot == "slice"),
        smashes=kit.smashes + (shot == "smash"),
        counters=kit.counters + (shot == "counter"),
    )
    power_ups = arcade.power_ups
    if power_ups and (pickups := pickups_of(flight.legs, power_ups, terms.power_radius)):
        flight = replace(flight, pickups=pickups, kit=replace(kit, presses=()))
        for _, taken in pickups:
            kit = collect(kit, taken.power, terms)
            power_ups = tuple(other for other in power_ups if other != taken)
    return stocked(following(arcade, flight, kit), power_ups)


def smashed(arcade: Arcade, shot: Shot, seat: int, ball: Ball, top_speed: int) -> Flight:
    """A smash is held for a moment, and then flies straight through whatever is on the court."""
    terms, is_counter = arcade.terms, shot == "counter"
    wanted = arcade.flight.speed * 9 // 8 if is_counter else ball.speed * terms.smash_percent // 100
    speed = min(wanted, top_speed * terms.max_smash_percent // 100)
    tick = ball.tick + terms.wind_up_ticks // (2 if is_counter else 1)
    vx, vy = (abs(v) * speed // ball.speed * (1 if v > 0 else -1) for v in (ball.vx, ball.vy))
    return Flight(shot, seat, ball.tick, speed, (replace(ball, tick=tick, vx=vx, vy=vy),))


def flown(arcade: Arcade, shot: Shot, seat: int, ball: Ball, spin: int, is_foggy: bool) -> Flight:
    turns = turns_of(ball, arcade.court, spin * arcade.terms.bend_percent)
    if len(arcade.kits) == 1:
        turns.append(("wall", off_the_far_wall(turns[-1][1] if turns else ball, arcade.random)))
    legs, kinds = (ball, *(leg for _, leg in turns)), tuple(kind for kind, _ in turns)
    return Flight(shot, seat, ball.tick, ball.speed, legs, kinds, spin, is_foggy)


def off_the_far_wall(ball: Ball, random: int) -> Ball:
    """The wall that a lone player faces sends the ball back at any angle."""
    tick = crossing_tick(ball)
    return launch(tick, 1, ball_y(ball, tick), random // 16 % 161 - 80, 100, ball.speed)


def collect(kit: Kit, power: Power, terms: Terms) -> Kit:
    return replace(
        kit,
        power_ups=kit.power_ups + 1,
        big_returns=terms.big_returns if power == "big" else kit.big_returns,
        has_shield=kit.has_shield or power == "shield",
        meter=terms.meter if power == "battery" else kit.meter,
        foggy_shots=terms.foggy_shots if power == "fog" else kit.foggy_shots,
        has_double=kit.has_double or power == "double",
    )


def stocked(arcade: Arcade, power_ups: tuple[PowerUp, ...]) -> Arcade:
    """Count a return. A new power-up is for the next return to take, so that it can be aimed at."""
    terms, random = arcade.terms, next_random(arcade.random)
    is_due = arcade.returns % terms.power_every == 0 and len(power_ups) < MAX_POWER_UPS
    if is_due and terms.powers:
        is_right = power_ups[0].x < WIDTH // 2 if power_ups else random & 256
        x = WIDTH // 2 + (POWER_UP_OFF_CENTRE if is_right else -POWER_UP_OFF_CENTRE)
        y = POWER_UP_MARGIN + random // 512 % (HEIGHT - 2 * POWER_UP_MARGIN)
        random = next_random(random)
        power_ups += (PowerUp(terms.powers[random // 16 % len(terms.powers)], x, y),)
    return replace(arcade, random=random, power_ups=power_ups, returns=arcade.returns + 1)


def mouth(arcade: Arcade, rally: int) -> int:
    """How much of each goal line is open, around its middle."""
    first = arcade.court.mouth
    return min(HEIGHT, first + arcade.terms.mouth_step * rally) if first else HEIGHT


def is_walled(arcade: Arcade, y: int, rally: int) -> bool:
    return arcade.flight.shot not in SMASHES and 2 * abs(y - HEIGHT // 2) > mouth(arcade, rally)


def is_saved(arcade: Arcade, seat: int, y: int, rally: int) -> bool:
    return is_walled(arcade, y, rally) or arcade.kits[seat].has_shield


def rebound(arcade: Arcade, seat: int, ball: Ball, rally: int) -> Arcade:
    """Nobody has hit this ball, so it charges nothing and takes no power-up."""
    kit, is_wall = arcade.kits[seat], is_walled(arcade, ball.y, rally)
    kit = replace(kit, presses=later_presses(kit, ball.tick), has_shield=kit.has_shield and is_wall)
    flight = flown(arcade, "wall" if is_wall else "shield", seat, ball, 0, False)
    return following(arcade, flight, kit)


def worth(arcade: Arcade, end: int) -> int:
    """What the point in play counts for, if the seats at this end win it."""
    return 2 if any(kit.has_double for kit in arcade.kits[end::2]) else 1


def after_point(arcade: Arcade, seat: int, tick: int, ball: Ball) -> Arcade:
    kits = [replace(kit, has_double=False) for kit in arcade.kits]
    kits[seat] = replace(kits[seat], presses=later_presses(kits[seat], tick))
    return replace(arcade, kits=tuple(kits), flight=served(ball), last_flight=arcade.flight)


def following(arcade: Arcade, flight: Flight, kit: Kit) -> Arcade:
    kits = tuple(kit if seat == flight.seat else other for seat, other in enumerate(arcade.kits))
    return replace(arcade, kits=kits, flight=flight, last_flight=arcade.flight)


def later_presses(kit: Kit, tick: int) -> tuple[int, ...]:
    return tuple(press for press in kit.presses if press >= tick)

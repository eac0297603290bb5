"""The AI under Arcade rules. It sees each turn of the ball only once it has happened."""

from dataclasses import dataclass
from random import Random

from fliperama.contracts.game import Input
from fliperama.games.pong import motion, rules
from fliperama.games.pong.arcade import shots
from fliperama.games.pong.arcade.flight import pickups_of, tick_at
from fliperama.games.pong.arcade.state import SMASHES, Arcade
from fliperama.games.pong.motion import BALL_RADIUS, HEIGHT, PADDLE_SPEED, WIDTH, Ball
from fliperama.games.pong.rules import BUTTON, State

SLIP_ERROR = 4_000
TURNED_ERROR = 1.25
"""A ball that has changed course, or has been hidden, is this much harder to judge."""
FOG_PAST_CENTRE = 16_000

Moves = list[tuple[int, int]]


@dataclass(frozen=True)
class Style:
    """Reflexes and habits. Each float but `timing_ticks` is a chance, taken anew for each ball."""

    reaction_ticks: int
    error: int
    """The standard deviation of its aim at a normal serve."""
    timing_ticks: float = 4.0
    """The standard deviation of a press. That of a swing is a third of it."""
    slips: float = 0
    reads: float = 0.5
    """That it allows for a slice before the ball bends."""
    places: float = 0
    """That it aims away from the opponent."""
    seeks: float = 0
    """That it aims through a power-up."""
    slices: float = 0
    smashes: float = 0
    counters: float = 0
    spin: int = 0
    """If set, it always slices this way: -1 up, 1 down."""
    rest_percent: int | None = 50
    """How far down its zone it waits. With None it stays where it is."""


STYLES = {
    "easy": Style(26, 4_400, 6, reads=0.2, smashes=0.3),
    "medium": Style(18, 2_300, 5, seeks=0.3, slices=0.2, smashes=0.7, counters=0.3),
    "hard": Style(13, 350, 4, 0.12, 0.7, places=1, seeks=0.4, slices=0.2, smashes=1, counters=0.6),
}


def plan(state: State, arcade: Arcade, seat: int, style: Style) -> list[Input]:
    """The inputs for the ball's current flight. The same state always gives the same ones."""
    flight, (top, bottom) = arcade.flight, rules.zone(len(state.paddles), seat)
    rng = Random(state.random * 1_000_003 + flight.tick)
    moves: Moves = []
    if state.rally == 0:
        moves.append((flight.tick - rules.COUNTDOWN_TICKS // 2, (top + bottom) // 2))
    elif style.rest_percent is not None:
        rest = top + (bottom - top) * style.rest_percent // 100
        moves.append((flight.tick + style.reaction_ticks, rest))
    presses = []
    if rules.defender(state) == seat:
        arrival = motion.crossing_tick(state.ball)
        presses = [tick for tick in _presses(arcade, seat, style, rng) if tick < arrival]
        moves += _defend(state, arcade, seat, style, rng, may_slice=not presses)
    inputs = [Input(seat, tick, rules.confine(state, seat, y)) for tick, y in moves]
    inputs += [Input(seat, tick, BUTTON) for tick in presses]
    return sorted(inputs, key=lambda move: move.time)


def _presses(arcade: Arcade, seat: int, style: Style, rng: Random) -> list[int]:
    terms, flight = arcade.terms, arcade.flight
    if flight.shot in SMASHES and rng.random() < style.counters:
        best = motion.crossing_tick(flight.legs[-1]) - terms.counter_ticks / 2
        return [round(rng.gauss(best, style.timing_ticks))]
    if 0 < terms.meter <= arcade.kits[seat].meter and rng.random() < style.smashes:
        return [flight.tick + style.reaction_ticks]
    return []


def _defend(
    state: State, arcade: Arcade, seat: int, style: Style, rng: Random, may_slice: bool
) -> Moves:
    """Move to a rough guess first, and to a better one once the ball's last leg is plain."""
    flight, ball = arcade.flight, state.ball
    arrival, usual = motion.crossing_tick(ball), rules.SERVE_SPEEDS[1]
    error = SLIP_ERROR if rng.random() < style.slips else style.error
    spread = error * (flight.speed + usual) / (2 * usual)
    spread *= TURNED_ERROR if flight.turns or flight.is_foggy else 1
    aim = _arrival_y(ball) + round(rng.gauss(0, spread))
    wanted = _wanted_offset(state, arcade, seat, style, rng)

    is_read = flight.turns == ("slice",) and rng.random() < style.reads
    seen = ball if is_read else flight.legs[0]
    noticed = flight.tick + style.reaction_ticks
    guess = _arrival_y(seen) + round(rng.gauss(0, spread * (3 if flight.is_foggy else 1.8)))
    moves = [(noticed, guess)] if motion.side(seen) == seat % 2 else []
    past = FOG_PAST_CENTRE if ball.vx > 0 else -FOG_PAST_CENTRE
    is_plain = max(ball.tick, tick_at(ball, WIDTH // 2 + past)) if flight.is_foggy else ball.tick
    settled = max((noticed + arrival) // 2, is_plain + style.reaction_ticks)

    has_time = arrival - settled > 2 * shots.SWING_TICKS and wanted == 0
    if may_slice and has_time and arcade.terms.bend_percent and rng.random() < style.slices:
        spin, run_up = style.spin or rng.choice((-1, 1)), shots.SWING_TICKS + 1
        swing = round(rng.gauss(arrival - run_up, style.timing_ticks / 3))
        start = aim - spin * run_up * PADDLE_SPEED
        return [*moves, (settled, start), (max(settled, swing), 2 * aim - start)]
    return [*moves, (settled, aim - wanted)]


def _wanted_offset(state: State, arcade: Arcade, seat: int, style: Style, rng: Random) -> int:
    """Where on the paddle to take the ball: through a power-up, or away from the opponent."""
    seeks = rng.random() < style.seeks and bool(arcade.power_ups)
    places = rng.random() < style.places and len(state.paddles) > 1
    if not (seeks or places):
        return 0
    arrival, y = motion.crossing_tick(state.ball), _arrival_y(state.ball)
    reach = rules.paddle_half(state, seat) + BALL_RADIUS
    rival = state.paddles[(seat + 1) % len(state.paddles)]
    opponent = (motion.paddle_y(rival, arcade.flight.tick) + HEIGHT // 2) // 2

    def merit(offset: int) -> tuple[int, int]:
        ball = motion.launch(arrival, seat % 2, y, offset, reach, state.ball.speed)
        flight = shots.flown(arcade, "return", seat, ball, 0, False)
        taken = seeks and pickups_of(flight.legs, arcade.power_ups, arcade.terms.power_radius)
        last = flight.legs[-1]
        is_placed = places and motion.side(last) != seat % 2
        return bool(taken), abs(_arrival_y(last) - opponent) if is_placed else -abs(offset)

    # The less sure it is of the ball, the nearer to the paddle's middle it takes it.
    usual_error = style.error * arcade.flight.speed // rules.SERVE_SPEEDS[1]
    furthest = motion.clamp(reach - 2 * usual_error, reach // 8, reach // 2)
    return max((furthest * fifths // 5 for fifths in range(-5, 6)), key=merit)


def _arrival_y(ball: Ball) -> int:
    return motion.ball_y(ball, motion.crossing_tick(ball))

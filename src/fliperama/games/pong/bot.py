"""The Pong AI. It reacts late, misjudges the ball, and moves no faster than anyone else."""

from dataclasses import dataclass
from random import Random

from fliperama.contracts.game import Input
from fliperama.games.pong import motion, rules
from fliperama.games.pong.arcade import bot as arcade_bot
from fliperama.games.pong.arcade.rivals import BY_ID
from fliperama.games.pong.motion import BALL_RADIUS, HEIGHT
from fliperama.games.pong.rules import State


@dataclass(frozen=True)
class BotSkill:
    reaction_ticks: int
    error: int
    """The standard deviation of its aim at a normal serve. Faster balls are harder to judge."""
    places_shots: bool = False
    """Whether it aims away from the opponent.

    Such a bot is accurate, so it misses only by slipping.
    """


SLIP_CHANCE = 0.12
SLIP_ERROR = 4_000
SKILLS = {
    "easy": BotSkill(reaction_ticks=26, error=4_400),
    "medium": BotSkill(reaction_ticks=18, error=2_300),
    "hard": BotSkill(reaction_ticks=13, error=350, places_shots=True),
}


def plan(state: State, seat: int, level: str) -> list[Input]:
    """The moves for the ball's current flight. The same state always gives the same moves."""
    if state.arcade:
        style = BY_ID[level].style if level in BY_ID else arcade_bot.STYLES[level]
        return arcade_bot.plan(state, state.arcade, seat, style)
    skill, ball = SKILLS[level], state.ball
    home = sum(rules.zone(len(state.paddles), seat)) // 2
    moves = []
    if state.rally == 0:
        moves.append((ball.tick - rules.COUNTDOWN_TICKS // 2, home))
    if rules.defender(state) == seat:
        moves += _defend(state, seat, skill)
    elif state.rally > 0:
        moves.append((ball.tick + skill.reaction_ticks, home))
    return [Input(seat, tick, rules.confine(state, seat, y)) for tick, y in moves]


def _defend(state: State, seat: int, skill: BotSkill) -> list[tuple[int, int]]:
    """Move to a rough guess first, and to a better one when the ball is halfway there."""
    ball = state.ball
    rng = Random(state.random * 1_000_003 + ball.tick)
    arrival = motion.crossing_tick(ball)
    slips = skill.places_shots and rng.random() < SLIP_CHANCE
    error = SLIP_ERROR if slips else skill.error
    spread = error * (ball.speed + rules.SERVE_SPEEDS[1]) / (2 * rules.SERVE_SPEEDS[1])
    aim = motion.ball_y(ball, arrival) + round(rng.gauss(0, spread))
    if skill.places_shots:
        aim -= _best_offset(state, seat, arrival)
    noticed = ball.tick + skill.reaction_ticks
    guess = aim + round(rng.gauss(0, spread * 1.5))
    return [(noticed, guess), ((noticed + arrival) // 2, aim)]


def _best_offset(state: State, seat: int, arrival: int) -> int:
    """Where on the paddle to take the ball so that it lands far from the opponent."""
    y = motion.ball_y(state.ball, arrival)
    # By then the opponent is likely to be on the way back to the middle.
    opponent = (motion.paddle_y(state.paddles[1 - seat % 2], state.ball.tick) + HEIGHT // 2) // 2
    reach = rules.paddle_half(state, seat) + BALL_RADIUS

    def distance(offset: int) -> int:
        shot = rules.hit(state, seat, arrival, y, offset).ball
        return abs(motion.ball_y(shot, motion.crossing_tick(shot)) - opponent)

    return max((reach * tenths // 10 for tenths in range(-5, 6)), key=distance)

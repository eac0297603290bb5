import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fliperama.contracts.game import Input, Setup
from fliperama.games.pong import motion, rules
from fliperama.games.pong.motion import BALL_RADIUS, HEIGHT, LINES, WIDTH, Ball


def start(seed=1, points=5, speed=1, delays=(0, 0)):
    return rules.start(Setup("duel", {"points": points, "speed": speed}, delays), seed)


def flying_at(y, speed=800, rally=1):
    """A level ball on its way to the left paddle, which rests in the middle."""
    return replace(start(), ball=Ball(0, LINES[1], y, -speed, 0, speed), rally=rally)


def returned(state):
    """The state after the defender has gone to meet the ball, however far that is."""
    y = motion.ball_y(state.ball, motion.crossing_tick(state.ball))
    return rules.cross(replace(state, paddles=(motion.Paddle(0, y, y, ()),) * 2))[0]


def test_a_serve_leaves_the_centre_at_45_degrees_toward_a_random_corner():
    balls = [start(seed).ball for seed in range(400)]
    assert {(ball.tick, ball.x, ball.y) for ball in balls} == {(180, WIDTH // 2, HEIGHT // 2)}
    assert all(abs(ball.vx) == abs(ball.vy) for ball in balls)
    corners = Counter((ball.vx, ball.vy) for ball in balls)
    assert len(corners) == 4
    assert min(corners.values()) > 70


@given(y=st.integers(BALL_RADIUS, HEIGHT - BALL_RADIUS), vy=st.integers(-2000, 2000))
def test_walls_reflect_the_ball_as_if_it_were_stepped(y, vy):
    ball = Ball(0, 0, y, 1, vy, 1)
    for tick in range(1, 200):
        y += vy
        for wall, beyond in ((BALL_RADIUS, -1), (HEIGHT - BALL_RADIUS, 1)):
            if (y - wall) * beyond > 0:
                y, vy = 2 * wall - y, -vy
        assert motion.ball_y(ball, tick) == y


def test_the_further_from_the_paddles_middle_the_steeper_the_return():
    balls = [rules.cross(flying_at(HEIGHT // 2 + o))[0].ball for o in range(-5750, 5751, 1150)]
    angles = [math.degrees(math.atan2(ball.vy, ball.vx)) for ball in balls]
    assert angles == sorted(set(angles))
    assert [round(angles[i]) for i in (0, 5, -1)] == [-55, 4, 55]


@given(speed=st.integers(300, 200_000), offset=st.integers(-5750, 5750))
def test_the_ball_never_passes_through_a_paddle_at_any_speed(speed, offset):
    state, decision = rules.cross(flying_at(HEIGHT // 2 + offset, speed))
    assert (decision.kind, state.ball.x) == ("return", LINES[0])
    assert state.ball.vx > 0


def test_a_ball_just_out_of_reach_is_a_point_and_a_new_countdown():
    state, decision = rules.cross(flying_at(HEIGHT // 2 + 5751, rally=7))
    assert (decision.kind, decision.seat) == ("point", 1)
    assert (state.ball.tick, state.ball.speed, state.rally) == (decision.time + 180, 800, 0)
    left, right = rules.figures(state)
    assert (left["misses"], right["points"]) == (1, 1)


def test_a_return_counts_toward_its_players_figures():
    left, right = rules.figures(rules.cross(flying_at(HEIGHT // 2, rally=7))[0])
    assert (left["returns"], left["longest_rally"], left["fastest_ball"]) == (1, 8, 36)
    assert set(right.values()) == {0}


@pytest.mark.parametrize(("delays", "fastest_ms"), [((0, 0), 650), ((125, 25), 800)])
def test_a_rally_speeds_up_until_a_crossing_takes_650_ms_plus_the_delays(delays, fastest_ms):
    states = [start(delays=delays)]
    for _ in range(40):
        states.append(returned(states[-1]))
    assert all(a.ball.speed < b.ball.speed for a, b in pairwise(states[:10]))
    shortest = min(b.ball.tick - a.ball.tick for a, b in pairwise(states[1:]))
    assert fastest_ms <= shortest * 1000 / 60 <= fastest_ms + 35


def test_paddles_shrink_after_the_tenth_return_down_to_a_limit():
    halves = [rules.paddle_half(flying_at(0, rally=rally), 0) for rally in (0, 10, 11, 12, 500)]
    assert halves == [5000, 5000, 4825, 4650, 1500]
    edge = HEIGHT // 2 + 5750
    assert rules.cross(flying_at(edge, rally=10))[1].kind == "return"
    assert rules.cross(flying_at(edge, rally=11))[1].kind == "point"


def test_a_paddle_approaches_its_target_at_top_speed_from_the_stamped_tick():
    state, _ = rules.advance(start(), [Input(0, 10, 30_000)], (0, 0))
    heights = [motion.paddle_y(state.paddles[0], tick) for tick in (10, 11, 13, 14, 99)]
    assert heights == [27_000, 27_950, 29_850, 30_000, 30_000]


def test_a_crossing_waits_for_the_defender_and_nobody_else():
    state = flying_at(HEIGHT // 2)
    tick = motion.crossing_tick(state.ball)
    assert rules.advance(state, [], (tick - 1, 9999))[1] == []
    assert [decision.kind for decision in rules.advance(state, [], (tick, 0))[1]] == ["return"]


@pytest.mark.parametrize("points", [1, 5, 21])
def test_the_first_to_the_chosen_score_wins(points):
    state, _ = rules.advance(start(points=points), [], (10**6, 10**6))
    scores = [seat["points"] for seat in rules.figures(state)]
    assert scores[rules.ranks(state).index(1)] == points > min(scores)


@pytest.mark.parametrize(("y", "guard"), [(13_500, 0), (26_999, 0), (27_000, 2), (40_500, 2)])
def test_in_doubles_each_teammate_guards_half_of_the_goal_line(y, guard):
    state = replace(start(delays=(0, 0, 0, 0)), ball=flying_at(y).ball)
    assert [rules.next_wake(state, seat) is not None for seat in range(4)].index(True) == guard
    assert [rules.confine(state, seat, 27_000) for seat in (0, 2)] == [23_500, 30_500]
    state, decision = rules.cross(state)
    scores = [seat["points"] for seat in rules.figures(state)]
    assert scores == ([0, 0, 0, 0] if decision.kind == "return" else [0, 1, 0, 1])
    assert (decision.kind == "return") == (y in (13_500, 40_500))

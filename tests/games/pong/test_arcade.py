from itertools import pairwise
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from fliperama.contracts.game import Input
from fliperama.contracts.replay import BadReplay, read_replay
from fliperama.games.pong import GAME, motion, rules
from fliperama.games.pong.arcade import flight
from fliperama.games.pong.arcade.courts import COURTS
from fliperama.games.pong.arcade.state import PowerUp
from fliperama.games.pong.motion import HEIGHT, LINES, WIDTH, Ball
from fliperama.games.pong.rules import BUTTON
from fliperama.services.matches.ai_matches import play_bots

MIDDLE, ARRIVAL = HEIGHT // 2, 100


def set_up(mode="duel", **chosen):
    mode = GAME.mode(mode)
    return GAME.set_up(mode.id, mode.checked_options(chosen), (0,) * mode.seats)


def incoming(y=MIDDLE, court="sunset", power=None, **kit):
    """A level ball that reaches the left paddle's line at `ARRIVAL`."""
    state = rules.start(set_up(rules=1, court=list(COURTS).index(court) + 1), 1)
    ball = Ball(0, LINES[0] + 800 * ARRIVAL, y, -800, 0, 800)
    arcade = replace(
        state.arcade,
        flight=replace(state.arcade.flight, shot="return", seat=1, tick=0, legs=(ball,)),
        kits=(replace(state.arcade.kits[0], **kit), state.arcade.kits[1]),
        power_ups=(PowerUp(power, 30_000, y + 1_500),) if power else (),
        returns=1,
    )
    return replace(state, ball=ball, arcade=arcade, rally=1)


def meet(state, *inputs):
    """Plays the next crossing, with the defender's (ticks before it, value) pairs."""
    seat, tick = rules.defender(state), motion.crossing_tick(state.ball)
    moves = [Input(seat, tick - before, value) for before, value in inputs]
    state, (decision,) = rules.advance(state, moves, [tick] * len(state.paddles))
    return state, decision.kind


def arrival_y(state):
    return motion.ball_y(state.ball, motion.crossing_tick(state.ball))


def smashed():
    return meet(incoming(meter=3), (50, BUTTON))[0]


def test_classic_has_no_trace_of_arcade_and_ignores_the_button():
    setup = set_up(court=2, fog=0)
    assert (setup.options, setup.material) == ({"points": 5, "speed": 1}, None)
    state = rules.start(setup, 1)
    assert b"arcade" not in msgspec.json.encode(rules.view(state))
    assert rules.advance(state, [Input(0, 5, BUTTON)], [5, 5])[0] == state


@pytest.mark.parametrize(("target", "spin"), [(0, -1), (HEIGHT, 1)])
def test_a_moving_paddle_bends_the_ball_its_own_way_past_the_centre(target, spin):
    state, _ = meet(incoming(), (3, target))
    first, second = state.arcade.flight.legs
    assert (state.arcade.flight.shot, state.arcade.flight.spin) == ("slice", spin)
    assert second.x > WIDTH // 2
    assert (second.vy - flight.leg_from(first, second.tick).vy) * spin > 100


def test_a_paddle_that_has_stopped_does_not_slice():
    assert meet(incoming(), (8, MIDDLE + 3_000))[0].arcade.flight.shot == "return"


def test_three_returns_pay_for_a_smash_that_leaves_the_rallys_pace_alone():
    unpaid, _ = meet(incoming(meter=2), (50, BUTTON))
    assert (unpaid.arcade.flight.shot, unpaid.arcade.kits[0].meter) == ("return", 3)
    assert meet(incoming(meter=3))[0].arcade.flight.shot == "return"
    state = smashed()
    assert (state.arcade.flight.shot, state.arcade.kits[0].meter) == ("smash", 0)
    assert state.ball.vx > 2.5 * unpaid.ball.vx
    assert state.ball.tick == ARRIVAL + 16
    answered, _ = meet(state, (40, arrival_y(state)))
    assert answered.arcade.flight.speed < 1_000


@pytest.mark.parametrize(
    ("presses", "shot"),
    [
        ([14], "counter"),
        ([1], "counter"),
        ([15], "return"),
        ([0], "return"),
        ([20, 7], "return"),
        ([39, 7], "counter"),
    ],
)
def test_only_a_first_press_within_the_window_counters(presses, shot):
    state = smashed()
    answered, _ = meet(state, (40, arrival_y(state)), *((before, BUTTON) for before in presses))
    assert answered.arcade.flight.shot == shot
    assert (answered.arcade.flight.speed > state.arcade.flight.speed) == (shot == "counter")


def test_a_counter_reaches_a_smash_that_the_paddle_alone_would_miss():
    state = smashed()
    aside = (40, arrival_y(state) + 7_500)
    assert (meet(state, aside)[1], meet(state, aside, (5, BUTTON))[1]) == ("point", "return")


@pytest.mark.parametrize(
    ("power", "field", "value"),
    [
        ("big", "big_returns", 5),
        ("shield", "has_shield", True),
        ("battery", "meter", 3),
        ("fog", "foggy_shots", 3),
        ("double", "has_double", True),
    ],
)
def test_a_power_up_goes_to_whoever_hits_the_ball_through_it(power, field, value):
    through, _ = meet(incoming(power=power))
    assert [getattr(kit, field) for kit in through.arcade.kits] == [value, 0]
    assert through.arcade.power_ups == ()
    wide, _ = meet(incoming(power=power), (30, MIDDLE + 5_000))
    assert getattr(wide.arcade.kits[0], field) != value
    assert len(wide.arcade.power_ups) == 1


def test_a_big_paddle_reaches_further_and_a_shield_saves_once():
    assert meet(incoming(MIDDLE + 7_000))[1] == "point"
    assert meet(incoming(MIDDLE + 7_000, big_returns=1))[1] == "return"
    state, kind = meet(incoming(2_000, has_shield=True))
    assert (kind, state.arcade.kits[0].has_shield, rules.defender(state)) == ("save", False, 1)


def test_a_double_counts_for_one_rally_and_never_past_the_goal():
    state, _ = meet(incoming(has_double=True))
    away = (60, 0)
    won, _ = meet(state, away)
    assert (won.tallies[0].points, won.arcade.kits[0].has_double) == (2, False)
    assert rules.ranks(meet(replace(state, goal=1), away)[0]) == (1, 2)


def test_power_ups_that_the_host_has_turned_off_never_appear():
    setup, seen = set_up(rules=1, big=0, fog=0, double=0), set()
    for seed in range(5):
        replay = play_bots(GAME, setup, seed, ["hard", "hard"])
        state, _ = rules.advance(rules.start(setup, seed), replay.inputs, (0, 0))
        while not rules.ranks(state):
            state, _ = rules.cross(state)
            seen |= {each.power for each in state.arcade.power_ups}
    assert seen == {"shield", "battery"}


def test_the_vault_saves_a_ball_outside_its_mouth_until_it_opens_or_is_smashed():
    state = incoming(3_000, "vault")
    assert (meet(state)[1], meet(replace(state, rally=12))[1]) == ("save", "point")
    smash = replace(state.arcade, flight=replace(state.arcade.flight, shot="smash"))
    assert meet(replace(state, arcade=smash))[1] == "point"


def test_the_gate_sends_back_a_ball_that_misses_its_gap_but_not_a_smash():
    to_the_top = (60, 0)
    assert rules.defender(meet(incoming(court="gate"))[0]) == 1
    assert rules.defender(meet(incoming(5_000, "gate"), to_the_top)[0]) == 0
    assert rules.defender(meet(incoming(5_000, "gate", meter=3), to_the_top, (9, BUTTON))[0]) == 1


@pytest.mark.parametrize("court", COURTS.values(), ids=COURTS)
def test_every_flight_is_unbroken_and_the_same_from_either_end(court):
    dice, turns = Random(1), set()
    for _ in range(2_000):
        shot = dice.randint(750, 53_250), dice.randint(-100, 100), 100, dice.randint(310, 2_200)
        tick, bend = dice.randrange(10_000), dice.choice((-22, 0, 22))
        balls = [motion.launch(tick, end, *shot) for end in (0, 1)]
        left, right = (flight.turns_of(ball, court, bend) for ball in balls)
        assert left == [(kind, replace(b, x=WIDTH - b.x, vx=-b.vx)) for kind, b in right]
        for one, other in pairwise([balls[0], *(leg for _, leg in left)]):
            assert one.tick <= other.tick < motion.crossing_tick(other)
            assert other.x == one.x + one.vx * (other.tick - one.tick)
            assert other.y == motion.ball_y(one, other.tick)
        turns |= {kind for kind, _ in left}
    assert turns == {"slice"} | {"pinball": {"bumper"}, "gate": {"wall"}}.get(court.id, set())


def test_an_endless_rally_ends_at_the_first_miss_with_its_returns():
    result = play_bots(GAME, set_up("rally"), 3, ["hard"]).result
    assert (result.ranks, result.figures[0]["misses"]) == ((1,), 1)
    assert result.figures[0]["returns"] > 3


@pytest.mark.parametrize(
    "damage",
    [{"courts": []}, {"powerEvery": 0}, {"options": {"speed": 9}}, {"powers": ["x"]}, None],
)
def test_a_replay_with_damaged_terms_is_refused(damage):
    replay = play_bots(GAME, set_up("ladder"), 1, ["easy", "snooze"])
    setup = replace(replay.setup, material=damage and replay.setup.material | damage)
    with pytest.raises(BadReplay, match="setup is damaged"):
        read_replay(msgspec.json.encode(replace(replay, setup=setup)))

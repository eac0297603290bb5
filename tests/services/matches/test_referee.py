import pytest

from fliperama.contracts.game import Input, Setup
from fliperama.contracts.timelines import timeline_for
from fliperama.games.pong import GAME as PONG
from fliperama.games.pong import motion, rules
from fliperama.services.matches.ai_matches import play_bots
from fliperama.services.matches.lag_allowance import LagAllowance
from fliperama.services.matches.referee import Referee
from tests.toy import TOY

SETUP = Setup("duel", {"points": 5, "speed": 1}, (0, 0))
START = rules.start(SETUP, 1)
SEAT, CROSSING = rules.defender(START), motion.crossing_tick(START.ball)
CROSSING_MS = PONG.timing.to_ms(CROSSING)
LANDING = motion.ball_y(START.ball, CROSSING)


def online():
    return Referee(PONG, timeline_for(PONG.timing), START, (0, 0), {})


def kinds(referee, now_ms):
    return [decision.kind for decision in referee.settle([now_ms] * 2)[1]]


def test_an_input_that_arrives_after_the_crossing_still_returns_the_ball():
    referee = online()
    edge = LANDING + (7000 if LANDING < 27_000 else -7000)
    referee.submit(Input(SEAT, 0, edge), 0)
    assert kinds(referee, CROSSING_MS + 150) == []
    referee.submit(Input(SEAT, CROSSING - 2, LANDING), CROSSING_MS + 150)
    referee.mark(SEAT, CROSSING, CROSSING_MS + 180)
    assert kinds(referee, CROSSING_MS + 180) == ["return"]


def test_a_silent_seat_is_decided_without_after_250_ms():
    referee = online()
    assert referee.due_ms(SEAT, 0) == CROSSING_MS + 250
    assert kinds(referee, CROSSING_MS + 249) == []
    assert kinds(referee, CROSSING_MS + 250) == ["point"]


@pytest.mark.parametrize(("stamp", "applied"), [(55, 55), (10**9, 66), (0, 45)])
def test_stamps_in_the_future_or_too_old_are_clamped(stamp, applied):
    assert online().submit(Input(0, stamp, 0), now_ms=1000) == Input(0, applied, 0)


def test_a_stamp_cannot_go_behind_an_earlier_input_or_marker():
    referee = online()
    referee.submit(Input(0, 58, 0), 1000)
    referee.mark(1, 59, 1000)
    assert [referee.submit(Input(seat, 50, 0), 1000).time for seat in (0, 1)] == [58, 59]


def test_stalling_spends_a_quota_that_refills():
    allowance = LagAllowance(timeline_for(PONG.timing))
    allowance.set_round_trip(40)
    allowance.charge(waited_ms=80, now_ms=0)
    assert allowance.ms(0) == 250
    allowance.charge(waited_ms=250, now_ms=0)
    assert [allowance.ms(now_ms) for now_ms in (0, 1000, 9000)] == [110, 160, 250]


def test_a_lone_socket_may_be_as_late_as_it_likes():
    referee = Referee(
        PONG, timeline_for(PONG.timing, is_solo=True), START, (0, 0), {1 - SEAT: "hard"}
    )
    assert kinds(referee, 60_000) == []
    assert referee.submit(Input(SEAT, 1, LANDING), 60_000).time == 1
    referee.mark(SEAT, CROSSING, 60_000)
    assert kinds(referee, 60_000)[0] == "return"


def test_the_ai_plays_the_same_however_seldom_the_host_wakes():
    referee = Referee(
        PONG, timeline_for(PONG.timing, is_solo=True), START, (0, 0), {0: "hard", 1: "medium"}
    )
    for now_ms in range(0, 1_000_000, 7_000):
        referee.settle([now_ms] * 2)
    assert (
        rules.figures(referee.state) == play_bots(PONG, SETUP, 1, ["hard", "medium"]).result.figures
    )


def toy():
    state = TOY.rules.start(Setup("duel", {"beats": 3}, (0, 0)), 0)
    return Referee(TOY, timeline_for(TOY.timing), state, (0, 0), {})


def test_on_separate_timelines_a_silent_seat_holds_nobody_up():
    referee = toy()
    referee.submit(Input(0, 300, 0), 300)
    referee.mark(0, 1200, 1200)
    assert kinds(referee, 1200) == ["hit", "miss", "miss"]
    assert referee.submit(Input(1, 700, 0), 10_000) == Input(1, 700, 0)
    assert kinds(referee, 11_200) == ["miss", "hit", "miss"]
    assert referee.is_over


@pytest.mark.parametrize(("stamp", "now_ms"), [(300, 49), (300, 10_400)])
def test_on_separate_timelines_a_bad_stamp_is_dropped(stamp, now_ms):
    assert toy().submit(Input(0, stamp, 0), now_ms) is None

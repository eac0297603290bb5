import pytest

from fliperama.contracts.analysis import Share
from fliperama.contracts.game import Input
from fliperama.games import pong, smasher
from fliperama.services.matches.ai_matches import play_bots


def setup_of(game, mode_id):
    mode = game.mode(mode_id)
    return game.set_up(mode.id, mode.checked_options({}), (0,) * mode.seats)


def studied(game, mode_id, seed):
    setup = setup_of(game, mode_id)
    replay = play_bots(game, setup, seed, ["medium"] * len(setup.delays_ms))
    return game.study(game.rules.start(setup, seed), replay.inputs, replay.frontiers), replay.result


def tips(game, tally):
    return [tip.text % tip.values for tip in game.analyst.advice(tally)]


@pytest.mark.parametrize("mode_id", ["duel", "doubles"])
@pytest.mark.parametrize("seed", range(3))
def test_pongs_breakdowns_and_timeline_add_up_to_the_result(mode_id, seed):
    study, result = studied(pong.GAME, mode_id, seed)
    scores = pong.GAME.mode(mode_id).team_scores(result.figures)
    assert (study.timeline[-1].scores, len(study.timeline)) == (scores, 1 + sum(scores))
    for tally, figures in zip(study.tallies, result.figures, strict=True):
        for breakdown in pong.GAME.analyst.breakdowns(tally):
            totals = [sum(column) for column in zip(*breakdown.rows.values(), strict=True)]
            assert totals == [figures["returns"], figures["misses"]]


def test_a_paddle_held_high_returns_the_high_balls_and_misses_those_beyond_its_reach():
    game, state = pong.GAME, pong.GAME.rules.start(setup_of(pong.GAME, "duel"), 1)
    left, _ = game.study(state, [Input(0, 0, 13_000), Input(1, 0, 13_000)], [10**5] * 2).tallies
    assert game.analyst.breakdowns(left)[0].rows == {  # Returns, then misses.
        "Top corner": [0, 2],
        "High": [1, 0],
        "Above the middle": [2, 0],
        "Below the middle": [0, 3],
        "Low": [0, 0],
        "Bottom corner": [0, 0],
    }


@pytest.mark.parametrize("mode_id", ["duel", "fight", "attack"])
def test_smashers_lanes_and_timeline_add_up_to_the_result(mode_id):
    study, result = studied(smasher.GAME, mode_id, 1)
    assert study.timeline[-1].scores == smasher.GAME.mode(mode_id).team_scores(result.figures)
    for tally, figures in zip(study.tallies, result.figures, strict=True):
        (lanes,) = smasher.GAME.analyst.breakdowns(tally)
        great, early, late, missed, _ = map(sum, zip(*lanes.rows.values(), strict=True))
        assert (great, missed) == (figures["great"], figures["misses"])
        assert early + late == figures["good"] + figures["ok"]


def test_a_late_player_who_neglects_a_lane_is_told_both():
    game = smasher.GAME
    state = game.rules.start(setup_of(game, "practice"), 1)
    presses = [Input(0, ms + 60, lane) for ms, lane in state.notes if lane != 2]
    (tally,) = game.study(state, presses, [state.chart.length_ms]).tallies
    assert tips(game, tally)[:2] == [
        "You miss 100% of the right lane, against 0% of the others.",
        "You press 60 ms late on average. Calibrate, or read further ahead.",
    ]
    rows = game.analyst.breakdowns(tally)[0].rows
    assert [row[-1] for row in rows.values()] == [60, 60, None]


def test_advice_speaks_only_where_there_is_enough_data():
    def tally(scale):
        counts = {"returned.4": 12, "missed.4": 8, "returned.1": 17, "missed.1": 3}
        return {key: int(count * scale) for key, count in counts.items()}

    assert tips(pong.GAME, tally(3)) == [
        "You miss 40% of low balls, against 15% of high ones. Wait lower."
    ]
    assert tips(pong.GAME, tally(1)) == tips(pong.GAME, {}) == tips(smasher.GAME, {}) == []


def test_a_share_exceeds_another_only_on_enough_tries_and_beyond_luck():
    assert Share(20, 20).exceeds(Share(0, 20))
    assert not Share(19, 19).exceeds(Share(0, 500))
    assert not Share(55, 100).exceeds(Share(45, 100))
    assert not Share(50, 50).exceeds(Share(50, 50))

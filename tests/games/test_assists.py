"""What each assist does to the rules. The conformance suite checks that `rules.js` agrees."""

import msgspec
import pytest

from fliperama.contracts.career import Play
from fliperama.contracts.charts import Note
from fliperama.contracts.game import Input
from fliperama.contracts.replay import play_back, read_replay
from fliperama.games import pong, smasher
from fliperama.services.matches.ai_matches import play_bots


def start(game, mode, **options):
    setup = game.set_up(
        mode, game.mode(mode).checked_options(options), (0,) * game.mode(mode).seats
    )
    return game.rules.start(setup, 1)


def test_pong_s_assists_halve_the_ball_s_speed_and_double_the_paddle():
    usual = start(pong.GAME, "duel")
    helped = start(pong.GAME, "duel", ball_percent=50, paddle_percent=200)
    assert (usual.ball.speed, helped.ball.speed) == (800, 400)
    assert helped.top_speed == usual.top_speed // 2 > 400
    assert [pong.rules.paddle_half(state, 0) for state in (usual, helped)] == [5_000, 10_000]


@pytest.mark.parametrize(
    ("error_ms", "kind", "column"),
    [(0, "great", 13), (-90, "great", 9), (180, "good", 22), (-270, "ok", 0), (270, "ok", 26)],
)
def test_wider_timing_stretches_every_window_and_the_histogram(error_ms, kind, column):
    state = start(smasher.GAME, "campaign", window_percent=200)
    ms, lane = state.notes[0]
    state, decisions = smasher.rules.advance(state, [Input(0, ms + error_ms, lane)], [ms + 270])
    assert (decisions[0].kind, state.runs[0].histogram.index(1)) == (kind, column)


@pytest.mark.parametrize("percent", [100, 150, 200])
def test_wider_timing_does_not_give_a_good_press_to_the_missed_note_before_it(percent):
    notes = tuple(Note(1_000 + 200 * n, 1) for n in range(6))
    state = start(smasher.GAME, "attack", window_percent=percent)
    presses = [Input(0, ms, lane) for ms, lane in notes[1:]]
    state, _ = smasher.rules.advance(msgspec.structs.replace(state, notes=notes), presses, [3_000])
    assert (state.runs[0].grades, state.runs[0].misses) == ((5, 0, 0), 1)


def test_an_assisted_win_opens_the_next_stage_but_is_no_personal_best():
    figures = smasher.rules.figures(start(smasher.GAME, "campaign"))[0] | {"end_ms": 70_000}
    options = smasher.GAME.mode("campaign").checked_options({"window_percent": 150})
    assert smasher.GAME.career.record({}, Play("campaign", options, 1, figures)) == {"stages": 1}


@pytest.mark.parametrize(
    "options", [{}, {"ball_percent": 100}, {"ball_percent": 75, "paddle_percent": 150}]
)
def test_a_replay_opens_whether_or_not_it_names_the_assists(options):
    setup = pong.GAME.set_up("duel", {"points": 1, "speed": 1} | options, (0, 0))
    game, replay = read_replay(msgspec.json.encode(play_bots(pong.GAME, setup, 1, ["easy"] * 2)))
    assert options.items() <= replay.setup.options.items()
    assert play_back(game, replay) == replay.result

import pytest

from fliperama.contracts.game import Setup
from fliperama.games.pong import GAME, bot, motion, rules
from fliperama.services.matches.ai_matches import play_bots

SETUP = Setup("duel", GAME.mode("duel").checked_options({}), (0, 0))
samples = pytest.mark.parametrize("matches", [40, pytest.param(200, marks=pytest.mark.slow)])


@samples
@pytest.mark.parametrize(("better", "worse"), [("medium", "easy"), ("hard", "medium")])
def test_each_level_beats_the_one_below_four_times_in_five(better, worse, matches):
    wins = 0
    for seed in range(matches):
        levels = [better, worse] if seed % 2 else [worse, better]
        wins += play_bots(GAME, SETUP, seed, levels).result.ranks[levels.index(better)] == 1
    assert wins >= 0.8 * matches


@samples
def test_hard_against_hard_ends_within_seven_minutes(matches):
    replays = [play_bots(GAME, SETUP, seed, ["hard", "hard"]) for seed in range(matches)]
    assert sum(max(replay.frontiers) <= 7 * 60 * 60 for replay in replays) >= 0.95 * matches


@pytest.mark.parametrize("level", GAME.bot_levels)
def test_the_ai_takes_a_human_time_to_react_and_misjudges_the_ball(level):
    errors = set()
    for seed in range(20):
        state = rules.start(SETUP, seed)
        _, guess, aim = bot.plan(state, rules.defender(state), level)
        assert guess.time - state.ball.tick >= 12
        errors.add(aim.value - motion.ball_y(state.ball, motion.crossing_tick(state.ball)))
    assert len(errors) > 10


def test_hard_places_its_shots_further_from_the_opponent_than_medium():
    def mean_distance_from_the_middle(level):
        """The opponent goes back to the middle after each of its returns."""
        distances = []
        for seed in range(30):
            replay = play_bots(GAME, SETUP, seed, [level, "hard"])
            _, made = rules.advance(rules.start(SETUP, seed), replay.inputs, replay.frontiers)
            arrivals = [d for d in made if (d.kind, d.seat) in (("return", 1), ("point", 0))]
            distances += [abs(arrival.value - motion.HEIGHT // 2) for arrival in arrivals]
        return sum(distances) / len(distances)

    assert mean_distance_from_the_middle("hard") > 1.1 * mean_distance_from_the_middle("medium")

"""The conformance suite, run on the installed games, the example game and the tests' toy game."""

import json
from functools import cache
from itertools import pairwise
from random import Random

import msgspec
import pytest

from eclipse import GAME as EXAMPLE
from fliperama.contracts.catalogue import games
from fliperama.contracts.game import SEEDS, Input
from fliperama.contracts.replay import play_back, read_replay
from fliperama.services.matches.ai_matches import play_bots
from tests.toy import TOY

GAMES = {**games(), TOY.id: TOY, EXAMPLE.id: EXAMPLE}
pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
QUICK_MATCHES = 50


def on_matches(count):
    """Gives a test the numbers of its matches. All but the first few count as slow."""
    rest = pytest.param(range(QUICK_MATCHES, count), marks=pytest.mark.slow)
    return pytest.mark.parametrize("numbers", [range(QUICK_MATCHES), rest], ids=["first", "rest"])


@cache
def bot_match(game_id, number):
    game, dice = GAMES[game_id], Random(number)
    mode = dice.choice(game.modes)
    options = {option.id: dice.choice(list(option.choices)) for option in mode.options}
    delays = tuple(dice.randint(0, min(250, game.timing.allowance_ms)) for _ in mode.teams)
    levels = [dice.choice(list(game.bot_levels)) for _ in mode.teams]
    return play_bots(game, game.set_up(mode.id, options, delays), dice.randrange(SEEDS), levels)


def ragged_steps(game, number, count):
    """A bot match with stray inputs added, cut up so that each seat is sometimes ahead."""
    replay, dice = bot_match(game.id, number), Random(-number)
    steps = [([], []) for _ in range(count)]
    for seat, last in enumerate(replay.frontiers):
        inputs = [move for move in replay.inputs if move.seat == seat]
        values = (game.input_values[0], game.input_values[-1], dice.choice(game.input_values))
        for _ in range(dice.randint(0, 8)):
            inputs.append(Input(seat, dice.randint(0, last), dice.choice(values)))
        inputs.sort(key=lambda move: move.time)
        cuts = [0, *sorted(dice.randint(0, last) for _ in range(count - 1)), last + 1]
        for (moves, frontiers), (low, high) in zip(steps, pairwise(cuts), strict=True):
            moves += [move for move in inputs if low <= move.time < high]
            frontiers.append(high)
    return replay, steps


def in_order(decisions):
    return sorted(decisions, key=lambda decision: (decision.seat, decision.time))


@on_matches(150)
def test_one_long_advance_equals_many_short_ones(game, numbers):
    for number in numbers:
        replay, steps = ragged_steps(game, number, 40)
        start = state = game.rules.start(replay.setup, replay.seed)
        decisions = []
        for inputs, frontiers in steps:
            state, made = game.rules.advance(state, inputs, frontiers)
            decisions += made
        all_inputs = [move for inputs, _ in steps for move in inputs]
        at_once, made_at_once = game.rules.advance(start, all_inputs, steps[-1][1])
        assert decisions
        assert (state, in_order(decisions)) == (at_once, in_order(made_at_once)), number


@on_matches(150)
def test_restoring_a_checkpoint_equals_never_stopping(game, numbers):
    for number in numbers:
        replay, steps = ragged_steps(game, number, 10)
        unbroken = restored = game.rules.start(replay.setup, replay.seed)
        for step in steps:
            restored = msgspec.json.decode(msgspec.json.encode(restored), type=game.state_type)
            unbroken, decisions = game.rules.advance(unbroken, *step)
            restored, restored_decisions = game.rules.advance(restored, *step)
            assert (restored, restored_decisions) == (unbroken, decisions), number


@on_matches(150)
def test_a_saved_replay_gives_the_recorded_result(game, numbers, monkeypatch):
    monkeypatch.setitem(games(), game.id, game)
    for number in numbers:
        _, replay = read_replay(msgspec.json.encode(bot_match(game.id, number)))
        assert play_back(game, replay) == replay.result, number


def test_next_wake_is_when_a_decision_falls_without_input(game):
    for number in range(QUICK_MATCHES):
        replay = bot_match(game.id, number)
        state = game.rules.start(replay.setup, replay.seed)
        wakes = [game.rules.next_wake(state, seat) for seat in range(len(replay.frontiers))]
        first = min(wake for wake in wakes if wake is not None)
        assert game.rules.advance(state, [], [first - 1] * len(wakes)) == (state, [])
        assert game.rules.advance(state, [], [first] * len(wakes))[1]


def test_state_holds_no_fractions(game):
    replay, steps = ragged_steps(game, 0, 10)
    state, fractions = game.rules.start(replay.setup, replay.seed), []
    for step in steps:
        state, _ = game.rules.advance(state, *step)
        json.loads(msgspec.json.encode(state), parse_float=fractions.append)
    assert fractions == []


@pytest.mark.node
@on_matches(1000)
def test_python_and_javascript_agree_on_a_thousand_matches(game, numbers, node):
    matches, expected = [], []
    for number in numbers:
        replay, steps = ragged_steps(game, number, 4)
        matches.append({"setup": replay.setup, "seed": replay.seed, "steps": steps})
        state, observed = game.rules.start(replay.setup, replay.seed), []
        for inputs, frontiers in steps:
            state, decisions = game.rules.advance(state, inputs, frontiers)
            wakes = [game.rules.next_wake(state, seat) for seat in range(len(frontiers))]
            observed.append([game.rules.view(state), decisions, wakes, game.rules.ranks(state)])
        expected.append(json.loads(msgspec.json.encode(observed)))
    rules = (game.folder / "static" / "rules.js").as_uri()
    played = node("games/twin.js", {"rules": rules, "matches": msgspec.to_builtins(matches)})
    for number, in_python, in_javascript in zip(numbers, expected, played, strict=True):
        assert in_javascript == in_python, number

"""The replays that each release stored give the same result for ever, in both languages."""

import json
from pathlib import Path

import msgspec
import pytest

from fliperama.contracts.catalogue import games
from fliperama.contracts.replay import play_back, read_replay

RELEASES = Path(__file__).parent
REPLAYS = sorted(RELEASES.glob("*/replays/*.json"))
each_replay = pytest.mark.parametrize("path", REPLAYS, ids=lambda p: f"{p.parts[-3]}-{p.stem}")


def test_the_first_release_left_a_replay_of_each_of_its_modes():
    stored = [json.loads(path.read_bytes()) for path in RELEASES.glob("e82a1d7/replays/*")]
    solo = ("fight", "attack", "practice", "campaign", "tutorial")
    assert {(replay["game"], replay["setup"]["mode"]) for replay in stored} == {
        *(("pong", mode) for mode in ("duel", "doubles")),
        *(("smasher", mode) for mode in (*solo, "duel")),
    }


@each_replay
def test_python_reaches_the_stored_result(path):
    game, replay = read_replay(path.read_bytes())
    assert replay.inputs
    assert (
        msgspec.json.decode(msgspec.json.encode(play_back(game, replay)))
        == (json.loads(path.read_bytes())["result"])
    )


@each_replay
@pytest.mark.node
def test_javascript_reaches_the_stored_result(path, node):
    replay = json.loads(path.read_bytes())
    game = games()[replay["game"]]
    match = replay | {"steps": [[replay["inputs"], replay["frontiers"]]]}
    given = {"rules": (game.folder / "static" / "rules.js").as_uri(), "matches": [match]}
    [[(view, _, _, ranks)]] = node("games/twin.js", given)
    figures = game.rules.figures(msgspec.convert(view, game.state_type))
    assert list(figures) == replay["result"]["figures"]
    assert ranks == (None if replay["forfeited"] else replay["result"]["ranks"])

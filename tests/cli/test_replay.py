import json

import msgspec
import pytest
from click.testing import CliRunner

from fliperama.cli import main
from fliperama.contracts.matches import GetDemo
from fliperama.services.matches.ai_matches import get_demo

REPLAY = json.loads(msgspec.json.encode(get_demo(GetDemo("pong"))))


def play(tmp_path, text, encoding="utf-8"):
    (tmp_path / "replay.json").write_text(text, encoding=encoding)
    return CliRunner().invoke(main, ["replay", str(tmp_path / "replay.json")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_replay_is_played_and_its_result_shown(tmp_path, encoding):
    result = play(tmp_path, json.dumps(REPLAY, indent=1), encoding)
    assert result.exit_code == 0
    assert "Fastest ball" in result.output


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"inputs": REPLAY["inputs"][:20]}, "do not lead to the result"),
        ({"inputs": REPLAY["inputs"][::-1]}, "out of order"),
        ({"inputs": [[2, 0, 0]]}, "input 1 is out of range"),
        ({"inputs": [[0, 0, 0]] * 300}, "input 257"),
        ({"frontiers": [10**12, 10**12]}, "setup is damaged"),
        ({"setup": {**REPLAY["setup"], "delaysMs": [-650, 0]}}, "setup is damaged"),
        ({"setup": {**REPLAY["setup"], "options": {}}}, "setup is damaged"),
        ({"game": "chess"}, "not installed"),
        ({"rulesVersion": 99}, "version 99"),
        ({"seed": None}, "not a Fliperama replay"),
    ],
)
def test_a_damaged_replay_gets_a_clear_error(tmp_path, changes, complaint):
    result = play(tmp_path, json.dumps(REPLAY | changes))
    assert result.exit_code == 1
    assert complaint in result.output

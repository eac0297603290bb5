import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from bench.balance.raids import setup_of
from bench.raid.__main__ import TARGETS, main
from bench.raid.figures import PhoneLog, RoomLog, taken_back
from fliperama.contracts.game import Input, Result
from fliperama.contracts.replay import Replay


def test_a_press_that_the_server_graded_otherwise_or_never_had_is_counted():
    inputs = (Input(0, 0, 20), Input(0, 10, 0))
    terms = {"game": "smasher", "rules_version": 1, "seed": 1, "frontiers": (), "forfeited": ()}
    replay = Replay(setup=setup_of(), result=Result((), ()), inputs=inputs, **terms)
    phone = PhoneLog(0, [(10, "stray", 0)], {}, [], 0)
    assert taken_back(RoomLog([phone], {}), replay) == 0
    wrong = replace(phone, decisions=[(10, "great", 0), (20, "stray", 1)])
    assert taken_back(RoomLog([wrong], {}), replay) == 2


@pytest.mark.slow
@pytest.mark.node
def test_a_small_room_plays_and_every_figure_is_printed():
    done = CliRunner().invoke(main, ["--quick", "--players", "20"], catch_exceptions=False)
    figures = json.loads(done.output.splitlines()[-1])
    assert figures.keys() >= TARGETS.keys()
    assert (figures["players"], figures["taken_back"]) == (20, 0)

import json

import pytest
from click.testing import CliRunner

from bench.balance.__main__ import main


@pytest.mark.slow
def test_the_stages_the_raids_and_arcade_pong_are_balanced():
    rates = json.loads(CliRunner().invoke(main).output.splitlines()[-1])
    assert rates["novice_easy"] >= 0.7
    assert rates["novice_hard"] <= 0.2
    assert rates["expert_hard"] >= 0.8
    for kind in ("holds", "four_lanes"):
        assert rates[f"novice_{kind}_easy"] >= 0.7
        assert rates[f"novice_{kind}_hard"] <= 0.2
        assert rates[f"expert_{kind}_hard"] >= 0.8
    for boss in range(1, 7):
        assert rates[f"novice_expert_boss_{boss}"] <= 0.05
        assert rates[f"expert_expert_boss_{boss}"] >= 0.5
    assert rates["masher_best"] == 0
    assert all(0.6 <= rates[f"raid_{size}"] <= 0.9 for size in (3, 30, 200))
    assert rates["raid_mashers"] == 0
    assert 0.65 <= rates["pong_skill_wins"] <= 0.85
    assert 0.45 <= rates["pong_left_wins"] <= 0.55
    assert 60 <= rates["pong_median_s"] <= 150
    assert rates["pong_best_tactic"] < 0.5 < rates["pong_last_rival_wins"]
    assert rates["pong_smallest_step"] > 0

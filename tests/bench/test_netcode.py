import json
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from bench.netcode.cuts.scoring import score
from fliperama.contracts.replay import read_replay

REPLAYS = Path(__file__).parents[1] / "releases" / "e82a1d7" / "replays"


@pytest.mark.node
def test_cut_links_take_nothing_back_and_the_benchmark_can_tell_when_compensation_is_off():
    """Online Pong's figures depend on a quiet machine, so they are for the benchmark to report."""
    command = [sys.executable, "-m", "bench.netcode", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.stdout.endswith("}\n"), process.stderr
    figures = json.loads(process.stdout.splitlines()[-1])
    assert process.returncode == (1 if figures["taken_back"] else 0), process.stderr
    assert figures["crossings"] >= 200
    assert {"phantom_misses", "phantom_hits", "ack_p99_ms"} < figures.keys()
    assert figures["late_returns"] > 0
    assert figures["uncompensated_phantom_misses"] > 0
    assert figures["cut_links"] >= 40
    assert figures["hits_shown"] > 400
    for kind in ("pong_alone", "smasher_alone", "smasher_online"):
        assert figures["taken_back_by_match"][kind] == 0, process.stdout


def test_a_miss_is_taken_back_if_it_was_shown_as_a_hit_or_not_shown():
    replay = read_replay((REPLAYS / "smasher-uploaded.json").read_bytes())[1]
    idle = replace(replay, inputs=())
    saw = {0: "played", 1: "hit", 2: "hit", 3: "played", 4: "coming"}
    assert score(idle, 0, saw)["taken_back"] == 4  # Two were hit, one skipped and one never seen.


def test_each_cut_in_online_pong_excuses_one_point_near_it():
    game, replay = read_replay((REPLAYS / "pong-duel-rated.json").read_bytes())
    start = game.rules.start(replay.setup, replay.seed)
    decisions = game.rules.advance(start, replay.inputs, replay.frontiers)[1]
    loser = replay.result.ranks.index(2)
    first, second = (d.time for d in decisions if d.kind == "point" and d.seat != loser)
    counts = score(replay, loser, {first: "hit", second: "hit"}, [first - 10])
    assert (counts["online_pong_points"], counts["taken_back"]) == (1, 1)

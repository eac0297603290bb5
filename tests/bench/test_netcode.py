import json
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from bench.netcode import scoring
from bench.netcode.cuts.scoring import score
from fliperama.contracts.replay import read_replay

REPLAYS = Path(__file__).parents[1] / "releases" / "e82a1d7" / "replays"


@pytest.mark.slow
@pytest.mark.alone
@pytest.mark.node
def test_nothing_is_a_phantom_or_taken_back_unless_compensation_is_off():
    command = [sys.executable, "-m", "bench.netcode", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    figures = json.loads(process.stdout.splitlines()[-1])
    assert figures["crossings"] >= 200
    assert (figures["phantom_misses"], figures["phantom_hits"]) == (0, 0), process.stdout
    assert (figures["arcade_crossings"] >= 100, figures["arcade_phantoms"]) == (True, 0)
    assert figures["ack_p99_ms"] > 0
    assert figures["late_returns"] > 0
    assert figures["uncompensated_phantom_misses"] > 0
    assert figures["cut_links"] >= 40
    assert figures["hits_shown"] > 400
    kinds = ("pong_alone", "pong_online", "smasher_alone", "smasher_online")
    assert figures["taken_back_by_match"] == dict.fromkeys(kinds, 0)


def test_a_crossing_is_a_phantom_if_the_player_saw_the_opposite_of_the_replay():
    game, replay = read_replay((REPLAYS / "pong-duel-rated.json").read_bytes())
    start = game.rules.start(replay.setup, replay.seed)
    decisions = game.rules.advance(start, replay.inputs, replay.frontiers)[1]
    loser = replay.result.ranks.index(2)
    returns = [d.time for d in decisions if d.kind == "return" and d.seat == loser]
    misses = [d.time for d in decisions if d.kind == "point" and d.seat != loser]

    def phantoms(seen_returns, seen_misses):
        hit, miss = (scoring.Sighting(kind, "", start.ball, 0) for kind in ("return", "point"))
        saw = dict.fromkeys(seen_returns, hit) | dict.fromkeys(seen_misses, miss)
        counts = scoring.score(replay, loser, saw)
        return counts["phantom_misses"], counts["phantom_hits"], counts["unseen"]

    assert min(len(returns), len(misses)) > 0
    assert phantoms(returns, misses) == (0, 0, 0)
    assert phantoms(misses, returns) == (len(misses), len(returns), 0)
    assert phantoms(returns, []) == (0, 0, len(misses))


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

import json
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import msgspec
import pytest

from bench.capacity import chart, servers
from bench.capacity.figures import Runs
from bench.capacity.generator import LoadGenerator
from bench.capacity.trial import PlayerMetrics, Sample, Trial

FAIR = {"matches": 200, "inputs": 16_000, "returns": 900, "points": 200, "load_busy": 0.3}


def sample(cpu_ms=1.0, matches=200, **seen):
    fields = dict.fromkeys(PlayerMetrics.__struct_fields__, 0) | FAIR | {"relay_p99_ms": 9} | seen
    return Sample(
        matches, 10, msgspec.convert(fields, PlayerMetrics), {"server": cpu_ms}, 50, 4, True
    )


@pytest.mark.parametrize(
    ("seen", "flaw"),
    [
        ({}, ""),
        ({"load_busy": 0.95}, "the load generator was the limit"),
        ({"faults": 1}, "sockets or pages failed"),
        ({"inputs": 14_000}, "too few inputs were sent"),
        ({"inputs": 14_000, "thinned": 2_000}, ""),
        ({"stalled": 1}, "matches stood still"),
        ({"returns": 100}, "most balls were missed"),
    ],
)
def test_a_run_that_is_no_fair_picture_says_why(seen, flaw):
    assert sample(**seen).flaw == flaw
    assert sample(**seen).is_held is not bool(flaw)


def test_a_load_is_not_held_past_100_ms():
    assert not sample(relay_p99_ms=100).is_held


def test_a_ratio_is_the_median_of_the_pairs_and_counts_the_database():
    runs = Runs()
    for ours, theirs in [(0.5, 1.5), (1.5, 8), (3.5, 4)]:
        with_database = replace(sample(), cpu_ms_by_part={"server": ours, "postgres": 0.5})
        runs.add({"fliperama 200": with_database, "colyseus 200": sample(theirs)})
        runs.add({"fliperama 200 mouse": sample(2), "colyseus 200 mouse": sample(theirs)})
    figures = runs.quick_figures()
    assert (figures["vs_colyseus"], figures["vs_colyseus_pairs"]) == (1.5, [1.5, 4, 1])
    assert figures["pointer_vs_colyseus"] == 2


def test_growth_counts_only_while_the_larger_load_is_held():
    def figures(p99_ms):
        runs, others = Runs(), ["channels 20", "colyseus 200", "colyseus-events 200"]
        rows = [*others, "fliperama 20", "fliperama 200", "fliperama-single 100 party"]
        rows += ["fliperama 200 mouse", "colyseus 200 mouse"]
        runs.add({row: sample() for row in rows} | {"fliperama 50": sample(2)})
        runs.add({"fliperama 500": sample(1, relay_p99_ms=p99_ms)})
        assert runs.table().row_count == 10
        return json.loads(json.dumps(runs.figures(channels_load=20)))

    assert (figures(99)["growth"], figures(100)["growth"]) == (0.5, None)


def test_the_chart_draws_each_bar_to_scale():
    rows = {
        row: {"cpu_ms": [n, n, n], "relay_p99_ms": [1, 2, 3]}
        for n, row in enumerate(chart.SERVERS, 1)
    }
    command = [sys.executable, "-m", "bench.capacity.chart"]
    svg = subprocess.check_output(
        command, input=f"a table\n{json.dumps({'rows': rows})}", text=True
    )
    bars = ElementTree.fromstring(svg).findall("{*}rect")[1:6]
    assert [float(bar.get("width")) for bar in bars] == [44, 88, 132, 176, 220]


@pytest.mark.slow
@pytest.mark.node
@pytest.mark.cluster
def test_simulated_players_and_spectators_really_play_on_a_real_node():
    with servers.ours(servers.NODE) as server, LoadGenerator() as load:
        trial = Trial(server, load, warm_s=1, window_s=5)
        trial.grow_to(25)
        load.order("watch", server.spectators(server.match_ids))
        measured = trial.sample()
    seen = measured.seen
    assert (seen.matches, seen.faults) == (25, 0)
    assert min(seen.returns, seen.relay_p99_ms, seen.spectator_p99_ms, measured.cpu_ms) > 0
    assert set(measured.cpu_ms_by_part) == {"server", "postgres", "nats"}

import json
import subprocess
import sys

import pytest


@pytest.mark.slow
@pytest.mark.cluster
def test_the_benchmark_plays_matches_on_a_cluster_and_charges_each_part():
    command = [sys.executable, "-m", "bench.costs", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    costs = json.loads(process.stdout.splitlines()[-1])
    assert costs["page"]["web"] > 0
    assert costs["start_and_finish"]["lobby"] > 0
    assert costs["match_second"].keys() >= {"matches", "caddy", "postgres", "nats"}

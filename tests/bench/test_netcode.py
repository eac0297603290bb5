import json
import subprocess
import sys

import pytest


@pytest.mark.node
def test_the_benchmark_runs_and_can_tell_when_compensation_is_off():
    """Its other figures depend on a quiet machine, so they are for the benchmark to report."""
    command = [sys.executable, "-m", "bench.netcode", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    figures = json.loads(process.stdout.splitlines()[-1])
    assert figures["crossings"] >= 200
    assert {"phantom_misses", "phantom_hits", "ack_p99_ms"} < figures.keys()
    assert figures["late_returns"] > 0
    assert figures["uncompensated_phantom_misses"] > 0

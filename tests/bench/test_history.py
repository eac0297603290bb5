import json
import subprocess
import sys
from pathlib import Path


def test_the_history_bench_times_every_page_at_both_sizes():
    command = [sys.executable, "-m", "bench.history", "--quick", "--thousands", "1"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout.splitlines()[-1])
    assert figures["matches"] == [1_000, 10_000]
    assert {"history", "profile", "statistics", "leaderboard"} <= figures["ms"].keys()
    assert figures["growth"] == max(round(b / a, 2) for a, b in figures["ms"].values())

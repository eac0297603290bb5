import json
import subprocess
import sys
from pathlib import Path

import pytest

from bench.history.__main__ import growth


@pytest.mark.slow
@pytest.mark.alone
def test_ten_times_the_matches_do_not_double_the_time_of_any_page():
    command = [sys.executable, "-m", "bench.history", "--quick", "--thousands", "1"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout.splitlines()[-1])
    assert figures["matches"] == [1_000, 10_000]
    assert {"history", "profile", "statistics", "leaderboard"} <= figures["ms"].keys()
    assert {page: ms for page, ms in figures["ms"].items() if not 0 < ms[1] < 2 * ms[0]} == {}
    assert figures["growth"] < 2


def test_growth_is_that_of_the_page_that_slows_most():
    assert growth({"history": [40, 50], "profile": [10, 25], "statistics": [20, 10]}) == 2.5

import json
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_eight_bots_finish_a_night_despite_a_no_show_and_a_dropped_link():
    command = [sys.executable, "-m", "bench.night", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    figures = json.loads(process.stdout.splitlines()[-1])
    assert (figures["entrants"], figures["no_shows"], figures["dropped_links"]) == (8, 1, 1)
    assert figures["matches"] in (13, 14)
    assert (figures["errors"], figures["manual_steps"], figures["finished"]) == (0, 0, True)

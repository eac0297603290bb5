"""Runs the tests that are written in JavaScript."""

import subprocess
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).parent.rglob("*.test.js"))


@pytest.mark.node
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_in_node(script):
    process = subprocess.run(["node", "--test", script], capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr

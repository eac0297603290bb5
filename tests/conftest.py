import json
import subprocess
from pathlib import Path

import pytest
from django.core.cache import cache

from bench.arcade import Arcade
from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest


@pytest.fixture
def database(transactional_db):
    """Real commits, because the bus acts on them."""
    cache.clear()


@pytest.fixture
def guest(database):
    return lambda: bus.ask(AdmitGuest("192.0.2.1")).actor


@pytest.fixture(scope="session")
def running_arcade(tmp_path_factory):
    with Arcade(tmp_path_factory.mktemp("arcade")) as arcade:
        yield arcade


@pytest.fixture
def arcade(running_arcade):
    """A real server. The test fails if it logs an error."""
    logged = len(running_arcade.output)
    yield running_arcade
    assert running_arcade.output[logged:] == ""


@pytest.fixture
def node():
    def run(script, given):
        process = subprocess.run(
            ["node", Path(__file__).parent / script],
            input=json.dumps(given),
            capture_output=True,
            text=True,
        )
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    return run

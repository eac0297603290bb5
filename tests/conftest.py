import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.core.cache import cache

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest
from tools.cluster.servers import Nats, Postgres
from tools.harness.arcade import Arcade

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"


def pytest_collection_modifyitems(items):
    """The pass on PostgreSQL repeats only the tests that use the test database."""
    if ON_POSTGRESQL:
        items[:] = [item for item in items if "transactional_db" in item.fixturenames]


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    if ON_POSTGRESQL:
        server = urlsplit(request.getfixturevalue("postgres").url("postgres"))
        settings.DATABASES["default"].update(PORT=server.port, PASSWORD=server.password)


@contextmanager
def _open_folder():
    folder = Path(mkdtemp(prefix="fliperama-tests-"))
    folder.chmod(0o711)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def open_folder():
    """A temporary folder that the `postgres` user can reach."""
    with _open_folder() as folder:
        yield folder


def _running(kind):
    with _open_folder() as folder:
        server = kind(folder)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    yield from _running(Postgres)


@pytest.fixture(scope="session")
def nats():
    yield from _running(Nats)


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

import gc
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
from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.contenttypes.management import create_contenttypes
from django.core.cache import cache
from django.db.models.signals import post_migrate
from filelock import FileLock

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest
from fliperama.runtime import branding
from tools.cluster.servers import Nats, Postgres
from tools.harness.arcade import Arcade

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"
gc.set_threshold(20_000)  # At the usual 700, the collector slows every import and migration.


def pytest_collection_modifyitems(items):
    """The pass on PostgreSQL repeats only the tests that use the test database."""
    if ON_POSTGRESQL:
        items[:] = [item for item in items if "transactional_db" in item.fixturenames]
    items.sort(key=_longest_kinds_first)


def _longest_kinds_first(item):
    """So that the workers finish together."""
    markers = {marker.name for marker in item.iter_markers()}
    uses_database = "transactional_db" in item.fixturenames
    return "browser" not in markers, uses_database, "cluster" not in markers


def pytest_collection_finish():
    gc.freeze()  # The modules live for good, and no collection need look at them.


@pytest.fixture(scope="session", autouse=True)
def cheap_hashes():
    """In this process only. The servers that tests start hash passwords at the full cost."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"memory_cost": 8, "time_cost": 1, "parallelism": 1}.items():
            patch.setattr(Argon2PasswordHasher, name, value)
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Django would make its permissions and content types again after each test. None is used."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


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
    branding.mark_stale()


@pytest.fixture
def guest(database):
    return lambda: bus.ask(AdmitGuest("192.0.2.1")).actor


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory, worker_id):
    """The data folder that a server leaves after its first start. One worker makes it for all."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "migrated"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            with Arcade(tmp_path_factory.mktemp("first-start")) as arcade:
                pass
            arcade.data_dir.rename(folder)
    return folder


@pytest.fixture(scope="session")
def new_arcade(tmp_path_factory, migrated_data):
    """Makes an empty `Arcade` that has nothing to migrate or compress, and so starts quickly."""

    def make(*flags, **options):
        arcade = Arcade(tmp_path_factory.mktemp("arcade"), flags, **options)
        shutil.copytree(migrated_data, arcade.data_dir)
        return arcade

    return make


@pytest.fixture(scope="session")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture
def arcade(running_arcade):
    """A real server. The test fails if it logs an error."""
    logged = len(running_arcade.output)
    yield running_arcade
    lines = running_arcade.output[logged:].splitlines()
    # The other tests on this machine can overload the server, which is not this test's error.
    assert [line for line in lines if '"fliperama.runtime.overload"' not in line] == []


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

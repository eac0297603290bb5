import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.backup.commands import KEY, python, refusal, succeeds
from tools.harness.arcade import Arcade

UPGRADE = (
    "import django; django.setup(); from fliperama.boot import upgrade; upgrade.bring_up_to_date()"
)


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_old_data_is_copied_once_and_migrated_and_newer_data_is_refused(tmp_path):
    arcade = Arcade(tmp_path)
    folder, database = arcade.data_dir, arcade.data_dir / "fliperama.sqlite3"
    copies = folder / "before-upgrade"
    copies.mkdir(parents=True)
    for day in "123":
        (copies / f"2020010{day}-000000-9{day}.sqlite3").touch()
    succeeds(folder, "django", "migrate", "accounts", "0001", secret_key=KEY)
    run_sql(
        database,
        "INSERT INTO accounts_player (id, guest_name, avatar, created_at, seen_at) "
        f"VALUES ('{'1' * 32}', 'Old Timer', '', '2020-01-01', '2020-01-01')",
    )
    with arcade:
        assert run_sql(database, "SELECT guest_name FROM accounts_player") == [("Old Timer",)]
        assert run_sql(database, "SELECT * FROM chat_chatmessage") == []
    *older, copy = kept = sorted(copies.iterdir())
    assert [path.name[:8] for path in older] == ["20200102", "20200103"]
    assert run_sql(copy, "SELECT guest_name FROM accounts_player") == [("Old Timer",)]
    assert run_sql(copy, "SELECT * FROM django_migrations WHERE app = 'chat'") == []
    assert python(folder, "-c", UPGRADE, secret_key=KEY).returncode == 0

    run_sql(database, "INSERT INTO django_migrations VALUES (999, 'chat', '9999_x', '2040-01-01')")
    before = database.read_bytes()
    assert "newer Fliperama" in refusal(folder, "serve", "--port", 0)
    assert database.read_bytes() == before
    assert sorted(copies.iterdir()) == kept


def test_heartbeats_and_consumed_events_survive_the_move_of_their_tables(tmp_path):
    database, event_id = tmp_path / "fliperama.sqlite3", "1" * 32
    succeeds(tmp_path, "django", "migrate", "bus", "0001", secret_key=KEY)
    run_sql(database, "INSERT INTO bus_heartbeat VALUES ('lobby', '2020-01-01 10:00:00')")
    run_sql(database, f"INSERT INTO bus_receipt VALUES (1, '{event_id}', 'stats', '2020-01-01')")
    assert python(tmp_path, "-c", UPGRADE, secret_key=KEY).returncode == 0
    heartbeats = run_sql(database, "SELECT service, at FROM runtime_heartbeat")
    consumed = run_sql(database, "SELECT event_id, consumer FROM bus_consumedevent")
    assert (heartbeats, consumed) == ([("lobby", "2020-01-01 10:00:00")], [(event_id, "stats")])
    assert len(list(tmp_path.glob("before-upgrade/*.sqlite3"))) == 1


@pytest.mark.cluster
def test_instances_that_start_together_on_postgresql_all_come_up(postgres, tmp_path):
    postgres.create("together")
    variables = {"database_url": postgres.url("together"), "only": "stats", "secret_key": KEY}
    with ThreadPoolExecutor() as pool:
        starts = pool.map(lambda _: python(tmp_path, "-c", UPGRADE, **variables), range(3))
    assert [(start.returncode, start.stderr) for start in starts] == [(0, "")] * 3

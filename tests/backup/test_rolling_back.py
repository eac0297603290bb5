"""PostgreSQL is copied before it is migrated, and `fliperama roll-back` puts the copy back."""

import psycopg
import pytest

from fliperama.contracts.health import SERVICES
from tests.backup.commands import KEY, python, refusal, succeeds
from tests.boot.test_upgrade import UPGRADE

pytestmark = pytest.mark.cluster

SHAPE = (
    "SELECT table_name, column_name, data_type, is_nullable, is_identity "
    "FROM information_schema.columns WHERE table_schema = 'public'",
    "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'",
    "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint "
    "WHERE connamespace = 'public'::regnamespace",
    "SELECT app, name FROM django_migrations",
)
# The `migrate` command fails to undo a RenameModel in an app that sorts before contenttypes.
UNDO_RENAMES = """
import django; django.setup()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
targets = [("runtime", None), ("accounts", "0004_pending_email"), ("chat", "0003_merged_guests")]
MigrationExecutor(connection).migrate(targets)
"""
ADD_TOURNAMENT = (
    "INSERT INTO tournaments_tournament (code, gm_id, settings, phase, swiss_rounds, revision, "
    "created_at, changed_at) VALUES ('%s', gen_random_uuid(), '{}', 'open', '[]', 0, now(), now())"
)


def run_sql(url, sql):
    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(sql)
        return sorted(cursor.fetchall(), key=str) if cursor.description else None


def everything(url):
    """Every table's shape and rows, read without the code under test."""
    shape = [run_sql(url, query) for query in SHAPE]
    tables = sorted({row[0] for row in shape[0]} - {"django_migrations"})
    rows = " UNION ALL ".join(f"SELECT '{name}', to_jsonb(t) FROM {name} t" for name in tables)
    return shape, run_sql(url, rows)


def copies(url):
    found = run_sql(url, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'before_upgrade%'")
    return [name for (name,) in found]


def upgrade(folder, **variables):
    started = python(folder, "-c", UPGRADE, **variables)
    assert (started.returncode, started.stderr) == (0, "")


@pytest.mark.slow  # It migrates PostgreSQL down and up.
def test_one_process_goes_back_to_every_row_and_table_that_it_had(postgres, tmp_path):
    postgres.create("upgraded")
    url = postgres.url("upgraded")
    given = {"database_url": url, "secret_key": KEY}
    succeeds(tmp_path, "tests.backup.populate", **given)
    succeeds(tmp_path, "django", "migrate", "tournaments", "0001", **given)
    assert python(tmp_path, "-c", UNDO_RENAMES, **given).stderr == ""
    run_sql(url, "INSERT INTO bus_heartbeat VALUES ('lobby', now())")
    run_sql(url, "CREATE TABLE the_hosts_own AS SELECT 1 AS number")
    before = everything(url)
    upgrade(tmp_path, **given)
    assert everything(url) != before
    run_sql(url, "DELETE FROM tournaments_logentry")
    in_new_shape = ADD_TOURNAMENT.replace("settings", "epoch, settings_json")
    run_sql(url, in_new_shape.replace("'{}'", "gen_random_uuid(), '{}'") % "LATER")
    run_sql(url, "SELECT setval('chat_message_id_seq', 900)")

    with psycopg.connect(url):
        assert "is in use" in refusal(tmp_path, "roll-back", "--yes", **given)
    assert "Rolled back upgraded" in succeeds(tmp_path, "fliperama", "roll-back", "--yes", **given)
    assert (everything(url), copies(url)) == (before, [])
    assert run_sql(url, "SELECT nextval('chat_message_id_seq')") == [(901,)]
    assert "no copy" in refusal(tmp_path, "roll-back", "--yes", **given)


@pytest.mark.slow
def test_a_cluster_goes_back_with_no_disk_of_its_own_and_no_nats(postgres, tmp_path):
    postgres.create(*(f"upgraded_{service}" for service in SERVICES))
    urls = {service: postgres.url(f"upgraded_{service}") for service in ("tournaments", "stats")}
    given = {"database_url": postgres.url("upgraded_{service}"), "secret_key": KEY}
    upgrade(tmp_path, only="stats", **given)
    succeeds(tmp_path, "django", "migrate", "bus", only="tournaments", **given)
    succeeds(tmp_path, "django", "migrate", "tournaments", "0001", only="tournaments", **given)
    run_sql(urls["tournaments"], ADD_TOURNAMENT % "EARLIER")
    before = [everything(url) for url in urls.values()]
    upgrade(tmp_path, only="tournaments", **given)
    assert [len(copies(url)) for url in urls.values()] == [1, 0]

    given["nats_url"] = "nats://" + urls["stats"].split("@")[1].split("/")[0]  # It is no NATS.
    said = succeeds(tmp_path / "elsewhere", "fliperama", "roll-back", "--yes", **given)
    assert "Rolled back upgraded_tournaments." in said
    assert [everything(url) for url in urls.values()] == before


@pytest.mark.slow
def test_an_upgrade_keeps_one_copy_from_before_its_first_migration(postgres, tmp_path):
    postgres.create("shared")
    url = postgres.url("shared")
    given = {"database_url": url, "secret_key": KEY}
    for service in ("accounts", "tournaments"):
        upgrade(tmp_path, only=service, **given)
    assert copies(url) == []
    succeeds(tmp_path, "django", "migrate", "tournaments", "0001", **given)
    succeeds(tmp_path, "django", "migrate", "mfa", "zero", **given)
    upgrade(tmp_path, only="tournaments", **given)
    (first,) = copies(url)
    upgrade(tmp_path, only="accounts", **given)
    assert copies(url) == [first]
    assert run_sql(url, f"SELECT 1 FROM {first}.django_migrations WHERE app = 'mfa'") == []

    older = [f"{first[:23]}_2020010{day}_000000_0000000{day}" for day in "123"]
    run_sql(url, f"DROP SCHEMA {first} CASCADE; " + "; ".join(f"CREATE SCHEMA {n}" for n in older))
    succeeds(tmp_path, "django", "migrate", "tournaments", "0001", **given)
    upgrade(tmp_path, only="tournaments", **given)
    assert copies(url)[:-1] == older[1:]


@pytest.mark.slow
def test_a_database_that_cannot_be_copied_is_not_migrated(postgres, tmp_path):
    postgres.create("borrowed")
    owner = postgres.url("borrowed")
    run_sql(owner, "CREATE USER lodger PASSWORD 'lodger'; GRANT ALL ON SCHEMA public TO lodger")
    url = "postgresql://lodger:lodger@" + owner.split("@")[1]
    given = {"database_url": url, "secret_key": KEY, "only": "tournaments"}
    succeeds(tmp_path, "django", "migrate", "tournaments", "0001", **given)
    before = everything(url)
    assert "GRANT CREATE ON DATABASE borrowed" in refusal(tmp_path, "serve", "--port", 0, **given)
    assert everything(url) == before

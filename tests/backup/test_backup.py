import json
import sqlite3
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import psycopg
import pytest
from PIL import Image

from fliperama.contracts.health import SERVICES
from tests.backup.commands import KEY, refusal, succeeds
from tools.cluster.servers import Nats
from tools.harness.arcade import Visitor


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup with a row in every table."""
    folder = tmp_path_factory.mktemp("stocked")
    succeeds(folder, "tests.backup.populate", secret_key=KEY)
    succeeds(folder, "fliperama", "backup", folder / "saved.zip", secret_key=KEY)
    return folder / "saved.zip"


def contents(path):
    """What a backup says, whichever databases it came from."""
    with ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist() if "blobs/" in name}
        for table in json.loads(archive.read("manifest.json"))["tables"]:
            rows = found.setdefault(table["model"], [])
            rows += map(json.loads, archive.read(table["entry"]).splitlines())
            rows.sort(key=lambda row: str(row[0]))
            found[table["model"], "last id"] = table["last_id"]
        return found | {"key": archive.read("secret.key")}


def dumped(folder):
    """Every row of the services, read without the code under test."""
    with closing(sqlite3.connect(folder / "fliperama.sqlite3")) as database:
        database.row_factory = sqlite3.Row
        tables = [row[0] for row in database.execute("SELECT name FROM sqlite_master")]
        return {
            table: [
                {
                    column: json.loads(value) if str(value).startswith("{") else value
                    for column, value in dict(row).items()
                    if column != "node"
                }
                for row in database.execute(f"SELECT * FROM {table}")
            ]
            for table in tables
            if table.startswith(SERVICES) and is_table(database, table) and "lease" not in table
        }


def is_table(database, name):
    return bool(database.execute(f"PRAGMA table_info('{name}')").fetchone())


def edited(path, target, change):
    with ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(entries["manifest.json"])
    change(manifest, entries)
    with ZipFile(target, "w") as archive:
        for name, data in (entries | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return target


def spoil_a_row(manifest, entries):
    table = next(table for table in manifest["tables"] if table["model"] == "tournaments.logentry")
    row = json.loads(entries[table["entry"]])
    row[table["columns"].index("tournament_id")] = "nowhere"
    entries[table["entry"]] = json.dumps(row)


def test_a_restored_backup_has_every_row(saved, tmp_path):
    succeeds(tmp_path, "fliperama", "restore", saved)
    assert dumped(tmp_path)["accounts_user"]
    assert dumped(tmp_path) == dumped(saved.parent)


@pytest.mark.slow
@pytest.mark.cluster
def test_sqlite_to_postgresql_to_a_cluster_and_back_gives_the_same_data(
    saved, postgres, open_folder, tmp_path
):
    postgres.create("moved", *(f"moved_{service}" for service in SERVICES))
    single = {"database_url": postgres.url("moved")}
    succeeds(tmp_path / "single", "fliperama", "restore", saved, **single)
    succeeds(tmp_path / "single", "fliperama", "backup", tmp_path / "1.zip", **single)
    nats = Nats(open_folder)
    cluster = {
        "database_url": postgres.url("moved_{service}"),
        "nats_url": nats.url,
        "secret_key": KEY,
    }
    spoilt = edited(saved, tmp_path / "spoilt.zip", spoil_a_row)
    nats.start()
    try:
        assert "does not fit" in refusal(tmp_path, "restore", spoilt, **cluster)
        succeeds(tmp_path, "fliperama", "restore", tmp_path / "1.zip", **cluster)
        assert "not empty" in refusal(tmp_path, "restore", saved, **cluster)
        assert "João" in succeeds(tmp_path, "fliperama", "user", "list", **cluster)
        succeeds(tmp_path, "fliperama", "backup", tmp_path / "2.zip", **cluster)
    finally:
        nats.stop()
    succeeds(tmp_path / "back", "fliperama", "restore", tmp_path / "2.zip")

    before = contents(saved)
    assert all(rows for name, rows in before.items() if isinstance(name, str))
    assert before["chat.chatmessage", "last id"] == 900
    assert contents(tmp_path / "1.zip") == before == contents(tmp_path / "2.zip")
    assert dumped(tmp_path / "back") == dumped(saved.parent)
    with psycopg.connect(postgres.url("moved_stats")) as stats:
        owed = stats.execute("SELECT consumer FROM bus_outboxevent").fetchall()
    assert {consumer.partition(".")[0] for (consumer,) in owed} == {"stats"}


def test_a_backup_made_while_serving_keeps_logins_pictures_and_rooms(new_arcade, tmp_path):
    picture, file = BytesIO(), tmp_path / "arcade.zip"
    Image.new("RGB", (64, 64), "magenta").save(picture, "PNG")
    with new_arcade() as arcade:
        player = Visitor(arcade)
        account = {"username": "Ana", "email": "ana@example.org", "password1": "neon horizon 88"}
        player.post("/accounts/signup/", **account)
        player.http.post(
            "/accounts/profile/picture/",
            data={"csrfmiddlewaretoken": player.http.cookies["fliperama_csrf"]},
            files={"picture": ("me.png", picture.getvalue())},
        )
        room = player.open_room("pong", "online")
        assert "and 1 files" in succeeds(arcade.data_dir, "fliperama", "backup", file)
    assert file.stat().st_mode & 0o777 == 0o600
    arcade.data_dir.rename(tmp_path / "lost")
    succeeds(arcade.data_dir, "fliperama", "restore", file)
    with arcade:
        assert "Ana" in player.http.get("/accounts/profile/").text
        assert "Ana" in player.http.get(room).text
    (blob,) = arcade.data_dir.glob("blobs/*/*")
    assert blob.read_bytes() == next(tmp_path.glob("lost/blobs/*/*")).read_bytes()


def test_a_backup_of_an_older_version_is_migrated_forward(saved, tmp_path):
    def age(manifest, entries):
        """Django's content types once had a name, which their second migration drops."""
        manifest["migrations"] = [["contenttypes", "0001_initial"]]
        columns = ["id", "name", "app_label", "model"]
        table = {"entry": "old", "model": "contenttypes.contenttype", "columns": columns}
        manifest["tables"] = [table | {"rows": 1, "last_id": 0}]
        entries["old"] = json.dumps([5, "Old", "app", "old"])

    succeeds(tmp_path, "fliperama", "restore", edited(saved, tmp_path / "old.zip", age))
    with closing(sqlite3.connect(tmp_path / "fliperama.sqlite3")) as database:
        assert database.execute("SELECT * FROM django_content_type").fetchall() == [
            (5, "app", "old")
        ]
        assert database.execute("SELECT * FROM songs_song").fetchall() == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda manifest, _: manifest.update(format=2, tables=None), "A newer Fliperama"),
        (lambda manifest, _: manifest["migrations"].append(["chat", "9999"]), "A newer Fliperama"),
        (lambda manifest, _: manifest.update(blobs=2), "damaged"),
        (lambda _, entries: entries.update({min(entries): b"other"}), "damaged"),
        (spoil_a_row, "damaged"),
    ],
)
def test_a_backup_that_cannot_be_trusted_leaves_nothing_behind(saved, tmp_path, change, words):
    file = edited(saved, tmp_path / "edited.zip", change)
    assert words in refusal(tmp_path / "data", "restore", file)
    assert not (tmp_path / "data").exists()


def test_a_file_that_was_cut_short_is_refused(saved, tmp_path):
    (tmp_path / "cut.zip").write_bytes(saved.read_bytes()[:-30])
    assert "damaged" in refusal(tmp_path / "data", "restore", tmp_path / "cut.zip")


def test_an_arcade_with_data_or_another_key_is_not_restored_over(saved, tmp_path):
    before = dumped(saved.parent)
    assert "not empty" in refusal(saved.parent, "restore", saved)
    assert dumped(saved.parent) == before
    assert "not the backup's key" in refusal(tmp_path, "restore", saved, secret_key="another")
    assert not list(tmp_path.iterdir())


def test_a_backup_that_fails_leaves_the_last_one_whole(saved, tmp_path):
    succeeds(tmp_path / "data", "fliperama", "restore", saved)
    next(tmp_path.glob("data/blobs/*/*")).write_bytes(b"rotten")
    (tmp_path / "last.zip").write_bytes(b"good")
    assert "is damaged" in refusal(tmp_path / "data", "backup", tmp_path / "last.zip")
    assert (tmp_path / "last.zip").read_bytes() == b"good"
    assert {path.name for path in tmp_path.iterdir()} == {"data", "last.zip"}

"""The backups that an arcade makes by itself, and their way to a new server."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import httpx
import pytest

from fliperama.runtime import backup_archive
from fliperama.runtime.backup_archive import BackupError
from fliperama.runtime.backup_folder import BackupFolder
from fliperama.runtime.staged_restore import StagedRestore
from fliperama.runtime.status_files import BackupStatus
from tests.backup.commands import python, succeeds
from tools.harness.arcade import Visitor, wait_for

PASSWORD = "neon horizon 88"
BACKUPS = "/accounts/admin/backups/"
START = datetime(2031, 1, 1, 3, tzinfo=UTC)


def write(folder, day, *contents):
    folder.path.mkdir(exist_ok=True)
    path = folder.path_for(START + timedelta(days=day))
    with backup_archive.writing(path, shares_blobs=True) as writer:
        for data in contents:
            writer.add_blob(sha256(data).hexdigest(), lambda _, data=data: data)
        writer.finish("1", [], "key")
    return path


def shared(folder):
    return sorted(path.read_bytes() for path in (folder.path / "blobs").iterdir())


def setup_path(arcade):
    return re.search(r"/accounts/setup/\S+/", arcade.output)[0]


def first_admin(arcade):
    admin = Visitor(arcade)
    details = {"name": "Host", "new_password": PASSWORD, "admits_guests": "on"}
    assert admin.post(setup_path(arcade), **details).status_code == 302
    return admin


def test_days_and_weeks_are_kept_with_one_copy_of_each_file_that_they_need(tmp_path):
    folder = BackupFolder(tmp_path)
    (tmp_path / "notes.txt").write_text("Not ours.")
    for day in range(60):
        write(folder, day, b"song", b"day %02d" % day)
        folder.prune()
    days = [(each.made_at - START).days for each in folder.backups()]
    assert days == [59, 58, 57, 56, 55, 54, 53, 46, 39, 32]
    assert shared(folder) == [*(b"day %02d" % day for day in reversed(days)), b"song"]
    assert (tmp_path / "notes.txt").exists()


def test_many_backups_in_one_day_push_no_older_day_out(tmp_path):
    folder = BackupFolder(tmp_path)
    oldest = write(folder, 0)
    for minute in range(20):
        write(folder, 1 + minute / 1440)
        folder.prune()
    assert (len(folder.backups()), oldest.exists()) == (4, True)


def test_a_damaged_shared_file_is_found_and_the_next_backup_mends_it(tmp_path):
    folder = BackupFolder(tmp_path)
    older = write(folder, 0, b"song")
    next((tmp_path / "blobs").iterdir()).write_bytes(b"s0ng")
    with pytest.raises(BackupError, match="damaged"), backup_archive.reading(older):
        pass
    write(folder, 1, b"song")
    with backup_archive.reading(older) as reader:
        assert list(map(reader.blob, reader.digests)) == [b"song"]


def test_a_backup_stops_before_it_fills_the_disk(tmp_path, monkeypatch):
    usage = shutil.disk_usage(".")._replace(total=10**11, free=2**30 + 100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    folder = BackupFolder(tmp_path)
    kept = write(folder, 0, b"small")
    with pytest.raises(BackupError, match="less than 1024 MB free"):
        write(folder, 1, bytes(101))
    assert [each.path for each in folder.backups()] == [kept]


def test_a_swap_that_a_crash_cut_short_is_finished(tmp_path):
    loaded = tmp_path / "restoring" / "loaded"
    loaded.mkdir(parents=True)
    (tmp_path / "replaced-1").mkdir()
    (tmp_path / "restoring" / "ready").write_text("replaced-1")
    (tmp_path / "restoring" / "cleared").touch()
    (tmp_path / "replaced-1" / "fliperama.sqlite3").write_text("old")
    (tmp_path / "fliperama.sqlite3").write_text("new")
    (loaded / "secret.key").write_text("new")
    StagedRestore(tmp_path).finish()
    files = "replaced-1/fliperama.sqlite3", "fliperama.sqlite3", "secret.key"
    assert [(tmp_path / name).read_text() for name in files] == ["old", "new", "new"]


def test_a_backup_is_downloaded_whole_and_restored_by_a_new_arcades_link(new_arcade, tmp_path):
    with new_arcade() as old:
        admin = first_admin(old)
        token = {"csrfmiddlewaretoken": admin.http.cookies["fliperama_csrf"]}
        logo = {"logo": admin.http.get("/brand/icon-192.png").content}
        admin.http.post("/accounts/admin/appearance/", data=token | {"name": "Chess"}, files=logo)
        admin.post(BACKUPS, folder=str(tmp_path))
        listed = wait_for(
            lambda: re.search(rf"{BACKUPS}fliperama\S+\.zip/", admin.http.get(BACKUPS).text),
            "a backup",
            120,
        )[0]
        assert len(list(tmp_path.glob("*/blobs/*"))) == 1
        assert "text/html" in admin.post(listed, password="wrong").headers["content-type"]
        whole = admin.post(listed, password=PASSWORD).content
    (new := new_arcade()).data_dir.joinpath("secret.key").unlink()
    with new:
        host, path = Visitor(new), f"{setup_path(new)}restore/"
        token = {"csrfmiddlewaretoken": host.http.cookies["fliperama_csrf"]}
        assert host.post("/accounts/setup/guess/restore/", confirmed="").status_code == 404
        assert host.http.post(path, data=token, files={"backup": whole[:-99]}).status_code == 400
        assert "Players: 1." in host.http.post(path, data=token, files={"backup": whole}).text
        assert "Chess" not in host.http.get("/").text
        host.post(path, confirmed="")
        wait_for(lambda: new.output.count("is open at") == 2, "the second start", 120)
        host = Visitor(new)
        assert host.post("/accounts/login/", login="Host", password=PASSWORD).status_code == 302
        assert "Chess" in host.http.get("/").text
        assert host.http.get("/brand/logo.webp").status_code == 200
        assert host.http.get(path).status_code == 404
    assert len(list(new.data_dir.glob("replaced-*/fliperama.sqlite3"))) == 1


def test_a_failure_is_shown_to_admins_and_by_the_doctor_until_a_backup_works(new_arcade, tmp_path):
    def doctor():
        run = python(arcade.data_dir, "-m", "fliperama", "doctor")
        return run.returncode, re.findall(r"PROBLEM (\w+)", run.stdout)

    def back_up(fails, **form):
        tried_at = BackupStatus.read(arcade.data_dir).tried_at
        admin.post(BACKUPS, **form or {"now": ""})
        wait_for(lambda: BackupStatus.read(arcade.data_dir).tried_at != tried_at, "a try", 120)
        assert ("needs your attention" in admin.http.get("/accounts/admin/status/").text) == fails

    with new_arcade() as arcade:
        admin = first_admin(arcade)
        assert "no such folder" in admin.post(BACKUPS, folder=str(tmp_path / "drive")).text
        assert "in the data folder" in admin.post(BACKUPS, folder=str(arcade.data_dir)).text
        back_up(fails=False, folder=str(tmp_path))
        (own,) = tmp_path.iterdir()
        away = own.rename(tmp_path / "unplugged")
        assert doctor() == (1, ["Backups"])
        back_up(fails=True)
        assert not own.exists()
        away.rename(own)
        BackupFolder(own).path_for(datetime.now(UTC) - timedelta(days=1)).write_text("rotten")
        back_up(fails=True)
        back_up(fails=False)
        assert len(list(own.glob("*.damaged"))) == 1
        assert doctor() == (0, [])
    assert doctor() == (1, ["Server"])


@pytest.mark.slow  # The first comes after a minute.
def test_a_new_arcade_backs_itself_up_and_that_backup_restores(new_arcade, tmp_path):
    with new_arcade() as arcade:
        first_admin(arcade)
        (backup,) = wait_for(BackupFolder(arcade.data_dir / "backups").backups, "a backup", 180)
        assert httpx.get(f"{arcade.url}/readyz", trust_env=False).status_code == 200
    succeeds(tmp_path, "fliperama", "restore", backup.path)
    assert "Host" in succeeds(tmp_path, "fliperama", "user", "list")

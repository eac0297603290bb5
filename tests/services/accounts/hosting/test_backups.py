from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from fliperama.bus import registry
from fliperama.contracts.matches import CountHostedMatches
from fliperama.runtime import backup_archive
from fliperama.runtime.status_files import BackupStatus
from fliperama.services.accounts.hosting import backups
from fliperama.services.accounts.models import AccessPolicy


def stored(hours_ago):
    backups.folder().path.mkdir(exist_ok=True)
    path = backups.folder().path_for(timezone.now() - timedelta(hours=hours_ago))
    with backup_archive.writing(path, shares_blobs=True) as writer:
        writer.finish("1", [], "key")
    return path


@pytest.fixture
def starts(admin, monkeypatch):
    """Says whether the next periodic check starts a backup. It makes none."""
    monkeypatch.setattr(backups, "runner", backups.BackupRunner())
    monkeypatch.setattr(backups, "Thread", lambda **_: SimpleNamespace(start=lambda: None))

    def check():
        backups.back_up_when_due()
        if has_started := backups.runner.is_running:
            backups.runner = backups.BackupRunner()
        return has_started

    return check


def test_one_is_due_at_first_then_daily_and_an_hour_after_a_failure(starts, data_dir):
    assert starts()
    stored(hours_ago=25)
    assert starts()
    stored(hours_ago=23)
    assert not starts()
    for minutes_ago in (59, 61):
        BackupStatus("No room.", timezone.now() - timedelta(minutes=minutes_ago)).write(data_dir)
        assert starts() == (minutes_ago > 60)


def test_a_cluster_waits_for_ten_quiet_minutes_and_a_request_for_the_matches(starts, monkeypatch):
    playing, cluster = [], SimpleNamespace(is_distributed=True)
    monkeypatch.setattr(backups, "get_transport", lambda: cluster)
    monkeypatch.setitem(registry.handlers, CountHostedMatches, lambda _: len(playing))
    assert [starts() for _ in range(9)] == [False] * 9
    playing.append("a match")
    assert not starts()
    playing.clear()
    assert [starts() for _ in range(10)] == [False] * 9 + [True]
    playing.append("a match")
    backups.runner.ask()
    assert not starts()
    playing.clear()
    assert starts()


@pytest.mark.parametrize("trusts_network", [False, True])
def test_a_download_needs_https_or_the_servers_own_browser(admin, trusts_network):
    AccessPolicy.objects.update_or_create(id=1, defaults={"trusts_network": trusts_network})
    path, form = f"/accounts/admin/backups/{stored(1).name}/", {"login_name": "Admin"}
    assert admin.post(path, form, REMOTE_ADDR="192.0.2.1").status_code == 403
    assert admin.post(path, form, REMOTE_ADDR="192.0.2.1", secure=True).streaming
    assert admin.post(path, form, HTTP_HOST="localhost").streaming

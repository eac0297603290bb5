import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.bus.models import OutboxEvent
from fliperama.contracts import chat
from fliperama.contracts.accounts import Role
from fliperama.contracts.hosting import Verdict
from fliperama.runtime.status_files import BackupStatus, CertificateStatus
from fliperama.services.accounts.hosting import backups
from fliperama.services.accounts.models import Player
from fliperama.services.chat.models import ChatMessage
from tests.services.accounts.people import client_as
from tools.cluster.processes import free_port

STATUS = "/accounts/admin/status/"


def checks(admin):
    found = {check.id: check for check in admin.get(STATUS).context["checks"]}
    assert all(check.advice for check in found.values() if check.verdict is not Verdict.FINE)
    return found


def problems(admin):
    return {name for name, check in checks(admin).items() if check.verdict is Verdict.PROBLEM}


def test_a_new_arcade_has_no_problem_and_every_link_opens(admin):
    assert problems(admin) == set()
    assert all(admin.get(c.path).status_code == 200 for c in checks(admin).values() if c.path)
    assert admin.get("/admin/").url == STATUS


@pytest.mark.parametrize("role", [Role.PLAYER, Role.GM])
def test_only_admins_get_the_admin_area(database, role):
    client = client_as(role, "Visitor")
    for page in ("status", "appearance", "backups", "backups/a.zip", "old-data", "sso"):
        for method in ("GET", "POST"):
            assert client.generic(method, f"/accounts/admin/{page}/").status_code == 403


def test_a_failed_or_overdue_backup_is_a_problem(admin, data_dir):
    Player.objects.update(created_at=timezone.now() - timedelta(days=3))
    assert problems(admin) == {"backup"}
    backups.folder().path.mkdir()
    backups.folder().path_for(timezone.now() - timedelta(days=3)).touch()
    assert problems(admin) == {"backup"}
    backups.folder().path_for(timezone.now()).touch()
    assert problems(admin) == set()
    BackupStatus("The drive is gone.", timezone.now()).write(data_dir)
    assert checks(admin)["backup"].advice == "The drive is gone."
    assert "The last try failed" in admin.get("/").text
    assert "The last try failed" not in client_as(Role.GM, "GM").get("/").text


@pytest.mark.parametrize(
    ("days_left", "is_renewed", "error", "is_problem"),
    [
        (20, False, "", False),
        (10, False, "", True),
        (10, True, "", False),
        (25, True, "No DNS record.", True),
        (-1, True, "", True),
    ],
)
def test_a_certificate_is_a_problem_when_nobody_will_replace_it_in_time(
    admin, data_dir, days_left, is_renewed, error, is_problem
):
    CertificateStatus(timezone.now() + timedelta(days_left), is_renewed, error).write(data_dir)
    assert ("certificate" in problems(admin)) == is_problem


def test_a_full_disk_a_dead_mail_server_and_a_stuck_event_are_problems(
    admin, settings, monkeypatch
):
    usage = shutil.disk_usage(".")._replace(total=10**11, free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    OutboxEvent.objects.create(name="MatchFinished", body="{}", consumer="stats", is_set_aside=True)
    assert problems(admin) == {"disk", "mail", "services"}


def test_a_report_waits_for_an_admin_and_is_no_fault(admin, guest):
    everyone = chat.ChatChannel(chat.ChatScope.EVERYONE)
    bus.ask(chat.SendMessage(guest(), everyone, "rude", None))
    bus.ask(chat.ReportMessage(guest(), everyone, ChatMessage.objects.get().id))
    assert checks(admin)["reports"].verdict is Verdict.NOTICE


def test_a_failure_that_cannot_be_written_down_is_shown_and_mailed_once(
    admin, settings, monkeypatch, mailoutbox
):
    settings.EMAIL_HOST = "mail.example.org"
    monkeypatch.setattr(backups, "runner", backups.BackupRunner())
    monkeypatch.setattr(BackupStatus, "write", lambda *_: False)
    for _ in range(2):
        backups._record("The disk is full.")
    assert (len(mailoutbox), checks(admin)["backup"].advice) == (1, "The disk is full.")

"""Decides when the next automatic backup is due, and has another process make it."""

import atexit
import logging
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from threading import Lock, Thread

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import connection
from django.utils import timezone

from fliperama import bus
from fliperama.bus.transport import get_transport
from fliperama.contracts.matches import CountHostedMatches
from fliperama.contracts.social import ListOnline
from fliperama.runtime import branding
from fliperama.runtime.backup_archive import NotQuiet
from fliperama.runtime.backup_folder import BackupFolder
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.status_files import BackupStatus
from fliperama.services.accounts import mail
from fliperama.services.accounts.models import HostingSettings, User

INTERVAL = timedelta(days=1)
RETRY = timedelta(hours=1)
QUIET_CHECKS = 10
"""A cluster's backup pauses the arcade, so it waits until nobody has been on for these minutes."""

logger = logging.getLogger(__name__)


def folder() -> BackupFolder:
    return folder_in(HostingSettings.current().backup_folder)


def folder_in(chosen: str) -> BackupFolder:
    return BackupFolder.of(settings.CONFIG.data_dir, chosen, settings.SECRET_KEY)


def status() -> BackupStatus:
    return runner.unsaved_status or BackupStatus.read(settings.CONFIG.data_dir)


class BackupRunner:
    def __init__(self) -> None:
        self.is_asked_for = False
        """Whether an admin's request is waiting for a cluster's matches to end."""
        self.unsaved_status: BackupStatus | None = None
        """What a full disk has kept out of the status file."""
        self._running = Lock()
        self._quiet_checks = 0

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def ask(self) -> None:
        self.is_asked_for = True
        self.start_if_due()

    def start_if_due(self) -> None:
        if not (self.is_asked_for or _is_due()) or not self._may_start():
            return
        target = folder()
        if self._running.acquire(blocking=False):
            Thread(target=self._run, args=[target], name="backup", daemon=True).start()

    def _may_start(self) -> bool:
        if not get_transport().is_distributed:
            return True
        is_playing = bus.ask(CountHostedMatches())
        self._quiet_checks = 0 if is_playing or bus.ask(ListOnline()) else self._quiet_checks + 1
        return not is_playing and (self.is_asked_for or self._quiet_checks >= QUIET_CHECKS)

    def _run(self, target: BackupFolder) -> None:
        was_asked_for, self.is_asked_for, self._quiet_checks = self.is_asked_for, False, 0
        try:
            code, said = _run_command(target)
            if code == NotQuiet.EXIT_CODE:
                self.is_asked_for |= was_asked_for
            else:
                _record(said or f"It stopped with the code {code}." if code else "")
        finally:
            self._running.release()
            connection.close()


runner = BackupRunner()


@every(seconds=60)
def back_up_when_due() -> None:
    runner.start_if_due()


def _is_due() -> bool:
    last, now = status(), timezone.now()
    if last.error and last.tried_at:
        return now - last.tried_at >= RETRY
    return not any(timedelta() <= now - each.made_at < INTERVAL for each in folder().backups())


def _run_command(target: BackupFolder) -> tuple[int, str]:
    """Returns the exit code, and the last line of what it complained of."""
    command = [sys.executable, "-m", "fliperama", "add-backup", str(target.path)]
    command += ["--data-dir", str(settings.CONFIG.data_dir)]
    try:
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as process:
            atexit.register(process.terminate)
            said = process.communicate()[1]
            atexit.unregister(process.terminate)
    except OSError as error:
        return 1, f"Its process could not be started ({error.strerror})."
    return process.returncode, said.strip().rpartition("\n")[2].removeprefix("Error: ")


def _record(error: str) -> None:
    is_first_failure = error and not status().error
    latest = BackupStatus(error, timezone.now())
    runner.unsaved_status = None if latest.write(settings.CONFIG.data_dir) else latest
    if error:
        logger.error("The automatic backup failed: %s", error)
    if is_first_failure and mail.is_configured():
        subject = f"{branding.current().name}: the backup failed"
        text = f"{error}\n\nIt is tried again every hour. The admin page says when it has worked.\n"
        admins = filter(None, (admin.mailbox for admin in User.objects.admins()))
        with suppress(OSError):
            send_mass_mail([(subject, text, None, [address]) for address in admins])

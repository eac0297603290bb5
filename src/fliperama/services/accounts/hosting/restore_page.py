"""The page behind the setup link on which a new arcade takes over a backup."""

import shutil
import signal
from threading import Lock, Timer

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from fliperama.runtime import backup_archive
from fliperama.runtime.backup_archive import BackupError
from fliperama.runtime.staged_restore import StagedRestore
from fliperama.services.accounts import recovery
from fliperama.services.accounts.models import AccessPolicy, Player
from fliperama.services.accounts.pages.decorators import AccountRequest

RESTART_AFTER_S = 1
"""The answer goes out first."""

_one_at_a_time = Lock()


def restore(request: AccountRequest, token: str) -> HttpResponse:
    with _one_at_a_time:
        if not recovery.is_valid_setup_token(AccessPolicy.current(), token):
            return render(request, "account/setup_invalid.html", status=404)
        staged = StagedRestore(settings.CONFIG.data_dir)
        context: dict[str, object] = {"needs_command": bool(settings.CONFIG.database_url)}
        if request.method == "POST" and not (context["needs_command"] or request.is_exposed):
            try:
                context |= _take_step(request, staged)
            except (BackupError, OSError) as error:
                staged.discard()
                context["problem"] = str(error)
        context["is_restarting"] = staged.is_ready
    return render(
        request, "hosting/restore.html", context, status=400 if "problem" in context else 200
    )


def _take_step(request: AccountRequest, staged: StagedRestore) -> dict[str, object]:
    if staged.is_ready:
        return {}
    if upload := request.FILES.get("backup"):
        staged.begin()
        with staged.upload.open("wb") as file:
            shutil.copyfileobj(upload, file)
        with backup_archive.reading(staged.upload) as reader:
            rows = {table.model: table.rows for table in reader.manifest.tables}
        found = {
            "players": rows.get("accounts.player", 0),
            "matches": rows.get("stats.recordedmatch", 0),
            "songs": rows.get("songs.song", 0),
        }
        return {"found": found, "players_here": Player.objects.count()}
    if "confirmed" not in request.POST or not staged.upload.exists():
        raise BackupError(_("Choose the backup's file."))
    staged.load()
    Timer(RESTART_AFTER_S, signal.raise_signal, [signal.SIGINT]).start()
    return {}

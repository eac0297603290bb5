"""The admins' pages for backups: the list, the folder, making one now, and downloading."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from tempfile import TemporaryFile

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from fliperama.bus.transport import get_transport
from fliperama.contracts.moderation import ModerationAction
from fliperama.runtime import backup_archive
from fliperama.services.accounts.hosting import backups
from fliperama.services.accounts.models import HostingSettings
from fliperama.services.accounts.moderation import log
from fliperama.services.accounts.pages import fields
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins


class FolderForm(forms.Form):
    folder = forms.CharField(
        label=_("Another folder"),
        help_text=_(
            "Its full path on the server, best on another disk. Empty means the data folder."
        ),
        max_length=1000,
        required=False,
    )

    def clean_folder(self) -> str:
        if not (typed := self.cleaned_data["folder"].strip('"')):
            return ""
        path = Path(typed)
        try:
            if not (path.is_absolute() and path.is_dir()):
                raise ValidationError(_("The server has no such folder. Give its full path."))
            # Some of the data folder is served to everyone.
            if path.resolve().is_relative_to(settings.CONFIG.data_dir.resolve()):
                raise ValidationError(_("That is in the data folder. Leave this empty to use it."))
            own = backups.folder_in(str(path)).path
            own.mkdir(mode=0o700, exist_ok=True)
            TemporaryFile(dir=own).close()
        except OSError:
            raise ValidationError(_("The arcade may not write there. Choose another.")) from None
        return str(path)


@for_admins
def manage(request: AccountRequest) -> HttpResponse:
    if "now" in request.POST:
        backups.runner.ask()
        return redirect(request.path)
    chosen = HostingSettings.current().backup_folder
    form = FolderForm(fields.post_data(request), initial={"folder": chosen})
    if form.is_valid():
        with transaction.atomic():
            HostingSettings.change(backup_folder=form.cleaned_data["folder"])
            log.record(ModerationAction.BACKUP_FOLDER_SET, request.actor.player_id)
        backups.runner.ask()
        return redirect(f"{request.path}?saved")
    runner, folder = backups.runner, backups.folder()
    context = {
        "is_running": runner.is_running,  # Read first, so that a backup that has ended is listed.
        "is_waiting": runner.is_asked_for,
        "form": form,
        "folder": folder,
        "backups": folder.backups(),
        "status": backups.status(),
        "is_cluster": get_transport().is_distributed,
    }
    return render(request, "hosting/backups.html", context)


@for_admins
def download(request: AccountRequest, name: str) -> HttpResponseBase:
    backup = next((each for each in backups.folder().backups() if each.path.name == name), None)
    if backup is None:
        raise Http404
    form = fields.PasswordConfirmedForm(request, request.account)
    if not request.is_exposed and form.is_valid():
        try:
            with backup_archive.reading(backup.path):
                log.record(ModerationAction.BACKUP_DOWNLOADED, request.actor.player_id)
        except (backup_archive.BackupError, OSError) as error:
            form.add_error(None, str(error))
        else:
            headers = {"Content-Disposition": f'attachment; filename="{name}"'}
            pieces = _off_the_loop(_whole(backup.path))
            return StreamingHttpResponse(pieces, content_type="application/zip", headers=headers)
    context = {"form": form, "backup": backup}
    return render(
        request, "hosting/download.html", context, status=403 if request.is_exposed else 200
    )


def _whole(path: Path) -> Iterator[bytes]:
    with backup_archive.reading(path, verifies=False) as reader:
        yield from reader.whole()


async def _off_the_loop(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Django would read a plain iterator into memory whole."""
    while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
        yield piece

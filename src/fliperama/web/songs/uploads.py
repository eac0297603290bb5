"""Receives files from the drop zone, and shows how their charting is going."""

from uuid import UUID

import msgspec
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from fliperama import bus
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.songs import (
    PIECE_BYTES,
    AddUploadPiece,
    CancelJob,
    FinishUpload,
    GetJob,
    JobStep,
    StartUpload,
    UploadFileInfo,
)
from fliperama.frontend.proxies import is_local
from fliperama.frontend.visitors import WebRequest, admit
from fliperama.web.redirects import go
from fliperama.web.songs import labels

SHOWN_WHILE_WORKING = 5


@require_POST
def start(request: WebRequest) -> HttpResponse:
    try:
        files = msgspec.json.decode(request.body, type=tuple[UploadFileInfo, ...])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal(RefusalReason.BAD_UPLOAD) from None
    job_id = bus.ask(StartUpload(admit(request), files, is_local(request)))
    return JsonResponse({"url": reverse("upload", args=[job_id]), "pieceBytes": PIECE_BYTES})


@require_POST
def add_piece(request: WebRequest, job_id: UUID, number: int) -> HttpResponse:
    if request.content_type != "application/octet-stream":
        raise Refusal(RefusalReason.BAD_UPLOAD)
    bus.ask(AddUploadPiece(admit(request), job_id, number, request.body))
    return HttpResponse(status=204)


@require_POST
def finish(request: WebRequest, job_id: UUID) -> HttpResponse:
    bus.ask(FinishUpload(admit(request), job_id))
    return HttpResponse(status=204)


@require_POST
def cancel(request: WebRequest, job_id: UUID) -> HttpResponse:
    bus.ask(CancelJob(admit(request), job_id))
    return go(request, reverse("songs"))


@require_safe
def page(request: WebRequest, job_id: UUID) -> HttpResponse:
    """One song that has come out well needs no report: its own page names any unused files."""
    job = bus.ask(GetJob(request.actor, job_id))
    is_done, findings = job.step is JobStep.DONE, job.findings
    if is_done and len(findings) == 1 and findings[0].song_id:
        query = {"again": "1"} if findings[0].is_duplicate else request.GET.dict()
        query |= {"upload": str(job.id)} if job.unused.count else {}
        return go(request, reverse("song", args=[findings[0].song_id], query=query))
    shown = (
        sorted(findings, key=lambda finding: finding.flaw is None)
        if is_done
        else findings[-SHOWN_WHILE_WORKING:]
    )
    context = {
        "job": job,
        "findings": [(finding, labels.flaw(finding)) for finding in shown],
        "added": [str(f.song_id) for f in findings if f.song_id and not f.is_duplicate],
        "refused": sum(finding.flaw is not None for finding in findings),
    }
    return render(request, "songs/_job.html" if request.htmx else "songs/job.html", context)

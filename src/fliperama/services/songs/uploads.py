"""Takes files in, piece by piece, and tells their sender how the job is going."""

from datetime import timedelta
from math import ceil
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.songs import (
    MAX_FILES,
    MAX_TITLE_LENGTH,
    MB,
    PIECE_BYTES,
    PIECE_PREFIX,
    AddUploadPiece,
    CancelJob,
    FinishUpload,
    GetJob,
    GetUploadStatus,
    JobInfo,
    JobStep,
    StartUpload,
    UploadStatus,
)
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.songs import file_store, quotas
from fliperama.services.songs.importers.limits import MAX_UPLOAD_BYTES
from fliperama.services.songs.models import FileReference, Job, Song

MAX_UNFINISHED = 5
JOBS_PER_PLAYER = RateLimiter("song-jobs", 200, 3600)
PIECES_PER_QUOTA_CHECK = 16
UPLOAD_TIMEOUT = timedelta(minutes=5)
REPORTS_KEPT = timedelta(days=1)


@handles(GetUploadStatus)
def get_upload_status(request: GetUploadStatus) -> UploadStatus:
    actor = request.actor
    jobs = unfinished().filter(player_id=actor.player_id) if actor else Job.objects.none()
    infos = [job.info() for job in jobs.exclude(step=JobStep.RECEIVING).order_by("created_at")]
    limits = quotas.current()
    own = Song.objects.filter(owner_id=actor.player_id) if actor else Song.objects.none()
    count, size = own.count(), quotas.stored_bytes(own)
    is_admin = actor is not None and actor.role is Role.ADMIN
    is_used = not is_admin and quotas.is_exceeded(limits, count + 1, size + 1)
    may_upload = limits.uploaders.include(actor, request.is_local)
    return UploadStatus(may_upload, infos, limits, count, ceil(size / MB), is_used)


@handles(StartUpload)
@transaction.atomic
def start_upload(request: StartUpload) -> UUID:
    actor, size = request.actor, sum(file.size for file in request.files)
    if not quotas.current().uploaders.include(actor, request.is_local):
        raise Refusal(Reason.NOT_ALLOWED)
    if not request.files or any(file.size < 0 for file in request.files):
        raise Refusal(Reason.BAD_UPLOAD)
    if size > MAX_UPLOAD_BYTES or len(request.files) > MAX_FILES:
        raise Refusal(Reason.UPLOAD_TOO_LARGE)
    advisory_lock(quotas.LOCK)
    if reason := quotas.refusal_reason(
        actor.player_id, actor.role is Role.ADMIN, size, unfinished()
    ):
        raise Refusal(reason)
    work = {"files": msgspec.to_builtins(request.files), "size": size, "step": JobStep.RECEIVING}
    others = f" + {len(request.files) - 1}" if len(request.files) > 1 else ""
    return open_job(actor, request.files[0].name[-MAX_TITLE_LENGTH:] + others, **work).id


@handles(AddUploadPiece)
def add_piece(request: AddUploadPiece) -> None:
    data, number = PIECE_PREFIX + request.data, request.number
    digest = file_store.digest_of(data)
    with transaction.atomic():
        job = _find(request.actor, request.job_id, Job.objects.select_for_update().defer("files"))
        due = min(PIECE_BYTES, job.size - number * PIECE_BYTES)
        earlier = job.references.filter(number=number).first() if number >= 0 and due > 0 else None
        is_valid = number >= 0 and 0 < due == len(request.data) and job.step == JobStep.RECEIVING
        if not is_valid or (earlier and earlier.digest != digest):
            raise Refusal(Reason.BAD_UPLOAD)
        if earlier is None:
            is_check_due = (
                job.references.count() % PIECES_PER_QUOTA_CHECK == PIECES_PER_QUOTA_CHECK - 1
            )
            if is_check_due and not quotas.has_room(due, unfinished()):
                raise Refusal(Reason.LIBRARY_FULL)
            file_store.add_reference(digest, job=job, number=number)
            Job.objects.filter(id=job.id).update(touched_at=timezone.now())
    file_store.write(data)


@handles(FinishUpload)
@transaction.atomic
def finish_upload(request: FinishUpload) -> None:
    job = _find(request.actor, request.job_id, Job.objects.select_for_update())
    if job.step == JobStep.RECEIVING:
        if job.references.count() != ceil(job.size / PIECE_BYTES):
            raise Refusal(Reason.BAD_UPLOAD)
        job.step = JobStep.WAITING
        job.save()


@handles(GetJob)
def get_job(request: GetJob) -> JobInfo:
    return _find(request.actor, request.job_id, Job.objects.all()).info()


@handles(CancelJob)
def cancel_job(request: CancelJob) -> None:
    with transaction.atomic():
        job = _find(request.actor, request.job_id, Job.objects.select_for_update())
        close(Job.objects.filter(id=job.id))
    file_store.sweep()


@every(seconds=30, is_deadline=True)
@transaction.atomic
def clear_old_jobs() -> None:
    now = timezone.now()
    Job.objects.filter(step=JobStep.RECEIVING, touched_at__lt=now - UPLOAD_TIMEOUT).delete()
    Job.objects.filter(step=JobStep.DONE, touched_at__lt=now - REPORTS_KEPT).delete()


def unfinished() -> QuerySet[Job]:
    return Job.objects.exclude(step=JobStep.DONE)


def open_job(actor: Actor, name: str, **work: object) -> Job:
    advisory_lock(f"songs.jobs.{actor.player_id}")
    own = Job.objects.filter(player_id=actor.player_id)
    has_too_many = own.exclude(step=JobStep.DONE).count() >= MAX_UNFINISHED
    if has_too_many or not JOBS_PER_PLAYER.try_spend(actor.player_id):
        raise Refusal(Reason.TOO_MANY_UPLOADS)
    is_admins = actor.role is Role.ADMIN
    return Job.objects.create(player_id=actor.player_id, is_admins=is_admins, name=name, **work)


def close(jobs: QuerySet[Job]) -> None:
    """Ends the jobs and releases their files. Only their reports stay."""
    FileReference.objects.filter(job__in=jobs).update(job=None)
    jobs.update(step=JobStep.DONE, files=[], touched_at=timezone.now())


def _find(actor: Actor | None, job_id: UUID, among: QuerySet[Job]) -> Job:
    if actor and (job := among.filter(id=job_id, player_id=actor.player_id).first()):
        return job
    raise Refusal(Reason.NO_SUCH_UPLOAD)

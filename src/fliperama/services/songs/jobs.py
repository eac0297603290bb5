"""Claims waiting jobs, and gives each a thread that follows its worker process."""

import errno
import logging
import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from threading import Thread

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from fliperama.bus import every
from fliperama.bus.turns import take_turn
from fliperama.contracts.song_faults import SongFault
from fliperama.contracts.songs import JobStep
from fliperama.services.songs import files, mp3_fallbacks
from fliperama.services.songs.job_attempt import JobAttempt, JobRevoked, folder_name
from fliperama.services.songs.models import Job

AT_ONCE = 2
"""In each process. A player has one at a time, so a pack leaves room for other people's songs."""
CLAIM = timedelta(seconds=20)
MAX_ATTEMPTS = 4

logger = logging.getLogger(__name__)
_threads: list[Thread] = []


@every(seconds=0)
def start_waiting_jobs() -> None:
    _threads[:] = [thread for thread in _threads if thread.is_alive()]
    # A match may be waiting for a copy, so that starts even when uploads have every thread.
    while job := claim(copies_only=len(_threads) >= AT_ONCE):
        _threads.append(Thread(target=_work_apart, args=[job], name="songs", daemon=True))
        _threads[-1].start()


def claim(copies_only: bool = False) -> Job | None:
    """The oldest that waits, or whose process has died."""
    lately = timezone.now() - CLAIM
    busy = Job.objects.filter(step=JobStep.WORKING, touched_at__gte=lately).values("player_id")
    due = Job.objects.filter(
        Q(step=JobStep.WAITING) | Q(step=JobStep.WORKING), ~Q(player_id__in=busy)
    )
    if copies_only:
        due = due.filter(player_id=mp3_fallbacks.JOB_OWNER)
    if not due.exists():
        return None
    with transaction.atomic():
        take_turn("songs.claims")
        if job := due.select_for_update().order_by("created_at").first():
            job.step, job.attempt, job.touched_at = JobStep.WORKING, job.attempt + 1, timezone.now()
            job.save()
        return job


def work(job: Job) -> None:
    shift = JobAttempt(job)
    with suppress(JobRevoked):
        try:
            shift.work() if job.attempt <= MAX_ATTEMPTS else shift.end(SongFault.FAILED)
        except FileNotFoundError:  # A piece is gone, as in a backup from the middle of an upload.
            shift.end(SongFault.CUT_OFF)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            shift.end(SongFault.NO_ROOM)
    while files.sweep():
        pass


@every(seconds=30)
def clear_scratch() -> None:
    """What a process that was killed has left."""
    folders = list(Path(settings.SCRATCH_DIR).glob("*"))
    working = Job.objects.filter(step=JobStep.WORKING).values_list("id", "attempt")
    in_use = {folder_name(*claimed) for claimed in working} if folders else set()
    for folder in folders:
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def _work_apart(job: Job) -> None:
    try:
        work(job)
    except Exception:
        logger.exception("Job %s failed, and will be tried again", job.id)
    finally:
        connection.close()

"""One attempt at a job: lays its files out, follows the worker, and records each song's fate.

Each song is committed with its finding, so another attempt carries on from the next.
"""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus.transport import carrier
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.song_faults import SongFault
from fliperama.contracts.songs import (
    ImportResult,
    JobChanged,
    JobStep,
    TimingCorrection,
    UploadFileInfo,
)
from fliperama.services.songs import files, mp3_fallbacks, saving, uploads, worker_runner
from fliperama.services.songs.models import Job
from fliperama.services.songs.worker_limits import OverLimit
from fliperama.services.songs.worker_protocol import (
    Mp3Ready,
    SongFailed,
    SongReady,
    TaskFinished,
    TaskProgress,
    WorkerTask,
)

REPORT_S = 0.25


class JobRevoked(Exception):
    """The job has been cancelled, or given to another process."""


def folder_name(job_id: object, attempt: int) -> str:
    return f"{job_id}.{attempt}"


class JobAttempt:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._ours = Job.objects.filter(id=job.id, attempt=job.attempt, step=JobStep.WORKING)
        self._scratch = Path(settings.SCRATCH_DIR, folder_name(job.id, job.attempt))
        self._reported_at = 0.0

    def work(self) -> None:
        self._scratch.mkdir(parents=True)
        try:
            laid_out = self._lay_out()
            while not self._follow_a_worker(laid_out):
                pass
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self.end()

    def end(self, flaw: SongFault | None = None) -> None:
        with self._turn() as job:
            if flaw:
                self._record(job, ImportResult(job.name, flaw=flaw))
            uploads.close(self._ours)
            bus.push(player_topic(job.player_id), JobChanged())

    def _lay_out(self) -> list[tuple[str, str]]:
        job = self._job
        if job.song:
            sent, digests = [UploadFileInfo("song", job.song.size)], job.song.pieces
        else:
            sent = msgspec.convert(job.files, list[UploadFileInfo])
            pieces = job.holds.exclude(number=None).order_by("number")
            digests = list(pieces.values_list("digest", flat=True))
        stream, rest = files.read_pieces(digests), b""
        for number, file in enumerate(sent):
            with (self._scratch / str(number)).open("wb") as copy:
                while missing := file.size - copy.tell():
                    if not (rest := rest or next(stream, b"")):
                        raise FileNotFoundError(file.name)
                    rest = rest[copy.write(rest[:missing]) :]
                    self._report()
        return [(file.name, str(self._scratch / str(n))) for n, file in enumerate(sent)]

    def _follow_a_worker(self, laid_out: list[tuple[str, str]]) -> bool:
        """Returns whether the job is over. A song that kills the worker is the only one lost."""
        tuning = msgspec.convert(self._job.tuning or {}, TimingCorrection)
        wants_mp3 = self._job.player_id == mp3_fallbacks.JOB_OWNER
        order = WorkerTask(laid_out, str(self._scratch), len(self._job.findings), tuning, wants_mp3)
        in_hand, flaw = "", SongFault.FAILED
        try:
            with closing(worker_runner.carry_out(order)) as words:
                for word in words:
                    if isinstance(word, TaskFinished):
                        with self._turn():
                            self._ours.update(unused=msgspec.to_builtins(word.unused))
                        return True
                    if isinstance(word, TaskProgress):
                        in_hand, self._job.percent = word.name, word.percent
                    elif isinstance(word, Mp3Ready):
                        self._keep_copy(Path(word.path))
                    elif isinstance(word, SongReady | SongFailed):
                        self._settle(word)
                        in_hand = ""
                    self._report()
        except OverLimit:
            flaw = SongFault.OVER_LIMIT
        self._settle(SongFailed(in_hand or self._job.name, flaw))
        self._clear_leftovers(laid_out)
        return not in_hand

    def _clear_leftovers(self, laid_out: list[tuple[str, str]]) -> None:
        """What a worker that died has left would count against the next one."""
        for path in set(self._scratch.iterdir()) - {Path(path) for _, path in laid_out}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _settle(self, word: SongReady | SongFailed) -> None:
        if isinstance(word, SongFailed):
            with self._turn() as job:
                self._record(
                    job,
                    ImportResult(
                        job.name if job.song_id else word.name, flaw=word.flaw, detail=word.detail
                    ),
                )
            return
        stored = saving.store(self._job, word, self._keep)
        shutil.rmtree(word.folder)
        with self._turn() as job:
            shelve = saving.chart_again if job.song_id else saving.add_song
            self._record(job, shelve(job, word, stored))
            job.holds.filter(number=None).update(job=None)
        files.sweep()

    def _keep_copy(self, path: Path) -> None:
        pieces = saving.store_pieces(path, self._keep)
        with self._turn() as job:
            assert job.song_id is not None
            mp3_fallbacks.keep(job.song_id, pieces, path.stat().st_size)

    def _keep(self, data: bytes) -> str:
        digest = files.digest_of(data)
        with self._turn():
            files.hold(digest, job=self._job)
        return files.write(data)

    def _record(self, job: Job, finding: ImportResult) -> None:
        self._job.findings = [*job.findings, msgspec.to_builtins(finding)]
        self._ours.update(findings=self._job.findings)

    def _report(self) -> None:
        if time.monotonic() - self._reported_at >= REPORT_S:
            with self._turn() as job:
                if self._ours.exclude(percent=self._job.percent).update(percent=self._job.percent):
                    bus.push(player_topic(job.player_id), JobChanged())
            self._reported_at = time.monotonic()

    @contextmanager
    def _turn(self) -> Iterator[Job]:
        """A transaction in which the job is still ours. Each one renews the claim."""
        while carrier().is_held:  # For a backup.
            time.sleep(REPORT_S)
        with transaction.atomic():
            if not self._ours.update(touched_at=timezone.now()):
                raise JobRevoked
            yield self._ours.defer("files").get()

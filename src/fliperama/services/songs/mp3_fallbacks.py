"""Keeps MP3 copies of Ogg songs, for browsers that cannot decode Ogg.

New songs are stored as MP3, but an older library may hold Ogg.

A job makes a copy when it is first asked for. The copies are a cache with a size limit of its own,
so they count against no quota.
"""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.songs import MB, AudioFile, FallbackAudio, FindFallbackAudio, JobStep
from fliperama.runtime.locks import advisory_lock
from fliperama.services.songs import library
from fliperama.services.songs.models import FallbackCopy, FileReference, Job, Song

MAX_TOTAL_BYTES = 1_000 * MB
RETRY_AFTER = timedelta(minutes=1)
JOB_OWNER = UUID(int=0)
"""The player id of every job that makes a copy. So these run one at a time, in nobody's list."""
LOCK = "songs.fallbacks"


@handles(FindFallbackAudio)
def find_fallback(request: FindFallbackAudio) -> FallbackAudio:
    song = library.audible(request.actor, Song.objects.filter(audio=request.digest))
    if song.media_type != "audio/ogg":
        return FallbackAudio(AudioFile(song.media_type, song.size, song.pieces))
    return _existing(song) or _request_copy(song)


def keep(song_id: int, pieces: Sequence[str], size: int) -> None:
    """Call it in a transaction. Records a copy, and deletes the oldest that no longer fit."""
    _, is_new = FallbackCopy.objects.get_or_create(
        song_id=song_id, defaults={"pieces": pieces, "size": size}
    )
    if is_new:
        FileReference.objects.bulk_create(
            FileReference(digest=digest, song_id=song_id) for digest in set(pieces)
        )
    for older in FallbackCopy.objects.exclude(song_id=song_id).order_by("-id"):
        size += older.size
        if size > MAX_TOTAL_BYTES:
            older.delete()
            FileReference.objects.filter(song_id=older.song_id, digest__in=older.pieces).update(
                song=None
            )


def _existing(song: Song) -> FallbackAudio | None:
    """Songs with the same audio share a copy."""
    # Jobs are read first, so that one which ends meanwhile is seen either as a job or as its copy.
    jobs = list(Job.objects.filter(player_id=JOB_OWNER, song__audio=song.audio))
    if copy := FallbackCopy.objects.filter(song__audio=song.audio).first():
        return FallbackAudio(AudioFile("audio/mpeg", copy.size, copy.pieces))
    if any(job.step != JobStep.DONE for job in jobs):
        return FallbackAudio(is_pending=True)
    lately = timezone.now() - RETRY_AFTER
    has_failed = any(job.results and job.touched_at > lately for job in jobs)
    return FallbackAudio() if has_failed else None


@transaction.atomic
def _request_copy(song: Song) -> FallbackAudio:
    advisory_lock(LOCK)
    if found := _existing(song):
        return found
    if Song.objects.select_for_update().filter(id=song.id).first():  # It may have been removed.
        Job.objects.create(player_id=JOB_OWNER, name=song.title, song=song, step=JobStep.WAITING)
    return FallbackAudio(is_pending=True)

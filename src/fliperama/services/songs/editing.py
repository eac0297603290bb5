"""Naming, retuning, publishing and removing a song."""

from itertools import pairwise
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.charts import MAX_SONG_MS
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.songs import (
    MAX_OFFSET_MS,
    MAX_TITLE_LENGTH,
    TAPS,
    TEMPOS,
    ChangeSong,
    JobStep,
    PublishSong,
    RemoveSong,
    TimingCorrection,
    TracksRemoved,
)
from fliperama.contracts.text import tidy_name
from fliperama.services.songs import files, library, saving, uploads
from fliperama.services.songs.chart_sets import ChartSummary
from fliperama.services.songs.models import Job, Song

MAX_VERSIONS = 100


@handles(ChangeSong)
def change_song(request: ChangeSong) -> UUID | None:
    actor, tuning = request.actor, request.tuning
    song = library.find(actor, Song.objects.filter(id=request.song_id))
    if not song.may_be_changed_by(actor):
        raise Refusal(RefusalReason.NOT_YOUR_SONG)
    title, artist = (tidy_name(name, MAX_TITLE_LENGTH) for name in (request.title, request.artist))
    if not title or (request.artist.strip() and not artist):
        raise Refusal(RefusalReason.BAD_TITLE)
    needs_job = bool(tuning.bpm is not None or tuning.taps_ms)
    if not _is_sound(tuning) or (needs_job and song.is_imported):
        raise Refusal(RefusalReason.BAD_TUNING)
    with transaction.atomic():
        song = _locked(song.id)
        if (needs_job or tuning.offset_ms != song.offset_ms) and song.version >= MAX_VERSIONS:
            raise Refusal(RefusalReason.TOO_MANY_VERSIONS)
        song.name(title, artist)
        song.save()
        if needs_job:
            work = {"song": song, "tuning": msgspec.to_builtins(tuning), "step": JobStep.WAITING}
            return uploads.open_job(actor, title, **work).id
        if tuning.offset_ms != song.offset_ms:
            _nudge(song, tuning.offset_ms)
    return None


@handles(PublishSong)
def publish_song(request: PublishSong) -> None:
    request.actor.require(Role.ADMIN)
    songs = Song.objects.filter(id=request.song_id)
    if not songs.update(is_published=request.is_published):
        raise Refusal(RefusalReason.NO_SUCH_SONG)


@handles(RemoveSong)
def remove_song(request: RemoveSong) -> None:
    song = library.find(request.actor, Song.objects.filter(id=request.song_id))
    if not song.may_be_removed_by(request.actor):
        raise Refusal(RefusalReason.NOT_YOUR_SONG)
    with transaction.atomic():
        remove(Song.objects.filter(id=song.id))
    files.sweep()


def remove(songs: QuerySet[Song]) -> None:
    """Jobs are locked before their songs, as those who work on them do."""
    list(Job.objects.select_for_update().filter(song__in=songs).order_by("id"))
    for song in songs.select_for_update().order_by("id"):
        bus.publish(TracksRemoved(song.id))
        song.delete()


def _is_sound(tuning: TimingCorrection) -> bool:
    taps = tuning.taps_ms
    return (
        abs(tuning.offset_ms) <= MAX_OFFSET_MS
        and (tuning.bpm is None or TEMPOS[0] <= tuning.bpm <= TEMPOS[1])
        and (not taps or TAPS[0] <= len(taps) <= TAPS[1])
        and all(a < b for a, b in pairwise((-1, *taps, MAX_SONG_MS)))
    )


def _locked(song_id: int) -> Song:
    if song := Song.objects.select_for_update().filter(id=song_id).first():
        return song
    raise Refusal(RefusalReason.NO_SUCH_SONG)


def _nudge(song: Song, offset_ms: int) -> None:
    charts = list(song.charts.filter(version=song.version))
    song.offset_ms = offset_ms
    labels = [ChartSummary(c.name, c.author, c.level, c.note_count) for c in charts]
    saving.add_version(song, charts[0].edition, labels)

"""A player's songs: exporting them, and forgetting them."""

from typing import Any
from uuid import UUID

import msgspec

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.charts import audio_path
from fliperama.contracts.songs import ExportSongData, FindSongOwners
from fliperama.services.songs import editing, uploads
from fliperama.services.songs.models import Job, Song


@handles(ExportSongData)
def export_song_data(request: ExportSongData) -> list[dict[str, Any]]:
    fields = ("id", "title", "artist", "is_published", "size", "added_at", "audio")
    songs = Song.objects.filter(owner_id=request.actor.player_id).order_by("id").values(*fields)
    return [msgspec.to_builtins({**song, "audio": audio_path(song["audio"])}) for song in songs]


@handles(FindSongOwners)
def find_song_owners(request: FindSongOwners) -> frozenset[UUID]:
    # Jobs are read first, so that one which turns into a song meanwhile is seen as one of the two.
    jobs = uploads.unfinished().filter(player_id__in=request.player_ids)
    uploaders = frozenset(jobs.values_list("player_id", flat=True))
    songs = Song.objects.filter(owner_id__in=request.player_ids)
    return uploaders.union(filter(None, songs.values_list("owner_id", flat=True).distinct()))


@consumes(PlayerDeleted, "songs")
def forget(event: PlayerDeleted) -> None:
    """Songs that an admin has published stay, with no owner."""
    Job.objects.filter(player_id=event.player_id).delete()
    theirs = Song.objects.filter(owner_id=event.player_id)
    editing.remove(theirs.filter(is_published=False))
    theirs.update(owner_id=None)

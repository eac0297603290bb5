"""The library of songs: uploading, result and changing them."""

from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Annotated, Any
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import IdempotentRequest, Request, Update
from fliperama.contracts.song_faults import ChartOmission, SongFault, SongWarning, UnusedFiles

MB = 1024 * 1024
PIECE_BYTES = 640 * 1024
"""Files travel and are stored in pieces, each of which fits in a message."""
PIECE_PREFIX = b"song\n"
"""Prefixes each stored piece, so that no upload can have the hash of a replay or an avatar."""
PEAKS_PER_SECOND = 100
MAX_TITLE_LENGTH = 200
MAX_SEARCH_LENGTH = 100
MAX_LISTED_SONGS = 5_000
MAX_FILES = 4_000
MAX_OFFSET_MS = 2_000
BPM_RANGE = (30, 400)
TAP_COUNT_RANGE = (4, 200)


# Finding


class ChartInfo(Struct, frozen=True):
    material: MaterialRef
    index: int
    """Its place among the song's charts, which is the same in every version."""
    level: int
    version: int
    note_count: int


class SongInfo(Struct, frozen=True):
    id: int
    title: str
    artist: str
    owner_id: UUID | None
    is_published: bool
    audio: str
    length_ms: int
    preview_ms: int
    bpm: float
    added_at: datetime
    charts: tuple[ChartInfo, ...]
    """Those of the current version, easiest first."""


class SongFilter(StrEnum):
    ALL = "all"
    MINE = "mine"
    PUBLISHED = "published"
    PRIVATE = "private"


class SongOrder(StrEnum):
    NEWEST = "newest"
    TITLE = "title"
    ARTIST = "artist"
    TEMPO = "tempo"
    LENGTH = "length"


class SongPage(Struct, frozen=True):
    songs: list[SongInfo]
    number: int
    pages: int


class ListSongs(IdempotentRequest[SongPage], frozen=True):
    """The songs that the actor may hear: published, their own, and those shared in their rooms."""

    actor: Actor | None
    search: str = ""
    filter: SongFilter = SongFilter.ALL
    order: SongOrder = SongOrder.NEWEST
    page: int = 1


class ListedChart(Struct, frozen=True, array_like=True):
    material_id: int
    name: str
    level: int
    note_count: int
    lanes: int
    hold_count: int


class ListedSong(Struct, frozen=True, array_like=True):
    """A song in few bytes, for a browser that searches and sorts the whole library itself."""

    id: int
    title: str
    artist: str
    audio: str
    length_ms: int
    preview_ms: int
    bpm: float
    may_share: bool
    """Whether the actor may choose it for a room, a raid or a tournament."""
    charts: list[ListedChart]


class ListAllSongs(IdempotentRequest[list[ListedSong]], frozen=True):
    """The newest `MAX_LISTED_SONGS` of those that `ListSongs` would page through."""

    actor: Actor | None


class SongDetail(Struct, frozen=True):
    song: SongInfo
    older_charts: tuple[ChartInfo, ...]
    version: int
    offset_ms: int
    is_imported: bool
    is_steady: bool
    warnings: tuple[SongWarning, ...]
    omissions: tuple[ChartOmission, ...]
    peaks: str
    """The hash of the waveform: `PEAKS_PER_SECOND` bytes a second, after `PIECE_PREFIX`."""
    may_change: bool
    may_remove: bool


class GetSong(IdempotentRequest[SongDetail], frozen=True):
    actor: Actor | None
    song_id: int


class AudioFile(Struct, frozen=True):
    media_type: str
    size: int
    pieces: list[str]


class FindAudio(IdempotentRequest[AudioFile], frozen=True):
    actor: Actor | None
    digest: str


class FallbackAudio(Struct, frozen=True):
    """With no audio and nothing pending, the copy could not be made."""

    audio: AudioFile | None = None
    is_pending: bool = False


class FindFallbackAudio(IdempotentRequest[FallbackAudio], frozen=True):
    """The audio for a browser without Ogg. The first request for an Ogg song orders an MP3 copy."""

    actor: Actor | None
    digest: str


# Uploading


class UploadFileInfo(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=1_000)]
    size: Annotated[int, Meta(ge=0, lt=2**53)]


class StartUpload(Request[UUID], frozen=True):
    """The files' bytes follow one after the other, cut into pieces. Replies with the job's id."""

    actor: Actor
    files: tuple[UploadFileInfo, ...]
    is_local: bool = False
    """Whether the actor sits at the machine that runs the arcade."""


class AddUploadPiece(IdempotentRequest[None], frozen=True):
    actor: Actor
    job_id: UUID
    number: int
    data: bytes


class FinishUpload(IdempotentRequest[None], frozen=True):
    actor: Actor
    job_id: UUID


class JobStep(StrEnum):
    RECEIVING = "receiving"
    WAITING = "waiting"
    WORKING = "working"
    DONE = "done"


class ImportResult(Struct, frozen=True):
    """What became of one song of an upload."""

    name: str
    song_id: int | None = None
    is_duplicate: bool = False
    fault: SongFault | None = msgspec.field(default=None, name="flaw")
    detail: str = ""


class JobInfo(Struct, frozen=True):
    id: UUID
    name: str
    step: JobStep
    percent: int
    results: list[ImportResult]
    unused: UnusedFiles


class GetJob(IdempotentRequest[JobInfo], frozen=True):
    actor: Actor | None
    job_id: UUID


class UploadStatus(Struct, frozen=True):
    """Whether the actor may upload, and how much of their quota they have used."""

    may_upload: bool
    jobs: list[JobInfo]
    """The unfinished ones."""
    quotas: "Quotas"
    songs: int
    mb: int
    is_quota_used: bool


class GetUploadStatus(IdempotentRequest[UploadStatus], frozen=True):
    actor: Actor | None
    is_local: bool = False


class CancelJob(IdempotentRequest[None], frozen=True):
    """Songs that it has added already stay."""

    actor: Actor
    job_id: UUID


class JobChanged(Update, frozen=True):
    """Sent to the uploader's own topic."""


# Changing


class TimingCorrection(Struct, frozen=True):
    offset_ms: int = 0
    """How much later the notes fall than where they were imported or detected."""
    bpm: float | None = None
    taps_ms: tuple[int, ...] = ()


class ChangeSong(Request[UUID | None], frozen=True):
    """Moving any note makes a new version. A new tempo takes a job, whose id is the reply."""

    actor: Actor
    song_id: int
    title: str
    artist: str
    correction: TimingCorrection


class PublishSong(IdempotentRequest[None], frozen=True):
    """For admins."""

    actor: Actor
    song_id: int
    is_published: bool


class RemoveSong(Request[None], frozen=True):
    actor: Actor
    song_id: int


class UploadPolicy(IntEnum):
    EVERYONE = 0
    REGISTERED = 1
    GMS = 2
    ADMINS = 3
    REGISTERED_AND_LOCAL = 4
    """Also guests at the machine that runs the arcade."""

    def include(self, actor: Actor | None, is_local: bool) -> bool:
        """A stranger counts as the guest that they would become."""
        takes_guests = self is UploadPolicy.EVERYONE or (
            self is UploadPolicy.REGISTERED_AND_LOCAL and is_local
        )
        if actor is None:
            return takes_guests
        least = {UploadPolicy.GMS: Role.GM, UploadPolicy.ADMINS: Role.ADMIN}.get(self, Role.PLAYER)
        return actor.role >= least and (takes_guests or not actor.is_guest)


MAX_QUOTA = 10_000_000


class Quotas(Struct, frozen=True):
    uploaders: UploadPolicy = UploadPolicy.REGISTERED_AND_LOCAL
    songs_per_player: int = 100
    mb_per_player: int = 500
    mb_in_all: int = 5_000


class LibraryUsage(Struct, frozen=True):
    quotas: Quotas
    songs: int
    size: int


class GetLibraryUsage(IdempotentRequest[LibraryUsage], frozen=True):
    """For admins."""

    actor: Actor


class SetQuotas(IdempotentRequest[None], frozen=True):
    """For admins."""

    actor: Actor
    quotas: Quotas


class FindSongOwners(IdempotentRequest[frozenset[UUID]], frozen=True):
    """Replies with those of the players who own a song, or have an upload under way."""

    player_ids: frozenset[UUID]


class ExportSongData(Request[list[dict[str, Any]]], frozen=True):
    actor: Actor

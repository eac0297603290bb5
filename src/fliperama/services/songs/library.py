"""Finds songs, their charts and their audio, for those who may hear them."""

from contextlib import suppress

import msgspec
from django.core.paginator import Paginator
from django.db.models import F, Prefetch, Q, QuerySet

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.lobby import GetRoomSharing
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.song_faults import ChartOmission, SongWarning
from fliperama.contracts.songs import (
    MAX_SEARCH_LENGTH,
    AudioFile,
    FindAudio,
    GetSong,
    GetTrack,
    LendTrack,
    ListSongs,
    MayHearSong,
    SongDetail,
    SongFilter,
    SongOrder,
    SongPage,
    SongStaged,
)
from fliperama.contracts.text import folded
from fliperama.contracts.tracks import FIRST_TRACK, Track
from fliperama.services.songs.models import Chart, Song, Staging

SONGS_PER_PAGE = 25
ORDERS = {
    SongOrder.NEWEST: ("-added_at", "-id"),
    SongOrder.TITLE: ("folded_title", "id"),
    SongOrder.ARTIST: ("folded_artist", "folded_title", "id"),
    SongOrder.TEMPO: ("bpm", "id"),
    SongOrder.LENGTH: ("length_ms", "id"),
}


@handles(ListSongs)
def list_songs(request: ListSongs) -> SongPage:
    songs = _on_shelf(request.actor, request.shelf)
    for word in set(folded(request.search[:MAX_SEARCH_LENGTH]).split()):
        songs = songs.filter(
            Q(folded_title__contains=word)
            | Q(folded_artist__contains=word)
            | Q(letters__contains=word)
            | Q(folded_authors__contains=word)
        )
    charts = Prefetch("charts", Chart.objects.filter(version=F("song__version")))
    songs = songs.defer("pieces", "omissions").prefetch_related(charts)
    page = Paginator(songs.order_by(*ORDERS[request.order]), SONGS_PER_PAGE).get_page(request.page)
    return SongPage([song.info() for song in page], page.number, page.paginator.num_pages)


@handles(GetSong)
def get_song(request: GetSong) -> SongDetail:
    song = find(request.actor, Song.objects.filter(id=request.song_id).prefetch_related("charts"))
    return SongDetail(
        song=song.info(),
        older_charts=tuple(c.info() for c in song.charts.all() if c.version != song.version),
        version=song.version,
        offset_ms=song.offset_ms,
        is_imported=song.is_imported,
        is_steady=song.is_steady,
        doubts=tuple(map(SongWarning, song.doubts)),
        omissions=msgspec.convert(song.omissions, tuple[ChartOmission, ...]),
        peaks=song.peaks,
        may_change=song.may_be_changed_by(request.actor),
        may_remove=song.may_be_removed_by(request.actor),
    )


@handles(FindAudio)
def find_audio(request: FindAudio) -> AudioFile:
    song = audible(request.actor, Song.objects.filter(audio=request.digest))
    return AudioFile(song.media_type, song.size, song.pieces)


@handles(MayHearSong)
def may_hear(request: MayHearSong) -> bool:
    try:
        audible(request.actor, Song.objects.filter(id=request.song_id))
    except Refusal as refusal:
        if refusal.reason is not RefusalReason.NO_SUCH_SONG:
            raise
        return request.actor is not None and request.actor.role is Role.ADMIN
    return True


@handles(GetTrack)
def get_track(request: GetTrack) -> Track:
    song = find(request.actor, Song.objects.filter(charts__id=request.track_id - FIRST_TRACK))
    return _track_of(song, request.track_id)


@handles(LendTrack)
def lend_track(request: LendTrack) -> Track:
    songs = Song.objects.filter(charts__id=request.track_id - FIRST_TRACK)
    song = songs.filter(owner_id__in=request.present).first()
    if song is None:
        song = find(request.actor, songs)
        if not (song.is_published or request.actor.role is Role.ADMIN):
            raise Refusal(RefusalReason.PRIVATE_SONG)
    return _track_of(song, request.track_id)


@consumes(SongStaged, "songs")
def note_staging(event: SongStaged) -> None:
    Staging.objects.get_or_create(code=event.code)
    older = Staging.objects.filter(code=event.code, revision__lte=event.revision)
    older.update(revision=event.revision, song_id=event.song_id)


def find(actor: Actor | None, among: QuerySet[Song]) -> Song:
    """A song that the actor may not hear is refused just as one that does not exist."""
    songs = among if actor and actor.role is Role.ADMIN else among.filter(_published_or_own(actor))
    song = songs.first() or (actor and among.filter(_borrowed(actor)).first())
    if not song:
        raise Refusal(RefusalReason.NO_SUCH_SONG)
    return song


def audible(actor: Actor | None, among: QuerySet[Song]) -> Song:
    """Anyone may hear a tournament's song, though they may not find it."""
    return among.filter(id__in=Staging.objects.values("song_id")).first() or find(actor, among)


def _track_of(song: Song, track_id: int) -> Track:
    if chart := song.charts.filter(id=track_id - FIRST_TRACK).first():
        return chart.track()
    raise Refusal(RefusalReason.NO_SUCH_SONG)


def _on_shelf(actor: Actor | None, shelf: SongFilter) -> QuerySet[Song]:
    """An admin sees other people's private songs on that shelf alone."""
    if shelf is SongFilter.PRIVATE and actor and actor.role is Role.ADMIN:
        return Song.objects.filter(is_published=False)
    if shelf is SongFilter.MINE:
        return Song.objects.filter(owner_id=actor.player_id) if actor else Song.objects.none()
    visible = _published_or_own(actor)
    if actor and shelf is not SongFilter.PUBLISHED:
        with suppress(Refusal):  # Without `lobby`, nobody is in a room.
            visible |= _borrowed(actor)
    songs = Song.objects.filter(visible)
    return (
        songs
        if shelf is SongFilter.ALL
        else songs.filter(is_published=shelf is SongFilter.PUBLISHED)
    )


def _published_or_own(actor: Actor | None) -> Q:
    return Q(is_published=True) | (Q(owner_id=actor.player_id) if actor else Q())


def _borrowed(actor: Actor) -> Q:
    company = bus.ask(GetRoomSharing(actor))
    return Q(owner_id__in=company.player_ids) | Q(id__in=company.song_ids)

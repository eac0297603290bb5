"""Finds songs, their charts and their audio, for those who may hear them."""

from collections import defaultdict
from contextlib import suppress

import msgspec
from django.core.paginator import Paginator
from django.db.models import F, Prefetch, Q, QuerySet

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.charts import CHART_IDS
from fliperama.contracts.lobby import GetRoomSharing
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.song_faults import ChartOmission, SongWarning
from fliperama.contracts.songs import (
    MAX_LISTED_SONGS,
    MAX_SEARCH_LENGTH,
    AudioFile,
    FindAudio,
    GetSong,
    ListAllSongs,
    ListedChart,
    ListedSong,
    ListSongs,
    SongDetail,
    SongFilter,
    SongOrder,
    SongPage,
)
from fliperama.contracts.text import folded
from fliperama.services.songs.models import Chart, Song, TournamentSong

SONGS_PER_PAGE = 25
LISTED_CHART_COLUMNS = ("song_id", "id", "name", "level", "note_count", "lanes", "hold_count")
LISTED_SONG_COLUMNS = (
    *("id", "title", "artist", "audio", "length_ms", "preview_ms", "bpm"),
    *("is_published", "owner_id"),
)
ORDERS = {
    SongOrder.NEWEST: ("-added_at", "-id"),
    SongOrder.TITLE: ("folded_title", "id"),
    SongOrder.ARTIST: ("folded_artist", "folded_title", "id"),
    SongOrder.TEMPO: ("bpm", "id"),
    SongOrder.LENGTH: ("length_ms", "id"),
}


@handles(ListSongs)
def list_songs(request: ListSongs) -> SongPage:
    songs = _filtered(request.actor, request.filter)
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


@handles(ListAllSongs)
def list_all_songs(request: ListAllSongs) -> list[ListedSong]:
    """It reads plain rows, since making a model of each would take several times as long."""
    visible = _filtered(request.actor, SongFilter.ALL)
    me = request.actor.player_id if request.actor else None
    charts: defaultdict[int, list[ListedChart]] = defaultdict(list)
    current = Chart.objects.filter(song__in=visible, version=F("song__version")).order_by("index")
    for song_id, chart_id, *rest in current.values_list(*LISTED_CHART_COLUMNS):
        charts[song_id].append(ListedChart(CHART_IDS.start + chart_id, *rest))
    newest = visible.order_by(*ORDERS[SongOrder.NEWEST]).values_list(*LISTED_SONG_COLUMNS)
    return [
        msgspec.convert([*row, is_published or owner == me, charts[row[0]]], ListedSong)
        for *row, is_published, owner in newest[:MAX_LISTED_SONGS]
    ]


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
        warnings=tuple(map(SongWarning, song.warnings)),
        omissions=msgspec.convert(song.omissions, tuple[ChartOmission, ...]),
        peaks=song.peaks,
        may_change=song.may_be_changed_by(request.actor),
        may_remove=song.may_be_removed_by(request.actor),
    )


@handles(FindAudio)
def find_audio(request: FindAudio) -> AudioFile:
    song = audible(request.actor, Song.objects.filter(audio=request.digest))
    return AudioFile(song.media_type, song.size, song.pieces)


def find(actor: Actor | None, among: QuerySet[Song]) -> Song:
    """A song that the actor may not hear is refused just as one that does not exist."""
    songs = among if actor and actor.role is Role.ADMIN else among.filter(_published_or_own(actor))
    song = songs.first() or (actor and among.filter(_shared_through_rooms(actor)).first())
    if not song:
        raise Refusal(Reason.NO_SUCH_MATERIAL)
    return song


def audible(actor: Actor | None, among: QuerySet[Song]) -> Song:
    """Like `find`, but also allows a tournament's song, which anyone may hear."""
    return among.filter(id__in=TournamentSong.objects.values("song_id")).first() or find(
        actor, among
    )


def _filtered(actor: Actor | None, wanted: SongFilter) -> QuerySet[Song]:
    """An admin sees other people's private songs only under the filter for private songs."""
    if wanted is SongFilter.PRIVATE and actor and actor.role is Role.ADMIN:
        return Song.objects.filter(is_published=False)
    if wanted is SongFilter.MINE:
        return Song.objects.filter(owner_id=actor.player_id) if actor else Song.objects.none()
    visible = _published_or_own(actor)
    if actor and wanted is not SongFilter.PUBLISHED:
        with suppress(Refusal):  # Without `lobby`, nobody is in a room.
            visible |= _shared_through_rooms(actor)
    songs = Song.objects.filter(visible)
    return (
        songs
        if wanted is SongFilter.ALL
        else songs.filter(is_published=wanted is SongFilter.PUBLISHED)
    )


def _published_or_own(actor: Actor | None) -> Q:
    return Q(is_published=True) | (Q(owner_id=actor.player_id) if actor else Q())


def _shared_through_rooms(actor: Actor) -> Q:
    sharing = bus.ask(GetRoomSharing(actor))
    return Q(owner_id__in=sharing.player_ids) | Q(id__in=sharing.source_ids)

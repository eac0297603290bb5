"""Provides the library's charts to the platform as material."""

from django.db.models import QuerySet

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.charts import CHART_IDS
from fliperama.contracts.material import (
    GetMaterial,
    ListMaterial,
    MaterialRef,
    MayViewMaterial,
    ShareMaterial,
    TournamentMaterialChosen,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.songs import ListSongs
from fliperama.services.songs import library
from fliperama.services.songs.models import Song, TournamentSong


@handles(ListMaterial)
def list_material(request: ListMaterial) -> list[MaterialRef]:
    """Only the library's first page. An older song is chosen on its own page."""
    return [
        chart.material
        for song in library.list_songs(ListSongs(request.actor)).songs
        if song.is_published or song.owner_id in request.owner_ids
        for chart in song.charts
    ]


@handles(GetMaterial)
def get_material(request: GetMaterial) -> MaterialRef:
    song = library.find(request.actor, _song_with(request.material_id))
    return _material_in(song, request.material_id)


@handles(ShareMaterial)
def share_material(request: ShareMaterial) -> MaterialRef:
    songs = _song_with(request.material_id)
    song = songs.filter(owner_id__in=request.owner_ids).first()
    if song is None:
        song = library.find(request.actor, songs)
        if not (song.is_published or request.actor.role is Role.ADMIN):
            raise Refusal(Reason.PRIVATE_MATERIAL)
    return _material_in(song, request.material_id)


@handles(MayViewMaterial)
def may_view_material(request: MayViewMaterial) -> bool:
    try:
        library.audible(request.actor, Song.objects.filter(id=request.source_id))
    except Refusal as refusal:
        if refusal.reason is not Reason.NO_SUCH_MATERIAL:
            raise
        return request.actor is not None and request.actor.role is Role.ADMIN
    return True


@consumes(TournamentMaterialChosen, "songs")
def record_tournament_song(event: TournamentMaterialChosen) -> None:
    TournamentSong.objects.get_or_create(code=event.code)
    older = TournamentSong.objects.filter(code=event.code, revision__lte=event.revision)
    older.update(revision=event.revision, song_id=event.source_id)


def _song_with(material_id: int) -> QuerySet[Song]:
    return Song.objects.filter(charts__id=material_id - CHART_IDS.start)


def _material_in(song: Song, material_id: int) -> MaterialRef:
    if chart := song.charts.filter(id=material_id - CHART_IDS.start).first():
        return chart.material()
    raise Refusal(Reason.NO_SUCH_MATERIAL)

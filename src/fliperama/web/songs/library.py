"""The library's own page: upload songs, and search, sort and hear those that are there."""

from enum import StrEnum
from typing import TypeVar

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.charts import audio_path
from fliperama.contracts.game import translatable
from fliperama.contracts.songs import (
    MAX_SEARCH_LENGTH,
    GetUploadStatus,
    ListSongs,
    SongFilter,
    SongInfo,
    SongOrder,
)
from fliperama.frontend.proxies import is_local
from fliperama.frontend.visitors import WebRequest
from fliperama.web import durations
from fliperama.web.fields import number_in
from fliperama.web.material import short_name
from fliperama.web.names import PlayerNames

Choice = TypeVar("Choice", bound=StrEnum)

FILTERS = {
    SongFilter.ALL: translatable("All songs"),
    SongFilter.MINE: translatable("My songs"),
    SongFilter.PUBLISHED: translatable("Published songs"),
    SongFilter.PRIVATE: translatable("Private songs"),
}
ORDERS = {
    SongOrder.NEWEST: translatable("Newest first"),
    SongOrder.TITLE: translatable("By title"),
    SongOrder.ARTIST: translatable("By artist"),
    SongOrder.TEMPO: translatable("By tempo"),
    SongOrder.LENGTH: translatable("By length"),
}


@require_safe
def page(request: WebRequest) -> HttpResponse:
    wanted = ListSongs(
        request.actor,
        search=request.GET.get("q", "")[:MAX_SEARCH_LENGTH],
        filter=_chosen(request, "show", SongFilter.ALL),
        order=_chosen(request, "order", SongOrder.NEWEST),
        page=number_in(request, "page") or 1,
    )
    found = bus.ask(wanted)
    names = PlayerNames(song.owner_id for song in found.songs)
    rows = [_row(song, request.actor, names) for song in found.songs]
    may_remove_some = any(row["may_remove"] for row in rows)
    context = {"wanted": wanted, "page": found, "rows": rows, "may_remove_some": may_remove_some}
    if request.htmx:
        return render(request, "songs/_songs.html", context)
    context |= {
        "filters": [(value, _(label)) for value, label in FILTERS.items()],
        "orders": [(order, _(label)) for order, label in ORDERS.items()],
        "upload_status": bus.ask(GetUploadStatus(request.actor, is_local(request))),
    }
    return render(request, "songs/library.html", context)


def _chosen(request: WebRequest, name: str, default: Choice) -> Choice:
    return next((choice for choice in type(default) if choice == request.GET.get(name)), default)


def _row(song: SongInfo, actor: Actor | None, names: PlayerNames) -> dict[str, object]:
    is_own = actor is not None and song.owner_id == actor.player_id
    return {
        "uploader": names.of(song.owner_id) if song.owner_id and not is_own else "",
        "may_remove": is_own or (actor is not None and actor.role is Role.ADMIN),
        "song": song,
        "length": durations.clock(song.length_ms),
        "sample": f"{audio_path(song.audio)}#t={song.preview_ms // 1000}",
        "charts": [(chart, short_name(chart.material)) for chart in song.charts],
    }

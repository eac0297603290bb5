"""The library of songs, whose charts' ids a room or a tournament takes as its song."""

from typing import Any

from ninja import Router

from fliperama import bus
from fliperama.contracts.songs import ListSongs, SongInfo
from fliperama.frontend.visitors import WebRequest
from fliperama.web.api.schemas import PageNumber, ReplySchema, SingleLine
from fliperama.web.material import short_name

router = Router(tags=["Songs"])


class Chart(ReplySchema):
    id: int
    """A value for the option song."""
    name: str
    author: str
    """Empty for an automatic chart."""
    note_count: int


class Song(ReplySchema):
    id: int
    title: str
    artist: str
    is_published: bool
    length_ms: int
    bpm: float
    charts: list[Chart]


class Songs(ReplySchema):
    items: list[Song]
    page: int
    pages: int


@router.get("/songs", response=Songs, auth=None)
def list_songs(
    request: WebRequest, search: SingleLine = "", page: PageNumber = 1
) -> dict[str, Any]:
    """Published songs, and with a token also yours and those of your rooms. Newest first."""
    found = bus.ask(ListSongs(request.actor, search, page=page))
    return {"items": list(map(_song, found.songs)), "page": found.number, "pages": found.pages}


def _song(song: SongInfo) -> Song:
    charts = [
        Chart.of(chart.material, name=short_name(chart.material), note_count=chart.note_count)
        for chart in song.charts
    ]
    return Song.of(song, charts=charts)

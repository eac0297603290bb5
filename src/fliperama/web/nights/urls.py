"""The addresses of the pages of nights and seasons."""

from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter

from fliperama.contracts.tournaments import TournamentRequest, nights
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.nights import console, pages, planning, seasons


class RowId(IntConverter):
    """A number that fits a database's integer."""

    regex = "[0-9]{1,9}"


def _button(route: str, kind: type[TournamentRequest[None]], **fields: object) -> URLPattern:
    return path(route, console.press, {"kind": kind, **fields})


register_converter(RowId, "id")
N = "n/<slug:code>/"
ITEM, PERSON = f"{N}items/<id:item_id>/", f"{N}people/<uuid:player_id>/"
SEASON = "seasons/<id:season_id>/"
urlpatterns = [
    path("nights/", pages.list_page, name="nights"),
    path("nights/new/", planning.create, name="new_night"),
    path(N, pages.night, name="night"),
    path(f"{N}join/", pages.join),
    path(f"{N}withdraw/", pages.rest),
    path(f"{N}report/", pages.report),
    path(f"{N}console/", console.console, name="night_console"),
    path(f"{N}announce/", console.announce),
    path(f"{N}controls/", console.change_controls),
    path(f"{N}edit/", planning.edit),
    path(f"{N}items/new/", planning.item),
    path(f"{N}raids/new/", planning.item, {"is_raid": True}),
    path(ITEM, planning.item),
    _button(f"{N}start/", nights.SetNightPhase, phase=TournamentPhase.RUNNING),
    _button(f"{N}pause/", nights.SetNightPhase, phase=TournamentPhase.PAUSED),
    _button(f"{N}finish/", nights.SetNightPhase, phase=TournamentPhase.FINISHED),
    _button(f"{N}cancel/", nights.SetNightPhase, phase=TournamentPhase.CANCELLED),
    _button(f"{N}more-time/", nights.GiveMoreTime),
    _button(f"{ITEM}start/", nights.MoveOn, is_current=False),
    _button(f"{ITEM}end/", nights.MoveOn, is_current=True),
    _button(f"{ITEM}before/<id:before_id>/", nights.MoveItem),
    _button(f"{ITEM}skip/", nights.SkipItem, is_skipped=True),
    _button(f"{ITEM}restore/", nights.SkipItem, is_skipped=False),
    _button(f"{PERSON}remove/", nights.RemoveFromNight, is_removed=True),
    _button(f"{PERSON}restore/", nights.RemoveFromNight, is_removed=False),
    path("seasons/new/", seasons.create, name="new_season"),
    path(SEASON, seasons.season, name="season"),
    path(f"{SEASON}edit/", seasons.edit),
    *(
        path(f"{whose}report.{file_type}", view, {"file_type": file_type})
        for whose, view in ((N, pages.export), (SEASON, seasons.export))
        for file_type in ("csv", "json")
    ),
]

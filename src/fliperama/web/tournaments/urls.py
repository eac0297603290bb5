"""The addresses of the tournament pages."""

from django.urls import path

from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.tournaments import entrants, gm_actions, pages, player_actions, reports, seeds

T = "t/<slug:code>/"
ENTRANT = f"{T}entrants/<int:entrant_id>/"
urlpatterns = [
    path("tournaments/", pages.list_page, name="tournaments"),
    path("tournaments/new/", gm_actions.create, name="new_tournament"),
    path(T, pages.tournament, name="tournament"),
    path(f"{T}join/", player_actions.join),
    path(f"{T}team/<int:team>/", player_actions.join),
    path(f"{T}check-in/", player_actions.check_in),
    path(f"{T}withdraw/", player_actions.withdraw),
    path(f"{T}follow/", player_actions.follow, {"follows": True}),
    path(f"{T}unfollow/", player_actions.follow, {"follows": False}),
    path(f"{T}ready/", player_actions.ready),
    path(f"{T}edit/", gm_actions.edit),
    path(f"{T}start/", gm_actions.set_phase, {"phase": TournamentPhase.RUNNING}),
    path(f"{T}pause/", gm_actions.set_phase, {"phase": TournamentPhase.PAUSED}),
    path(f"{T}cancel/", gm_actions.set_phase, {"phase": TournamentPhase.CANCELLED}),
    path(f"{T}rounds/<int:rounds>/", gm_actions.set_rounds),
    path(f"{T}more-time/", gm_actions.add_time),
    path(f"{T}bell/", gm_actions.ring_bell),
    path(f"{T}series/<slug:key>/", gm_actions.series),
    path(f"{T}entrants/", entrants.entrants, name="tournament_entrants"),
    path(f"{T}fill/", entrants.fill),
    path(f"{T}disqualify/", entrants.disqualify),
    path(f"{T}seeds/", seeds.seeds, name="tournament_seeds"),
    path(f"{ENTRANT}check-in/", player_actions.check_in),
    path(f"{ENTRANT}remove/", entrants.remove),
    *(path(f"{whose}report/", reports.report) for whose in (T, ENTRANT)),
    *(
        path(f"{whose}report.{file_type}", reports.export, {"file_type": file_type})
        for whose in (T, ENTRANT)
        for file_type in ("csv", "json")
    ),
]

"""The addresses of the tournament pages."""

from django.urls import path

from fliperama.contracts.tournaments import Phase
from fliperama.web.tournaments import entrants, pages, reports, running, seeds, taking_part

T = "t/<slug:code>/"
ENTRANT = f"{T}entrants/<int:entrant_id>/"
urlpatterns = [
    path("tournaments/", pages.listing, name="tournaments"),
    path("tournaments/new/", running.create, name="new_tournament"),
    path(T, pages.tournament, name="tournament"),
    path(f"{T}projector/", pages.projector, name="tournament_projector"),
    path(f"{T}join/", taking_part.join),
    path(f"{T}check-in/", taking_part.check_in),
    path(f"{T}withdraw/", taking_part.withdraw),
    path(f"{T}follow/", taking_part.follow, {"follows": True}),
    path(f"{T}unfollow/", taking_part.follow, {"follows": False}),
    path(f"{T}ready/", taking_part.ready),
    path(f"{T}edit/", running.edit),
    path(f"{T}start/", running.set_phase, {"phase": Phase.RUNNING}),
    path(f"{T}pause/", running.set_phase, {"phase": Phase.PAUSED}),
    path(f"{T}cancel/", running.set_phase, {"phase": Phase.CANCELLED}),
    path(f"{T}series/<slug:key>/", running.series),
    path(f"{T}entrants/", entrants.entrants, name="tournament_entrants"),
    path(f"{T}fill/", entrants.fill),
    path(f"{T}disqualify/", entrants.disqualify),
    path(f"{T}seeds/", seeds.seeds, name="tournament_seeds"),
    path(f"{ENTRANT}check-in/", taking_part.check_in),
    path(f"{ENTRANT}remove/", entrants.remove),
    *(path(f"{whose}report/", reports.report) for whose in (T, ENTRANT)),
    *(
        path(f"{whose}report.{file_type}", reports.export, {"file_type": file_type})
        for whose in (T, ENTRANT)
        for file_type in ("csv", "json")
    ),
]

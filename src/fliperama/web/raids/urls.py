"""The addresses of the ways into a raid. Its match has the address of any match."""

from django.urls import path

from fliperama.web.raids import entry

urlpatterns = [
    path("games/<slug:game_id>/raids/", entry.open_raid, name="open_raid"),
    path("raid/<slug:code>/", entry.way_in, name="raid"),
    path("raid/<slug:code>/join/", entry.join),
]

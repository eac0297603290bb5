"""The addresses of the big screen."""

from django.urls import path

from fliperama.web.big_screen import pages

urlpatterns = [
    path("t/<slug:code>/projector/", pages.of_tournament, name="tournament_projector"),
    path("n/<slug:code>/screen/", pages.of_night, name="night_screen"),
]

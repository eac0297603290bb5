"""The addresses of the pages."""

from django.urls import include, path
from django.views.i18n import set_language

from fliperama.web import history, home, matches, rooms

urlpatterns = [
    path("", home.home, name="home"),
    path("language/", set_language),
    path("games/<slug:game_id>/", home.hub, name="hub"),
    path("games/<slug:game_id>/demo/", home.demo, name="demo"),
    path("games/<slug:game_id>/rooms/", rooms.open_room, name="open_room"),
    path("join/", rooms.find, name="find_room"),
    path("r/<str:code>/", rooms.room, name="room"),
    path("r/<str:code>/join/", rooms.join, name="join_room"),
    path("r/<str:code>/leave/", rooms.leave, name="leave_room"),
    path("r/<str:code>/options/", rooms.change_options, name="room_options"),
    path("r/<str:code>/start/", rooms.start, name="start_match"),
    path("r/<str:code>/rematch/", rooms.rematch, name="rematch"),
    path("m/<uuid:match_id>/", matches.match, name="match"),
    path("m/<uuid:match_id>/ticket/", matches.ticket, name="ticket"),
    path("m/<uuid:match_id>/replay/", history.replay, name="replay"),
    path("", include("fliperama.web.chat.urls")),
    path("history/", history.history, name="history"),
]

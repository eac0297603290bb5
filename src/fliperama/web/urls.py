"""The addresses of the pages."""

from django.urls import include, path
from django.views.i18n import set_language

from fliperama.web import cluster_admin, home, live_lists, matches, replays, rooms, social

urlpatterns = [
    path("", home.home, name="home"),
    path("services/", cluster_admin.stuck_events, name="stuck_events"),
    path("internal/play/<uuid:match_id>", cluster_admin.route),
    path("language/", set_language),
    path("games/<slug:game_id>/", home.hub, name="hub"),
    path("games/<slug:game_id>/demo/", home.demo, name="demo"),
    path("games/<slug:game_id>/rooms/", rooms.open_room, name="open_room"),
    path("games/<slug:game_id>/quick/", social.quick_match, name="quick_match"),
    path("games/<slug:game_id>/seek/", social.seek, name="seek"),
    path("stop-seeking/", social.stop_seeking, name="stop_seeking"),
    path("rooms/", live_lists.rooms, name="rooms"),
    path("watch/", live_lists.watch, name="watch"),
    path("friends/", social.friends, name="friends"),
    path("friends/add/", social.befriend, name="befriend"),
    path("friends/<uuid:player_id>/remove/", social.unfriend, name="unfriend"),
    path("invitations/<uuid:invitation_id>/accept/", rooms.answer, {"accepts": True}),
    path("invitations/<uuid:invitation_id>/decline/", rooms.answer, {"accepts": False}),
    path("join/", rooms.find, name="find_room"),
    path("r/<str:code>/", rooms.room, name="room"),
    path("r/<str:code>/join/", rooms.join, name="join_room"),
    path("r/<str:code>/join/<int:seat>/", rooms.join, name="take_seat"),
    path("r/<str:code>/bot/<int:seat>/", rooms.seat_bot, name="seat_bot"),
    path("r/<str:code>/watch/", rooms.watch, name="watch_room"),
    path("r/<str:code>/queue/", rooms.queue, name="queue"),
    path("r/<str:code>/invite/", rooms.invite, name="invite"),
    path("r/<str:code>/remove/<uuid:player_id>/", rooms.remove, name="remove_member"),
    path("r/<str:code>/leave/", rooms.leave, name="leave_room"),
    path("r/<str:code>/options/", rooms.change_options, name="room_options"),
    path("r/<str:code>/start/", rooms.start, name="start_match"),
    path("r/<str:code>/rematch/", rooms.rematch, name="rematch"),
    path("m/<uuid:match_id>/", matches.match, name="match"),
    path("m/<uuid:match_id>/watch/", matches.watch, name="watch_match"),
    path("m/<uuid:match_id>/watch-replay/", replays.watch, name="watch_replay"),
    path("m/<uuid:match_id>/ticket/", matches.ticket, name="ticket"),
    path("", include("fliperama.web.chat.urls")),
    path("", include("fliperama.web.tournaments.urls")),
    path("api/v1/", include("fliperama.web.api.urls")),
    path("", include("fliperama.web.stats.urls")),
    path("songs/", include("fliperama.web.songs.urls")),
]

"""The addresses of the moderation pages."""

from django.urls import path

from fliperama.web.moderation import log, players, rules, waiting_names

urlpatterns = [
    path("moderation/", rules.arcade, name="moderation"),
    path("moderation/log/", log.page, name="moderation_log"),
    path("moderation/approve/", waiting_names.approve, name="approve_names"),
    path("moderation/players/", players.find, name="find_to_moderate"),
    path("moderation/players/<uuid:player_id>/", players.moderate, name="moderate"),
    path("t/<slug:code>/moderation/", rules.event, name="event_moderation"),
]

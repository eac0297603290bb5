"""The addresses of the statistics pages, and of their exports."""

from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from fliperama.web.stats import history, leaderboards, report, trends

EXPORTS: dict[str, Callable[..., HttpResponse]] = {
    "history/export": history.export,
    "statistics/export": trends.export,
    "leaderboards/export": leaderboards.export,
    "m/<uuid:match_id>/report": report.export,
}

urlpatterns = [
    path("history/", history.history, name="history"),
    path("statistics/", trends.statistics, name="statistics"),
    path("leaderboards/", leaderboards.leaderboards, name="leaderboards"),
    path("m/<uuid:match_id>/report/", report.report, name="match_report"),
    path("m/<uuid:match_id>/rating/", report.rating, name="match_rating"),
    path("m/<uuid:match_id>/replay/", report.replay, name="replay"),
    *(
        path(f"{stem}.{file_type}", view, {"file_type": file_type})
        for stem, view in EXPORTS.items()
        for file_type in ("csv", "json")
    ),
]

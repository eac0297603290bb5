import csv
import io
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import games
from fliperama.contracts.matches import Disconnection, Fixture, MatchKind, Occupant
from fliperama.contracts.tournaments.gm_requests import CreateTournament
from fliperama.contracts.tournaments.settings import TournamentFormat, TournamentSettings
from fliperama.runtime.models import RateLimitUsage
from fliperama.web.stats import urls
from tests.services.stats.results import SECOND_WINS, deliver, member, played, result
from tests.toy import TOY
from tools.harness.finished_matches import finish

OPEN = [
    "/history/",
    "/statistics/",
    "/leaderboards/",
    "/leaderboards/export.csv",
    "/leaderboards/export.json",
    "/m/{match}/report/",
    "/m/{match}/report.csv",
    "/m/{match}/report.json",
    "/m/{match}/replay/",
]
# What each answers to nobody, and to someone who was not in the match.
PERSONAL = {
    "/history/export.csv": (302, 200),
    "/history/export.json": (302, 200),
    "/statistics/export.csv": (302, 200),
    "/statistics/export.json": (302, 200),
    "/m/{match}/rating/": (204, 204),
}


@pytest.fixture
def ana(database):
    return member("ana")


@pytest.fixture
def bia(database):
    return member("bia")


def listed(client, **query):
    return [line.match_id for line in client.get("/history/", query).context["summaries"]]


def test_every_route_answers_strangers_and_shows_them_nobodys_history(ana, bia):
    match_id, stranger = played(ana.actor, bia.actor, is_rated=True), member("cris")
    routes = dict.fromkeys(OPEN, (200, 200)) | PERSONAL
    paths = {route.format(match=match_id): statuses for route, statuses in routes.items()}
    assert {resolve(path).route for path in paths} == {str(p.pattern) for p in urls.urlpatterns}
    for path, statuses in paths.items():
        assert (Client().get(path).status_code, stranger.get(path).status_code) == statuses, path
        assert ana.post(path).status_code == 405
    assert stranger.get("/history/export.json").json() == {"matches": []}
    assert Client().get(f"/m/{uuid4()}/report/").status_code == 404


def test_dates_are_the_viewers_days_and_both_ends_are_included(ana, bia):
    match_id = played(ana.actor, bia.actor, at=datetime(2026, 3, 2, 1, 30, tzinfo=UTC))
    first = {"since": "2026-03-01", "until": "2026-03-01"}
    assert listed(ana, **first, zone="America/Sao_Paulo") == [match_id]
    assert listed(ana, **first) == []
    assert "No match fits" in ana.get("/history/", first).text


def test_history_is_searched_by_an_ai_opponent_but_not_by_an_ai_teammate(ana, bia):
    against = played(ana.actor, None, kind=MatchKind.AI)
    played(ana.actor, bia.actor)
    played(ana.actor, bia.actor, None, member("caio").actor, mode="doubles")
    assert 'value="Easy AI"' in ana.get("/history/").text
    assert listed(ana, opponent="easy ai") == listed(ana, opponent="Easy AI 1") == [against]
    assert listed(ana, opponent="Hard AI") == []


def test_history_is_searched_by_opponent_and_tournament_and_paging_keeps_the_filter(ana, bia):
    plan = TournamentSettings(
        name="<b>Friday</b>", game="pong", options={}, format=next(iter(TournamentFormat))
    )
    code = bus.ask(CreateTournament(replace(ana.actor, role=Role.GM), plan))
    cup = played(ana.actor, bia.actor, tournament=code)
    deliver(*(result(ana.actor, None, kind=MatchKind.AI) for _ in range(26)))
    assert listed(ana, opponent=" BIA ") == listed(ana, tournament=code) == [cup]
    assert "&lt;b&gt;Friday" in Client().get(f"/m/{cup}/report/").text
    assert 'href="?type=ai&amp;page=2"' in ana.get("/history/?type=ai").text


@pytest.mark.parametrize(
    ("path", "field", "words"),
    [
        ("/history/?since=2026-03-02&until=2026-03-01", "until", "before the first day"),
        ("/history/?since=2026-02-30", "since", "valid date"),
        ("/history/?until=9999-12-31", "until", "Give a year"),
        ("/history/?opponent=nobody", "opponent", "Nobody has that name"),
        ("/history/?opponent=ana", "opponent", "That is you"),
        ("/history/?opponent=%00", "opponent", "Null characters"),
        ("/history/?opponent=bia&type=solo", "type", "no named opponent"),
        ("/history/?game=chess", "game", "valid choice"),
        ("/history/?tournament=NOSUCH", "tournament", "valid choice"),
        ("/history/?tournament=%00", "tournament", "valid choice"),
        ("/history/?zone=Atlantis", "zone", "Give a time zone"),
        ("/statistics/?other_since=2026-03-02&other_until=2026-03-01", "other_until", "before"),
        ("/statistics/?rival=nobody", "rival", "Nobody has that name"),
    ],
)
def test_an_impossible_filter_is_explained_beside_its_field(ana, bia, path, field, words):
    for address in (path, path.replace("/?", "/export.csv?")):
        page = ana.get(address, follow=True).text
        assert words in page.split(f'id="id_{field}_error"')[1].split("</p>")[0]


def test_an_export_has_what_the_filter_keeps_in_the_readers_language(ana, bia):
    played(ana.actor, bia.actor, is_rated=True)
    match_id = played(bia.actor, ana.actor, is_rated=True)
    (row,) = ana.get("/history/export.json?result=lost&game=pong").json()["matches"]
    assert (row["match_id"], row["opponents"], row["result"]) == (str(match_id), "bia", "lost")
    assert row["score"] == row["pong_points"] < row["opponent_score"] == 5
    assert row["rating_change"] < 0
    text = ana.get("/history/export.csv", headers={"Accept-Language": "pt-BR"}).content
    rows = list(csv.DictReader(io.StringIO(text.decode("utf-8-sig")), delimiter=";"))
    assert [row["Resultado"] for row in rows] == ["Derrota", "Vitória"]


def test_a_long_export_is_fetched_in_pages_and_says_when_it_is_cut_short(ana, bia, monkeypatch):
    monkeypatch.setattr("fliperama.web.stats.history.MAX_PAGE_SIZE", 2)
    monkeypatch.setattr("fliperama.web.stats.history.MAX_EXPORTED", 4)
    deliver(*(result(ana.actor, bia.actor) for _ in range(4)))
    assert list(ana.get("/history/export.json").json()) == ["matches"]
    played(ana.actor, bia.actor)
    export = ana.get("/history/export.json").json()
    assert [row["match_id"] for row in export["matches"]] == list(map(str, listed(ana)[:4]))
    assert export["cut_short"]


def test_a_report_has_figures_a_timeline_breakdowns_and_disconnections(ana, bia):
    event = result(ana.actor, bia.actor, is_rated=True)
    drops = (Disconnection(1, 4_200, 1_500), Disconnection(0, 9_000))
    deliver(replace(event, outcome=replace(event.outcome, disconnections=drops)))
    path = f"/m/{event.fixture.match_id}"
    report = Client().get(f"{path}/report.json").json()
    assert [(p["player"], p["rating_after"]) for p in report["players"]] == [
        ("ana", 1662),
        ("bia", 1338),
    ]
    assert report["timeline"][-1]["side_1"] == 5
    assert sum(row["missed"] for row in report["heights_2"]) == report["players"][1]["misses"] == 5
    assert [(d["player"], d["away_seconds"]) for d in report["disconnections"]] == [
        ("bia", 1.5),
        ("ana", None),
    ]
    page = Client().get(f"{path}/report/").text
    assert page.count('<figure class="chart">') == page.count("Show as a table") == 5
    assert "<b>1338</b> (-162)" in bia.get(f"{path}/rating/").text
    assert bia.get(f"/m/{uuid4()}/rating/").status_code == 204


def test_a_cancelled_match_has_a_report_and_a_line_in_an_export(ana, bia):
    event = result(ana.actor, bia.actor)
    deliver(replace(event, outcome=replace(event.outcome, result=None, replay_hash=None)))
    for ending in ("/", ".csv"):
        assert "Match cancelled" in ana.get(f"/m/{event.fixture.match_id}/report{ending}").text
    assert ana.get("/history/export.json").json()["matches"][0]["result"] == "cancelled"


def test_a_game_with_no_analysis_gets_a_plain_report_statistics_and_ratings(ana, bia, monkeypatch):
    monkeypatch.setitem(games(), TOY.id, TOY)
    seats = tuple(Occupant(who.actor.player_id) for who in (ana, bia, member("cris")))
    fixture = Fixture(uuid4(), "tap", "trio", {"beats": 12}, MatchKind.ONLINE, seats, is_rated=True)
    deliver(finish(fixture, ("sharp", "sloppy", "sloppy"), 1, datetime.now(UTC)))
    page = ana.get(f"/m/{fixture.match_id}/report/").text
    assert "Hits" in page
    assert "<figure" not in page
    assert ana.get("/statistics/").context["statistics"].rating > 1500
    assert len(ana.get("/leaderboards/export.json?game=tap").json()["places"]) == 3


def test_statistics_say_what_improved_between_periods_and_against_a_rival(ana, bia):
    def month(number, **terms):
        at = datetime(2026, number, 9, tzinfo=UTC)
        return [result(ana.actor, bia.actor, at=at, seed=seed, **terms) for seed in range(6)]

    def statistics(query=""):
        return ana.get(f"/statistics/?{query}").context["statistics"]

    deliver(*month(1, levels=SECOND_WINS), *month(2))
    halves = statistics().progress
    assert [line.split(":")[0] for line in halves.better[:2]] == ["Balls returned", "Points won"]
    assert halves.worse == []
    assert statistics("until=2026-01-31&other_since=2026-02-01").progress.worse
    assert statistics("since=2026-02-01&other_until=2026-01-31").progress.better == halves.better
    assert not statistics("since=2026-02-01&other_until=2025-12-31").progress.has_enough_data
    rivalry = statistics("since=2026-02-01&rival=bia").rivalry
    assert (rivalry.head_to_head.results, bool(rivalry.comparison.better)) == ({"won": 6}, True)
    export = ana.get("/statistics/export.json").json()
    assert [row["value"] for row in export["trend_wins"]] == [0] * 6 + [100] * 6


def test_a_song_board_shows_times_and_refuses_a_board_that_is_not_there(ana):
    deliver(event := result(ana.actor, game="smasher", mode="fight"))
    query = "?game=smasher&board=end_ms.sunset-drive.medium"
    (row,) = ana.get(f"/leaderboards/export.json{query}").json()["places"]
    assert (row["player"], row["value"]) == (
        "ana",
        event.outcome.result.figures[0]["end_ms"] / 1000,
    )
    assert f"/m/{event.fixture.match_id}/report/" in ana.get(f"/leaderboards/{query}").text
    assert ana.get("/leaderboards/?game=pong&board=nosuch").status_code == 400


def test_no_pages_queries_grow_with_its_rows(ana):
    def queries():
        RateLimitUsage.objects.all().delete()  # The first export of a minute costs more.
        with CaptureQueriesContext(connection) as made:
            for path in ("/history/", "/statistics/", "/leaderboards/", "/history/export.csv"):
                assert ana.get(path).status_code == 200
        return len(made)

    played(ana.actor, member("first").actor, is_rated=True)
    few = queries()
    deliver(*(result(ana.actor, member(f"rival{n}").actor, is_rated=True) for n in range(4)))
    assert queries() == few


def test_history_exports_are_limited_for_each_player_and_the_limit_lapses(ana, bia, monkeypatch):
    statuses = [ana.get("/history/export.csv").status_code for _ in range(7)]
    assert statuses == [200] * 6 + [429]
    assert bia.get("/history/export.json").status_code == 200
    later = timezone.now() + timedelta(seconds=60)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert ana.get("/history/export.csv").status_code == 200


def test_a_replay_whose_file_is_lost_is_not_found(ana, bia):
    deliver(event := result(ana.actor, bia.actor))
    blobs.delete(event.outcome.replay_hash)
    assert ana.get(f"/m/{event.fixture.match_id}/replay/").status_code == 404
    assert ana.get(f"/api/v1/matches/{event.fixture.match_id}/replay").status_code == 404

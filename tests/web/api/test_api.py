"""The API, as a program sees it."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from fliperama.contracts.accounts import Role
from fliperama.contracts.replay import play_back, read_replay
from fliperama.runtime.rate_limits import MemoryRateStore
from fliperama.services.accounts import limits, tokens
from fliperama.services.accounts.models import User
from fliperama.web.api import schemas, urls
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import PASSWORD, registered
from tests.services.stats.results import member, played
from tests.web.api.programs import Program, finish, program, start_match

pytestmark = pytest.mark.usefixtures("database")
PLAN = {"name": "Friday", "game": "pong", "format": "single"}


def test_a_cookie_counts_for_nothing():
    response = client_as(Role.ADMIN, "Ada").post("/api/v1/rooms", {"game": "pong"})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_every_error_is_json_with_a_code(monkeypatch):
    ana = program("Ana")
    assert Program("flp_wrong").refusal("GET", "/games") == (401, "bad_token")
    assert ana.refusal("GET", "/nothing") == (404, "no_such_route")
    assert ana.refusal("DELETE", "/games") == (405, "wrong_method")
    assert ana.refusal("POST", "/rooms", "{oops") == (400, "invalid_request")
    assert ana.refusal("GET", "/rooms/NOROOM") == (404, "no_such_room")
    monkeypatch.setattr(limits, "REQUESTS_PER_TOKEN", replace(limits.REQUESTS_PER_TOKEN, times=1))
    assert ana.refusal("GET", "/me") == (429, "too_fast")
    assert ana.send("GET", "/me")["Retry-After"] == "60"


def test_a_message_is_in_the_askers_language():
    problem = Client().get("/api/v1/rooms/NOROOM", headers={"Accept-Language": "pt-BR"}).json()
    assert "sala" in problem["message"]


def test_each_wrong_field_is_named():
    gm = program("Gabi", Role.GM)
    wrong = PLAN | {"best_of": 2, "size": 257, "name": "a\0b", "colour": "red"}
    fields = gm.send("POST", "/tournaments", wrong).json()["fields"]
    assert fields.keys() == {"best_of", "size", "name", "colour"}
    fields = gm.send("GET", "/history?page=0&result=best&since=yesterday").json()["fields"]
    assert fields.keys() == {"page", "result", "since"}
    backwards = "/history?since=2026-02-01T00:00Z&before=2026-01-01T00:00Z"
    assert gm.send("GET", backwards).json()["fields"].keys() == {"before"}


def test_a_program_learns_who_it_is_and_what_there_is_to_play():
    hal = program("Hal", is_bot=True)
    me = {"id": hal.id, "name": "Hal [BOT]", "display_name": "Hal [BOT]", "is_bot": True}
    assert hal("GET", "/me") == me | {"role": "player"}
    assert Program()("GET", "/players?name=HAL") == me
    pong = next(game for game in Program()("GET", "/games") if game["id"] == "pong")
    assert [option["id"] for option in pong["modes"][0]["options"]] == [
        "points", "speed", "ball_percent", "paddle_percent",
        "rules", "court", "big", "shield", "battery", "fog", "double",
    ]  # fmt: skip


def test_a_programs_public_rooms_are_listed_page_by_page(monkeypatch):
    monkeypatch.setattr(schemas, "ITEMS_PER_PAGE", 2)
    ana = program("Ana")
    codes = [ana("POST", "/rooms", {"game": "pong", "is_public": True})["code"] for _ in range(3)]
    ana("POST", "/rooms", {"game": "pong"})
    first, second, beyond = (Program()("GET", f"/rooms?page={page}") for page in (1, 2, 9))
    assert [room["code"] for room in first["items"] + second["items"]] == codes[::-1]
    assert (second["page"], second["pages"], beyond) == (2, 2, second)


def test_a_change_to_a_room_keeps_what_it_leaves_out():
    ana = program("Ana")
    code = ana("POST", "/rooms", {"game": "pong", "options": {"points": 3}, "is_public": True})[
        "code"
    ]
    room = ana("PATCH", f"/rooms/{code}", {"options": {"speed": 2}, "on_absence": "cancel"})
    assert room["options"] == {"points": 3, "speed": 2}
    assert (room["is_public"], room["on_absence"]) == (True, "cancel")


def test_only_a_bot_account_gets_a_ticket_to_play():
    ana, hal = program("Ana"), program("Hal", is_bot=True)
    path = f"/matches/{start_match(ana, hal)['match_id']}/ticket"
    assert ana.refusal("POST", path) == (403, "not_a_bot")
    assert ana("POST", f"{path}?watch=true")["seats"] == []
    ticket = hal("POST", path)
    assert ticket["seats"] == [1]
    assert ticket["url"].startswith("ws://testserver/play/")


def test_a_token_that_may_not_play_takes_no_seat():
    ana, hal = program("Ana"), program("Hal", is_bot=True)
    room = "/rooms/" + hal("POST", "/rooms", {"game": "pong"})["code"]
    against_the_ai = {"game": "pong", "kind": "ai", "ai_level": "easy"}
    tries = [("POST", f"{room}/join"), ("PUT", f"{room}/queue"), ("POST", "/rooms", against_the_ai)]
    assert [ana.refusal(*request) for request in tries] == [(403, "not_a_bot")] * 3
    assert ana("GET", "/me/rooms")["items"] == []
    assert ana("POST", f"{room}/watch")["seats"][1]["player"] is None


def test_an_address_has_so_many_requests_a_minute_without_a_valid_token(monkeypatch):
    now, stranger, wrong = timezone.now(), Program(), Program("flp_wrong")
    monkeypatch.setattr(timezone, "now", lambda: now)
    limiter = replace(urls.REQUESTS_WITHOUT_TOKEN, times=3, store=MemoryRateStore())
    monkeypatch.setattr(urls, "REQUESTS_WITHOUT_TOKEN", limiter)
    tries = [(stranger, "/games"), (stranger, "/nothing"), (wrong, "/games")]
    assert [who.send("GET", path).status_code for who, path in tries] == [200, 404, 401]
    assert [who.refusal("GET", path) for who, path in tries] == [(429, "too_fast")] * 3
    assert program("Ana")("GET", "/games")
    assert Client(REMOTE_ADDR="192.0.2.9").get("/api/v1/games").status_code == 200
    now += timedelta(seconds=int(stranger.send("GET", "/games")["Retry-After"]))
    assert stranger("GET", "/games")


def test_a_finished_match_is_in_history_reports_replays_and_ratings():
    ana, bia, anyone = program("Ana"), program("Bia", is_bot=True), Program()
    casual, rated = (start_match(ana, bia, is_rated=flag)["match_id"] for flag in (False, True))
    finish(casual)
    finish(rated)

    def history(query):
        return [row["match"]["id"] for row in ana("GET", f"/history?{query}")["items"]]

    assert history(f"opponent_id={bia.id}&game=pong&result=won") == [rated, casual]
    assert history("type=casual") == history("size=1&page=2") == [casual]
    assert history("result=lost") == history("before=2001-01-01T00:00Z") == []
    report = anyone("GET", f"/matches/{rated}/report")
    assert report["match"]["outcome"]["scores"] == report["timeline"][-1]["scores"] == [1, 0]
    replay = anyone.send("GET", f"/matches/{rated}/replay").content
    assert list(play_back(*read_replay(replay)).ranks) == report["match"]["outcome"]["ranks"]
    board = bia("GET", "/leaderboards/pong")
    assert [row["player"]["name"] for row in board["items"]] == ["Ana", "Bia [BOT]"]
    assert board["mine"]["rating"] == report["rating_changes"]["1"]["after"] < 1500


def test_a_songs_board_can_be_found_and_read():
    board = Program()("GET", "/leaderboards/smasher/boards")[0]
    marks = Program()("GET", f"/leaderboards/smasher/boards/{board['id']}")
    assert marks == {"items": [], "page": 1, "pages": 1, "mine": None}
    played(member("Ana").actor, game="smasher", mode="attack")
    marks = Program()("GET", "/leaderboards/smasher/boards/score.sunset-drive.medium")
    assert [row["player"]["name"] for row in marks["items"]] == ["Ana"]


def test_a_gm_runs_a_tournament_to_its_end():
    gm, ana, bia = program("Gabi", Role.GM), program("Ana"), program("Bia")
    path = f"/tournaments/{gm('POST', '/tournaments', PLAN)['code']}"
    unknown = gm.send("POST", f"{path}/entrants", {"player_ids": [ana.id, "0" * 32]}).json()
    assert (unknown["code"], gm("GET", path)["entrants"]) == ("no_such_player", [])
    ana("POST", f"{path}/join")
    first, second = gm("POST", f"{path}/entrants", {"player_ids": [bia.id]})["entrants"]
    gm("PUT", f"{path}/seeds", {"seeding": "hand", "order": [second["id"]]})
    assert gm("PUT", f"{path}/phase", {"phase": "running"})["entrants"][0]["id"] == second["id"]
    for entrant in (ana, bia):
        entrant("POST", f"{path}/ready")
    call = ana("GET", f"{path}/call")
    finish(call["match_id"])
    assert Program()("GET", path)["standings"][0]["entrant_id"] == second["id"]
    ruling = {"entrant_id": first["id"], "note": "Wrong chair"}
    record = gm("POST", f"{path}/series/{call['key']}/award", ruling)
    assert record["standings"][0]["entrant_id"] == first["id"]
    assert (record["log"][0]["by"]["name"], record["log"][0]["note"]) == ("Gabi", "Wrong chair")
    listed = Program()("GET", f"/tournaments?phase=finished&player_id={ana.id}")["items"]
    assert [listing["plan"]["name"] for listing in listed] == ["Friday"]


@pytest.mark.parametrize(("count", "shown", "series"), [(4, None, 6), (34, 1, 17)])
def test_a_round_robin_comes_whole_or_by_the_round(count, shown, series):
    gm, half = program("Gabi", Role.GM), count // 2
    plan = PLAN | {"format": "round_robin", "entry": "party", "size": count}
    path = f"/tournaments/{gm('POST', '/tournaments', plan)['code']}"
    gm("POST", f"{path}/entrants", {"nicknames": [f"Kid {n}" for n in range(count)]})
    started = gm("PUT", f"{path}/phase", {"phase": "running"})
    assert (started["round"], started["rounds"]) == (shown, count - 1)
    assert len(started["series"]) == series
    whole, last = gm("GET", path), gm("GET", f"{path}?round=999")
    assert (whole["round"], len(whole["series"])) == (None, half * (count - 1))
    assert last["round"] == count - 1
    assert last["series"] == whole["series"][:1] + whole["series"][-half:]
    assert gm("GET", f"{path}?round=0")["series"] == whole["series"][:half]
    assert gm.send("GET", f"{path}?round=-1").status_code == 400


def test_an_account_that_has_played_cannot_become_a_bot(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    browser = registered()
    veteran = Program(tokens.make(User.objects.get(), "test"))
    finish(start_match(veteran, program("Bia", is_bot=True))["match_id"])
    assert "has played" in browser.post("/accounts/tokens/bot/", {"password": PASSWORD}).text
    assert not veteran("GET", "/me")["is_bot"]

import csv

import pytest
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import NameRule, Role
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments.nights import (
    BREAK_S,
    ChangeNightControls,
    GetNight,
    RemoveFromNight,
)
from fliperama.contracts.tournaments.seasons import CreateSeason
from fliperama.contracts.tournaments.settings import OVERTIME_S
from fliperama.web.live_lists import WayBack
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.driver import pass_time
from tests.services.tournaments.night_driver import NightDriver, plan
from tests.web.api.programs import program
from tests.web.live.pages import fetched

ARENA = {"name": "Duel", "game": "pong", "format": "arena", "minutes": 5, "team_best": 5}


@pytest.fixture
def gm(database):
    return client_as(Role.GM, "Gil")


def made(gm, **form):
    return bus.ask(GetNight(gm.post("/nights/new/", form).url.split("/")[2]))


def part_of(response, element_id, end):
    return response.text.split(f'id="{element_id}"')[1].split(end)[0]


def join(code, name):
    client = Client()
    client.post(f"/n/{code}/join/", {"display_name": name})
    return client


def test_a_lesson_fits_its_45_minutes_and_uses_both_games(gm):
    plans = [item.plan for item in made(gm, preset="lesson").items]
    arenas_s = sum(60 * p.settings.minutes + OVERTIME_S + BREAK_S for p in plans[:2])
    final_s = 2 * (120 + plans[2].settings.no_show_s)
    assert 35 * 60 < arenas_s + final_s <= 45 * 60
    assert {p.settings.game for p in plans} == {"pong", "smasher"}
    assert [p.top for p in plans] == [0, 0, 4]


def test_last_weeks_night_is_offered_first_with_its_programme_rules_and_season(gm):
    season_id = bus.ask(CreateSeason(actor_of(gm), "Spring", 3))
    code = made(gm, preset="club", name="Friday club", season=season_id).summary.code
    gm.post(f"/n/{code}/items/new/", ARENA | {"teams": "Red; Blue,", "top": 6})
    gm.post(f"/n/{code}/controls/", {"names": "approved"})
    form = gm.get("/nights/new/").context["form"]
    assert form.initial == {"preset": code, "season": season_id}
    before, copy = bus.ask(GetNight(code)), made(gm, **form.initial)
    assert [item.plan for item in copy.items] == [item.plan for item in before.items]
    assert copy.items[-1].plan.settings.teams == ("Red", "Blue")
    assert (copy.summary.name, copy.summary.season_id) == ("Friday club", season_id)
    assert copy.controls.names is NameRule.APPROVED


@pytest.mark.parametrize(
    "wrong", [{"teams": "Alone"}, {"minutes": 999}, {"top": 1}, {"name": "\u200b"}]
)
def test_a_wrong_item_is_explained_beside_its_field(gm, wrong):
    code = made(gm, preset="party").summary.code
    response = gm.post(f"/n/{code}/items/new/", ARENA | wrong)
    assert (response.status_code, list(response.context["form"].errors)) == (400, list(wrong))


def test_an_item_with_no_name_is_named_after_its_game_and_format(gm):
    night = made(gm, preset="party")
    path = f"/n/{night.summary.code}/items/{night.items[0].id}/"
    assert gm.get(path).context["form"].initial["name"] == ""
    gm.post(path, ARENA | {"name": "", "format": "round_robin", "best_of": 1, "no_show_s": 45})
    assert bus.ask(GetNight(night.summary.code)).upcoming.plan.settings.name == "Pong: Round robin"


def test_the_winning_team_is_named_once_its_arena_is_over(guest):
    night = NightDriver(guest, 2, plan(teams=("Red", "Blue")), plan()).start().ends_arena_with(1)
    assert "Winning team: <bdi>Blue</bdi>" in Client().get(f"/n/{night.code}/").text
    assert "Winning team <bdi>Blue</bdi>" in Client().get(f"/n/{night.code}/screen/").text


def test_every_other_page_leads_back_to_the_viewers_night_until_it_ends(guest):
    night = NightDriver(guest, 2).start()
    link = f'href="/n/{night.code}/"'
    assert link in fetched(WayBack(), night.people[0])
    assert link not in fetched(WayBack(night.code), night.people[0]) + fetched(WayBack(), guest())
    assert link not in fetched(WayBack(), night.ends_arena_with(0).people[0])


def test_one_box_takes_a_nights_code_or_its_link_or_a_tournaments_code(guest):
    night = NightDriver(guest, 2).start()
    code, item = night.code, night.board().current.tournament
    for typed, page in (
        (f" {code[:2].lower()}-{code[2:]} ", f"/n/{code}/"),
        (f"http://arcade.test/n/{code}/", f"/n/{code}/"),
        (item.lower(), f"/t/{item}/"),
    ):
        assert Client().get("/join/", {"code": typed}).url == page
    assert 'name="code"' in Client().get("/join/", {"code": "AAAAA"}).text


def test_a_phone_is_led_by_the_night_from_an_items_page_too(guest):
    night = NightDriver(guest, 0, plan(), plan("single"))
    ana, bia = join(night.code, "Ana"), join(night.code, "Bia")
    night.people = [actor_of(ana), actor_of(bia)]
    first = night.start().board().current.tournament
    match = f'data-match="/m/{night.call(0).match_id}/"'
    assert match in ana.get(f"/n/{night.code}/").text
    night.ends_arena_with(0)
    pass_time(BREAK_S)
    final = night.board().current.tournament
    assert f'formaction="/t/{final}/ready/"' in ana.get(f"/t/{first}/").text
    assert ana.post(f"/t/{final}/ready/", follow=True).redirect_chain[-1][0] == f"/n/{night.code}/"


def test_the_console_says_who_is_holding_things_up(gm, guest):
    night = NightDriver(guest, 0, plan("single"), gm=actor_of(gm))
    ana, _ = join(night.code, "Ana"), join(night.code, "<Bia>")
    ana.post(f"/t/{night.start().board().current.tournament}/ready/")
    holding_up = part_of(gm.get(f"/n/{night.code}/console/"), "holding-up", "</ul>")
    assert "&lt;Bia&gt;" in holding_up
    assert "Ana" not in holding_up


def test_the_recap_the_report_and_the_season_agree_and_keep_names_as_text(gm, guest):
    season_id = bus.ask(CreateSeason(actor_of(gm), "Spring", 3))
    night = NightDriver(guest, 0, gm=actor_of(gm), season_id=season_id)
    clients = [join(night.code, name) for name in ("=Ana", "<b>Bia", "Caio")]
    night.people = [actor_of(client) for client in clients]
    night.start().ends_arena_with(1, longest_rally=14)
    recap = part_of(clients[0].get(f"/n/{night.code}/"), "own-night", "</section>")
    assert "Place 2, for 20 points" in recap
    assert "<b>Longest rally</b> You!" in recap
    text = gm.get(f"/n/{night.code}/report.csv").content.decode("utf-8-sig")
    assert [row[:3] for row in csv.reader(text.splitlines())][1:4] == [
        ["1", "<b>Bia", "100"],
        ["2", "'=Ana", "20"],
        ["", "Caio", ""],
    ]
    standings = gm.get(f"/seasons/{season_id}/report.json").json()["standings"]
    assert [(row["name"], row["points"]) for row in standings] == [("<b>Bia", 100), ("=Ana", 20)]
    pages = [f"/n/{night.code}/", f"/n/{night.code}/report/", f"/seasons/{season_id}/"]
    assert all("&lt;b&gt;Bia" in gm.get(page).text for page in pages)
    night.ask(ChangeNightControls, names=NameRule.MADE_UP)
    pages += [f"/api/v1/nights/{night.code}", f"/api/v1/seasons/{season_id}"]
    assert not any("Bia" in Client().get(page).text for page in pages)


def test_a_night_has_a_chat_whose_rules_hold_before_any_item_starts(guest):
    night = NightDriver(guest, 0)
    ana, bia, path = join(night.code, "Ana"), join(night.code, "Bia"), f"tournament-{night.code}"

    def says(client, conversation):
        return client.post(f"/chat/{conversation}/send/", {"text": "Hello"}).status_code < 400

    assert says(ana, path)
    assert "Hello" in bia.get(f"/chat/?room={night.code}").text
    night.ask(RemoveFromNight, actor_of(bia).player_id)
    assert not says(bia, path)
    night.ask(ChangeNightControls, chat=ChatMode.OFF, names=NameRule.MADE_UP)
    assert [says(ana, path), says(ana, "everyone"), says(bia, "everyone")] == [False, False, True]
    assert "Ana" not in bia.get(f"/chat/?room={night.code}").text


def test_a_large_night_gives_a_phone_the_top_of_the_table_unless_it_asks(guest):
    night = NightDriver(guest, 30).start()
    assert Client().get(f"/n/{night.code}/").text.count('<tr id="standing-') == 10
    assert Client().get(f"/n/{night.code}/?all").text.count('<tr id="standing-') == 30


def test_a_program_finds_its_match_through_the_night(guest):
    night, bot = NightDriver(guest, 1).start(), program("robot", is_bot=True)
    bot("POST", f"/nights/{night.code}/join")
    code = bot("GET", f"/nights/{night.code}")["tournament"]
    assert bot("GET", f"/tournaments/{code}/call")["match_id"] == str(night.call(0).match_id)
    night.ends_arena_with(0)
    shown = bot("GET", f"/nights/{night.code}")
    assert [(row["player"]["is_bot"], row["points"]) for row in shown["table"]] == [
        (False, 100),
        (True, 20),
    ]
    arena = bot("GET", f"/tournaments/{code}")
    assert (arena["night"], [row["points"] for row in arena["standings"]]) == (night.code, [2, 0])

import html
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.web.tournaments.figures import FigureValues
from tests.services.accounts.people import client_as
from tests.services.tournaments.driver import finish
from tests.web.roster.browsing import add_list, send
from tests.web.tournaments.driver import SETTINGS, award, create, info, start

FOUR = ["Ana", "Bia", "Caio", "Duda"]


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def nicknames(url):
    return [entrant.nickname for entrant in info(url).entrants]


def test_the_list_tells_a_player_how_to_become_a_gm_and_keeps_names_as_text(gm):
    create(gm)
    page = Client().get("/tournaments/?page=²&show=nothing")
    assert "Friday &lt;night&gt;" in page.text
    assert "ask an admin" in page.text
    assert "ask an admin" not in gm.get("/tournaments/").text


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("name", {"name": "\u200b"}),
        ("size", {"size": 257}),
        ("size", {"size": 2}),
        ("entry", {"entry": "party"}),
        ("best_of", {"best_of": 2}),
        ("pong-points", {"pong-points": 99}),
        ("no_show_s", {"no_show_s": 1}),
        ("starts_at", {"starts_at": "0001-01-01T00:00", "offset_minutes": 60}),
        ("starts_at", {"starts_at": f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%dT%H:%M}"}),
        ("swiss_rounds", {"format": "swiss", "size": 4, "swiss_rounds": 4}),
    ],
)
def test_an_impossible_setting_is_explained_beside_its_field(gm, field, typed):
    url = create(gm)
    for _ in range(3):
        Client().post(f"{url}join/")
    before = info(url).summary.settings
    page = gm.post(f"{url}edit/", SETTINGS | {"no_show_s": 77} | typed)
    assert page.status_code == 400
    assert re.findall(r'class="error" id="id_(\S+)_error"', page.text) == [field]
    assert f'value="{typed.get("no_show_s", 77)}"' in page.text
    assert info(url).summary.settings == before


def test_the_start_time_is_on_the_gms_clock(gm):
    start_at = (datetime.now(UTC) + timedelta(days=2)).replace(second=0, microsecond=0)
    typed = f"{start_at - timedelta(hours=3):%Y-%m-%dT%H:%M}"
    assert (
        info(create(gm, starts_at=typed, offset_minutes=-180)).summary.settings.starts_at
        == start_at
    )


def test_a_list_with_a_fault_adds_nobody_until_the_gm_says_so(gm):
    url = create(gm)
    for name in FOUR:
        client_as(Role.PLAYER, name)
    add_list(gm, f"{url}entrants/", names="duda")
    upload = SimpleUploadedFile("list.csv", "Nome\nANA\nZé\nBia\nana\nDuda".encode("cp1252"))
    page = add_list(gm, f"{url}entrants/", file=upload)
    assert re.findall(r'id="roster-error-(\d)">([^<]*)', page.text) == [
        ("3", "No player has this name."),
        ("5", "This player is in the list more than once."),
        ("6", "Already in the tournament."),
    ]
    assert len(info(url).entrants) == 1
    send(gm, page, row_ticked=[1, 3], confirm="invite")
    assert [e.status for e in info(url).entrants] == [
        EntrantStatus.JOINED,
        *[EntrantStatus.INVITED] * 2,
    ]


def test_a_list_that_is_too_long_for_the_tournament_adds_nobody(gm):
    url = create(gm, entry="party", size=3)
    assert "Free places: 3" in add_list(gm, f"{url}entrants/", names=", ".join(FOUR)).text
    assert nicknames(url) == []


@pytest.mark.parametrize("language", ["en", "pt-br"])
def test_an_exported_report_can_be_uploaded_as_a_list(gm, language):
    names = ["=1+1", 'Zé; "o" Bom, Jr', "Ana"]
    first, second = create(gm, entry="party"), create(gm, entry="party")
    add_list(gm, f"{first}entrants/", names='Name\n=1+1\n"Zé; ""o"" Bom, Jr"\nAna')
    gm.post(f"{first}start/")
    data = gm.get(f"{first}report.csv", headers={"Accept-Language": language}).content
    assert b"'=1+1" in data
    add_list(gm, f"{second}entrants/", file=SimpleUploadedFile("report.csv", data))
    assert sorted(nicknames(second)) == sorted(names)


def test_seeding_by_hand_moves_only_those_who_are_given_a_seed(gm):
    url = create(gm, entry="party")
    add_list(gm, f"{url}entrants/", names="\n".join(FOUR))
    ana, _, _, duda = (f"seed-{entrant.id}" for entrant in info(url).entrants)
    assert "given this seed" in gm.post(f"{url}seeds/", {ana: 1, duda: 1}).text
    gm.post(f"{url}seeds/", {ana: 3, duda: 1})
    assert nicknames(url) == ["Duda", "Bia", "Ana", "Caio"]


def test_ais_fill_every_free_place_and_can_be_told_apart(gm):
    url = create(gm, size=3)
    gm.post(f"{url}fill/", {"level": "easy"})
    assert "Easy AI 1 Easy AI 2 Easy AI 3" in words(gm.get(url))


def test_only_those_who_are_called_see_ready_and_a_stale_press_lands_on_the_page(gm):
    url, (ana, bia, caio) = start(gm, FOUR[:3])
    assert ['id="ready"' in who.get(url).text for who in (ana, bia, gm)] == [False, True, False]
    assert ana.post(f"{url}ready/").url == url
    assert "You are ready" in caio.post(f"{url}ready/", follow=True).text


def test_at_a_party_the_page_says_whose_turn_it_is(gm):
    url = create(gm, entry="party", game="smasher")
    add_list(gm, f"{url}entrants/", names="Ana\nBia")
    gm.post(f"{url}start/")
    assert "Whose turn: Ana Start the match" in words(gm.get(url))


def test_a_correction_names_the_later_series_that_is_in_its_way(gm):
    url, _ = start(gm, FOUR)
    for key in ("winners-1-1", "winners-1-2", "winners-2-1"):
        award(gm, url, key, note="Cable <out>")
    page = award(gm, url, "winners-1-1", side=1, note="Wrong way round")
    assert page.status_code == 409
    assert "Replay that one first. Final (Ana \N{MULTIPLICATION SIGN} Bia)" in words(page)
    assert 'value="Wrong way round"' in page.text
    shown = Client().get(url)
    assert "Final: The series was awarded to Ana. Cable <out> Gil" in words(shown)
    assert re.search(r'class="place-1"><bdi data-person>Ana<', shown.text)


def test_a_double_elimination_is_drawn_as_two_trees(gm):
    url, _ = start(gm, [*FOUR, "Edu"], format="double")
    leads = re.findall(r'class="round ([\w-]+)"', gm.get(url).text)
    assert leads[:3] == ["in-pairs", "in-pairs", "straight"]
    assert leads[-4:] == ["straight", "in-pairs", "straight", "nowhere"]


@pytest.mark.parametrize("form", ["round_robin", "swiss"])
def test_a_group_shows_one_round_and_states_its_tie_breaks(gm, form):
    url, _ = start(gm, FOUR, format=form)
    page = gm.get(f"{url}?round=99").text
    assert len(re.findall(r'<li id="group-', page)) == 2
    assert "Ties are broken by" in page


def test_an_entrants_report_is_from_their_side(gm):
    url, _ = start(gm, FOUR[:2], best_of=3)
    award(gm, url, "winners-1-1", loser_wins=1)
    report = gm.get(f"{url}entrants/{info(url).entrants[1].id}/report.json").json()
    assert [row["place"] for row in report["standings"]] == [2]
    assert [list(row.values()) for row in report["series"]] == [
        ["Final", "Bia", "Ana", 1, 2, "Ana", "Awarded"]
    ]
    assert gm.get(f"{url}entrants/0/report/").status_code == 404


def test_only_counts_are_added_up():
    figures = [*find_game("pong").figures, *find_game("smasher").figures]
    overall = {figure.id: FigureValues(figure, [900, 950]).overall for figure in figures}
    assert {name: value for name, value in overall.items() if value != 1850} == {
        "longest_rally": 950,
        "fastest_ball": 950,
        "best_combo": 950,
        "accuracy": Decimal("92.5"),
    }


def test_no_pages_queries_grow_with_its_entrants(gm):
    def queries(names):
        url, _ = start(gm, names)
        with CaptureQueriesContext(connection) as captured:
            for page in ("", "projector/", "report/", "entrants/"):
                assert gm.get(url + page).status_code == 200
        return len(captured)

    assert queries([f"Player {n}" for n in range(12)]) <= queries(FOUR[:2])


def test_a_stranger_finds_the_qr_code_and_can_watch_a_partys_match(gm):
    assert 'class="qr"' in Client().get(f"{create(gm)}projector/").text
    url, stranger = create(gm, entry="party"), Client()
    add_list(gm, f"{url}entrants/", names="Ana\nBia")
    gm.post(f"{url}start/")
    gm.post(f"{url}ready/")
    outbox.relay()
    watch = re.search(r'formaction="(/m/[^"]+)"', stranger.get(url).text)[1]
    ticket = stranger.get(stranger.post(watch).url.replace("?", "ticket/?")).json()
    assert (ticket["names"], ticket["seats"]) == (["Ana", "Bia"], [])


def test_a_call_says_when_it_follows_a_draw(gm):
    url, (ana, bia) = start(gm, ["Ana", "Bia"])
    assert "was a draw" not in ana.get(url).text
    for client in (ana, bia):
        client.post(f"{url}ready/")
    outbox.relay()
    finish(bus.ask(GetMatch(None, info(url).series[0].match_id)).fixture, (3, 3))
    assert "The last match was a draw, so it is played again." in ana.get(url).text

"""What the pages, the files and the API say of forfeits, rulings and those who are left out."""

import html
import re
from uuid import UUID

from django.test import Client

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import PlayerDeleted, Role
from fliperama.contracts.matches import GetMatch
from fliperama.contracts.tournaments.queries import ExportTournamentData
from fliperama.contracts.tournaments.state import EntrantStatus
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.driver import deliver, finish
from tests.web.roster.browsing import add_list
from tests.web.tournaments.driver import award, create, info, start
from tests.web.tournaments.test_pages import words


def play(url, clients, scores, gone=()):
    for client in clients:
        client.post(f"{url}ready/")
    outbox.relay()
    finish(bus.ask(GetMatch(None, info(url).series[0].match_id)).fixture, scores, gone)


def column(url, table, key):
    return [row[key] for row in Client().get(f"{url}report.json").json()[table]]


def from_api(url):
    return Client().get(f"/api/v1/tournaments/{url.split('/')[2]}").json()


def test_a_forfeit_is_called_one_everywhere(gm):
    url, clients = start(gm, ["Ana", "Bia"])
    play(url, clients, (0, 3), gone=(1,))
    assert column(url, "series", "how") == column(url, "matches", "how") == ["Forfeit"]
    assert column(url, "standings", "score_difference") == [0, 0]
    assert "0 : 3 Forfeit" in words(gm.get(f"{url}series/winners-1-1/"))
    for page in ("", "report/", "report.csv"):
        assert "Forfeit" in gm.get(url + page).text
        assert "Played out" not in gm.get(url + page).text
    (series,) = from_api(url)["series"]
    assert (series["how"], series["bouts"][0]["is_forfeit"]) == ("forfeit", True)


def test_an_overruled_match_says_so_everywhere(gm):
    url, clients = start(gm, ["Ana", "Bia"])
    play(url, clients, (3, 1))
    assert column(url, "matches", "how") == ["Played out"]
    match_report = f"/m/{info(url).series[0].matches[0].match_ids[0]}/report/"
    assert "overruled" not in gm.get(match_report).text
    award(gm, url, "winners-1-1", side=1)
    assert "The GM has overruled this result" in gm.get(match_report).text
    own_report = f"entrants/{info(url).entrants[0].id}/report/"
    for page in ("series/winners-1-1/", "report/", "report.csv", "report.json", own_report):
        assert "Overruled by the GM" in gm.get(url + page).text
    assert from_api(url)["series"][0]["bouts"][0]["is_overruled"]
    gm.post(f"{url}series/winners-1-1/", {"ruling": "again"})
    assert info(url).series[0].matches == ()
    assert "The GM has overruled this result" in gm.get(match_report).text


def test_the_status_says_how_each_entrant_has_fared(gm):
    url, clients = start(gm, ["Ana", "Bia", "Caio"])
    award(gm, url, "winners-1-2")
    assert column(url, "standings", "status") == ["still in", "still in", "eliminated"]
    award(gm, url, "winners-2-1")
    assert column(url, "standings", "status") == ["winner", "finished", "finished"]
    champion = actor_of(clients[0])
    (entry,) = bus.ask(ExportTournamentData(champion))["entered"]
    assert (entry["name"], entry["status"], entry["place"]) == ("Friday <night>", "played", 1)
    assert "checked in" not in gm.get(f"{url}report.csv").text + gm.get(f"{url}entrants/").text
    gm.post(f"{url}disqualify/", {"entrant": info(url).entrants[0].id})
    assert column(url, "standings", "status") == ["winner", "finished", "disqualified"]
    assert re.findall(r'class="place-(\d)"><bdi data-person>(\w+)', gm.get(url).text) == [
        ("1", "Bia"),
        ("2", "Caio"),
    ]


def test_the_start_button_names_who_has_not_checked_in_and_they_stay_listed(gm):
    url, caio = create(gm, needs_check_in="on"), client_as(Role.PLAYER, "Caio")
    for name in ("Ana", "Bia"):
        client_as(Role.PLAYER, name).post(f"{url}join/")
    assert "Not checked in" not in gm.get(url).text
    add_list(gm, f"{url}entrants/", names="Caio")
    asked = re.search(r'id="start"[^>]*data-confirm="([^"]*)"', gm.get(url).text)[1]
    assert html.unescape(asked).startswith("Not checked in, and so left out as absent (1): Caio.")
    gm.post(f"{url}start/")
    for page in ("", "report/"):
        assert "Absent at the start: Caio" in words(Client().get(url + page))
    assert "you are listed as absent" in caio.get(url).text
    assert column(url, "standings", "status") == ["still in", "still in", "absent"]
    assert column(url, "standings", "place") == [1, 1, None]
    absent = from_api(url)["entrants"][2]
    assert (absent["status"], absent["seed"]) == ("absent", 0)
    assert gm.get(f"{url}entrants/{absent['id']}/report/").status_code == 200

    caio.post(f"{url}withdraw/")
    deliver(PlayerDeleted(UUID(absent["player"]["id"])))
    assert (info(url).entrants[2].status, len(info(url).standings)) == (EntrantStatus.ABSENT, 2)


def test_a_removed_entrant_is_told_so_and_not_offered_to_join(gm):
    url, ana = create(gm), client_as(Role.PLAYER, "Ana")
    ana.post(f"{url}join/")
    gm.post(f"{url}entrants/{info(url).entrants[0].id}/remove/")
    page = ana.get(url).text
    assert ('id="join"' in page, "The GM has removed you" in page) == (False, True)
    assert 'id="join"' in Client().get(url).text
    add_list(gm, f"{url}entrants/", names="Ana", confirm="invite")
    assert "Accept the invitation" in ana.get(url).text


def test_a_series_that_waits_for_another_tournament_says_so(gm):
    _, (ana, _) = start(gm, ["Ana", "Bia"])
    url = create(gm)
    for client in (ana, Client()):
        client.post(f"{url}join/")
    gm.post(f"{url}start/")
    assert "On hold" in Client().get(url).text
    assert "after your series in another tournament" in ana.get(url).text

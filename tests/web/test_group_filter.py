"""Groups on a tournament's entrants page, on leaderboards and in reports."""

from uuid import UUID

import pytest
from django.test import Client
from django.utils import timezone

from fliperama.contracts.accounts import Role
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.services.accounts import display_names, players
from fliperama.services.accounts.groups.accounts import give_account
from fliperama.services.accounts.models import Group, Membership, Player, User
from fliperama.services.stats.models import PersonalBest, Rating, RecordedMatch
from tests.services.accounts.people import client_as
from tests.services.stats.results import member, played
from tests.web.api.programs import program
from tests.web.roster.browsing import add_list, ticked
from tests.web.tournaments.driver import create, info

BOARD = "score.sunset-drive.medium"


@pytest.fixture
def gm(database):
    return client_as(Role.GM, "Gil")


def group_of(gm_name, *names):
    """Returns the group, and its members' ids."""
    keeper = Player.objects.get(user__username=gm_name)
    group, ids = Group.objects.create(name=f"{gm_name}'s class", gm=keeper), []
    for name in names:
        player = players.create(None)
        display_names.assign(player, name)
        give_account(player, keeper.id)
        Membership.objects.create(group=group, player=player)
        ids.append(player.id)
    return group, ids


def entered(url):
    return [entrant.player_id for entrant in info(url).entrants]


def rate(player_ids):
    """Gives each a rating, from the highest down."""
    same = {"game": "pong", "rating": 0, "deviation": 50, "volatility": 0.06}
    Rating.objects.bulk_create(
        Rating(player_id=who, points=2000 - n, played_at=timezone.now(), **same)
        for n, who in enumerate(player_ids)
    )


def places(client, query=""):
    rows = client.get(f"/leaderboards/export.json?{query}").json()["places"]
    return [(row["place"], row["player"]) for row in rows]


def test_a_name_means_the_gms_own_pupil_and_namesakes_are_never_guessed(gm):
    client_as(Role.GM, "Rita")
    group_of("Rita", "Ana", "Bia")
    _, (ana, *bias) = group_of("Gil", "Ana", "Bia", "Bia")
    url = create(gm)
    page = add_list(gm, f"{url}entrants/", names="Ana\nBia\nZé")
    assert "Type one of these: Bia [2], Bia [3]" in page.text
    assert '<a href="/groups/">Make them a group' in page.text
    assert (ticked(page), entered(url)) == (["Ana", "Bia", "Zé"], [])
    add_list(gm, f"{url}entrants/", names="Ana\nBia [3]")
    assert entered(url) == [ana, bias[1]]
    add_list(gm, f"{url}entrants/", names="Bia\nBia")
    assert entered(url) == [ana, bias[1], bias[0]]


def test_a_pupil_who_changed_their_name_is_found_by_the_listed_one(gm):
    _, [speedy] = group_of("Gil", "Speedy")
    Membership.objects.update(listed_name="João Paz")
    url = create(gm)
    add_list(gm, f"{url}entrants/", names="joão paz")
    assert entered(url) == [speedy]


def test_a_group_is_entered_in_one_step_without_those_who_are_in(gm):
    client_as(Role.GM, "Rita")
    (other, _), (group, ids) = group_of("Rita", "Edu"), group_of("Gil", "Ana", "Bia", "Caio")
    url, small = create(gm), create(gm, size=2)
    assert "Free places: 2" in gm.post(f"{small}entrants/", {"group": group.id}).text
    assert gm.post(f"{url}entrants/", {"group": other.id}).status_code == 400
    add_list(gm, f"{url}entrants/", names="Ana")
    gm.post(f"{url}entrants/", {"group": group.id, "confirm": "invite"})
    assert [e.status for e in info(url).entrants][1:] == [EntrantStatus.INVITED] * 2
    gm.post(f"{url}entrants/", {"group": group.id})
    assert (entered(url), info(url).summary.entrant_count) == (ids, 3)
    assert "nobody who is not in" in gm.post(f"{url}entrants/", {"group": group.id}).text
    assert str(group.id) in gm.get(f"{url}entrants/").text
    Group.objects.update(archived_at=timezone.now())
    assert str(group.id) not in gm.get(f"{url}entrants/").text


def test_a_program_enters_and_ranks_only_its_own_groups(gm):
    gabi = program("Gabi", Role.GM)
    (other, _), (group, ids) = group_of("Gil", "Edu"), group_of("Gabi", "Ana", "Bia")
    code = gabi("POST", "/tournaments", {"name": "Cup", "game": "pong", "format": "single"})["code"]
    path, refused = f"/tournaments/{code}/entrants", (404, "no_such_group")
    assert gabi.refusal("POST", path, {"group_id": str(other.id)}) == refused
    for _ in range(2):
        gabi("POST", path, {"group_id": str(group.id)})
    assert entered(f"/t/{code}/") == ids
    rate([gabi.id, *ids])
    found = gabi("GET", f"/leaderboards/pong?group={group.id}")
    assert ([row["place"] for row in found["items"]], found["mine"]) == ([1, 2], None)
    for board in ("pong", f"smasher/boards/{BOARD}"):
        assert gabi.refusal("GET", f"/leaderboards/{board}?group={other.id}") == refused


def test_a_groups_ranking_reaches_below_the_top_100_and_is_only_for_its_people(gm):
    group, ids = group_of("Gil", "Ana", "Bia")
    rate([*(UUID(int=n) for n in range(1, 121)), *ids])
    ana, query, url = Client(), f"group={group.id}", create(gm)
    ana.force_login(User.objects.get(username="Ana"))
    for client in (gm, ana, client_as(Role.ADMIN, "Ada")):
        assert places(client, query) == [(1, "Ana"), (2, "Bia")]
    assert f"export.csv?{query}" in gm.get(f"/leaderboards/?{query}").text
    for client in (Client(), client_as(Role.GM, "Rita")):
        assert str(group.id) not in client.get("/leaderboards/").text
        for path in ("/leaderboards/", "/leaderboards/export.csv", f"{url}report.csv"):
            assert client.get(f"{path}?{query}").status_code == 404
    assert gm.get("/leaderboards/?group=7B").status_code == 404


def test_places_close_up_behind_a_banned_player(gm):
    group, ids = group_of("Gil", "Ana", "Bia", "Caio")
    rate(ids)
    played(member("Edu").actor, member("Flor").actor)
    same = {"game": "smasher", "board": BOARD, "match": RecordedMatch.objects.get()}
    for value, who in enumerate(reversed(ids)):
        PersonalBest.objects.create(
            player_id=who, value=value, merit=value, set_at=timezone.now(), **same
        )
    User.objects.filter(username="Ana").update(is_active=False)
    for board in ("", f"game=smasher&board={BOARD}"):
        for query in (board, f"{board}&group={group.id}"):
            assert places(gm, query)[:2] == [(1, "Bia"), (2, "Caio")]


def test_a_tournaments_report_is_narrowed_to_a_group_and_still_names_opponents(gm):
    (group, _), (rest, _) = group_of("Gil", "Ana"), group_of("Gil", "Bia", "Caio", "Duda")
    url = create(gm)
    for each in (group, rest):
        gm.post(f"{url}entrants/", {"group": each.id})
    gm.post(f"{url}start/")
    report = gm.get(f"{url}report.json?group={group.id}").json()
    assert [row["entrant"] for row in report["standings"] + report["figures"]] == ["Ana", "Ana"]
    pairs = [(row["series"], row["entrant"], row["opponent"]) for row in report["series"]]
    assert pairs == [("Semi-finals #1", "Ana", "Duda")]
    page = gm.get(f"{url}report/?group={group.id}").text
    assert (f"report.csv?group={group.id}" in page, "Caio" in page) == (True, False)

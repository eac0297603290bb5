from django.test import Client

from fliperama.bus import outbox
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.driver import pass_time, win
from tests.web.tournaments.driver import SETTINGS, award, create, info, start

ARENA = {"format": "arena", "minutes": 5, "team_best": 2}


def test_an_arena_shows_points_teams_and_draws_and_takes_rulings(gm):
    url, (ana, _) = start(gm, ["Ana", "Bia"], **ARENA, teams="<Red>, Blue", best_of=3)
    for scores in ((3, 1), (2, 2)):
        outbox.relay()
        win(actor_of(ana), info(url).series[-1].match_id, scores)
        pass_time(4)
    page = ana.get(url).text
    assert "&lt;Red&gt;" in page
    assert "<b>3</b> pts" in page
    assert "played again" not in ana.get(f"{url}series/arena-1-2/").text
    award(gm, url, "arena-1-2", side=0)
    rows = gm.get(f"{url}report.json").json()["standings"]
    assert [(row["team"], row["points"], row["drawn"]) for row in rows] == [
        ("<Red>", 2, 0),
        ("Blue", 2, 0),
    ]


def test_a_latecomer_is_offered_a_place_only_while_there_is_one(gm):
    url, _ = start(gm, ["Ana", "Bia", "Caio"])
    late = Client()
    assert 'id="name-prompt"' in late.get(url).text
    late.post(f"{url}join/", {"display_name": "Duda"})
    assert 'id="ready"' in late.get(url).text
    assert 'id="join"' not in Client().get(url).text


def test_a_swiss_offers_its_gm_only_the_lengths_that_it_can_have(gm):
    url, _ = start(gm, ["Ana", "Bia", "Caio", "Duda"], format="swiss")
    assert all(f"{url}rounds/{rounds}/" in gm.get(url).text for rounds in (1, 3))
    gm.post(f"{url}rounds/3/")
    assert 'id="add-round"' not in gm.get(url).text


def test_an_arena_at_one_keyboard_is_refused_beside_its_field(gm):
    response = gm.post("/tournaments/new/", SETTINGS | ARENA | {"entry": "party"})
    assert list(response.context["form"].errors) == ["entry"]
    assert info(create(gm, minutes="not shown")).summary.settings.minutes == 20

"""A big screen's link shows one event, and does nothing else."""

import re
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import IsLoggedIn, Role
from fliperama.contracts.sockets import CloseCode
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.models import AccessPolicy, ModerationEntry, Player
from fliperama.services.accounts.models.access import ScreenLink
from fliperama.services.matches import tickets
from fliperama.web.big_screen.parts import BigScreen
from fliperama.web.live import viewers
from fliperama.web.tournaments.shared_parts import TournamentList
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.driver import pass_time
from tests.services.tournaments.night_driver import NightDriver
from tests.web.api.programs import finish, program
from tests.web.live.conftest import pages  # noqa: F401
from tests.web.test_closed_arcade import OPEN
from tests.web.test_growth import example_of, routes_in
from tests.web.tournaments.driver import create, info, start
from tests.web.visitors import code_of


@pytest.fixture
def gm(database):
    AccessPolicy.objects.create(id=1, admits_guests=False, admits_signups=False)
    return client_as(Role.GM, "Gil")


def link_to(gm, url):
    page = re.search(r'id="screen-link" href="([^"]+)"', gm.get(url).text)[1]
    return urlsplit(gm.post(page).context["new_link"]).path


def screen_at(link):
    screen = Client()
    assert screen.get(link, follow=True).status_code == 200
    return screen


def live_match(gm, *names):
    url, entrants = start(gm, names)
    for entrant in entrants:
        entrant.post(f"{url}ready/")
    outbox.relay()
    return url, info(url).series[0].match_id


def test_a_screen_watches_its_event_s_matches_and_no_others(gm):
    (url, match_id), (other_url, other_id) = live_match(gm, "Ana", "Bia"), live_match(gm, "C", "D")
    link, people = link_to(gm, url), Player.objects.count()
    screen = screen_at(link)
    page = screen.get(f"{url}projector/").text
    assert ("Ana" in page, 'id="stage"' in page, "chat-dock" in page) == (True, True, False)
    first, second = (
        tickets.read(each.get(f"/m/{match_id}/ticket/?projector").json()["ticket"])
        for each in (screen, screen_at(link))
    )
    assert bus.ask(IsLoggedIn(first.login_id))
    assert (first.may_play, first.player_id == second.player_id) == (False, False)
    assert "Bia" in screen.get(f"/m/{match_id}/?projector").text
    for path in (f"{other_url}projector/", f"/m/{other_id}/?projector", f"/m/{match_id}/ticket/"):
        assert screen.get(path).status_code == 403
    finish(str(match_id))
    assert "Ana" in screen.get(f"/m/{match_id}/?projector").text
    assert screen.get("/songs/audio/unknown/").status_code == 404
    assert Player.objects.count() == people


def test_a_night_s_screen_watches_its_items_matches_and_no_others(gm, pages):  # noqa: F811
    people = [actor_of(client_as(Role.PLAYER, name)) for name in ("Ana", "Bia")]
    night = NightDriver(None, people, gm=actor_of(gm)).start()
    pass_time(5)
    (other_url, other_id), code = live_match(gm, "C", "D"), night.code
    assert client_as(Role.GM, "Hal").post(f"/accounts/screens/?event={code}").status_code == 403
    link = gm.post(f"/accounts/screens/?event={code}").context["new_link"]
    screen = screen_at(urlsplit(link).path)
    assert "Ana" in screen.get(f"/n/{code}/screen/").text
    assert "Bia" in screen.get(f"/m/{night.call(0).match_id}/?projector").text
    for path in (f"/n/{code}/", f"{other_url}projector/", f"/m/{other_id}/?projector"):
        assert screen.get(path).status_code == 403
    own, other = BigScreen(code), BigScreen(code_of(other_url))
    page = pages.open(screen, own, other, login=ScreenLink.objects.get().id)
    assert (set(page.html), page.gone) == ({own}, {other})


def test_even_in_an_open_arcade_a_screen_can_do_nothing_else_until_it_stops_being_one(gm):
    AccessPolicy.objects.all().delete()
    url = create(gm)
    screen = screen_at(link_to(gm, url))
    for route in routes_in(get_resolver()):
        if not OPEN.match(route) and not route.startswith(("api/", "accounts/pictures/")):
            path = example_of(route)
            assert screen.post(path).status_code == 403, path
            assert route.startswith("songs/audio/") or screen.get(path).status_code == 403, path
    assert "can only watch" in screen.post(f"{url}projector/").text
    assert screen.post("/accounts/screen/leave/", follow=True).status_code == 200


def test_a_screen_follows_one_part_and_is_not_online(gm, pages):  # noqa: F811
    url, other = create(gm), create(gm)
    screen = screen_at(link_to(gm, url))
    own, forbidden = (
        BigScreen(code_of(url)),
        {BigScreen(code_of(other)), TournamentList()},
    )
    page = pages.open(screen, own, *forbidden, login=ScreenLink.objects.get().id)
    assert (set(page.html), page.gone, viewers._open) == ({own}, forbidden, {})


@pytest.mark.parametrize("way", ["revoked", "demoted", "banned", "deleted", "expired"])
def test_the_end_of_a_link_closes_its_sockets(gm, pages, way):  # noqa: F811
    url, admin = create(gm), client_as(Role.ADMIN, "Dora")
    link = link_to(gm, url)
    screen, link_id = screen_at(link), ScreenLink.objects.get().id
    page, gm_page = pages.open(screen, login=link_id), f"/accounts/admin/{actor_of(gm).player_id}/"
    viewers.close_sockets_of_shut_out_strangers()
    pages.settle()
    assert page.close_code is None
    if way == "revoked":
        assert link_id in admin.get("/accounts/screens/").text
        admin.post("/accounts/screens/withdraw/", {"link": link_id})
    elif way == "expired":
        ScreenLink.objects.update(expires_at=timezone.now())
        viewers.close_sockets_of_shut_out_strangers()
    else:
        action = {"demoted": "role", "banned": "ban", "deleted": "delete"}[way]
        admin.post(gm_page, {"action": action, "role": Role.PLAYER.value})
    pages.settle()
    assert (page.close_code, bus.ask(IsLoggedIn(link_id))) == (CloseCode.LOGGED_OUT, False)
    assert screen.get(f"{url}projector/").url.startswith("/accounts/login/")
    assert Client().get(link).status_code == 404


def test_a_gm_has_no_say_over_another_s_event_or_links(gm):
    url = create(gm)
    link_to(gm, url)
    link_id, other = ScreenLink.objects.get().id, client_as(Role.GM, "Hal")
    for client in (other, client_as(Role.PLAYER, "Ana")):
        assert client.post(f"/accounts/screens/?event={code_of(url)}").status_code == 403
        assert link_id not in client.get("/accounts/screens/").text
        client.post("/accounts/screens/withdraw/", {"link": link_id})
    assert ScreenLink.objects.get().id == link_id


def test_links_are_made_listed_limited_and_withdrawn_through_the_api(gm, monkeypatch):
    monkeypatch.setattr(screens, "MAX_LINKS_PER_MAKER", 1)
    admin, body = program("Dora", Role.ADMIN), {"event": code_of(create(gm))}
    assert program("Hal", Role.GM).refusal("POST", "/screen-links", body) == (403, "not_gm")
    made = admin("POST", "/screen-links", body)
    link = urlsplit(made.pop("url")).path
    screen_at(link)
    assert link.split("/")[3] not in str(ScreenLink.objects.values().get())
    assert admin.refusal("POST", "/screen-links", body) == (409, "too_many_screen_links")
    assert admin("GET", "/screen-links") == [made]
    admin("DELETE", f"/screen-links/{made['id']}")
    assert admin("GET", "/screen-links") == []
    logged = ModerationEntry.objects.order_by("id").values_list("action", flat=True)
    assert list(logged) == ["screen_link_made", "screen_link_withdrawn"]

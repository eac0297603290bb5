"""What the big screen shows in each scene of a night or a tournament."""

import re
from uuid import uuid4

import pytest
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import ChooseName
from fliperama.contracts.tournaments.gm_requests import SetPhase
from fliperama.contracts.tournaments.nights import Announce, JoinNight, MoveOn, SetNightPhase
from fliperama.contracts.tournaments.player_requests import PressReady
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    BracketSection,
    SeriesInfo,
    SeriesSide,
    SeriesStatus,
    TournamentPhase,
)
from fliperama.web.big_screen.interest import by_interest
from fliperama.web.big_screen.parts import BigScreen
from tests.services.tournaments.driver import ArenaDriver, TournamentDriver, pass_time
from tests.services.tournaments.night_driver import NightDriver, plan
from tests.web.live.conftest import pages  # noqa: F401
from tests.web.live.pages import fetched, squeezed


def named(people, *names):
    for person, name in zip(people, names, strict=True):
        bus.ask(ChooseName(person, name))


def screen(event):
    path = "/n/{}/screen/" if isinstance(event, NightDriver) else "/t/{}/projector/"
    return Client().get(path.format(event.code)).text


def names_in(html, list_id):
    rows = re.search(rf'(?s) id="{list_id}".*?</[ou]l>', html)[0]
    return re.findall(r"<bdi data-person>(.*?)</bdi>", rows)


def marquee(html, name):
    return re.search(rf'id="marquee"[^>]* data-{name}="([^"]*)"', html)[1].split()


def live(key, *entrant_ids, progress=SeriesStatus.LIVE):
    section, number, place = key.split("-")
    sides = tuple(SeriesSide(who) for who in entrant_ids)
    position = BracketSection(section), int(number), int(place)
    return SeriesInfo(key, *position, sides, progress, match_id=uuid4())


@pytest.mark.parametrize(
    "best_first",
    [
        [live("arena-1-9", 2, 3), live("arena-1-1", 1, 8), live("arena-1-2", 4, 5)],
        [live("group-1-2", 1, 2), live("group-2-1", 5, 6)],
        [live("winners-3-1", 7, 8), live("winners-2-1", 1, 2), live("losers-4-1", 3, 4)],
        [live("winners-2-1", 3, 4), live("third-1-1", 1, 2)],
    ],
)
def test_late_rounds_and_high_places_are_the_most_interesting(best_first):
    called = live("final-1-1", 1, 2, progress=SeriesStatus.CALLED)
    places = {who: who for who in range(1, 9)}
    assert by_interest([called, *reversed(best_first)], places) == best_first


def test_a_night_goes_through_its_scenes_with_its_code_in_the_corner(guest):
    def showing(scene):
        html = screen(night)
        assert marquee(html, "scene") == [scene]
        assert f"<b>{night.code}</b>" in html
        assert ('class="qr"' in html, '"host">testserver<' in html) == (True, True)
        return html

    night = NightDriver(guest, 2, plan(name="Opener"), plan(name="Closer"))
    named(night.people, "Ana", "Bia")
    assert names_in(showing("way_in"), "joined") == ["Bia", "Ana"]
    assert "Closer" in showing("way_in")
    night.start()
    pass_time(5)
    assert marquee(showing("play"), "matches") == [str(night.call(0).match_id)]
    assert f"<b>{night.code}</b>" in screen(night.item().summary)
    night.ask(MoveOn, night.board().current.id)
    assert "Last matches" in showing("play")
    night.wins(0)
    pass_time(0)
    assert re.search(r"(?s)item-winner.*?Opener.*?>Ana<.*Closer.*data-deadline", showing("break"))
    night.ask(SetNightPhase, TournamentPhase.PAUSED)
    assert "data-deadline" not in showing("break")
    night.ask(SetNightPhase, TournamentPhase.RUNNING)
    pass_time(60)
    pass_time(5)
    night.ends_arena_with(1)
    assert names_in(showing("end"), "table") == ["Bia", "Ana"]
    assert re.findall("[▲▼]-?1", showing("end")) == ["▲1", "▼1"]
    assert "Place 1: Bia" in showing("end")
    night.ask(Announce, "Pizza <now>")
    assert "Pizza &lt;now&gt;" in showing("end")


def test_those_who_have_yet_to_press_ready_are_listed_alphabetically(guest):
    cup = TournamentDriver(guest, 4, format=TournamentFormat.SWISS)
    named(cup.players, "Zé", "Érica", "ana", "Bia")
    cup.start().ask(PressReady, by=cup.players[3])
    assert names_in(screen(cup), "called") == ["ana", "Érica", "Zé"]
    assert "Round 1 of 2" in screen(cup)
    cup.ask(SetPhase, TournamentPhase.PAUSED)
    assert "Paused" in screen(cup)
    cup.ask(SetPhase, TournamentPhase.CANCELLED)
    assert marquee(screen(cup), "scene") == ["cancelled"]


def test_an_elimination_shows_who_is_left_and_then_its_last_rounds(guest):
    cup = TournamentDriver(guest, 9).start()
    assert len(names_in(screen(cup), "still-in")) == 9
    cup.beats(7, 8)
    assert re.findall("<h3>(.*?)</h3>", screen(cup)) == ["Quarter-finals"]


def test_it_offers_the_best_few_matches_and_says_which_still_run(guest):
    arena = ArenaDriver(guest, 11).start()
    pass_time(30)
    calls, html = [arena.call(number) for number in range(11)], screen(arena)
    matches = {str(call.match_id) for call in calls if call.key}
    assert any(call.warm_up_id for call in calls)
    assert len(matches.intersection(marquee(html, "matches"))) == 3
    assert set(marquee(html, "running")) == {match_id[:8] for match_id in matches}


def test_a_stranger_becomes_a_guest_in_one_step_to_see_the_matches(guest):
    path, stranger = f"/n/{NightDriver(guest, 0).code}/screen/", Client()
    assert 'id="stage"' not in stranger.get(path).text
    assert 'id="stage"' in stranger.post(path, follow=True).text


def test_an_open_screen_equals_a_fresh_one(guest, pages):  # noqa: F811
    night = NightDriver(guest, 1, plan(teams=("Red", "Blue")), plan("single"))
    page = pages.open(None, part := BigScreen(night.code))
    night.people.append(guest())
    for step in (
        lambda: night.ask(JoinNight, by=night.people[1]),
        night.start,
        lambda: pass_time(5),
        lambda: night.ends_arena_with(1),
        lambda: pass_time(60),
        lambda: night.wins(0, 1),
        lambda: pass_time(0),
    ):
        step()
        pages.settle()
        assert squeezed(page.html[part]) == squeezed(fetched(part, None))

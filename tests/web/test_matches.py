from django.test import Client
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import blobs, outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.replay import read_replay
from fliperama.contracts.tournaments.gm_requests import AddEntrants, ReplaySeries
from fliperama.contracts.tournaments.player_requests import PressReady
from fliperama.contracts.tournaments.settings import EntryMode
from fliperama.services.matches import store
from tests.services.stats.results import member, played
from tests.services.tournaments.driver import TournamentDriver
from tools.harness.finished_matches import finish


def play_out(fixture, *levels):
    outcome = finish(fixture, levels, 1, timezone.now()).outcome
    store.finish_unseen(fixture.match_id, read_replay(blobs.get(outcome.replay_hash))[1])
    outbox.relay()


def test_a_party_matchs_end_screen_says_nothing_of_the_lenders_best(database):
    lender = member("gil")
    played(lender.actor, game="smasher", mode="attack")
    night = TournamentDriver(
        lambda: replace(lender.actor, role=Role.GM), entry=EntryMode.PARTY, game="smasher"
    )
    night.ask(AddEntrants, nicknames=("Ana", "Bia"))
    night.start().ask(PressReady)
    fixture = night.fixture(night.series("winners-1-1").match_id)
    play_out(fixture, "easy")
    page = lender.get(f"/m/{fixture.match_id}/").text
    assert "histogram" in page
    assert "personal best" not in page.lower()


def test_a_stranger_is_led_to_a_tournament_matchs_report_once_it_has_one(guest):
    night = TournamentDriver(guest, 2).start()

    def landing(fixture):
        response = Client().get(f"/m/{fixture.match_id}/", follow=True)
        assert response.status_code == 200
        return response.request["PATH_INFO"]

    called_off = night.begin(0, 1)
    assert landing(called_off) == f"/t/{night.code}/"
    night.ask(ReplaySeries, "winners-1-1")
    assert landing(called_off) == f"/t/{night.code}/"
    play_out(fixture := night.begin(0, 1), "hard", "easy")
    assert landing(fixture) == f"/m/{fixture.match_id}/report/"

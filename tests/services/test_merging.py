"""What `stats`, `matches` and `tournaments` make of a merged guest."""

import pytest

from fliperama import bus
from fliperama.contracts import lobby, social, stats
from fliperama.contracts.accounts import GuestLoggedIn, PlayerDeleted
from fliperama.contracts.matches import GetMatch, IssueTicket, MatchKind
from fliperama.contracts.tournaments.gm_requests import AddEntrants, Disqualify
from fliperama.contracts.tournaments.state import EntrantStatus
from fliperama.services.matches import tickets
from fliperama.services.stats import reports
from fliperama.services.stats.models import (
    CareerProgress,
    Participation,
    PersonalBest,
    RecordedMatch,
)
from tests.services.lobby.test_rooms import open_room, settled
from tests.services.stats.results import deliver, member, played, result
from tests.services.tournaments import driver
from tests.services.tournaments.driver import TournamentDriver
from tests.web.test_matches import play_out


@pytest.fixture
def visitor(guest):
    return guest()


@pytest.fixture
def ana(database):
    return member("Ana").actor


@pytest.fixture
def bia(database):
    return member("Bia").actor


def merge(visitor, account):
    deliver(GuestLoggedIn(visitor.player_id, account.player_id))


@pytest.fixture(params=["result first", "merge first", "both before settling"])
def merge_around(request, visitor, ana):
    """Delivers results of the guest's, and their merge into Ana, in each order and then again."""

    def act(*results):
        merged = GuestLoggedIn(visitor.player_id, ana.player_id)
        turns = {
            "result first": [results, [merged]],
            "merge first": [[merged], results],
            "both before settling": [[*results, merged]],
        }
        for events in turns[request.param] * 2:
            deliver(*events)

    return act


def history(actor, **wanted):
    page = bus.ask(stats.GetHistory(actor, 1, filter=stats.HistoryFilter(**wanted)))
    return [stats.result_of(match, actor.player_id) for match in page.matches]


def attack(who, level):
    return result(who, game="smasher", mode="attack", levels=(level, level))


def test_a_guests_match_joins_the_history_and_stays_unrated(visitor, ana, bia, merge_around):
    merge_around(result(visitor, bia, is_rated=True))
    assert history(ana) == history(ana, opponent_id=bia.player_id) == ["won"]
    assert history(bia, opponent_id=ana.player_id) == ["lost"]
    assert history(visitor) == []
    assert Participation.objects.get(player_id=ana.player_id).tally
    assert bus.ask(stats.GetRatings("pong", frozenset({ana.player_id, bia.player_id}))) == {}


def test_a_match_between_the_two_counts_once_for_the_accounts_seat(visitor, ana, merge_around):
    merge_around(result(visitor, ana, is_rated=True))
    assert (history(ana), history(visitor)) == (["lost"], [])
    assert bus.ask(stats.GetRecentOpponents(ana)) == stats.RecentOpponents([], [])


@pytest.mark.parametrize("levels", [("hard", "easy"), ("easy", "hard"), ("hard", None)])
def test_progress_and_boards_are_as_if_the_account_had_played_it_all(
    visitor, ana, bia, merge_around, levels
):
    def earned(who):
        marks = PersonalBest.objects.filter(player_id=who.player_id).values_list("board", "value")
        return bus.ask(stats.GetProgress(who.player_id)), sorted(marks)

    as_guest, as_account = levels
    if as_account:
        deliver(attack(ana, as_account), attack(bia, as_account))
    deliver(attack(bia, as_guest))
    merge_around(attack(visitor, as_guest))
    assert earned(ana) == earned(bia)
    assert all(earned(ana))
    assert earned(visitor) == ({}, [])


def test_a_merge_during_the_study_of_a_match_loses_no_figures(visitor, ana, bia):
    driver.deliver(result(visitor, bia))
    being_studied = RecordedMatch.objects.get()
    driver.deliver(GuestLoggedIn(visitor.player_id, ana.player_id))
    reports.study(being_studied)
    assert Participation.objects.get(player_id=ana.player_id).tally


def test_a_friend_request_from_a_page_of_before_the_merge_reaches_the_account(visitor, ana, bia):
    merge(visitor, ana)
    bus.ask(social.Befriend(bia, visitor.player_id))
    assert bus.ask(social.GetFriendList(ana)).asking == [bia.player_id]


def test_a_late_merge_does_not_bring_a_deleted_account_back(visitor, ana):
    played(visitor, game="smasher", mode="attack")
    assert history(visitor) == ["played"]
    deliver(PlayerDeleted(ana.player_id))
    merge(visitor, ana)
    deliver(PlayerDeleted(visitor.player_id))
    assert not any(
        model.objects.exists() for model in (Participation, PersonalBest, CareerProgress)
    )


def test_the_account_plays_on_in_the_guests_running_match(visitor, ana, bia):
    code = bus.ask(lobby.JoinRoom(bia, open_room(visitor).code)).code
    match_id = bus.ask(lobby.StartMatch(visitor, code)).match_id
    merge(visitor, ana)
    lineup = bus.ask(GetMatch(ana, match_id)).lineup
    assert lineup.seats_of(ana.player_id) == (0,)
    assert tickets.read(bus.ask(IssueTicket(ana, match_id))).player_id == visitor.player_id
    play_out(lineup, "hard", "easy")
    assert [seat.occupant.player_id for seat in settled(code).seats] == [
        ana.player_id,
        bia.player_id,
    ]
    assert history(ana) == ["won"]


def test_a_paused_match_alone_is_on_the_accounts_way_back(visitor, ana):
    match_id = open_room(visitor, MatchKind.LOCAL).match_id
    merge(visitor, ana)
    assert [room.match_id for room in bus.ask(lobby.ListMyRooms(ana))] == [match_id]
    assert bus.ask(GetMatch(ana, match_id)).lineup.seats_of(ana.player_id) == (0, 1)


def test_in_a_running_match_between_the_two_the_account_keeps_only_its_own_seat(visitor, ana):
    code = bus.ask(lobby.JoinRoom(ana, open_room(visitor).code)).code
    match_id = bus.ask(lobby.StartMatch(visitor, code)).match_id
    merge(visitor, ana)
    assert tickets.read(bus.ask(IssueTicket(ana, match_id))).player_id == ana.player_id
    play_out(bus.ask(GetMatch(ana, match_id)).fixture, "easy", "hard")
    assert [bool(seat.occupant) for seat in settled(code).seats] == [False, True]


def entries(night):
    return {who.player_id: who for who in night.info().entrants}


def test_a_finished_tournament_names_the_account(guest, ana):
    night = TournamentDriver(guest, 2).start()
    night.beats(0, 1)
    merge(night.players[0], ana)
    assert night.info().standings[0].entrant_id == night.id_of(ana)


def test_before_the_start_two_entries_become_the_one_that_has_come_further(guest, ana):
    night = TournamentDriver(guest, 1)
    night.ask(AddEntrants, player_ids=(ana.player_id,), only_invites=True)
    merge(night.players[0], ana)
    assert {who: entry.status for who, entry in entries(night).items()} == {
        ana.player_id: EntrantStatus.CHECKED_IN
    }


def test_of_two_entries_that_are_still_in_the_guests_withdraws(guest):
    night = TournamentDriver(guest, 4).start()
    account, *_, visitor = night.players
    night.begin(0, 3)
    merge(visitor, account)
    assert entries(night)[visitor.player_id].status is EntrantStatus.WITHDRAWN
    night.beats(1, 2)
    night.beats(0, 1)
    assert night.podium()[:2] == [0, 1]


@pytest.mark.parametrize("is_disqualified", [False, True])
def test_an_account_that_is_out_plays_on_as_the_guest_unless_disqualified(guest, is_disqualified):
    night = TournamentDriver(guest, 4).start()
    visitor, _, account, _ = night.players
    place = night.id_of(visitor)
    night.beats(1, 2)
    if is_disqualified:
        night.ask(Disqualify, night.id_of(account))
    merge(visitor, account)
    assert (night.id_of(account) == place) is not is_disqualified
    assert (entries(night)[visitor.player_id].status is EntrantStatus.WITHDRAWN) is is_disqualified

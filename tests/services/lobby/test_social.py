from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts import lobby, social
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.game import Result
from fliperama.contracts.matches import (
    GetMatch,
    LineupChanged,
    MatchFinished,
    MatchInfo,
    MatchKind,
    Occupant,
    Outcome,
    Substitution,
)
from fliperama.contracts.messages import Reason
from fliperama.contracts.social import InvitationStatus
from fliperama.contracts.stats import ExportStatsData, GetHistory
from fliperama.services.lobby import invitations, presence
from fliperama.services.lobby.models import Invitation, Presence, Seeker
from fliperama.services.stats.models import CareerProgress
from tests.services.lobby.test_rooms import open_room, refusal_of, settled


def publish(event):
    with transaction.atomic():
        bus.publish(event)
    outbox.relay()


def play_out(host, code, ranks):
    match_id = bus.ask(lobby.StartMatch(host, code)).match_id
    outbox.relay()
    outcome = Outcome(timezone.now(), 1, (), Result(ranks, ({"points": 1},) * len(ranks)), None)
    publish(MatchFinished(bus.ask(GetMatch(host, match_id)).fixture, outcome))
    return [seat.occupant.player_id for seat in settled(code).seats]


def test_the_winner_stays_on_and_the_loser_goes_to_the_back_of_the_queue(guest):
    a, b, c, d = people = [guest() for _ in range(4)]
    code = open_room(a).code
    for person in people[1:]:
        bus.ask(lobby.SetQueued(person, code, is_queued=True))
    assert play_out(a, code, (1, 2)) == [a.player_id, c.player_id]
    assert play_out(a, code, (2, 1)) == [d.player_id, c.player_id]
    assert settled(code).queue == (b.player_id, a.player_id)


def test_a_removed_player_stays_out_until_invited(guest):
    host, pest = guest(), guest()
    code = bus.ask(lobby.JoinRoom(pest, open_room(host).code)).code
    assert not bus.ask(lobby.RemoveMember(host, code, pest.player_id)).is_full
    assert refusal_of(lobby.EnterRoom(pest, code)) is Reason.REMOVED
    assert refusal_of(lobby.GetMembership(pest, code)) is Reason.NOT_IN_ROOM
    bus.ask(social.Invite(host, code, pest.player_id))
    assert bus.ask(lobby.JoinRoom(pest, code)).is_full


def test_an_ai_can_be_seated_but_not_in_a_rated_room(guest):
    host = guest()
    code, rated = open_room(host).code, lobby.RuleChanges(is_rated=True)
    assert bus.ask(lobby.SeatBot(host, code, 1, "hard")).is_full
    assert refusal_of(lobby.ChangeOptions(host, code, {}, rated)) is Reason.RATED
    bus.ask(lobby.SeatBot(host, code, 1, None))
    bus.ask(lobby.ChangeOptions(host, code, {}, rated))
    assert refusal_of(lobby.SeatBot(host, code, 1, "hard")) is Reason.RATED


def test_teammates_share_a_key_that_nobody_else_has_even_after_a_change_of_seats(guest):
    a, b, c, d, watcher = people = [guest() for _ in range(5)]
    code = bus.ask(lobby.OpenRoom(a, "pong", "doubles", {}, MatchKind.ONLINE)).code
    for person in (b, c, d):
        bus.ask(lobby.JoinRoom(person, code))
    bus.ask(lobby.EnterRoom(watcher, code))
    keys = [bus.ask(lobby.GetMembership(person, code)).team_key for person in people]
    assert None not in keys[:4]
    assert keys[0] == keys[2] != keys[1] == keys[3] != keys[4] is None
    bus.ask(lobby.LeaveRoom(c, code))
    bus.ask(lobby.JoinRoom(b, code, seat=2))
    assert bus.ask(lobby.GetMembership(b, code)).team_key not in keys


def test_the_host_learns_every_outcome_of_an_invitation(guest):
    host, *invited = [guest() for _ in range(5)]
    code = open_room(host).code
    for person in invited:
        bus.ask(social.Invite(host, code, person.player_id))
    ids = [Invitation.objects.get(guest_id=person.player_id).id for person in invited]
    assert refusal_of(social.AnswerInvitation(host, ids[0], True)) is Reason.NO_SUCH_INVITATION
    for person, invitation_id, accepts in zip(invited, ids, (False, True, True), strict=False):
        bus.ask(social.AnswerInvitation(person, invitation_id, accepts))
    waiting = Invitation.objects.get(id=ids[3])
    assert round((waiting.expires_at - waiting.sent_at).total_seconds()) == 120
    Invitation.objects.update(expires_at=timezone.now())
    too_late = social.AnswerInvitation(invited[3], ids[3], True)
    assert refusal_of(too_late) is Reason.NO_SUCH_INVITATION
    invitations.expire_invitations()
    answers = [answer for _, answer in bus.ask(lobby.ListInvitations(host, code))]
    assert answers[::-1] == [
        InvitationStatus.DECLINED,
        InvitationStatus.ACCEPTED,
        InvitationStatus.FULL,
        InvitationStatus.EXPIRED,
    ]


def test_quick_match_pairs_two_who_still_wait_for_the_same_game(guest):
    left_early, first, other_game, second = (guest() for _ in range(4))
    bus.ask(social.SeekOpponent(left_early, "pong"))
    Seeker.objects.update(seen_at=timezone.now() - timedelta(seconds=7))
    assert bus.ask(social.SeekOpponent(first, "pong")) == social.QuickMatchStatus(
        None, offers_ai=False
    )
    assert bus.ask(social.SeekOpponent(other_game, "smasher")).room_code is None
    Seeker.objects.update(since=timezone.now() - timedelta(seconds=20))
    assert bus.ask(social.SeekOpponent(first, "pong")).offers_ai
    code = bus.ask(social.SeekOpponent(second, "pong")).room_code
    assert bus.ask(social.SeekOpponent(first, "pong")).room_code == code
    room = settled(code)
    assert (room.stage, room.rules.is_rated) == (lobby.RoomStage.PLAYING, True)


def test_friendship_takes_both_and_either_can_end_it(guest):
    a, b = guest(), guest()
    bus.ask(social.Befriend(a, b.player_id))
    assert bus.ask(social.GetFriendList(b)) == social.FriendList([], [a.player_id], [], frozenset())
    bus.ask(social.Befriend(b, a.player_id))
    bus.ask(social.ReportPresence(frozenset({b.player_id})))
    assert bus.ask(social.GetFriendList(a)) == social.FriendList([b.player_id], [], [], frozenset())
    assert bus.ask(social.ListOnline()) == [b.player_id]
    bus.ask(social.Unfriend(a, b.player_id))
    assert bus.ask(social.GetFriendList(b)) == social.FriendList([], [], [], frozenset())


def test_a_host_who_goes_offline_keeps_the_seat_and_hands_over_the_room(guest):
    host, friend = guest(), guest()
    code = bus.ask(lobby.OpenRoom(host, "pong", "duel", {}, MatchKind.ONLINE, is_public=True)).code
    open_room(friend)
    bus.ask(lobby.JoinRoom(friend, code))
    bus.ask(social.ReportPresence(frozenset({host.player_id, friend.player_id})))
    Presence.objects.filter(pk=host.player_id).update(seen_at=timezone.now() - timedelta(minutes=1))
    presence.expire_presence()
    (room,) = bus.ask(lobby.ListPublicRooms())
    assert (room.code, room.host_id, room.is_full) == (code, friend.player_id, True)


@pytest.fixture
def rivals(guest):
    a, b = guest(), guest()
    play_out(a, bus.ask(lobby.JoinRoom(b, open_room(a).code)).code, (1, 2))
    bus.ask(social.Befriend(a, b.player_id))
    return a, b


def test_a_deleted_player_is_forgotten_and_the_opponent_keeps_the_result(rivals):
    def held(actor):
        exports = bus.ask(lobby.ExportLobbyData(actor)) | bus.ask(ExportStatsData(actor))
        return {name for name, rows in exports.items() if rows}

    a, b = rivals
    CareerProgress.objects.create(player_id=a.player_id, game="smasher", progress={"beaten": 1})
    assert held(a) == {"rooms", "friend_requests_sent", "matches", "progress"}
    publish(PlayerDeleted(a.player_id))
    assert held(a) == set()
    assert len(bus.ask(GetHistory(b, 1)).matches) == 1
    assert bus.ask(social.GetFriendList(b)).asking == []


def test_a_substitute_takes_the_seat_and_the_team_chat_with_it(guest):
    a, b, lost, d, volunteer = [guest() for _ in range(5)]
    code = bus.ask(lobby.OpenRoom(a, "pong", "doubles", {}, MatchKind.ONLINE)).code
    for person in (b, lost, d):
        bus.ask(lobby.JoinRoom(person, code))
    bus.ask(lobby.EnterRoom(volunteer, code))
    match_id = bus.ask(lobby.StartMatch(a, code)).match_id
    outbox.relay()
    change = Substitution(2, 0, Occupant(volunteer.player_id))
    publish(
        LineupChanged(MatchInfo(bus.ask(GetMatch(a, match_id)).fixture, None, (change,)).lineup)
    )
    keys = [bus.ask(lobby.GetMembership(who, code)).team_key for who in (a, volunteer, lost)]
    assert keys[0] == keys[1] != keys[2] is None


def test_a_room_that_fell_to_an_absent_spectator_goes_to_the_next_player_online(guest):
    host, absent, player = guest(), guest(), guest()
    code = bus.ask(lobby.EnterRoom(absent, open_room(host).code)).code
    bus.ask(lobby.LeaveRoom(host, code))
    bus.ask(lobby.JoinRoom(player, code))
    bus.ask(social.ReportPresence(frozenset({player.player_id})))
    assert settled(code).host_id == player.player_id


def test_a_flood_of_changes_slows_only_its_sender(guest):
    pest, other = guest(), guest()
    code = open_room(guest()).code
    answers = [refusal_of(lobby.EnterRoom(pest, code)) for _ in range(61)]
    assert answers == [None] * 60 + [Reason.TOO_FAST]
    assert refusal_of(lobby.EnterRoom(other, code)) is None

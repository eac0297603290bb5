"""Open pages stay equal to fresh ones, for the price of one render, and see only what they may."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Barrier
from types import SimpleNamespace

import pytest
from django.utils import timezone, translation

from fliperama import bus
from fliperama.bus import local, outbox, registry
from fliperama.contracts import chat, lobby, social
from fliperama.contracts.accounts import Role
from fliperama.contracts.chat import ChatChannel, ChatScope, MuteState
from fliperama.contracts.health import RECONNECTED_TOPIC, Reconnected
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.sockets import CloseCode
from fliperama.contracts.tournaments import player_requests
from fliperama.contracts.tournaments.nights import BREAK_S, Announce, JoinNight, RestFromNight
from fliperama.contracts.tournaments.queries import GetMatchCall, GetTournamentBoard
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.runtime.work_queue import WorkQueue
from fliperama.services.accounts.models import Player, User
from fliperama.services.chat.models import ChatMessage
from fliperama.web.chat.counts import ChatTabs, UnreadCount
from fliperama.web.chat.lines import LatestLines, OwnLines
from fliperama.web.chat.moderation import ReportList
from fliperama.web.chat.notifications import Notifications
from fliperama.web.friend_list import Friends, OthersOnline
from fliperama.web.live import parts, socket, viewers
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.hub import hub
from fliperama.web.live.patches import Markup
from fliperama.web.live_lists import WayBack
from fliperama.web.nights.console_parts import ConsoleControls, ConsolePeople, ConsoleProgramme
from fliperama.web.nights.parts import (
    NightAnnouncement,
    NightHeading,
    NightResults,
    OwnAttendance,
    OwnRecap,
)
from fliperama.web.room_parts import RoomPanel, RoomPeople
from fliperama.web.tournaments import sources
from fliperama.web.tournaments.own_parts import OwnEntry, OwnPlace
from fliperama.web.tournaments.play_parts import ArenaPresence, ArenaScore, OwnCall
from fliperama.web.tournaments.shared_parts import (
    MAX_ENTRANTS_SHOWN,
    ManagedEntrants,
    TournamentHeading,
    TournamentResults,
)
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client
from tests.services.chat.rooms import open_doubles
from tests.services.tournaments.driver import TournamentDriver, finish, pass_time
from tests.services.tournaments.night_driver import NightDriver, plan
from tests.web.live.pages import fetched, squeezed

EVERYONE, PUBLIC_LINES = ChatChannel(ChatScope.EVERYONE), LatestLines(ChatScope.EVERYONE)


def guests(count):
    clients = [guest_client() for _ in range(count)]
    return clients, [actor_of(client) for client in clients]


def say(actor, text, channel=EVERYONE, reply_to=None):
    return bus.ask(chat.SendMessage(actor, channel, text, reply_to))


def assert_equal_to_fresh(pages):
    outbox.relay()
    pages.settle()
    for page in pages.opened:
        for part in page.html.keys() - page.gone:
            assert squeezed(page.html[part]) == squeezed(fetched(part, page.actor)), part


@pytest.fixture
def work(monkeypatch):
    """Counts the requests on the bus and the renders of parts, by type and by template."""
    done, call_handler, render = Counter(), local.call_handler, parts.render_to_string

    def counted(function, name_of):
        return lambda first, *rest: (done.update([name_of(first)]), function(first, *rest))[1]

    monkeypatch.setattr(local, "call_handler", counted(call_handler, type))
    monkeypatch.setattr(parts, "render_to_string", counted(render, str))
    return done


@pytest.mark.parametrize("kind", [TournamentFormat.DOUBLE, TournamentFormat.SWISS])
def test_a_tournaments_pages_equal_fresh_ones_all_the_way_through(pages, guest, kind, monkeypatch):
    began = timezone.now()  # The estimated end would otherwise move on with the minute.
    monkeypatch.setattr(sources, "timezone", SimpleNamespace(now=lambda: began))
    dice, night, (clients, actors) = (
        random.Random(1),
        TournamentDriver(guest, format=kind),
        guests(4),
    )
    shown = [
        part(night.code)
        for part in (OwnCall, OwnEntry, OwnPlace, TournamentHeading, TournamentResults)
    ]
    first = pages.open(clients[0], *shown, Notifications())
    pages.open(clients[1], *shown), pages.open(None, *shown)
    for actor in actors:
        night.ask(player_requests.JoinTournament, by=actor)
        assert_equal_to_fresh(pages)
    night.start()
    while night.info().summary.finished_at is None:
        assert_equal_to_fresh(pages)
        calls = [(who, night.ask(GetMatchCall, by=who)) for who in actors]
        who, call = dice.choice(
            [(w, c) for w, c in calls if c.match_id or (c.key and not c.is_ready)]
        )
        if call.match_id:
            finish(night.fixture(call.match_id), dice.choice([(5, 1), (2, 5)]))
        else:
            night.ask(player_requests.PressReady, by=who)
    assert_equal_to_fresh(pages)
    assert 'id="podium"' in first.html[TournamentResults(night.code)]


def test_a_nights_pages_equal_fresh_ones_all_the_way_through(pages, guest):
    (clients, actors), gm = guests(3), client_as(Role.GM, "Gil")
    night = NightDriver(guest, [], plan(teams=("A", "B")), plan("single", top=2), gm=actor_of(gm))
    own = (OwnCall, ArenaScore, ArenaPresence, OwnAttendance, OwnRecap)
    shown = [part(night.code) for part in (*own, NightHeading, NightAnnouncement, NightResults)]
    console = [part(night.code) for part in (ConsoleControls, ConsoleProgramme, ConsolePeople)]
    first, prying = pages.open(clients[0], *shown), pages.open(clients[2], *shown, *console)
    pages.open(None, *shown), pages.open(gm, *console[:2])
    night.people = actors
    for step in (
        *(partial(night.ask, JoinNight, by=actor) for actor in actors),
        night.start,
        partial(pass_time, 6),
        partial(night.ask, Announce, "<Pizza>"),
        partial(night.ask, RestFromNight, by=actors[2]),
        partial(night.ends_arena_with, 1),
        partial(pass_time, BREAK_S),
        partial(night.wins, 0, 1),
        partial(pass_time, 0),
    ):
        step()
        assert_equal_to_fresh(pages)
    assert 'id="podium"' in first.html[NightResults(night.code)]
    assert "&lt;Pizza&gt;" in first.html[NightAnnouncement(night.code)]
    assert prying.gone == set(console)


def test_a_busy_process_gives_a_new_page_the_results_that_open_ones_have(
    pages, guest, work, monkeypatch
):
    night = TournamentDriver(guest)
    results = TournamentResults(night.code)
    page = pages.open(None, results)
    pages.settle()
    monkeypatch.setattr(WorkQueue, "is_busy", True)
    work.clear()
    monkeypatch.setattr(hub, "current", lambda source: None)
    assert PageParts(None).embed(results).html == page.html[results]
    assert not work
    monkeypatch.setattr(WorkQueue, "is_busy", False)
    PageParts(None).embed(results)
    assert work[GetTournamentBoard] == 1


def test_a_rooms_pages_and_chat_equal_fresh_ones_whatever_happens(pages):
    dice, (clients, actors) = random.Random(2), guests(4)
    code = open_doubles(*actors)
    in_room = [LatestLines(scope, code) for scope in (ChatScope.ROOM, ChatScope.TEAM)]
    shown = [
        RoomPanel(code),
        RoomPeople(code),
        WayBack(),
        Friends(),
        OthersOnline(),
        UnreadCount(code),
        *in_room,
    ]
    for client in clients[1:]:
        pages.open(client, *shown, ChatTabs(ChatScope.EVERYONE, code))
    for step in range(30):
        who, other = dice.choice(actors[1:]), dice.choice(actors).player_id
        channel = ChatChannel(dice.choice([ChatScope.ROOM, ChatScope.TEAM]), code)
        requests = [
            *[chat.SendMessage(who, channel, f"line {step}")] * 2,
            chat.SendMessage(who, EVERYONE, f"line {step}"),
            chat.SetMuteState(who, other, dice.choice(list(MuteState))),
            social.Befriend(who, other),
            lobby.JoinRoom(who, code, dice.randrange(4)),
            lobby.SetQueued(who, code, True),
        ]
        with suppress(Refusal):
            bus.ask(dice.choice(requests))
        assert_equal_to_fresh(pages)
    assert all("line " in page.html[in_room[0]] for page in pages.opened)


def test_a_line_costs_one_load_and_one_render_for_each_language(pages, work):
    clients, (ana, *_) = guests(6)
    for number, client in enumerate(clients):
        pages.open(client, PUBLIC_LINES, language="pt-br" if number == 5 else "en")
    say(ana, "one")
    pages.settle()
    work.clear()
    say(ana, "<b>two</b>")
    pages.settle()
    assert (work[chat.ReadRecentChat], work[chat.ReadChat], work["chat/_messages.html"]) == (
        1,
        0,
        2,
    )
    (message,) = {page.heard[-1] for page in pages.opened[:5]}
    assert ("&lt;b&gt;two" in message, ">one<" in message) == (True, False)
    with translation.override("pt-br"):
        assert translation.gettext("Reply") in pages.opened[5].heard[-1]


def test_a_ready_renders_the_calls_of_its_pair_alone(pages, guest, work):
    night, (clients, actors) = TournamentDriver(guest), guests(6)
    for actor in actors:
        night.ask(player_requests.JoinTournament, by=actor)
    night.start()
    for client in clients:
        pages.open(client, OwnCall(night.code), OwnEntry(night.code))
    work.clear()
    night.ask(player_requests.PressReady, by=actors[3])
    pages.settle()
    assert (work["tournaments/_call.html"], work["tournaments/_own_entry.html"]) == (1, 0)


def test_a_page_that_is_up_to_date_is_sent_nothing(pages):
    page = pages.open(None)
    page.follow(PUBLIC_LINES, Markup(fetched(PUBLIC_LINES, None)).version)
    pages.settle()
    assert page.heard == ['["hello","",""]']


def test_a_fresh_page_is_not_overruled_by_older_data(pages):
    client = client_as(Role.PLAYER, "Before")
    say(actor_of(client), "hello")
    first, fresh = pages.open(None, PUBLIC_LINES), pages.open(None)
    User.objects.update(username="After")  # This sends no update.
    fresh.follow(PUBLIC_LINES, Markup(fetched(PUBLIC_LINES, None)).version)
    pages.settle()
    assert (len(fresh.heard), "After" in first.html[PUBLIC_LINES]) == (1, True)


def test_a_page_that_follows_without_end_is_closed(pages):
    page = pages.open(None, *[UnreadCount()] * (socket.MAX_FOLLOWS_PER_10_S - 1))
    assert page.close_code is None
    page.follow(UnreadCount())
    pages.settle()
    assert page.close_code is CloseCode.FLOODING


def test_requests_for_the_same_render_share_one(work):
    everyone_has_it = Barrier(4)

    def render():
        rendering = parts.Rendering.of(UnreadCount(), "7", "en")
        everyone_has_it.wait(30)
        return rendering.markup.html

    with ThreadPoolExecutor(4) as pool:
        assert [job.result() for job in [pool.submit(render) for _ in range(4)]] == ["7"] * 4
    assert work["chat/_count.html"] == 1


def test_a_large_tournament_is_a_summary_until_the_viewer_asks(database, guest):
    night = TournamentDriver(guest, MAX_ENTRANTS_SHOWN + 1).start()
    summary, whole = (fetched(TournamentResults(night.code, asks), None) for asks in (False, True))
    assert ('id="bracket"' in summary, summary.count('<tr id="standing')) == (False, 10)
    assert ('id="bracket"' in whole, whole.count('<tr id="standing')) == (True, 33)


def test_a_muted_players_lines_never_reach_the_socket_even_as_quotes(pages):
    (client, *_), (ana, pest, bia) = guests(3)
    page = pages.open(client, PUBLIC_LINES, UnreadCount())
    bus.ask(chat.SetMuteState(ana, pest.player_id, MuteState.MUTED))
    say(bia, "an answer", reply_to=say(pest, "a secret"))
    pages.settle()
    assert "an answer" in page.html[PUBLIC_LINES]
    assert "a secret" not in "".join(page.heard)


def test_a_muted_players_flood_does_not_push_other_lines_away(pages, work):
    (client, *_), (ana, pest, bia) = guests(3)
    bus.ask(chat.SetMuteState(ana, pest.player_id, MuteState.MUTED))
    counting = pages.open(client, UnreadCount())
    say(bia, "worth reading")
    flood = {"conversation": "everyone", "author_id": pest.player_id, "text": "spam"}
    ChatMessage.objects.bulk_create(ChatMessage(**flood) for _ in range(chat.MAX_UNREAD_COUNT))
    say(pest, "spam")
    pages.settle()
    assert counting.html[UnreadCount()] == "1"
    reading = [pages.open(client, PUBLIC_LINES) for _ in range(3)]
    work.clear()
    say(pest, "spam")
    pages.settle()
    assert all("worth reading" in page.html[PUBLIC_LINES] for page in reading)
    assert work[chat.ReadRecentChat] == 2


def test_lines_on_the_screen_count_as_read_on_the_viewers_other_pages(pages):
    (client, _), (_, bia) = guests(2)
    closed = pages.open(client, UnreadCount())
    say(bia, "one"), say(bia, "two")
    pages.settle()
    assert closed.html[UnreadCount()] == "2"
    pages.open(client, PUBLIC_LINES)
    assert closed.html[UnreadCount()] == ""


def test_following_a_rooms_chat_ends_with_the_membership(pages):
    clients, (host, mate, rival, watcher) = guests(4)
    code = open_doubles(host, mate, rival, watcher)
    bus.ask(social.ReportPresence(frozenset({host.player_id})))  # An absent host is replaced.
    room, team = (LatestLines(scope, code) for scope in (ChatScope.ROOM, ChatScope.TEAM))
    watching, opposing = pages.open(clients[3], room, team), pages.open(clients[2], team)
    assert (watching.gone, opposing.gone) == ({team}, {team})
    bus.ask(lobby.RemoveMember(host, code, watcher.player_id))
    say(host, "a secret", ChatChannel(ChatScope.ROOM, code))
    say(host, "a secret", ChatChannel(ChatScope.TEAM, code))
    pages.settle()
    assert watching.gone == {room, team}
    assert "a secret" not in "".join(watching.heard + opposing.heard)


def test_a_viewer_cannot_follow_what_is_not_theirs_by_naming_it(pages, guest):
    (client, *_), (_, ana, bia) = guests(3)
    say(ana, "a secret", ChatChannel(ChatScope.PRIVATE, partner_id=bia.player_id))
    code = TournamentDriver(guest).code
    refused = {
        ReportList(),
        ManagedEntrants(code),
        LatestLines(ChatScope.PRIVATE),
        ChatTabs(ChatScope.ROOM),
    }
    private = OwnLines(ChatScope.PRIVATE, partner_id=ana.player_id)
    player = pages.open(client, private, *refused)
    stranger = pages.open(None, private, LatestLines(ChatScope.TOURNAMENT, code), *refused)
    assert (player.gone, stranger.html) == (refused, {})
    assert "a secret" not in "".join(player.heard)


def test_a_code_that_could_name_another_topic_is_not_followed(pages):
    page = pages.open(
        None, *(odd := {RoomPanel(code) for code in ("", "*", "A B", "ABCDEF\n", ">")})
    )
    assert page.gone == odd
    page.say("nonsense")
    pages.settle()
    assert page.close_code is CloseCode.MALFORMED


def test_a_role_that_another_process_takes_away_closes_the_socket(pages):
    admin, bystander = (
        pages.open(client_as(Role.ADMIN, "Ada"), ReportList()),
        pages.open(guest_client()),
    )
    User.objects.update(role=Role.PLAYER)
    viewers.close_sockets_of_ended_logins()
    pages.settle()
    assert (admin.close_code, bystander.close_code) == (CloseCode.LOGGED_OUT, None)


def test_a_lost_update_is_made_good_when_the_bus_is_back(pages, guest):
    page = pages.open(None, PUBLIC_LINES)
    ChatMessage.objects.create(conversation="everyone", author_id=guest().player_id, text="unheard")
    bus.push_now(RECONNECTED_TOPIC, Reconnected())
    page.wait_until_shown(PUBLIC_LINES, "unheard")


def test_a_page_catches_up_by_itself_when_a_service_is_back(pages, guest, monkeypatch):
    page, failures = pages.open(None, PUBLIC_LINES), []
    read = registry.handlers[chat.ReadRecentChat]

    def down_twice(request):
        if len(failures) < 2:
            failures.append(request)
            raise Refusal(Reason.UNAVAILABLE)
        return read(request)

    monkeypatch.setitem(registry.handlers, chat.ReadRecentChat, down_twice)
    say(guest(), "at last")
    page.wait_until_shown(PUBLIC_LINES, "at last")
    assert (len(failures), page.gone) == (2, set())


def test_a_series_card_shows_a_new_name_although_the_series_has_not_changed(guest):
    night, (_, actors) = TournamentDriver(guest), guests(2)
    for actor in actors:
        night.ask(player_requests.JoinTournament, by=actor)
    night.start()
    mentions = fetched(TournamentResults(night.code), None).count(actors[0].name)
    Player.objects.filter(id=actors[0].player_id).update(guest_name="Hal 9000")
    assert fetched(TournamentResults(night.code), None).count("Hal 9000") == mentions > 1

from datetime import timedelta
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts import chat
from fliperama.contracts.accounts import GuestLoggedIn, ListAdmins, PlayerDeleted, Role
from fliperama.contracts.chat import ChatChannel, ChatScope, MuteState, NotificationKind
from fliperama.contracts.lobby import LeaveRoom
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import (
    FriendshipAsked,
    InvitationAnswered,
    InvitationSent,
    InvitationStatus,
)
from fliperama.services.chat import messages
from tests.services.chat.overviews import overview
from tests.services.chat.rooms import open_doubles

EVERYONE = ChatChannel(ChatScope.EVERYONE)


@pytest.fixture
def ana(guest):
    return guest()


@pytest.fixture
def bia(guest):
    return guest()


def to(actor):
    return ChatChannel(ChatScope.PRIVATE, partner_id=actor.player_id)


def say(actor, text, channel=EVERYONE, reply_to=None):
    return bus.ask(chat.SendMessage(actor, channel, text, reply_to))


def read(actor, channel=EVERYONE, search=""):
    return [message.text for message in bus.ask(chat.ReadChat(actor, channel, 0, search)).messages]


def publish_and_relay(*events):
    for event in events:
        with transaction.atomic():
            bus.publish(event)
        outbox.relay()


@pytest.mark.parametrize("text", ["", " \n\x00", "\u200b\u202e", "字" * 501])
def test_an_empty_or_overlong_message_is_refused(ana, text):
    with pytest.raises(Refusal, match="message_length"):
        say(ana, text)


def test_a_message_is_one_line_of_up_to_500_characters_in_any_script(ana):
    for text in ("🎮" * 500, " a\nb\u202ec ", "👩\u200d🚀"):
        say(ana, text)
    assert read(None) == ["🎮" * 500, "a bc", "👩\u200d🚀"]


def test_search_ignores_case_and_accents_in_any_script(ana):
    texts = ["ПРИВЕТ мир", "Ação já", "Straße", "你好世界", "100%"]
    for text in texts:
        say(ana, text)
    for search, text in zip(["привет", "JA acao", "STRASSE", "世界", "%"], texts, strict=True):
        assert read(ana, search=search) == [text]


def test_history_is_paged_in_both_directions(ana, monkeypatch):
    monkeypatch.setattr(messages, "MESSAGES_PER_PAGE", 2)
    for text in "abcde":
        say(ana, text)
    latest = bus.ask(chat.ReadChat(ana, EVERYONE))
    middle = bus.ask(chat.ReadChat(ana, EVERYONE, latest.older))
    first = bus.ask(chat.ReadChat(ana, EVERYONE, middle.older))
    pages = ["".join(message.text for message in page.messages) for page in (first, middle, latest)]
    assert pages == ["a", "bc", "de"]
    assert (first.older, first.newer, middle.newer, latest.newer) == (None, latest.older, 0, None)


def test_a_flood_slows_its_author_only_and_passes(ana, bia, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for _ in range(10):
        say(ana, "hi")
    with pytest.raises(Refusal, match="too_fast"):
        say(ana, "hi", to(bia))
    say(bia, "calm down")
    now += timedelta(seconds=2)
    say(ana, "sorry")
    with pytest.raises(Refusal, match="too_fast"):
        say(ana, "again")


def test_unread_counts_start_on_arrival_and_end_on_reading(ana, bia):
    say(ana, "before")
    assert overview(bia).unread == {ChatScope.EVERYONE: 0, ChatScope.PRIVATE: 0}
    for channel in (EVERYONE, to(bia), to(bia)):
        say(ana, "after", channel)
    read(bia, search="after")
    assert overview(bia).unread == {ChatScope.EVERYONE: 1, ChatScope.PRIVATE: 2}
    assert overview(bia).unseen == 1
    assert bus.ask(chat.ListPrivateChats(bia)) == {ana.player_id: 2}
    read(bia)
    read(bia, to(ana))
    assert (sum(overview(bia).unread.values()), overview(bia).unseen) == (0, 0)


def test_team_chat_reaches_only_the_team(ana, bia, guest):
    rival, watcher = guest(), replace(guest(), role=Role.ADMIN)
    code = open_doubles(ana, bia, rival, watcher)
    room, team = ChatChannel(ChatScope.ROOM, code), ChatChannel(ChatScope.TEAM, code)
    secret = say(ana, "secret", team)
    assert overview(bia, code).unread[ChatScope.TEAM] == 1
    assert read(bia, team) == ["secret"]
    for other in (rival, watcher):
        assert read(other, room, "secret") == read(other, search="secret") == []
        assert not any(overview(other, code).unread.values())
        for request, reason in (
            (chat.ReadChat(other, team), "no_such_conversation"),
            (chat.SendMessage(other, room, "what?", secret), "no_such_message"),
            (chat.ReportMessage(other, room, secret), "no_such_message"),
        ):
            with pytest.raises(Refusal, match=reason):
                bus.ask(request)
    with pytest.raises(Refusal, match="no_such_message"):
        say(bia, "quoting it", room, secret)
    bus.ask(chat.ReportMessage(bia, team, secret))
    assert [c.message.text for c in bus.ask(chat.ListReports(watcher))] == [""]
    bus.ask(LeaveRoom(bia, code))
    with pytest.raises(Refusal, match="no_such_conversation"):
        read(bia, team)


def test_mute_hides_someone_even_in_quotes_until_it_is_undone(ana, bia, guest):
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.MUTED))
    say(guest(), "answer", reply_to=say(ana, "noise"))
    say(ana, "psst", to(bia))
    (message,) = bus.ask(chat.ReadChat(bia, EVERYONE)).messages
    assert (message.quoted, overview(bia).unseen, overview(bia).unread[ChatScope.PRIVATE]) == (
        None,
        0,
        0,
    )
    assert not bus.ask(chat.GetBlocks(bia.player_id)).blocked
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.NONE))
    assert read(bia) == ["noise", "answer"]


def test_a_block_stops_private_messages_and_notifications(ana, bia):
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.BLOCKED))
    assert bus.ask(chat.GetBlocks(bia.player_id)).blocked == {ana.player_id}
    assert not bus.ask(chat.GetBlocks(ana.player_id)).blocked
    with pytest.raises(Refusal, match="blocked"):
        say(ana, "psst", to(bia))
    publish_and_relay(FriendshipAsked(ana.player_id, bia.player_id))
    assert bus.ask(chat.ReadInbox(bia)) == []
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.NONE))
    assert [n.kind for n in bus.ask(chat.ReadInbox(bia))] == [NotificationKind.FRIENDSHIP]


def test_an_admin_hears_of_a_report_and_removes_the_message_everywhere(
    ana, bia, guest, monkeypatch
):
    admin = replace(guest(), role=Role.ADMIN)
    monkeypatch.setitem(bus.registry.handlers, ListAdmins, lambda _: [admin.player_id])
    bus.ask(chat.SetMuteState(admin, guest().player_id, MuteState.BLOCKED))
    rude = say(ana, "rude")
    say(bia, "hey", reply_to=rude)
    bus.ask(chat.ReportMessage(bia, EVERYONE, rude))
    assert [notification.kind for notification in overview(admin).toasts] == [
        NotificationKind.REPORT
    ]
    assert [c.message.text for c in bus.ask(chat.ListReports(admin))] == ["rude"]
    bus.ask(chat.RemoveMessage(admin, rude))
    assert "rude" not in repr(bus.ask(chat.ReadChat(bia, EVERYONE)))
    assert read(bia, search="rude") == bus.ask(chat.ListReports(admin)) == []
    assert overview(admin).unseen == 0


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "answer", sorted(set(InvitationStatus) - {InvitationStatus.PENDING, InvitationStatus.CANCELLED})
)
def test_both_sides_learn_an_invitation_s_outcome_in_either_order(ana, bia, answer, order):
    about = (uuid4(), "ABCDEF", ana.player_id, bia.player_id)
    publish_and_relay(*[InvitationSent(*about), InvitationAnswered(*about, answer)][::order])
    assert [(n.kind, n.detail) for n in overview(ana).toasts] == [(NotificationKind.ANSWER, answer)]
    assert overview(bia).toasts == []
    assert [n.detail for n in bus.ask(chat.ReadInbox(bia))] == [answer]


def test_a_guest_who_logs_in_keeps_conversations_and_stays_blocked(ana, bia, guest):
    account = guest()
    say(ana, "psst", to(bia))
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.BLOCKED))
    publish_and_relay(GuestLoggedIn(ana.player_id, account.player_id))
    assert read(account, to(bia)) == ["psst"]
    assert bus.ask(chat.GetBlocks(bia.player_id)).blocked == {account.player_id}


def test_a_player_s_data_is_exported_and_then_forgotten(ana, bia):
    reply = say(bia, "answer", reply_to=say(ana, "hello"))
    say(ana, "psst", to(bia))
    say(bia, "what?", to(ana))
    read(ana)
    bus.ask(chat.ReportMessage(ana, EVERYONE, reply))
    bus.ask(chat.SetMuteState(bia, ana.player_id, MuteState.MUTED))
    exported = bus.ask(chat.ExportChatData(ana))
    assert [message["text"] for message in exported["messages"]] == ["hello", "psst", "what?"]
    publish_and_relay(PlayerDeleted(ana.player_id))
    for model in apps.get_app_config("chat").get_models():
        assert str(ana.player_id) not in repr(list(model.objects.values()))
    assert read(bia) == ["answer"]

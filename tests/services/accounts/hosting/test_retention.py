from datetime import timedelta

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts import chat
from fliperama.services.accounts.hosting.retention import delete_old_data
from fliperama.services.accounts.models import Player
from fliperama.services.chat.models import ChatMessage
from tests.services.stats.results import deliver, member, result

pytestmark = pytest.mark.postgresql
PAGE = "/accounts/admin/old-data/"
EVERYONE = chat.ChatChannel(chat.ChatScope.EVERYONE)


def ago(days):
    return timezone.now() - timedelta(days=days)


def say(actor, text, days_ago, reply_to=None):
    bus.ask(chat.SendMessage(actor, EVERYONE, text, reply_to))
    ChatMessage.objects.filter(text=text).update(sent_at=ago(days_ago))
    return ChatMessage.objects.get(text=text).id


def lines():
    return [each.text for each in bus.ask(chat.ReadChat(None, EVERYONE, 0, "")).messages]


def choose(admin, **days):
    """Returns how many of each kind the admin was told would go."""
    counts = [count for _, _, count in admin.post(PAGE, days).context["counts"]]
    admin.post(PAGE, days | {"confirmed": ""})
    delete_old_data()
    return counts


def test_nothing_goes_until_an_admin_has_seen_the_count_and_agreed(admin, guest):
    say(guest(), "old", 3000)
    delete_old_data()
    admin.post(PAGE, {"chat_days": 30})
    delete_old_data()
    assert lines() == ["old"]


def test_old_chat_goes_but_not_a_newer_reply_or_a_reported_line(admin, guest):
    ana, bia = guest(), guest()
    say(bia, "reply", 29, reply_to=say(ana, "old", 31))
    bus.ask(chat.ReportMessage(bia, EVERYONE, say(ana, "rude", 31)))
    assert choose(admin, chat_days=30) == [1]
    assert lines() == ["reply", "rude"]


def test_an_old_replay_goes_and_its_result_stays(admin):
    ana, bia = member("ana"), member("bia")
    old = result(ana.actor, bia.actor, at=ago(31))
    new = result(ana.actor, bia.actor, at=ago(29), seed=2)
    best = result(ana.actor, game="smasher", mode="attack", at=ago(31))
    twin_of_new = result(ana.actor, bia.actor, at=ago(31), seed=2)
    deliver(old, new, best, twin_of_new)
    assert choose(admin, replay_days=30) == [2]
    stored = set(blobs.digests())
    assert [each.outcome.replay_hash in stored for each in (old, new, best)] == [False, True, True]
    assert len(ana.get("/history/").context["page"].matches) == 4
    gone = ana.get(f"/m/{old.fixture.match_id}/replay/")
    assert gone.status_code in (404, 410)


def test_an_idle_guest_goes_but_no_account_and_no_ban(admin, guest):
    idle, banned, ana = guest(), guest(), member("ana").actor
    Player.objects.update(seen_at=ago(31))
    Player.objects.filter(id=banned.player_id).update(is_banned_guest=True)
    recent = guest()
    assert choose(admin, guest_days=30) == [1]
    left = set(Player.objects.values_list("id", flat=True))
    assert [each.player_id in left for each in (idle, banned, ana, recent)] == [False, *[True] * 3]

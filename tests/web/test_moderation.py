"""A GM keeps order in their own groups and events, and an admin everywhere."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts import chat, moderation
from fliperama.contracts.accounts import ChooseName, Role
from fliperama.contracts.chat import ChatChannel, ChatScope
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts import merging, players
from fliperama.services.accounts.models import Group, Membership, ModerationEntry, Player, User
from fliperama.web.big_screen.parts import BigScreen
from fliperama.web.moderation import labels, urls
from fliperama.web.moderation.waiting_names import WaitingNames
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.web.access_matrix import who_gets_in
from tests.web.live.conftest import pages  # noqa: F401
from tests.web.tournaments.driver import create, info

EVERYONE = ChatChannel(ChatScope.EVERYONE)
STAFF, MANAGERS = {"gm", "other_gm", "admin"}, {"gm", "admin"}
ROUTES = {
    "GET /moderation/": STAFF,
    "POST /moderation/ chat=off": {"admin"},
    "GET /moderation/log/": STAFF,
    "POST /moderation/approve/ {ana}=Ana": STAFF,
    "GET /moderation/players/?name=Ana": STAFF,
    "GET /moderation/players/{ana}/": MANAGERS,
    "GET {url}moderation/": MANAGERS,
    "POST {url}moderation/ is_locked=true": MANAGERS,
}


@pytest.fixture
def lesson(database):
    gm = client_as(Role.GM, "Gil")
    url = create(gm)
    found = SimpleNamespace(
        gm=gm, url=url, code=url.split("/")[2], admin=client_as(Role.ADMIN, "Ada")
    )
    found.ana, found.bia = (join(url, name) for name in ("Ana", "Bia"))
    found.chat = ChatChannel(ChatScope.TOURNAMENT, found.code)
    return found


def join(url, name):
    client = Client()
    client.post(f"{url}join/", {"display_name": name})
    client.actor = actor_of(client)
    return client


def do(staff, player, action, event="", **fields):
    address = f"/moderation/players/{player.actor.player_id}/?event={event}"
    reply = staff.post(address, {"action": action, **fields})
    outbox.relay()
    return reply.status_code


def refusal(request):
    try:
        bus.ask(request)
    except Refusal as refused:
        return refused.reason
    return None


def say(player, channel=EVERYONE, text="hello"):
    return refusal(chat.SendMessage(player.actor, channel, text))


def privately(player):
    return ChatChannel(ChatScope.PRIVATE, partner_id=player.actor.player_id)


def on_screen(lesson):
    text = Client().get(f"{lesson.url}projector/").text
    return re.findall(r'<li id="entrant-\d+".*?<bdi data-person>(.*?)</bdi>', text)[::-1]


def test_every_route_admits_those_that_it_should_and_nobody_else(lesson):
    blanks = {"ana": lesson.ana.actor.player_id, "url": lesson.url}
    paths = (row.split()[1].split("?")[0].format(**blanks) for row in ROUTES)
    assert {resolve(path).route for path in paths} == {str(p.pattern) for p in urls.urlpatterns}
    clients = {"nobody": Client(), "pupil": lesson.bia, "gm": lesson.gm, "admin": lesson.admin}
    clients["other_gm"] = client_as(Role.GM, "Olga")
    assert who_gets_in(ROUTES, clients, blanks) == ROUTES


def test_a_gm_reaches_their_members_and_hecklers_but_no_stranger_or_staff(lesson):
    gm, heckler, member, colleague = (
        actor_of(lesson.gm),
        *(
            client_as(role, name)
            for role, name in ((Role.PLAYER, "Hugo"), (Role.PLAYER, "Mia"), (Role.GM, "Olga"))
        ),
    )
    for client in (heckler, member, colleague):
        client.actor = actor_of(client)
        assert do(lesson.gm, client, "silence-5") == 403
    assert say(heckler, lesson.chat) is None
    colleague.post(f"{lesson.url}join/")
    group = Group.objects.create(name="7B", gm_id=gm.player_id)
    Membership.objects.create(group=group, player_id=member.actor.player_id)
    assert [do(lesson.gm, who, "silence-5") for who in (heckler, member, colleague)] == [
        302,
        302,
        403,
    ]
    assert (
        do(lesson.gm, heckler, "ban") == 400
    )  # Only an admin may ban an account that they did not make.
    assert do(lesson.admin, colleague, "silence-5") == 302


def test_a_given_name_is_held_and_reaches_open_pages(lesson, pages):  # noqa: F811
    board = BigScreen(lesson.code)
    screen = pages.open(None, board)
    screen.wait_until_shown(board, ">Ana<")
    do(lesson.gm, lesson.ana, "rename", name="Ana Lima")
    screen.wait_until_shown(board, ">Ana Lima<")
    assert refusal(ChooseName(lesson.ana.actor, "Rude")) is Reason.NAME_HELD
    do(lesson.gm, lesson.ana, "make-up-name")
    screen.wait_until_shown(board, f">{lesson.ana.actor.unique_name}<")
    do(lesson.gm, lesson.ana, "release")
    assert refusal(ChooseName(lesson.ana.actor, "Aninha")) is None


def test_a_tapped_name_leads_to_its_player(lesson):
    elsewhere = join(create(lesson.gm), "Ana")

    def find(**query):
        return lesson.gm.get("/moderation/players/", query)

    own = f"/moderation/players/{lesson.ana.actor.player_id}/?event={lesson.code}"
    assert find(event=lesson.code, entrant=info(lesson.url).entrants[0].id).url == own
    assert find(event=lesson.code, name="Ana").url == own
    assert str(elsewhere.actor.player_id) in find(name="Ana [2]").url
    assert len(find(name="Ana").context["found"]) == 2
    assert "Nobody in your groups" in find(name="Zé").text


def test_a_silence_holds_everywhere_and_ends_by_itself(lesson):
    do(lesson.gm, lesson.ana, "silence-5")
    channels = (EVERYONE, lesson.chat, privately(lesson.bia))
    assert {say(lesson.ana, channel) for channel in channels} == {Reason.SILENCED}
    assert say(lesson.bia) is None
    Player.objects.update(silenced_until=timezone.now() - timedelta(seconds=1))
    assert say(lesson.ana) is None


@pytest.mark.parametrize("where", ["event", "arcade"])
def test_chat_is_slowed_or_turned_off_with_private_messages(lesson, where):
    staff, page = (
        (lesson.gm, f"{lesson.url}moderation/")
        if where == "event"
        else (lesson.admin, "/moderation/")
    )
    outsider, lesson.gm.actor = join(create(lesson.gm), "Caio"), actor_of(lesson.gm)
    staff.post(page, {"chat": "off"})
    channels = (EVERYONE, lesson.chat, privately(lesson.bia))
    assert {say(lesson.ana, channel) for channel in channels} == {Reason.CHAT_OFF}
    assert say(outsider, lesson.chat) is Reason.CHAT_OFF
    assert say(outsider) is (None if where == "event" else Reason.CHAT_OFF)
    assert say(lesson.gm, lesson.chat) is None
    staff.post(page, {"chat": "slow"})
    assert [say(lesson.ana, channel) for channel in channels] == [None, *[Reason.CHAT_SLOW] * 2]
    staff.post(page, {"chat": "on"})
    assert say(lesson.ana) is None


def test_names_wait_for_approval_and_again_after_a_change(lesson, pages):  # noqa: F811
    ana, bia = lesson.ana.actor, lesson.bia.actor
    lesson.gm.post(f"{lesson.url}moderation/", {"names": "approved"})
    assert on_screen(lesson) == [ana.unique_name, bia.unique_name]
    console = pages.open(lesson.gm, waiting := WaitingNames(lesson.code))
    console.wait_until_shown(waiting, ">Bia<")
    bus.ask(ChooseName(bia, "Not yet seen"))
    lesson.gm.post("/moderation/approve/", {str(ana.player_id): "Ana", str(bia.player_id): "Bia"})
    assert on_screen(lesson) == ["Ana", bia.unique_name]
    console.wait_until_shown(waiting, ">Not yet seen<")
    bus.ask(ChooseName(ana, "Other"))
    say(lesson.ana, lesson.chat)
    assert "Other" not in lesson.bia.get(f"/chat/tournament-{lesson.code}/").text
    assert on_screen(lesson) == [ana.unique_name, bia.unique_name]


def test_the_stricter_rule_for_names_holds(lesson):
    do(lesson.gm, lesson.ana, "approve", seen="Ana")
    lesson.gm.post(f"{lesson.url}moderation/", {"names": "approved"})
    lesson.admin.post("/moderation/", {"names": "made_up"})
    assert on_screen(lesson) == [lesson.ana.actor.unique_name, lesson.bia.actor.unique_name]
    assert lesson.ana.actor.unique_name in lesson.ana.get(lesson.url).context["place"].html


def test_the_filter_is_on_from_the_start_and_an_admin_edits_it(lesson):
    def stored(text):
        say(lesson.ana, text=text)
        return bus.ask(chat.ReadChat(None, EVERYONE)).messages[-1].text

    assert stored("que merda, banana") == "que *****, banana"
    lesson.admin.post("/moderation/", {"filtered_words": "banana\r\n"})
    assert stored("que merda, banana") == "que merda, ******"
    assert refusal(ChooseName(lesson.ana.actor, "Ba Nana")) is Reason.NAME_FILTERED
    too_long = lesson.admin.post("/moderation/", {"filtered_words": "kept\n" * 5000})
    assert (too_long.status_code, too_long.text.count("kept")) == (400, 5000)


def test_a_locked_event_keeps_out_newcomers_only(lesson):
    lesson.gm.post(f"{lesson.url}moderation/", {"is_locked": "true"})
    late = join(lesson.url, "Late")
    assert late.post(f"{lesson.url}follow/").status_code == 403
    assert on_screen(lesson) == ["Ana", "Bia"]
    assert (say(late, lesson.chat), say(lesson.ana, lesson.chat)) == (Reason.EVENT_LOCKED, None)
    assert "locked to those who are in" in late.get(lesson.url).text


@pytest.mark.parametrize("has_started", [False, True])
def test_someone_who_is_removed_has_no_place_and_no_voice_there(lesson, has_started):
    join(lesson.url, "Caio")
    heckler = join(create(client_as(Role.GM, "Olga")), "Hugo")
    assert do(lesson.gm, heckler, "remove", lesson.code) == 403
    say(heckler, lesson.chat)
    lesson.gm.post(f"{lesson.url}moderation/", {"chat": "off"})
    if has_started:
        lesson.gm.post(f"{lesson.url}start/")
    for who in (lesson.ana, heckler):
        assert do(lesson.gm, who, "remove", lesson.code) == 302
        assert who.post(f"{lesson.url}join/").status_code >= 400
        assert (say(who, lesson.chat), say(who)) == (Reason.REMOVED_FROM_EVENT, None)
    statuses = {who.player_id: who.status for who in info(lesson.url).entrants}
    assert statuses.get(lesson.ana.actor.player_id) == ("disqualified" if has_started else None)


def test_a_ban_takes_the_name_off_and_its_gm_can_lift_it(lesson):
    say(lesson.ana)
    do(lesson.gm, lesson.ana, "ban")
    assert on_screen(lesson) == ["Bia"]
    assert ">Ana<" not in lesson.bia.get("/chat/").text
    assert "You are banned" in lesson.ana.get("/").text
    assert lesson.gm.get("/moderation/players/?name=Ana").status_code == 302
    assert do(lesson.gm, lesson.ana, "lift-ban") == 302
    assert actor_of(lesson.ana).name == "Ana"
    do(lesson.admin, lesson.ana, "ban")
    assert do(lesson.gm, lesson.ana, "lift-ban") >= 400
    assert actor_of(lesson.ana) is None


def test_a_merge_ends_no_silence_and_frees_no_name(lesson):
    do(lesson.gm, lesson.ana, "silence-5")
    do(lesson.gm, lesson.ana, "rename", name="Ana Lima")
    account = client_as(Role.PLAYER, "Rude")
    merging.merge(
        *(Player.objects.get(id=actor_of(who).player_id) for who in (lesson.ana, account))
    )
    account.actor = actor_of(account)
    assert (account.actor.name, say(account)) == ("Ana Lima", Reason.SILENCED)
    assert refusal(ChooseName(account.actor, "Rude")) is Reason.NAME_HELD


def test_a_hidden_name_is_hidden_for_bots_and_in_the_api_too(lesson):
    for name in ("Rude", "Ruder"):
        client_as(Role.PLAYER, name).post(f"{lesson.url}join/")
    User.objects.filter(username="Ruder").update(is_bot=True)
    lesson.gm.post(f"{lesson.url}moderation/", {"names": "made_up"})
    reply = Client().get(f"/api/v1/tournaments/{lesson.code}")
    assert "Rude" not in reply.text + "".join(on_screen(lesson))
    bot = reply.json()["entrants"][-1]["player"]
    assert bot["is_bot"]
    assert Client().get("/api/v1/players", {"name": bot["name"]}).json()["id"] == bot["id"]


def test_the_log_says_who_did_what_to_those_whom_it_concerns(lesson):
    assert set(labels.ACTIONS) == set(moderation.ModerationAction)
    lesson.admin.post("/moderation/", {"chat": "slow"})
    lesson.gm.post(f"{lesson.url}moderation/", {"is_locked": "true"})
    do(lesson.admin, lesson.ana, "rename", name="Ana Lima")

    def log(reader):
        rows = reader.get("/moderation/log/").context["rows"]
        return [(row["by"], row["action"], row["detail"]) for row in rows]

    known_to_gm = [("Ada", "Renamed", "Ana → Ana Lima"), ("Gil", "Locked the event", "")]
    assert log(lesson.admin) == [*known_to_gm, ("Ada", "Set the chat", "Chat slowed")]
    assert log(lesson.gm) == known_to_gm
    assert log(client_as(Role.GM, "Olga")) == []
    players.delete(Player.objects.get(id=lesson.ana.actor.player_id))
    outbox.relay()
    assert ModerationEntry.objects.get(action="renamed").detail == ""
    assert "Renamed <i>Deleted player</i>" in lesson.admin.get("/moderation/log/").text

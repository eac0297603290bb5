"""What players do through the pages, for tests that need several of them."""

import html
import re

from fliperama.bus import outbox
from fliperama.services.lobby.models import Invitation
from tests.services.accounts.steps import actor_of

FRIEND_LISTS = {
    "Your friends": "friends",
    "They ask to be friends": "asking",
    "You have asked": "asked",
    "Also online": "others",
}


def _texts(pattern, page):
    return [html.unescape(text) for text in re.findall(pattern, page)]


def open_room(host, play="online", **options):
    """Returns the room's path."""
    return host.post("/games/pong/rooms/", {"play": play, **options}).url


def code_of(room):
    return room.split("/")[2]


def invite(host, room, invitee):
    """Returns the invitation's path."""
    invited = actor_of(invitee)
    assert host.post(f"{room}invite/", {"name": invited.name}).status_code == 204
    outbox.relay()
    sent = Invitation.objects.filter(guest_id=invited.player_id).latest("sent_at")
    return f"/invitations/{sent.id}/"


def befriend(asker, other):
    response = asker.post("/friends/add/", {"name": actor_of(other).name})
    outbox.relay()
    return response


def friend_lists_of(client):
    """The names in each list of the Friends page that has any."""
    lists = re.findall(
        r'<h2 class="hint">(.*?)</h2>(.*?)</ul>', client.get("/friends/").text, re.DOTALL
    )
    found = {
        FRIEND_LISTS[heading]: _texts("<bdi data-person id=[^>]*>(.*?)</bdi>", rows)
        for heading, rows in lists
    }
    online = found.pop("others", [])
    known = {actor_of(client).name, *(name for names in found.values() for name in names)}
    others = [name for name in online if name not in known]  # As `friends.js` does.
    return found | ({"others": others} if others else {})


def set_mute_state(client, other, state):
    return client.post("/chat/mute/", {"name": actor_of(other).name, "silence": state})


def private_chat(other):
    return f"/chat/private-{actor_of(other).player_id}/"


def messages_in(client, path):
    return _texts('<p class="chat-words" dir="auto">(.*?)</p>', client.get(path).text)


def inbox_of(client):
    outbox.relay()
    return [
        (note.kind, note.detail, name)
        for note, name in client.get("/inbox/").context["state"].value
    ]


def shown_by(client, path):
    """The hidden field of the page's form, as a tab that is opened now would send it later."""
    found = re.search(r'name="shown" value="([^"]*)"', client.get(path).text)
    return {"shown": html.unescape(found[1])} if found else {}

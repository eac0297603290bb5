"""What players do through the pages, for tests that need several of them."""

import html
import re

from fliperama.bus import outbox
from fliperama.services.lobby.models import Invitation
from tests.services.accounts.steps import actor_of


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
    page = client.get("/friends/").context
    lists = ("friends", "asking", "asked", "others")
    return {key: [name for _, name, _ in page[key]] for key in lists if page[key]}


def set_mute_state(client, other, state):
    return client.post("/chat/mute/", {"name": actor_of(other).name, "silence": state})


def private_chat(other):
    return f"/chat/private-{actor_of(other).player_id}/"


def messages_in(client, path):
    return [message.text for message, _, _ in client.get(path).context["chat_messages"]]


def inbox_of(client):
    outbox.relay()
    return [
        (note.kind, note.detail, name)
        for note, name in client.get("/inbox/").context["notifications"]
    ]


def shown_by(client, path):
    """The hidden field of the page's form, as a tab that is opened now would send it later."""
    found = re.search(r'name="shown" value="([^"]*)"', client.get(path).text)
    return {"shown": html.unescape(found[1])} if found else {}

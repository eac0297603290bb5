"""The addresses of conversations, as chat's links and forms have them."""

from urllib.parse import urlencode

from django.urls import reverse

from fliperama.contracts.chat import ChatChannel, ChatScope


def conversation_url(
    channel: ChatChannel, room: str = "", search: str = "", before: int = 0
) -> str:
    """`room` is the code of the room or tournament that the page around the panel shows."""
    return _url(reverse("conversation", args=[channel]), room=room, q=search, before=before)


def tab_url(scope: ChatScope, room: str) -> str:
    if scope is ChatScope.PRIVATE:
        return _url(reverse("chat_partners"), room=room)
    return conversation_url(ChatChannel(scope, "" if scope is ChatScope.EVERYONE else room), room)


def _url(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path

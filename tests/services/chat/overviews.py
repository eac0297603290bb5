"""What the chat bar shows a player."""

import re
from types import SimpleNamespace

from fliperama import bus
from fliperama.contracts.chat import ChatScope, GetChatOverviews
from fliperama.web.chat.counts import ChatTabs
from tests.web.live.pages import fetched


def overview(actor, code=""):
    own = bus.ask(GetChatOverviews(frozenset({actor.player_id})))[actor.player_id]
    tabs = fetched(ChatTabs(ChatScope.EVERYONE, code), actor)
    counts = re.findall(r'id="chat-tab-(\w+)".*?"chat-count">(\d*)', tabs, re.DOTALL)
    unread = {ChatScope(scope): int(count or 0) for scope, count in counts}
    return SimpleNamespace(unread=unread, unseen=own.unseen, toasts=own.toasts)

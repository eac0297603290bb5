"""Holds a message to the rules of the arcade and of its author's events, before it is stored."""

from fliperama import bus
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.chat import ChatChannel, ChatScope
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ChatMode, ScreenMessage
from fliperama.contracts.tournaments.controls import GetChatMode


def screen(author: Actor, channel: ChatChannel, text: str) -> tuple[str, bool]:
    """The text to store, and whether chat is slowed for its author. Not for a transaction."""
    screened = bus.ask(ScreenMessage(author.player_id, text))
    if author.role >= Role.GM:
        return screened.text, False
    modes = {screened.mode, _mode_of_events(author, channel)}
    if ChatMode.OFF in modes:
        raise Refusal(Reason.CHAT_OFF)
    return screened.text, ChatMode.SLOW in modes


def _mode_of_events(author: Actor, channel: ChatChannel) -> ChatMode:
    """While `tournaments` is down, the rest of the chat still works."""
    code = channel.code if channel.scope is ChatScope.TOURNAMENT else ""
    try:
        return bus.ask(GetChatMode(author.player_id, code))
    except Refusal as refusal:
        if code or refusal.reason not in (Reason.UNAVAILABLE, Reason.STORAGE):
            raise
        return ChatMode.ON

"""URL converters for message ids and channels: `everyone`, `room-CODE`, `private-<player id>`."""

from uuid import UUID

from django.urls.converters import UUIDConverter

from fliperama.contracts.chat import ChatChannel, ChatScope

CODE = "[0-9A-Za-z]{1,20}"


class ChannelConverter:
    regex = f"everyone|(?:room|team|tournament)-{CODE}|private-{UUIDConverter.regex}"

    def to_python(self, value: str) -> ChatChannel:
        scope, _, name = value.partition("-")
        if scope == ChatScope.PRIVATE:
            return ChatChannel(ChatScope.PRIVATE, partner_id=UUID(name))
        return ChatChannel(ChatScope(scope), name)

    def to_url(self, channel: ChatChannel) -> str:
        name = channel.partner_id or channel.code
        return f"{channel.scope}-{name}" if name else channel.scope


class MessageIdConverter:
    """Accepts at most 18 digits, so that the id fits a 64-bit column."""

    regex = "[0-9]{1,18}"

    def to_python(self, value: str) -> int:
        return int(value)

    def to_url(self, message_id: int) -> str:
        return str(message_id)

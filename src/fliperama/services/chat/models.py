"""The chat service's tables: messages, read markers, mutes, reports and notifications."""

from django.db import models
from django.utils import timezone

from fliperama.contracts.chat import ChatMessageInfo
from fliperama.runtime.merged_guests import MergedGuestBase


class ChatMessage(models.Model):
    conversation = models.CharField(max_length=255)
    epoch = models.PositiveIntegerField(default=0)
    """In a room's conversation, how many times the room had turned public when this was sent."""
    author_id = models.UUIDField(db_index=True)
    text = models.TextField()
    """Emptied when an admin removes the message."""
    folded = models.TextField()
    """The text normalised for searching, because SQLite ignores the case of ASCII letters only."""
    reply_to = models.ForeignKey("self", models.SET_NULL, null=True)
    sent_at = models.DateTimeField(default=timezone.now)
    recipient_id = models.UUIDField(null=True)
    is_read = models.BooleanField(default=False)
    """This and `recipient_id` are for private messages. Other conversations use `ReadMarker`."""

    class Meta:
        indexes = [
            models.Index(fields=["conversation", "id"], name="lines_of_a_conversation"),
            models.Index(fields=["recipient_id", "is_read"], name="private_messages"),
        ]

    def info(self) -> ChatMessageInfo:
        return ChatMessageInfo(self.id, self.author_id, self.text, self.sent_at, self.epoch)


class ReadMarker(models.Model):
    """The id of the last message that a player has read in a conversation."""

    player_id = models.UUIDField()
    conversation = models.CharField(max_length=255)
    last_read = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player_id", "conversation"], name="one_bookmark")
        ]


class Mute(models.Model):
    """Hides `other_id`'s messages from a player. A block also stops all contact between them."""

    player_id = models.UUIDField()
    other_id = models.UUIDField(db_index=True)
    blocks = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "other_id"], name="one_mute")]


class MessageReport(models.Model):
    """A player's complaint about a message, which waits for an admin."""

    message = models.ForeignKey(ChatMessage, models.CASCADE, related_name="reports")
    reporter_id = models.UUIDField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["message", "reporter_id"], name="one_report")
        ]


class Notification(models.Model):
    """An item in a player's inbox. `NotificationKind` explains `subject` and `detail`."""

    player_id = models.UUIDField()
    kind = models.CharField(max_length=40)
    subject = models.CharField(max_length=80)
    sender_id = models.UUIDField(null=True, db_index=True)
    code = models.CharField(max_length=40, default="")
    detail = models.CharField(max_length=40, default="")
    sent_at = models.DateTimeField(default=timezone.now)
    is_new = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player_id", "kind", "subject"], name="one_note")
        ]


class MergedGuest(MergedGuestBase):
    pass

"""Messages, how far each player has read, who hides whom, reports and notifications."""

from django.db import models
from django.utils import timezone

from fliperama.contracts.chat import ChatMessage, Notification, NotificationKind
from fliperama.runtime.merged_guests import MergedGuestBase


class Message(models.Model):
    conversation = models.CharField(max_length=255)
    epoch = models.PositiveIntegerField(default=0)
    """In a room's conversation, how many times the room had turned public when this was sent."""
    author_id = models.UUIDField(db_index=True)
    text = models.TextField()
    """Emptied when an admin removes the message."""
    folded = models.TextField()
    """For searching, because SQLite ignores the case of ASCII letters only."""
    reply_to = models.ForeignKey("self", models.SET_NULL, null=True)
    sent_at = models.DateTimeField(default=timezone.now)
    recipient_id = models.UUIDField(null=True)
    is_read = models.BooleanField(default=False)
    """These two are for private messages. Other conversations have bookmarks."""

    class Meta:
        indexes = [
            models.Index(fields=["conversation", "id"], name="lines_of_a_conversation"),
            models.Index(fields=["recipient_id", "is_read"], name="private_messages"),
        ]

    def line(self, quoted: ChatMessage | None = None) -> ChatMessage:
        return ChatMessage(self.id, self.author_id, self.text, self.sent_at, quoted)


class Bookmark(models.Model):
    player_id = models.UUIDField()
    conversation = models.CharField(max_length=255)
    last_read = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player_id", "conversation"], name="one_bookmark")
        ]


class Mute(models.Model):
    """A block is a mute that also stops the two from contacting each other."""

    player_id = models.UUIDField()
    other_id = models.UUIDField(db_index=True)
    blocks = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "other_id"], name="one_mute")]


class Report(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="reports")
    reporter_id = models.UUIDField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["message", "reporter_id"], name="one_report")
        ]


class Note(models.Model):
    """A stored notification."""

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

    def info(self) -> Notification:
        return Notification(
            self.id,
            NotificationKind(self.kind),
            self.subject,
            self.sender_id,
            self.code,
            self.detail,
            self.sent_at,
            self.is_new,
        )


class MergedGuest(MergedGuestBase):
    pass

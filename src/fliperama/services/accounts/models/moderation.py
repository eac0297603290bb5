"""The rules for names and chat in the whole arcade, and the log of what GMs and admins did."""

from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import NameRule
from fliperama.contracts.moderation import MAX_LOG_DETAIL_LENGTH, ChatMode
from fliperama.services.accounts.models.players import Player


class ModerationPolicy(models.Model):
    """There is at most one row."""

    chat = models.CharField(max_length=10, default=ChatMode.ON.value)
    names = models.CharField(max_length=10, default=NameRule.ANY.value)
    filtered_words = models.TextField(null=True)  # noqa: DJ001
    """None until an admin edits the list, so that the built-in one can improve."""

    @classmethod
    def current(cls) -> "ModerationPolicy":
        return cls.objects.first() or cls()

    @classmethod
    def locked(cls) -> "ModerationPolicy":
        return cls.objects.select_for_update().get_or_create(id=1)[0]


class ModerationEntry(models.Model):
    at = models.DateTimeField(default=timezone.now, db_index=True)
    action = models.CharField(max_length=30)
    actor = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    """The one to whom it was done, if anyone."""
    event = models.CharField(max_length=20, default="")
    """The code of the tournament in which it was done, if any."""
    detail = models.CharField(max_length=MAX_LOG_DETAIL_LENGTH, default="")

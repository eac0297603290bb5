"""A group is a class, a club or a floor, kept by one GM."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from fliperama.contracts.groups import MAX_GROUP_NAME_LENGTH
from fliperama.services.accounts.models.players import Player


class Group(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=MAX_GROUP_NAME_LENGTH)
    gm = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="groups_kept")
    """None once the GM's account has been deleted. Admins can still look after the group."""
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True)


class Membership(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "player"], name="one_group_membership")
        ]

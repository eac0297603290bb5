"""A group is a class, a club or a floor, kept by one GM. Cards and devices log people in."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import MAX_NAME_LENGTH
from fliperama.contracts.groups import MAX_GROUP_NAME_LENGTH
from fliperama.services.accounts.models.players import Login, Player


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
    listed_name = models.CharField(max_length=MAX_NAME_LENGTH, default="", db_default="")
    """The name in the list that made them. It stays when they change theirs."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "player"], name="one_group_membership")
        ]


class Card(models.Model):
    """A player's login card."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, unique=True)


class WaitingDevice(models.Model):
    """A browser that shows a short code, and waits for someone to say who it is."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    digest = models.CharField(max_length=64, unique=True)
    device = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    expires_at = models.DateTimeField(db_index=True)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    """Set once the code has been matched."""
    own_login = models.ForeignKey(Login, models.CASCADE, null=True, related_name="+")
    """The login from which the player matched it themselves. None if a GM did."""

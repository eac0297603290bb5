"""A link that lets people in."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from fliperama.services.accounts.models.groups import Group
from fliperama.services.accounts.models.players import Player


class InvitationLink(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    digest = models.CharField(max_length=64, unique=True)
    made_by = models.ForeignKey(Player, models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField()
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)
    uses = models.PositiveIntegerField(default=0)
    max_uses = models.PositiveIntegerField()

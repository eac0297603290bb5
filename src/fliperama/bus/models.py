"""Events on their way, and the proof that a service has taken each one."""

from uuid import uuid4

from django.db import models
from django.utils import timezone


class Envelope(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=100)
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)


class Receipt(models.Model):
    event_id = models.UUIDField()
    service = models.CharField(max_length=40)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event_id", "service"], name="one_receipt")]

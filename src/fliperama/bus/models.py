"""The tables that every service has: its events, their receipts, its heartbeat and its limits."""

from uuid import uuid4

from django.db import models
from django.utils import timezone


class Envelope(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=100)
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    consumer = models.CharField(max_length=40, default="")
    event_id = models.UUIDField(null=True)
    """These two are set when it is for one consumer only: it came from a queue, or has failed."""
    error = models.TextField(default="")
    is_set_aside = models.BooleanField(default=False)


class Receipt(models.Model):
    event_id = models.UUIDField()
    service = models.CharField(max_length=40)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event_id", "service"], name="one_receipt")]


class Heartbeat(models.Model):
    """When players could last reach a service."""

    service = models.CharField(max_length=40, primary_key=True)
    at = models.DateTimeField(default=timezone.now)


class Usage(models.Model):
    """When someone has lately done something that has a limit."""

    key = models.CharField(max_length=100, primary_key=True)
    moments = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)

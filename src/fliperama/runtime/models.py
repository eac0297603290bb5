"""The tables for uptime and rate limits, which every database has."""

from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When players could last reach a service. `ProxyWatch` also keeps its rows here."""

    service = models.CharField(max_length=40, primary_key=True)
    at = models.DateTimeField(default=timezone.now)


class RateLimitUsage(models.Model):
    """How much of one rate limit one caller has used."""

    key = models.CharField(max_length=100, primary_key=True)
    slots = models.JSONField()
    """When each slot in use becomes free, in Unix milliseconds, earliest first."""
    expires_at = models.DateTimeField(db_index=True)

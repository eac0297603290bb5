"""A match as it is stored: what was asked for, its last checkpoint, and how it ended."""

import msgspec
from django.db import models

from fliperama.contracts.matches import Fixture, MatchInfo, Outcome


class Match(models.Model):
    id = models.UUIDField(primary_key=True)
    fixture = models.BinaryField()
    seed = models.IntegerField()
    checkpoint = models.BinaryField(null=True)
    outcome = models.BinaryField(null=True)
    expires_at = models.DateTimeField(null=True, db_index=True)
    """When the match is cancelled if nobody is connected. None once it is over."""

    def info(self) -> MatchInfo:
        outcome = msgspec.json.decode(self.outcome, type=Outcome) if self.outcome else None
        return MatchInfo(msgspec.json.decode(self.fixture, type=Fixture), outcome)


class InputBatch(models.Model):
    """The inputs between two checkpoints, so that a checkpoint's cost does not grow."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="batches")
    inputs = models.BinaryField()

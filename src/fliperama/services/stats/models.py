"""Finished matches, and who played in each."""

import msgspec
from django.db import models

from fliperama.contracts.matches import Fixture, MatchInfo, Outcome


class Record(models.Model):
    match_id = models.UUIDField(primary_key=True)
    fixture = models.JSONField()
    outcome = models.JSONField()

    def info(self) -> MatchInfo:
        outcome = msgspec.convert(self.outcome, Outcome)
        return MatchInfo(msgspec.convert(self.fixture, Fixture), outcome, outcome.substitutions)


class Appearance(models.Model):
    record = models.ForeignKey(Record, models.CASCADE)
    player_id = models.UUIDField()
    finished_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["player_id", "-finished_at"], name="history_of_a_player")]
        constraints = [
            models.UniqueConstraint(fields=["record", "player_id"], name="one_appearance")
        ]


class Standing(models.Model):
    """What a game remembers of a player. Only the game knows what is in it."""

    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    progress = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "game"], name="one_standing")]

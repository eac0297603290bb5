"""Finished matches, who played in each, and what each player has earned."""

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.matches import Fixture, MatchInfo, Outcome
from fliperama.runtime.merged_guests import MergedGuestBase


class Record(models.Model):
    match_id = models.UUIDField(primary_key=True)
    fixture = models.JSONField()
    outcome = models.JSONField()
    game = models.CharField(max_length=40, default="")
    finished_at = models.DateTimeField(default=timezone.now)
    is_settled = models.BooleanField(default=False)
    """Whether ratings and boards have taken it in."""
    study = models.JSONField(null=True)
    """None until its replay has been played through."""

    class Meta:
        indexes = [
            models.Index(
                fields=["finished_at"], condition=models.Q(is_settled=False), name="unsettled"
            ),
            models.Index(
                fields=["finished_at"], condition=models.Q(study__isnull=True), name="unstudied"
            ),
        ]

    def info(self) -> MatchInfo:
        outcome = msgspec.convert(self.outcome, Outcome)
        return MatchInfo(msgspec.convert(self.fixture, Fixture), outcome, outcome.substitutions)


class Appearance(models.Model):
    """A match from one player's side, with all that their history is filtered by."""

    record = models.ForeignKey(Record, models.CASCADE)
    player_id = models.UUIDField()
    finished_at = models.DateTimeField()
    game = models.CharField(max_length=40, default="")
    type = models.CharField(max_length=12, default="")
    verdict = models.CharField(max_length=12, default="")
    tournament = models.CharField(max_length=40, default="")
    is_assisted = models.BooleanField(default=False)
    tally = models.JSONField(default=dict)
    rating_before = models.IntegerField(null=True)
    rating_after = models.IntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["player_id", "-finished_at"], name="history_of_a_player"),
            *(
                models.Index(fields=["player_id", part, "-finished_at"], name=f"history_by_{part}")
                for part in ("game", "type", "verdict", "tournament")
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["record", "player_id"], name="one_appearance")
        ]


class Meeting(models.Model):
    """One of the opponents of an appearance: a player, or a level of the AI."""

    appearance = models.ForeignKey(Appearance, models.CASCADE)
    player_id = models.UUIDField()
    opponent_id = models.UUIDField()
    finished_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["opponent_id", "player_id", "-finished_at"], name="head_to_head")
        ]


class Rating(models.Model):
    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    rating = models.FloatField()
    deviation = models.FloatField()
    volatility = models.FloatField()
    points = models.IntegerField()
    """The rating as it is shown and ranked."""
    matches = models.PositiveIntegerField(default=0)
    played_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["game", "-points", "id"], name="leaderboard")]
        constraints = [models.UniqueConstraint(fields=["player_id", "game"], name="one_rating")]


class Mark(models.Model):
    """A player's best on one of a game's boards."""

    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    board = models.CharField(max_length=120)
    value = models.BigIntegerField()
    merit = models.BigIntegerField()
    """The value, negated on a board where less is better."""
    record = models.ForeignKey(Record, models.CASCADE)
    set_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["game", "board", "-merit", "set_at"], name="board")]
        constraints = [
            models.UniqueConstraint(fields=["player_id", "game", "board"], name="one_mark")
        ]


class Forgotten(models.Model):
    """A deleted player, so that a result which arrives late does not bring them back."""

    player_id = models.UUIDField(primary_key=True)


class Standing(models.Model):
    """What a game remembers of a player. Only the game knows what is in it."""

    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    progress = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "game"], name="one_standing")]


class MergedGuest(MergedGuestBase):
    pass

"""Finished matches, who played in each, and what each player has earned."""

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.matches import Fixture, MatchInfo, Outcome
from fliperama.runtime.merged_guests import MergedGuestBase


class RecordedMatch(models.Model):
    """A finished match, as `matches` reported it."""

    match_id = models.UUIDField(primary_key=True)
    fixture = models.JSONField()
    outcome = models.JSONField()
    game = models.CharField(max_length=40, default="")
    finished_at = models.DateTimeField(default=timezone.now)
    is_settled = models.BooleanField(default=False)
    """Whether the ratings and the boards have been updated with it."""
    study = models.JSONField(null=True)
    """The game's analysis of the match. None until its replay has been played through."""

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


class Participation(models.Model):
    """One player's part in a match, with every column that their history can be filtered by."""

    match = models.ForeignKey(RecordedMatch, models.CASCADE)
    player_id = models.UUIDField()
    finished_at = models.DateTimeField()
    game = models.CharField(max_length=40, default="")
    type = models.CharField(max_length=12, default="")
    result = models.CharField(max_length=12, default="")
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
                for part in ("game", "type", "result", "tournament")
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["match", "player_id"], name="one_participation")
        ]


class MatchOpponent(models.Model):
    """One opponent that a player faced in a match: another player, or a level of the AI."""

    participation = models.ForeignKey(Participation, models.CASCADE)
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


class PersonalBest(models.Model):
    """A player's best on one of a game's boards."""

    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    board = models.CharField(max_length=120)
    value = models.BigIntegerField()
    merit = models.BigIntegerField()
    """The value, negated on a board where less is better."""
    match = models.ForeignKey(RecordedMatch, models.CASCADE)
    set_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["game", "board", "-merit", "set_at"], name="board")]
        constraints = [
            models.UniqueConstraint(fields=["player_id", "game", "board"], name="one_mark")
        ]


class DeletedPlayer(models.Model):
    """A deleted player, so that a result which arrives late does not bring them back."""

    player_id = models.UUIDField(primary_key=True)


class CareerProgress(models.Model):
    """A player's progress in one game. Only the game knows what the JSON holds."""

    player_id = models.UUIDField()
    game = models.CharField(max_length=40)
    progress = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "game"], name="one_standing")]


class MergedGuest(MergedGuestBase):
    pass

"""A tournament as it is stored. The bracket is worked out from the series' verdicts."""

from datetime import datetime, timedelta
from functools import cached_property

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.tournaments import (
    CHECK_IN_MINUTES,
    EntrantInfo,
    EntrantStatus,
    SeriesMatch,
    TournamentPhase,
    TournamentSettings,
    TournamentSummary,
)

REMOVED = "removed"
"""A status that no page shows: it only keeps the player from joining again."""
PLACED = (
    EntrantStatus.JOINED,
    EntrantStatus.CHECKED_IN,
    EntrantStatus.WITHDRAWN,
    EntrantStatus.DISQUALIFIED,
)
UNDER_WAY = (TournamentPhase.RUNNING, TournamentPhase.PAUSED)
UNFINISHED = (TournamentPhase.OPEN, *UNDER_WAY)


class Tournament(models.Model):
    code = models.CharField(max_length=8, primary_key=True)
    gm_id = models.UUIDField(db_index=True)
    settings = models.JSONField()
    phase = models.CharField(max_length=10, default=TournamentPhase.OPEN.value, db_index=True)
    swiss_rounds = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    changed_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    starts_at = models.DateTimeField(null=True, db_index=True)
    reminds_at = models.DateTimeField(null=True, db_index=True)
    """These two are cleared when they have been acted on."""

    @cached_property
    def plan(self) -> TournamentSettings:
        return msgspec.convert(self.settings, TournamentSettings)

    @property
    def check_in_opens_at(self) -> datetime:
        starts_at = self.plan.starts_at
        return starts_at - timedelta(minutes=CHECK_IN_MINUTES) if starts_at else self.created_at

    @property
    def is_checking_in(self) -> bool:
        return self.phase == TournamentPhase.OPEN and self.check_in_opens_at <= timezone.now()

    def is_managed_by(self, actor: Actor | None) -> bool:
        if actor is None:
            return False
        return actor.role is Role.ADMIN or (actor.role is Role.GM and actor.player_id == self.gm_id)

    def placed(self) -> list["Entrant"]:
        """Those who have a place, by seed."""
        return list(self.entrants.filter(status__in=PLACED).order_by("order", "id"))

    def listing(self, entrant_count: int) -> TournamentSummary:
        times = self.created_at, self.started_at, self.finished_at
        return TournamentSummary(
            self.code, self.plan, self.gm_id, TournamentPhase(self.phase), entrant_count, *times
        )


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    status = models.CharField(max_length=12)
    order = models.PositiveIntegerField()
    player_id = models.UUIDField(null=True, db_index=True)
    bot_level = models.CharField(max_length=40, default="")
    nickname = models.CharField(max_length=40, default="")
    is_out = models.BooleanField(default=False)
    awaited_since = models.DateTimeField(null=True, db_index=True)
    """Set while their call is put off because they are wanted in another tournament."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player_id"], name="one_entry")
        ]

    @property
    def is_gone(self) -> bool:
        return self.status in (EntrantStatus.WITHDRAWN, EntrantStatus.DISQUALIFIED)

    def info(self, seed: int) -> EntrantInfo:
        who = self.player_id, self.bot_level or None, self.nickname
        is_busy = (
            self.awaited_since is not None and self.tournament.phase == TournamentPhase.RUNNING
        )
        return EntrantInfo(self.id, seed, EntrantStatus(self.status), *who, is_busy)


class Series(models.Model):
    """There is a row once the series has been called or decided."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="series")
    key = models.CharField(max_length=20)
    verdict = models.JSONField(null=True)
    played = models.JSONField(default=list)
    first_turn = models.JSONField(null=True)
    """Half a bout, while the second of two who take turns has yet to play."""
    called = models.JSONField(null=True)
    """The two entrants' ids, from their call to the end of its match."""
    ready = models.JSONField(default=list)
    """The sides that are."""
    deadline = models.DateTimeField(null=True, db_index=True)
    match_id = models.UUIDField(null=True, unique=True)
    is_live = models.BooleanField(default=False)
    """Whether `matches` has the match yet."""
    may_hide_forfeits = models.BooleanField(default=False, db_default=True, db_index=True)
    """An earlier version stored it, and `old_forfeits` has yet to look at its matches."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "key"], name="one_series")]

    @property
    def bouts(self) -> list[SeriesMatch]:
        return msgspec.convert(self.played, list[SeriesMatch])

    @property
    def wins(self) -> tuple[int, int]:
        winners = [bout.winner for bout in self.bouts]
        return winners.count(0), winners.count(1)

    @property
    def scores(self) -> tuple[int, int]:
        """A match that was left by whoever led it adds nothing."""
        counted = [
            bout.scores
            for bout in self.bouts
            if bout.winner is not None
            if not bout.is_forfeit or bout.scores[bout.winner] == max(bout.scores)
        ]
        return sum(scores[0] for scores in counted), sum(scores[1] for scores in counted)

    @property
    def leavers(self) -> tuple[int, ...]:
        """The sides that have forfeited one of its matches."""
        winners = {bout.winner for bout in self.bouts if bout.is_forfeit}
        return tuple(side for side in (0, 1) if 1 - side in winners)

    @property
    def has_begun(self) -> bool:
        return bool(self.match_id or self.first_turn or any(self.wins))


class Follower(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="followers")
    player_id = models.UUIDField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player_id"], name="one_follower")
        ]


class Deed(models.Model):
    """A line of the log."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="deeds")
    at = models.DateTimeField(default=timezone.now)
    act = models.CharField(max_length=20)
    actor_id = models.UUIDField(null=True)
    key = models.CharField(max_length=20, default="")
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True)
    note = models.TextField(default="")

"""The tables of tournaments. The bracket is not stored: it is derived from the series' results."""

from datetime import datetime, timedelta
from functools import cached_property
from uuid import uuid4

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments.controls import EventControls
from fliperama.contracts.tournaments.settings import CHECK_IN_MINUTES, TournamentSettings
from fliperama.contracts.tournaments.state import (
    EntrantStatus,
    TournamentPhase,
    TournamentSummary,
    may_manage,
)

REMOVED = "removed"
"""An entrant status that no page shows. It only keeps the player from joining again."""
PLACED = (
    EntrantStatus.JOINED,
    EntrantStatus.CHECKED_IN,
    EntrantStatus.WITHDRAWN,
    EntrantStatus.DISQUALIFIED,
)
"""The statuses of the entrants who have a seed, and so a place in the bracket."""
GONE = (EntrantStatus.WITHDRAWN, EntrantStatus.DISQUALIFIED)
UNDER_WAY = (TournamentPhase.RUNNING, TournamentPhase.PAUSED)
UNFINISHED = (TournamentPhase.OPEN, *UNDER_WAY)


class Tournament(models.Model):
    code = models.CharField(max_length=8, primary_key=True)
    gm_id = models.UUIDField(db_index=True)
    settings_json = models.JSONField()
    phase = models.CharField(max_length=10, default=TournamentPhase.OPEN.value, db_index=True)
    swiss_rounds = models.JSONField(default=list)
    chat = models.CharField(max_length=10, default=ChatMode.ON.value, db_default=ChatMode.ON.value)
    names = models.CharField(
        max_length=10, default=NameRule.ANY.value, db_default=NameRule.ANY.value
    )
    is_locked = models.BooleanField(default=False, db_default=False)
    revision = models.PositiveIntegerField(default=0)
    """Raised by every change to anything that its pages show, since caches rely on it."""
    epoch = models.UUIDField(default=uuid4)
    """Replaced when series are deleted, which a cache cannot tell from the rows that remain."""
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    changed_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    starts_at = models.DateTimeField(null=True, db_index=True)
    reminds_at = models.DateTimeField(null=True, db_index=True)
    """When to ask for check-ins. Like `starts_at`, it is cleared once it has been acted on."""

    @cached_property
    def settings(self) -> TournamentSettings:
        return msgspec.convert(self.settings_json, TournamentSettings)

    def set_settings(self, settings: TournamentSettings) -> None:
        self.settings, self.settings_json = settings, msgspec.to_builtins(settings)

    @property
    def controls(self) -> EventControls:
        return EventControls(ChatMode(self.chat), NameRule(self.names), self.is_locked)

    @property
    def check_in_opens_at(self) -> datetime:
        starts_at = self.settings.starts_at
        return starts_at - timedelta(minutes=CHECK_IN_MINUTES) if starts_at else self.created_at

    @property
    def is_checking_in(self) -> bool:
        return self.phase == TournamentPhase.OPEN and self.check_in_opens_at <= timezone.now()

    def is_managed_by(self, actor: Actor | None) -> bool:
        return may_manage(actor, self.gm_id)

    def summary(self, entrant_count: int) -> TournamentSummary:
        times = self.created_at, self.started_at, self.finished_at
        phase = TournamentPhase(self.phase)
        return TournamentSummary(self.code, self.settings, self.gm_id, phase, entrant_count, *times)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    status = models.CharField(max_length=12)
    order = models.PositiveIntegerField()
    player_id = models.UUIDField(null=True, db_index=True)
    bot_level = models.CharField(max_length=40, default="")
    nickname = models.CharField(max_length=70, default="")
    """It has room for a namesake's number after the longest nickname."""
    is_out = models.BooleanField(default=False)
    awaited_since = models.DateTimeField(null=True, db_index=True)
    """Set while their call is put off because they are wanted in another tournament."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player_id"], name="one_entry")
        ]

    @property
    def is_gone(self) -> bool:
        return self.status in GONE


class Series(models.Model):
    """The stored state of a series. It has a row only once it has been called or decided."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="series")
    key = models.CharField(max_length=20)
    result = models.JSONField(null=True)
    played = models.JSONField(default=list)
    first_turn = models.JSONField(null=True)
    first_called = models.BigIntegerField(null=True, db_index=True)
    second_called = models.BigIntegerField(null=True, db_index=True)
    """The two entrants' ids, from their call to the end of its match."""
    ready = models.JSONField(default=list)
    """The sides that have pressed Ready."""
    deadline = models.DateTimeField(null=True, db_index=True)
    match_id = models.UUIDField(null=True, unique=True)
    is_live = models.BooleanField(default=False)
    """Whether `matches` has started the match."""
    may_hide_forfeits = models.BooleanField(default=False, db_default=True, db_index=True)
    """True if an earlier version stored the row and `old_forfeits` has not yet checked it."""
    revision = models.PositiveIntegerField(default=0)
    """The tournament's revision that last changed the row."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "key"], name="one_series")]
        indexes = [models.Index(fields=["tournament", "revision"], name="series_by_revision")]


class Follower(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="followers")
    player_id = models.UUIDField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player_id"], name="one_follower")
        ]


class LogEntry(models.Model):
    """An entry in a tournament's public log."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log_entries")
    at = models.DateTimeField(default=timezone.now)
    act = models.CharField(max_length=20)
    actor_id = models.UUIDField(null=True)
    key = models.CharField(max_length=20, default="")
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True)
    note = models.TextField(default="")

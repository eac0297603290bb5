"""The tables of tournaments, nights and seasons. Brackets and tables are derived from results."""

from datetime import datetime, timedelta
from functools import cached_property
from uuid import uuid4

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments.controls import EventControls
from fliperama.contracts.tournaments.nights import ItemPlan, ItemStatus, NightSummary
from fliperama.contracts.tournaments.seasons import SeasonSummary
from fliperama.contracts.tournaments.settings import (
    CHECK_IN_MINUTES,
    MAX_NAME_LENGTH,
    TournamentSettings,
)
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


class EventBase(models.Model):
    """What a tournament and a night have in common."""

    code = models.CharField(max_length=8, primary_key=True)
    gm_id = models.UUIDField(db_index=True)
    phase = models.CharField(max_length=10, default=TournamentPhase.OPEN.value, db_index=True)
    chat = models.CharField(max_length=10, default=ChatMode.ON.value, db_default=ChatMode.ON.value)
    names = models.CharField(
        max_length=10, default=NameRule.ANY.value, db_default=NameRule.ANY.value
    )
    is_locked = models.BooleanField(default=False, db_default=False)
    has_cheers = models.BooleanField(default=True, db_default=True)
    revision = models.PositiveIntegerField(default=0)
    """Raised by every change to anything that its pages show, since caches rely on it."""
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    changed_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def controls(self) -> EventControls:
        return EventControls(
            ChatMode(self.chat), NameRule(self.names), self.is_locked, self.has_cheers
        )

    def is_managed_by(self, actor: Actor | None) -> bool:
        return may_manage(actor, self.gm_id)


class Tournament(EventBase):
    settings_json = models.JSONField()
    night = models.CharField(max_length=8, default="", db_default="")
    """The code of the night that it is an item of."""
    swiss_rounds = models.JSONField(default=list)
    latecomers = models.JSONField(null=True)
    """One number for each entrant who came after the start: see `Bracket.latecomers`."""
    epoch = models.UUIDField(default=uuid4)
    """Replaced when series are deleted, which a cache cannot tell from the rows that remain."""
    starts_at = models.DateTimeField(null=True, db_index=True)
    reminds_at = models.DateTimeField(null=True, db_index=True)
    """When to ask for check-ins. Like `starts_at`, it is cleared once it has been acted on."""
    bell_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
    """These three are an arena's `ArenaClock`."""
    pairs_at = models.DateTimeField(null=True, db_index=True)
    """When an arena is to look again at those who are waiting, if no result comes first."""

    @cached_property
    def settings(self) -> TournamentSettings:
        return msgspec.convert(self.settings_json, TournamentSettings)

    def set_settings(self, settings: TournamentSettings) -> None:
        self.settings, self.settings_json = settings, msgspec.to_builtins(settings)

    @property
    def check_in_opens_at(self) -> datetime:
        starts_at = self.settings.starts_at
        return starts_at - timedelta(minutes=CHECK_IN_MINUTES) if starts_at else self.created_at

    @property
    def is_checking_in(self) -> bool:
        return self.phase == TournamentPhase.OPEN and self.check_in_opens_at <= timezone.now()

    def summary(self, entrant_count: int) -> TournamentSummary:
        times = self.created_at, self.started_at, self.finished_at
        phase = TournamentPhase(self.phase)
        return TournamentSummary(
            self.code, self.settings, self.gm_id, phase, entrant_count, *times, self.night
        )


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
    team = models.PositiveSmallIntegerField(null=True)
    """This and the fields below are an arena's."""
    is_resting = models.BooleanField(default=False, db_default=False)
    free_at = models.DateTimeField(null=True)
    """When their wait for a partner began, or will. None means the arena's start."""
    warm_up_id = models.UUIDField(null=True, db_index=True)
    is_warm_up_live = models.BooleanField(default=False, db_default=False)
    """Whether `matches` has started that match."""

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
    pair = models.JSONField(null=True)
    """In an arena, the two entrants' ids. In other formats they follow from the bracket."""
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


class Season(models.Model):
    gm_id = models.UUIDField(db_index=True)
    group_id = models.UUIDField(null=True, db_index=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    counted_nights = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    def summary(self) -> SeasonSummary:
        owners, times = (self.gm_id, self.group_id), (self.created_at, self.ended_at)
        return SeasonSummary(self.id, self.name, *owners, self.counted_nights, *times)


class Night(EventBase):
    """Whoever changes a night and one of its tournaments locks the night first."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="nights")
    next_at = models.DateTimeField(null=True, db_index=True)
    announcement = models.TextField(default="")
    announced_at = models.DateTimeField(null=True)

    def summary(self, people_count: int) -> NightSummary:
        times = self.created_at, self.started_at, self.finished_at
        phase = TournamentPhase(self.phase)
        return NightSummary(
            self.code, self.name, self.gm_id, phase, people_count, self.season_id, *times
        )


class Item(models.Model):
    """An item of a night's programme."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    plan_json = models.JSONField()
    status = models.CharField(max_length=10, default=ItemStatus.WAITING.value)
    tournament = models.OneToOneField(Tournament, models.CASCADE, null=True)
    results = models.JSONField(default=list)
    """Each player's `ItemResult`, once the tournament is over."""
    winning_teams = models.JSONField(default=list)
    scored_revision = models.PositiveIntegerField(default=0)
    """The tournament's revision that the results are from. A later ruling makes them stale."""
    rounds_begun = models.PositiveSmallIntegerField(default=0)
    """This field and those below are for a raid, which has no tournament."""
    match_id = models.UUIDField(null=True, db_index=True)
    has_match = models.BooleanField(default=False)
    next_at = models.DateTimeField(null=True, db_index=True)
    """Once a round is over, when its podium gives way to what comes next."""
    raid_scores = models.JSONField(default=list)

    class Meta:
        ordering = ["position", "id"]

    @property
    def plan(self) -> ItemPlan:
        plan: ItemPlan = msgspec.convert(self.plan_json, ItemPlan)
        return plan


class Attendee(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="attendees")
    player_id = models.UUIDField(db_index=True)
    is_resting = models.BooleanField(default=False)
    answered_at = models.DateTimeField(default=timezone.now)
    """When they last said that they are here."""
    is_removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["night", "player_id"], name="one_attendee")]

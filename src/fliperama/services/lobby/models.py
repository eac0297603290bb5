"""Rooms and their members, invitations, friendships, presence and quick match."""

from datetime import datetime
from uuid import UUID, uuid4

import msgspec
from django.db import models
from django.utils import timezone

from fliperama.contracts.lobby import HouseRules, RoomInfo, RoomStage, SeatInfo
from fliperama.contracts.matches import AbsenceRule, MatchKind, Occupant
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.social import InvitationStatus
from fliperama.contracts.stats import FIRST_RATING
from fliperama.runtime.merged_guests import MergedGuestBase
from fliperama.runtime.plain_sql import select


class MemberRow(msgspec.Struct, array_like=True):
    id: int
    room_id: int
    player_id: UUID
    queued_at: datetime | None


def present_members(*rooms: "Room") -> dict[int, list[MemberRow]]:
    """By room id, in the order of entering. Hundreds of model instances would cost too much."""
    found: dict[int, list[MemberRow]] = {room.id: [] for room in rooms}
    rows = select(MemberRow, Member, "room_id IN %s AND NOT is_removed", set(found))
    for row in sorted(rows, key=lambda row: row.id):
        found[row.room_id].append(row)
    return found


class Room(models.Model):
    code = models.CharField(max_length=12, unique=True)
    game = models.CharField(max_length=40)
    mode = models.CharField(max_length=40)
    options = models.JSONField()
    material = models.JSONField(null=True)
    kind = models.CharField(max_length=10)
    stage = models.CharField(max_length=10, default=RoomStage.OPEN.value)
    host_id = models.UUIDField(db_index=True)
    match_id = models.UUIDField(null=True, unique=True)
    is_public = models.BooleanField(default=False)
    has_been_public = models.BooleanField(default=False)
    epoch = models.PositiveIntegerField(default=0)
    """Goes up each time the room turns public. Newcomers see no chat or match of an earlier one."""
    is_rated = models.BooleanField(default=False)
    on_absence = models.CharField(max_length=10, default=AbsenceRule.FORFEIT.value)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def seats_of(self, player_id: UUID) -> "models.QuerySet[Seat]":
        return self.seats.filter(player_id=player_id)

    def invitations(self) -> "models.QuerySet[Invitation]":
        return Invitation.objects.filter(code=self.code)

    def info(self, members: list[MemberRow] | None = None) -> RoomInfo:
        """A caller that has read the members already can pass them."""
        members = present_members(self)[self.id] if members is None else members
        queue = sorted((m.queued_at, m.player_id) for m in members if m.queued_at)
        return RoomInfo(
            code=self.code,
            game=self.game,
            mode=self.mode,
            options=self.options,
            kind=MatchKind(self.kind),
            stage=RoomStage(self.stage),
            host_id=self.host_id,
            seats=tuple(seat.info() for seat in self.seats.all()),
            match_id=self.match_id,
            rules=HouseRules(self.is_public, self.is_rated, AbsenceRule(self.on_absence)),
            members=tuple(member.player_id for member in members),
            queue=tuple(player_id for _, player_id in queue),
            material=msgspec.convert(self.material, MaterialRef) if self.material else None,
            has_been_public=self.has_been_public,
        )


class Seat(models.Model):
    """A row exists for every seat of a room, taken or not."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    player_id = models.UUIDField(null=True, db_index=True)
    bot_level = models.CharField(max_length=20, default="")
    wants_rematch = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_seat_a_number")]

    def info(self) -> SeatInfo:
        is_taken = self.player_id or self.bot_level
        occupant = Occupant(self.player_id, self.bot_level or None) if is_taken else None
        return SeatInfo(occupant, self.wants_rematch)


class Member(models.Model):
    """Someone in a room, seated or not. The row of a removed member keeps them out."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members")
    player_id = models.UUIDField(db_index=True)
    queued_at = models.DateTimeField(null=True)
    is_removed = models.BooleanField(default=False)
    first_epoch = models.PositiveIntegerField(default=0)
    """The room's epoch when they entered."""

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["room", "player_id"], name="one_membership")]


class RoomMatch(models.Model):
    """A match that the room has asked for, so that its link keeps working for those in the room."""

    match_id = models.UUIDField(primary_key=True)
    room = models.ForeignKey(Room, models.CASCADE, related_name="matches")
    epoch = models.PositiveIntegerField()


class Invitation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    code = models.CharField(max_length=12, db_index=True)
    host_id = models.UUIDField(db_index=True)
    guest_id = models.UUIDField()
    answer = models.CharField(max_length=10, default=InvitationStatus.PENDING.value, db_index=True)
    sent_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class Friendship(models.Model):
    """One player's friend request. Two players are friends when each has a row for the other."""

    player_id = models.UUIDField()
    other_id = models.UUIDField(db_index=True)
    is_withdrawn = models.BooleanField(default=False)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player_id", "other_id"], name="one_wish")]


class Presence(models.Model):
    """A player who is online."""

    player_id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField(db_index=True)


class Seeker(models.Model):
    """A player who is waiting for a quick match."""

    player_id = models.UUIDField(primary_key=True)
    game = models.CharField(max_length=40)
    since = models.DateTimeField()
    seen_at = models.DateTimeField()
    room_code = models.CharField(max_length=12, default="")
    rating = models.IntegerField(default=FIRST_RATING)
    is_guest = models.BooleanField(default=True)


class MergedGuest(MergedGuestBase):
    pass

"""Rooms and seats as they are stored."""

from uuid import UUID

from django.db import models

from fliperama.contracts.lobby import RoomInfo, SeatInfo, Stage
from fliperama.contracts.matches import Kind, Occupant


class Room(models.Model):
    code = models.CharField(max_length=12, unique=True)
    game = models.CharField(max_length=40)
    mode = models.CharField(max_length=40)
    options = models.JSONField()
    kind = models.CharField(max_length=10)
    stage = models.CharField(max_length=10, default=Stage.OPEN.value)
    host_id = models.UUIDField(db_index=True)
    match_id = models.UUIDField(null=True, unique=True)
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def seats_of(self, player_id: UUID) -> "models.QuerySet[Seat]":
        return self.seats.filter(player_id=player_id)

    def info(self) -> RoomInfo:
        return RoomInfo(
            code=self.code,
            game=self.game,
            mode=self.mode,
            options=self.options,
            kind=Kind(self.kind),
            stage=Stage(self.stage),
            host_id=self.host_id,
            seats=tuple(seat.info() for seat in self.seats.all()),
            match_id=self.match_id,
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

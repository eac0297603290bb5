"""A match as it is stored: what was asked for, its last checkpoint, and how it ended."""

import msgspec
from django.db import models

from fliperama.contracts.matches import Fixture, MatchInfo, Outcome
from fliperama.contracts.raids import RAID_CODE_LENGTH
from fliperama.runtime.merged_guests import MergedGuestBase
from fliperama.services.matches.checkpoint import Checkpoint

Binary = bytes | memoryview


class Match(models.Model):
    id = models.UUIDField(primary_key=True)
    fixture = models.BinaryField()
    seed = models.IntegerField()
    material = models.BinaryField(null=True)
    """What the game made of the fixture's material. It may be long, so checkpoints leave it out."""
    checkpoint = models.BinaryField(null=True)
    listing = models.BinaryField(null=True)
    """Its entry in the list of matches to watch, if it is public and running."""
    outcome = models.BinaryField(null=True)
    expires_at = models.DateTimeField(null=True, db_index=True)
    """When the match is cancelled if nobody is connected. None once it is over."""
    is_unattended = models.BooleanField(default=False)
    """True if no person has a seat, so no socket will come to start it."""
    node = models.CharField(max_length=300, default="", db_index=True)
    fence = models.PositiveIntegerField(default=0)
    """Goes up with each change of owner. A host can write only while it has the current value."""

    def stored_fixture(self) -> Fixture:
        return msgspec.json.decode(self.fixture, type=Fixture)

    def stored_material(self) -> object:
        return msgspec.json.decode(self.material) if self.material else None

    def info(self) -> MatchInfo:
        return match_info(self.fixture, self.checkpoint, self.outcome)


def match_info(fixture: Binary, checkpoint: Binary | None, outcome: Binary | None) -> MatchInfo:
    terms = msgspec.json.decode(fixture, type=Fixture)
    saved: Outcome | Checkpoint | None
    saved = ending = msgspec.json.decode(outcome, type=Outcome) if outcome else None
    if checkpoint and not terms.raid:
        saved = msgspec.json.decode(checkpoint, type=Checkpoint)
    return MatchInfo(terms, ending, saved.substitutions if saved else ())


class InputBatch(models.Model):
    """The inputs between two checkpoints, so that a checkpoint's cost does not grow."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="batches")
    inputs = models.BinaryField()


class RaidCode(models.Model):
    """The code of a raid outside a night. It stays the same from one round to the next."""

    code = models.CharField(max_length=RAID_CODE_LENGTH, primary_key=True)
    host_id = models.UUIDField(db_index=True)
    match = models.ForeignKey(Match, models.CASCADE)
    opened_at = models.DateTimeField()


class Lease(models.Model):
    """A match node's claim on its matches, which it must renew before `until`."""

    address = models.CharField(max_length=300, primary_key=True)
    until = models.DateTimeField()
    is_leaving = models.BooleanField(default=False)
    max_matches = models.PositiveIntegerField(db_column="places", db_default=600)
    """How many the node will host for now. Older nodes write the column during an upgrade."""


class MergedGuest(MergedGuestBase):
    pass

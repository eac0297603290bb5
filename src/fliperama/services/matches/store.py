"""Saves matches, restores them, and ends them. All of it blocks, so hosts call it off the loop."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.db.models.functions import Greatest
from django.utils import timezone
from msgspec import Struct

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Input, Result
from fliperama.contracts.matches import (
    LIVE_MATCHES_TOPIC,
    Fixture,
    LineupChanged,
    LiveMatchesChanged,
    MatchFinished,
    MatchKind,
    Outcome,
)
from fliperama.contracts.messages import Update
from fliperama.contracts.replay import Replay
from fliperama.services.matches import leases
from fliperama.services.matches.checkpoint import Checkpoint
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.models import InputBatch, Match

KEPT_ONLINE = timedelta(minutes=2)
KEPT_SOLO = timedelta(hours=24)

# What `_save_one` does for each row, in one round trip and at a fraction of its cost. The list of
# ids is for the planner, which otherwise expects a hundred rows and reads the whole table.
SAVE_AT_ONCE = """
WITH saved AS (
    UPDATE matches_match AS match
    SET checkpoint = decode(given.checkpoint, 'base64'),
        listing = decode(given.listing, 'base64'),
        expires_at = given.expires_at
    FROM json_to_recordset(%s) AS given (
        match_id uuid, fence integer, checkpoint text, listing text, expires_at timestamptz,
        inputs text
    )
    WHERE match.id = ANY(%s) AND match.id = given.match_id
        AND match.fence = given.fence AND match.outcome IS NULL
    RETURNING match.id, given.inputs
), batches AS (
    INSERT INTO matches_inputbatch (match_id, inputs)
    SELECT id, decode(inputs, 'base64') FROM saved WHERE inputs IS NOT NULL
)
SELECT id FROM saved
"""


class StoredMatch(Struct, frozen=True):
    fixture: Fixture
    seed: int
    checkpoint: Checkpoint | None
    """None if the match has not begun."""
    fence: int = 0
    material: Any = None
    """The setup's material, if a provider supplied it."""


class CheckpointWrite(Struct, frozen=True):
    """A checkpoint on its way to the database."""

    match_id: UUID
    fence: int
    checkpoint: bytes
    listing: bytes | None
    expires_at: datetime
    inputs: bytes | None
    new_lineup: Fixture | None


class CalledOff(Update, frozen=True):
    """For the match's host, whichever process that is."""


def topic_of(match_id: UUID) -> str:
    return f"match.{match_id}"


def expiry(fixture: Fixture) -> datetime:
    return timezone.now() + (KEPT_ONLINE if fixture.kind is MatchKind.ONLINE else KEPT_SOLO)


@transaction.atomic
def load(match_id: UUID) -> StoredMatch | None:
    """Become the match's owner. Returns it as it was last saved, or None if it is over."""
    match = _running(match_id)
    if match is None:
        return None
    fixture = match.info().fixture
    leases.take(match)
    match.expires_at = expiry(fixture)
    match.save(update_fields=["expires_at", "node", "fence"])
    saved = msgspec.json.decode(match.checkpoint, type=Checkpoint) if match.checkpoint else None
    return StoredMatch(fixture, match.seed, saved, match.fence, match.stored_material())


def save(rows: Sequence[CheckpointWrite]) -> set[UUID]:
    """Returns the matches that were written. The others are over, or have a new owner."""
    if connection.vendor == "postgresql" and not any(row.new_lineup for row in rows):
        with connection.cursor() as cursor:
            cursor.execute(
                SAVE_AT_ONCE, [msgspec.json.encode(rows).decode(), [r.match_id for r in rows]]
            )
            return {match_id for (match_id,) in cursor.fetchall()}
    with transaction.atomic():
        return {row.match_id for row in rows if _save_one(row)}


def _save_one(row: CheckpointWrite) -> bool:
    ours = Match.objects.filter(id=row.match_id, outcome=None, fence=row.fence)
    if not ours.update(checkpoint=row.checkpoint, listing=row.listing, expires_at=row.expires_at):
        return False
    if row.new_lineup:
        bus.publish(LineupChanged(row.new_lineup))
    if row.inputs:
        InputBatch.objects.create(match_id=row.match_id, inputs=row.inputs)
    return True


def has_begun(match_id: UUID) -> bool:
    return Match.objects.filter(id=match_id).exclude(checkpoint=None).exists()


def keep_waiting(match_id: UUID) -> bool:
    """Its players have come, but this node has no room. Another may. False if the match is over."""
    waiting, until = Match.objects.filter(id=match_id, outcome=None), timezone.now() + KEPT_ONLINE
    waiting.filter(node=leases.own_address()).update(node="")
    return bool(waiting.update(expires_at=Greatest("expires_at", until)))


def finish(
    saved: StoredMatch,
    last: Checkpoint,
    inputs: Sequence[Input],
    result: Result,
    gone: tuple[int, ...],
) -> None:
    fixture = saved.fixture
    batches = InputBatch.objects.filter(match_id=fixture.match_id).order_by("id")
    earlier = [i for batch in batches for i in msgspec.json.decode(batch.inputs, type=list[Input])]
    replay = Replay(
        game=fixture.game,
        rules_version=find_game(fixture.game).rules_version,
        setup=last.setup,
        seed=saved.seed,
        frontiers=last.frontiers,
        forfeited=gone,
        result=result,
        inputs=(*earlier, *inputs),
    )
    replay_hash = blobs.put(msgspec.json.encode(replay))
    _end(fixture.match_id, _outcome(last, gone, result, replay_hash), saved.fence)


def finish_unseen(match_id: UUID, replay: Replay) -> None:
    """For a match that had no host."""
    duration_ms = round(find_game(replay.game).timing.to_ms(max(replay.frontiers)))
    replay_hash = blobs.put(msgspec.json.encode(replay))
    _end(match_id, Outcome(timezone.now(), duration_ms, (), replay.result, replay_hash))


def cancel(
    match_id: UUID, gone: tuple[int, ...], last: Checkpoint | None = None, fence: int | None = None
) -> None:
    _end(match_id, _outcome(last, gone, result=None, replay_hash=None), fence)


def _outcome(
    last: Checkpoint | None, gone: tuple[int, ...], result: Result | None, replay_hash: str | None
) -> Outcome:
    if last is None:
        return Outcome(timezone.now(), 0, gone, result, replay_hash)
    incidents = (last.disconnections, last.substitutions)
    return Outcome(
        timezone.now(), round(max(last.clocks_ms)), gone, result, replay_hash, *incidents
    )


def _announce(fixture: Fixture) -> None:
    if fixture.is_public:
        bus.push(LIVE_MATCHES_TOPIC, LiveMatchesChanged())


@transaction.atomic
def _end(match_id: UUID, outcome: Outcome, fence: int | None = None) -> None:
    """A host gives its fence, and must hear if its ending is not the one that is stored."""
    match = _running(match_id)
    if fence is not None and (match is None or match.fence != fence):
        raise Superseded
    if match is None:
        return
    match.node = ""
    match.outcome = msgspec.json.encode(outcome)
    match.material = match.checkpoint = match.listing = match.expires_at = None
    match.save()
    match.batches.all().delete()
    fixture = match.info().fixture
    bus.publish(MatchFinished(fixture, outcome))
    _announce(fixture)


def _running(match_id: UUID) -> Match | None:
    return Match.objects.select_for_update().filter(id=match_id, outcome=None).first()

"""Saves matches, restores them, and ends them. All of it blocks, so hosts call it off the loop."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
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
    LiveMatchesChanged,
    MatchFinished,
    MatchKind,
    Outcome,
)
from fliperama.contracts.messages import Update
from fliperama.contracts.replay import Replay
from fliperama.runtime import plain_sql
from fliperama.services.matches import leases
from fliperama.services.matches.checkpoint import Checkpoint
from fliperama.services.matches.leases import Superseded
from fliperama.services.matches.models import InputBatch, Match

ONLINE_EXPIRY = timedelta(minutes=2)
SOLO_EXPIRY = timedelta(hours=24)


class StoredMatch(Struct, frozen=True):
    fixture: Fixture
    seed: int
    checkpoint: bytes | None
    """As JSON. None if the match has never been saved."""
    fence: int = 0
    material: Any = None
    """The setup's material, if a provider supplied it."""


class CalledOff(Update, frozen=True):
    """Tells the match's host, in whichever process it runs, that the match has been cancelled."""


def topic_of(match_id: UUID) -> str:
    return f"match.{match_id}"


def expiry(fixture: Fixture) -> datetime:
    """When the match is to be cancelled, if nobody is connected to it by then."""
    return timezone.now() + (ONLINE_EXPIRY if fixture.kind is MatchKind.ONLINE else SOLO_EXPIRY)


@transaction.atomic
def load(match_id: UUID) -> StoredMatch | None:
    """Become the match's owner. Returns it as it was last saved, or None if it is over."""
    match = _lock_if_running(match_id)
    if match is None:
        return None
    fixture = match.stored_fixture()
    leases.take(match)
    match.expires_at = expiry(fixture)
    plain_sql.update(match, "expires_at", "node", "fence")
    saved = bytes(match.checkpoint) if match.checkpoint else None
    return StoredMatch(fixture, match.seed, saved, match.fence, match.stored_material())


def has_begun(match_id: UUID) -> bool:
    return Match.objects.filter(id=match_id).exclude(checkpoint=None).exists()


def keep_waiting(match_id: UUID) -> bool:
    """Put off the expiry of a match that this node has no room for, and let another take it.

    Returns False if the match is over.
    """
    waiting, until = Match.objects.filter(id=match_id, outcome=None), timezone.now() + ONLINE_EXPIRY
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
    end(fixture.match_id, _outcome(last, gone, result, replay_hash), saved.fence)


def finish_unseen(match_id: UUID, replay: Replay) -> None:
    """Store the result of a match that was played with no host."""
    duration_ms = round(find_game(replay.game).timing.to_ms(max(replay.frontiers)))
    replay_hash = blobs.put(msgspec.json.encode(replay))
    end(match_id, Outcome(timezone.now(), duration_ms, (), replay.result, replay_hash))


def cancel(
    match_id: UUID, gone: tuple[int, ...], last: Checkpoint | None = None, fence: int | None = None
) -> None:
    end(match_id, _outcome(last, gone, result=None, replay_hash=None), fence)


def call_off(match_id: UUID) -> None:
    cancel(match_id, gone=())
    bus.push(topic_of(match_id), CalledOff())


def _outcome(
    last: Checkpoint | None, gone: tuple[int, ...], result: Result | None, replay_hash: str | None
) -> Outcome:
    if last is None:
        return Outcome(timezone.now(), 0, gone, result, replay_hash)
    incidents = (last.disconnections, last.substitutions)
    return Outcome(
        timezone.now(), round(max(last.clocks_ms)), gone, result, replay_hash, *incidents
    )


def _push_list_change(fixture: Fixture) -> None:
    if fixture.is_public:
        bus.push(LIVE_MATCHES_TOPIC, LiveMatchesChanged())


@transaction.atomic
def end(
    match_id: UUID, outcome: Outcome, fence: int | None = None, fixture: Fixture | None = None
) -> None:
    """Store the outcome. A host passes its fence, and gets `Superseded` if it is out of date.

    A raid passes its fixture too, since only now is it known who played.
    """
    match = _lock_if_running(match_id)
    if fence is not None and (match is None or match.fence != fence):
        raise Superseded
    if match is None:
        return
    match.node = ""
    match.outcome = msgspec.json.encode(outcome)
    match.material = match.checkpoint = match.listing = match.expires_at = None
    cleared = ("node", "material", "checkpoint", "listing", "expires_at")
    fixture = fixture or match.stored_fixture()
    match.fixture = msgspec.json.encode(fixture)
    plain_sql.update(match, "outcome", "fixture", *cleared)
    plain_sql.delete(InputBatch, "match_id = %s", match_id)
    bus.publish(MatchFinished(fixture, outcome))
    _push_list_change(fixture)


def _lock_if_running(match_id: UUID) -> Match | None:
    return Match.objects.select_for_update().filter(id=match_id, outcome=None).first()

"""Restores a raid, and ends it. Both block, so the host calls them off the loop."""

from uuid import UUID

import msgspec
from django.utils import timezone
from msgspec import Raw, Struct
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Input, Result, Setup
from fliperama.contracts.matches import Fixture, MatchInfo, Occupant, Outcome
from fliperama.contracts.material import TournamentMaterialChosen
from fliperama.contracts.replay import Replay
from fliperama.services.matches import merging, store
from fliperama.services.matches.models import InputBatch
from fliperama.services.matches.store import StoredMatch


class Seat(Struct, array_like=True):
    player_id: UUID
    received: int = 0
    """How many inputs have arrived from its phones, dropped ones included."""
    is_removed: bool = False


class RaidCheckpoint(Struct, frozen=True):
    state: Raw
    clock_ms: float
    has_begun: bool
    seats: list[Seat]


class RaidBatch(Struct):
    """What happened between two checkpoints."""

    inputs: list[Input] = []
    frames: list[Raw] = []


def setup_of(fixture: Fixture, material: object) -> Setup:
    return Setup(fixture.mode, fixture.options, (), material)


def tell_provider(fixture: Fixture, is_over: bool) -> None:
    """Let the raid's screens and phones have its material. A night's stays open, for its replay."""
    if fixture.material and fixture.raid and not (is_over and fixture.raid.night):
        source_id = None if is_over else fixture.material.source_id
        key = f"r{fixture.match_id.hex[:7]}"
        bus.publish(TournamentMaterialChosen(key, int(is_over), source_id))


def finish(
    saved: StoredMatch, seats: list[Seat], last: RaidBatch, result: Result, gone: tuple[int, ...]
) -> None:
    """The stored fixture gains the people who took the seats. Those removed stay nameless."""
    occupants = tuple(Occupant(None if seat.is_removed else seat.player_id) for seat in seats)
    fixture = merging.as_shown(MatchInfo(replace(saved.fixture, occupants=occupants), None)).fixture
    rows = InputBatch.objects.filter(match_id=fixture.match_id).order_by("id")
    batches = [*(msgspec.json.decode(row.inputs, type=RaidBatch) for row in rows), last]
    replay = Replay(
        game=fixture.game,
        rules_version=find_game(fixture.game).rules_version,
        setup=setup_of(fixture, saved.material),
        seed=saved.seed,
        frontiers=(),
        forfeited=gone,
        result=result,
        inputs=tuple(move for batch in batches for move in batch.inputs),
        frames=tuple(frame for batch in batches for frame in batch.frames),
    )
    replay_hash = blobs.put(msgspec.json.encode(replay))
    outcome = Outcome(timezone.now(), replay.inputs[-1].time, gone, result, replay_hash)

    store.end(fixture.match_id, outcome, saved.fence, fixture)

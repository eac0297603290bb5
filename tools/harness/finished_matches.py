"""Finished matches with true replays, in which AIs stand in for whoever has the seats."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

import msgspec

from fliperama.bus import blobs
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchFinished, Outcome
from fliperama.contracts.replay import Replay
from fliperama.services.matches.ai_matches import play_bots


def finish(fixture: Fixture, levels: Sequence[str], seed: int, at: datetime) -> MatchFinished:
    replay = _replay(
        fixture.game, fixture.mode, tuple(fixture.options.items()), tuple(levels), seed
    )
    duration_ms = round(find_game(fixture.game).timing.to_ms(max(replay.frontiers)))
    digest = blobs.put(msgspec.json.encode(replay))
    return MatchFinished(fixture, Outcome(at, duration_ms, (), replay.result, digest))


@cache
def _replay(
    game_id: str,
    mode: str,
    options: tuple[tuple[str, int], ...],
    levels: tuple[str, ...],
    seed: int,
) -> Replay:
    game = find_game(game_id)
    return play_bots(game, game.set_up(mode, dict(options), (0,) * len(levels)), seed, levels)

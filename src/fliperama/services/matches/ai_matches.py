"""Plays matches between AIs at once, with no host: a tournament's, and the home page's demo."""

import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from fliperama.bus import handles
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import MAX_MATCH_MS, Game, Setup
from fliperama.contracts.matches import GetDemo
from fliperama.contracts.replay import Replay, judge
from fliperama.contracts.timelines import timeline_for
from fliperama.runtime.periodic_jobs import every
from fliperama.services.matches import store
from fliperama.services.matches.models import Match
from fliperama.services.matches.referee import Referee

DEMO_SEED = 1972
MAX_BATCH_S = 0.25
"""How long one run of the periodic job may go on, since a bracket full of AIs has many matches."""


class EndlessMatchError(RuntimeError):
    """The AIs had not finished when the longest match allowed was over."""


def play_bots(game: Game[Any], setup: Setup, seed: int, levels: Sequence[str]) -> Replay:
    state = game.rules.start(setup, seed)
    timeline = timeline_for(game.timing)
    referee = Referee(game, timeline, state, [0] * len(levels), dict(enumerate(levels)))
    now_ms = 0.0
    while (result := judge(game, referee.state, setup.mode, forfeited=())) is None:
        if now_ms >= MAX_MATCH_MS:
            raise EndlessMatchError(
                f"The AIs of {game.title} never finish a match from seed {seed}"
            )
        now_ms = min(referee.due_ms(seat, now_ms) for seat in range(len(levels)))
        referee.settle([now_ms] * len(levels))
    return Replay(
        game=game.id,
        rules_version=game.rules_version,
        setup=setup,
        seed=seed,
        frontiers=tuple(referee.frontiers),
        forfeited=(),
        result=result,
        inputs=tuple(referee.log),
    )


@handles(GetDemo)
@cache
def get_demo(request: GetDemo) -> Replay:
    game = find_game(request.game)
    mode = game.modes[0]
    setup = game.set_up(mode.id, mode.checked_options({}), (0,) * mode.seats)
    return play_bots(game, setup, DEMO_SEED, [list(game.bot_levels)[-1]] * mode.seats)


@every(seconds=0.5)
def play_unattended_matches() -> None:
    until = time.monotonic() + MAX_BATCH_S
    waiting = Match.objects.filter(expires_at__isnull=False, is_unattended=True)
    while time.monotonic() < until and (match := waiting.order_by("expires_at").first()):
        fixture = match.info().fixture
        game, levels = find_game(fixture.game), [str(who.bot_level) for who in fixture.occupants]
        setup = game.set_up(
            fixture.mode, fixture.options, (0,) * len(levels), match.stored_material()
        )
        try:
            store.finish_unseen(match.id, play_bots(game, setup, match.seed, levels))
        except EndlessMatchError:
            store.cancel(match.id, gone=())

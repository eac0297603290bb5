"""The replay file: all that is needed to play a match again and reach the same result."""

from collections import Counter
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from fliperama.contracts.catalogue import games
from fliperama.contracts.encodings import encoding_of
from fliperama.contracts.game import MAX_MATCH_MS, SEEDS, Game, Input, Result, Setup
from fliperama.contracts.messages import Refusal
from fliperama.contracts.raid_rules import MAX_SEATS, REMOVE, ROOM, play_through

MAX_REPLAY_BYTES = 64 * 1024 * 1024


class Replay(Struct, frozen=True, kw_only=True, rename="camel"):
    format: Literal[1] = 1
    game: str
    rules_version: int
    setup: Setup
    seed: int
    frontiers: tuple[int, ...]
    """How far each seat had got when the match ended."""
    forfeited: tuple[int, ...]
    result: Result
    inputs: tuple[Input, ...]
    """The inputs as the server applied them, after any correction of their times."""
    frames: tuple[Raw, ...] | UnsetType = UNSET
    """Only a raid has them: what its screens were sent. They follow from the inputs too."""


class BadReplay(Exception):
    """The file cannot be played. The message says why."""


def judge(game: Game[Any], state: object, mode: str, forfeited: tuple[int, ...]) -> Result | None:
    """The result of a match that has been played out or forfeited, else None."""
    ranks = game.rules.ranks(state)
    if ranks is None and forfeited:
        teams = game.mode(mode).teams
        beaten = {teams[seat] for seat in forfeited}
        ranks = tuple(2 if team in beaten else 1 for team in teams)
    return None if ranks is None else Result(ranks, game.rules.figures(state))


def play_back(game: Game[Any], replay: Replay) -> Result | None:
    """The result that follows from the replay's inputs, whatever result it records."""
    if replay.frames is not UNSET:
        fight = game.require_raid().start(replay.setup, replay.seed, None)
        play_through(fight, replay.inputs)
        return fight.result()
    state = game.rules.start(replay.setup, replay.seed)
    state, _ = game.rules.advance(state, replay.inputs, replay.frontiers)
    return judge(game, state, replay.setup.mode, replay.forfeited)


def read_replay(data: bytes) -> tuple[Game[Any], Replay]:
    """Parse and check a file from outside, so that `play_back` is safe to call on it."""
    if len(data) > MAX_REPLAY_BYTES:
        raise BadReplay(f"it is larger than {MAX_REPLAY_BYTES >> 20} MiB")
    try:
        replay = msgspec.json.decode(data.decode(encoding_of(data)), type=Replay)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadReplay(f"it is not a Fliperama replay ({error})") from None
    game = games().get(replay.game)
    if game is None:
        raise BadReplay(f"its game, {replay.game!r}, is not installed")
    if replay.rules_version != game.rules_version:
        raise BadReplay(f"it needs version {replay.rules_version} of {game.title}'s rules")
    _check_setup(game, replay)
    (_check_inputs if replay.frames is UNSET else _check_raid_inputs)(game, replay)
    return game, replay


def _check_setup(game: Game[Any], replay: Replay) -> None:
    setup = replay.setup
    try:
        mode = game.mode(setup.mode)
        seats, needed = mode.seats, mode.checked_options(setup.options)
    except Refusal:
        raise BadReplay(f"{game.title} has no such mode or options") from None
    last = game.timing.to_time(MAX_MATCH_MS)
    if not (
        needed.keys() <= setup.options.keys()
        and 0 <= replay.seed < SEEDS
        and len(setup.delays_ms) == len(replay.frontiers) == seats
        and all(0 <= delay <= game.timing.allowance_ms for delay in setup.delays_ms)
        and all(0 <= frontier <= last for frontier in replay.frontiers)
        and all(0 <= seat < (seats or MAX_SEATS) for seat in replay.forfeited)
        and (seats == 0) == (replay.frames is not UNSET)
    ):
        raise BadReplay("its setup is damaged")
    try:
        if seats:
            game.rules.start(setup, replay.seed)
        else:
            game.require_raid().start(setup, replay.seed, None)
    except ValueError as error:
        raise BadReplay(f"its setup is damaged ({error})") from None


def _check_inputs(game: Game[Any], replay: Replay) -> None:
    latest = dict.fromkeys(range(len(replay.frontiers)), 0)
    counts: Counter[int] = Counter()
    for number, move in enumerate(replay.inputs, 1):
        if not (
            move.seat in latest
            and latest[move.seat] <= move.time <= replay.frontiers[move.seat]
            and move.value in game.input_values
            and counts[move.seat] < game.timing.max_inputs(move.time)
        ):
            raise BadReplay(f"input {number} is out of range or out of order")
        latest[move.seat] = move.time
        counts[move.seat] += 1


def _check_raid_inputs(game: Game[Any], replay: Replay) -> None:
    """A raid's seats open in order, and the room's own inputs are among theirs."""
    latest, values = {ROOM: 0}, game.require_raid().input_values
    for number, move in enumerate(replay.inputs, 1):
        if move.seat == len(latest) - 1 < MAX_SEATS:
            latest[move.seat] = 0
        if not (
            move.seat in latest
            and latest[move.seat] <= move.time <= MAX_MATCH_MS
            and (move.value in values or move.value == REMOVE or move.seat == ROOM)
        ):
            raise BadReplay(f"input {number} is out of range or out of order")
        latest[move.seat] = move.time

"""Names the leaderboards. A personal best is kept under its board's id, so ids cannot change.

An id is a figure, a chart, and a tag for each variation that makes a difference to the play.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

from fliperama.contracts.analysis import Board
from fliperama.contracts.game import translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher.built_in_songs import SONGS
from fliperama.games.smasher.modes import (
    AS_WRITTEN,
    DIFFICULTIES,
    HIDDEN,
    HOLDS,
    MIRROR,
    SONG_SPEED,
    SUDDEN_DEATH,
    daily_choice,
    song_and_level,
    style_of,
)

FIGURES = {"campaign": "end_ms", "fight": "end_ms", "attack": "score", "daily": "score"}
"""What each ranked mode is ranked by."""
CONTESTS = {
    "end_ms": (translatable("Boss fight"), translatable("Time to defeat")),
    "score": (translatable("Score attack"), translatable("Score")),
}
TAGS = re.compile(r"(\.holds|\.wide)?(\.rate(?:75|125|150))?(\.mirror)?(\.hidden)?(\.sudden)?\Z")
TAG_LABELS = {
    "holds": translatable("With holds"),
    "wide": translatable("With four lanes"),
    **{f"rate{rate}": label for rate, label in SONG_SPEED.choices.items()},
    "mirror": MIRROR.label,
    "hidden": HIDDEN.label,
    "sudden": SUDDEN_DEATH.label,
}
DAILY = re.compile(r"score\.daily\.(\d{1,6})\Z", re.ASCII)
EPOCH = date(1970, 1, 1)


def chart_key(options: Mapping[str, int], material: MaterialRef | None) -> str:
    if material:
        return f"track.{material.id}"
    song, level = song_and_level(options)
    return f"{SONGS[song].id}.{DIFFICULTIES[level].id}"


def board_id_for(mode: str, options: Mapping[str, int], material: MaterialRef | None) -> str | None:
    if mode == "daily":
        return f"score.daily.{options['day']}"
    if mode not in FIGURES:
        return None
    style, rate = style_of(mode, options, material), options.get("rate", 100)
    tags = {
        "holds": style == HOLDS,
        "wide": style == AS_WRITTEN,
        f"rate{rate}": rate != 100,
        "mirror": options.get("mirror") and material,  # Random lanes have no mirror image.
        "hidden": options.get("hidden"),
        "sudden": options.get("sudden_death"),
    }
    return ".".join([FIGURES[mode], chart_key(options, material), *filter(tags.get, tags)])


def boards_of(material: MaterialRef) -> tuple[Board, ...]:
    """The boards of the chart as it is written."""
    return tuple(
        _board(
            str(board_id_for(mode, {"notes": AS_WRITTEN}, material)), material.title, material.level
        )
        for mode in ("fight", "attack")
    )


@cache
def built_in_boards() -> tuple[Board, ...]:
    return tuple(
        _board(str(board_id_for(mode, options, None)), song.title, level.label)
        for mode in ("fight", "attack")
        for number, song in enumerate(SONGS)
        for index, level in enumerate(DIFFICULTIES)
        for options in [{"song": number, "difficulty": index, "notes": AS_WRITTEN}]
    )


def find_board(board_id: str, material: MaterialRef | None) -> Board | None:
    """Any variation of a listed board, or any day's."""
    if (daily := DAILY.match(board_id)) and not material:
        song, level = daily_choice(int(daily[1]))
        subject = f"{EPOCH + timedelta(days=int(daily[1]))} · {SONGS[song].title}"
        board = _board(board_id, subject, DIFFICULTIES[level].label)
        return replace(board, contest=translatable("Daily song"))
    listed = boards_of(material) if material else built_in_boards()
    plain_id = TAGS.sub("", board_id)
    alike = (board for board in listed if TAGS.sub("", board.id) == plain_id)
    tags = [TAG_LABELS[tag] for tag in board_id.split(".")[3:] if tag in TAG_LABELS]
    return next((replace(board, id=board_id, variations=tuple(tags)) for board in alike), None)


def _board(board_id: str, subject: str, level: str) -> Board:
    figure = board_id.partition(".")[0]
    contest, measure = CONTESTS[figure]
    return Board(board_id, contest, subject, level, measure, is_timed=figure == "end_ms")

"""Lays series out as cards, and cards as the columns of a bracket."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    BracketSection,
    DecidedBy,
    SeriesInfo,
    SeriesStatus,
)
from fliperama.web.tournaments import labels
from fliperama.web.tournaments.display import TournamentDisplay

MAX_KEPT_TOURNAMENTS = 8
MAX_KEPT_CARDS = 1024


class CardLine(NamedTuple):
    """One entrant's line on a series' card."""

    entrant_id: str
    seed: str
    name: str
    """Empty for a winner who is yet to come."""
    score: str
    state: str
    """The CSS class: won, lost, ready, vacant, or none."""


class SeriesCard(NamedTuple):
    """The box that shows one series."""

    key: str
    listed_as: str
    """In a list beside the bracket, the prefix of its id. There it shows its title."""
    url: str
    title: str
    number: str
    state: str
    remark: str
    match_id: UUID | None
    lines: tuple[CardLine, CardLine]


@dataclass(frozen=True)
class BracketColumn:
    title: str
    cards: list[SeriesCard]
    leads: str
    """The CSS class for the connectors to the next column: in-pairs, straight or nowhere."""


@dataclass(frozen=True)
class BracketTree:
    title: str
    columns: list[BracketColumn]


@dataclass
class KeptCards:
    """A tournament's cards in one language, with all that they were made from."""

    background: object
    by_key: dict[tuple[str, str], tuple[SeriesInfo, SeriesCard]] = field(default_factory=dict)


class Cards:
    """A result changes two cards of hundreds, so each is kept until what it shows has changed."""

    def __init__(self, display: TournamentDisplay) -> None:
        self.display = display
        info, slot = display.info, _slot(display.code, get_language())
        background = info.entrants, display.players, display.settings, info.rounds
        self._kept = slot[0]
        if self._kept.background != background or len(self._kept.by_key) > MAX_KEPT_CARDS:
            self._kept = slot[0] = KeptCards(background)

    def of(self, series: SeriesInfo, listed_as: str = "") -> SeriesCard:
        kept = self._kept.by_key.get(key := (series.key, listed_as))
        if not kept or kept[0] != series:
            kept = self._kept.by_key[key] = series, _card(self.display, series, listed_as)
        return kept[1]


@lru_cache(maxsize=MAX_KEPT_TOURNAMENTS)
def _slot(_code: str, _language: str) -> list[KeptCards]:
    return [KeptCards(None)]


def _card(display: TournamentDisplay, series: SeriesInfo, listed_as: str) -> SeriesCard:
    remarks = {SeriesStatus.CALLED: _("Called"), SeriesStatus.LIVE: _("Live")}
    remark = remarks.get(series.progress, "")
    if series.how not in (None, DecidedBy.PLAYED, DecidedBy.BYE):
        remark = _(labels.DECIDED_BY[series.how])
    elif _is_held_up(display, series):
        remark = _("On hold")
    is_double = display.settings.format is TournamentFormat.DOUBLE
    return SeriesCard(
        key=series.key,
        listed_as=listed_as,
        url=f"{display.url}series/{series.key}/",
        title=display.title(series),
        number=_number(series) if is_double or display.settings.has_third_place else "",
        state="bye" if series.how is DecidedBy.BYE else series.progress.value,
        remark=remark,
        match_id=series.match_id if series.progress is SeriesStatus.LIVE else None,
        lines=(_line(display, series, 0), _line(display, series, 1)),
    )


def trees(cards: Cards) -> list[BracketTree]:
    is_double = cards.display.settings.format is TournamentFormat.DOUBLE
    parts = [
        (_("Winners") if is_double else "", (BracketSection.WINNERS, BracketSection.FINAL)),
        (_("Losers"), (BracketSection.LOSERS,)),
        ("", (BracketSection.THIRD,)),
    ]
    drawn = [BracketTree(title, _columns(cards, sections)) for title, sections in parts]
    return [tree for tree in drawn if tree.columns]


def _columns(cards: Cards, sections: tuple[BracketSection, ...]) -> list[BracketColumn]:
    display = cards.display
    rounds: dict[tuple[int, int], list[SeriesInfo]] = defaultdict(list)
    for series in display.info.series:
        if series.section in sections:
            rounds[sections.index(series.section), series.round].append(series)
    ordered = [sorted(rounds[key], key=lambda series: series.place) for key in sorted(rounds)]
    return [
        BracketColumn(
            display.round_title(this[0].section, this[0].round),
            [cards.of(series) for series in this],
            "nowhere" if not after else "in-pairs" if len(after) < len(this) else "straight",
        )
        for this, after in zip(ordered, [*ordered[1:], []], strict=False)
    ]


def _is_held_up(display: TournamentDisplay, series: SeriesInfo) -> bool:
    pair = [display.entrant(entrant_id) for entrant_id in series.entrant_ids]
    is_due = series.progress is SeriesStatus.WAITING and len(pair) == 2
    return is_due and any(entrant.is_busy_elsewhere for entrant in pair)


def _line(display: TournamentDisplay, series: SeriesInfo, index: int) -> CardLine:
    side = series.sides[index]
    if side.entrant_id is None:
        return CardLine("", "", _vacancy(display, series, index), "", "vacant")
    state = "ready" if side.is_ready and series.progress is SeriesStatus.CALLED else ""
    if series.progress is SeriesStatus.DECIDED:
        is_draw = series.winner is None and series.how is DecidedBy.PLAYED
        state = "" if is_draw else "won" if series.winner == index else "lost"
    seed, name = display.entrant(side.entrant_id).seed, display.name(side.entrant_id)
    shown_seed = "" if display.settings.is_arena else str(seed)
    return CardLine(str(side.entrant_id), shown_seed, name, _score(display, series, index), state)


def _score(display: TournamentDisplay, series: SeriesInfo, index: int) -> str:
    """Return the side's matches won, or its score if a single match decided the series."""
    if display.settings.best_of == 1 and series.how is DecidedBy.PLAYED:
        scores = series.matches[-1].scores if series.matches else ()
        if scores and (series.winner is None or scores[series.winner] > min(scores)):
            return str(scores[index])
    return str(series.sides[index].wins) if any(side.wins for side in series.sides) else ""


def _vacancy(display: TournamentDisplay, series: SeriesInfo, index: int) -> str:
    """Return the text for a side that has no entrant."""
    side = series.sides[index]
    if side.is_empty:
        return _("Bye")
    if series.section is BracketSection.FINAL:
        if series.round > 1:
            return _("If needed")
        return _("Losers' finalist") if index else ""
    source = display.series.get(side.comes_from)
    if source and side.takes_loser:  # A connector already shows where a winner comes from.
        return _("Loser of %(series)s") % {"series": _number(source)}
    return ""


def _number(series: SeriesInfo) -> str:
    """Return the series' short number, to which "Loser of" refers."""
    return f"{series.round}.{series.place}" if series.section is BracketSection.WINNERS else ""

"""Lays series out as cards, and cards as the columns of a bracket or as one round of a group."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama.contracts.tournaments import (
    BracketSection,
    DecidedBy,
    SeriesInfo,
    SeriesStatus,
    TournamentFormat,
)
from fliperama.web.tournaments import labels
from fliperama.web.tournaments.display_names import TournamentLabels

PROJECTED_ROUNDS = 4


@dataclass(frozen=True)
class CardRow:
    entrant_id: str
    seed: str
    name: str
    """Empty for a winner who is yet to come."""
    score: str
    state: str
    """One of won, lost, ready and vacant, or empty."""


@dataclass(frozen=True)
class SeriesCard:
    key: str
    title: str
    number: str
    state: str
    remark: str
    match_id: UUID | None
    lines: tuple[CardRow, CardRow]


@dataclass(frozen=True)
class BracketColumn:
    title: str
    cards: list[SeriesCard]
    leads: str
    """How its lines run to the next column: in pairs, straight, or nowhere."""


@dataclass(frozen=True)
class BracketTree:
    title: str
    columns: list[BracketColumn]

    def near_the_play(self) -> list[BracketColumn]:
        """Few enough rounds for a projector, from the first that is not over."""
        is_over = [all(c.state in ("decided", "bye") for c in col.cards) for col in self.columns]
        first = is_over.index(False) if False in is_over else len(is_over)
        return self.columns[max(0, min(first, len(is_over) - PROJECTED_ROUNDS)) :][
            :PROJECTED_ROUNDS
        ]


def card(roster: TournamentLabels, series: SeriesInfo) -> SeriesCard:
    remarks = {SeriesStatus.CALLED: _("Called"), SeriesStatus.LIVE: _("Live")}
    remark = remarks.get(series.progress, "")
    if series.how not in (None, DecidedBy.PLAYED, DecidedBy.BYE):
        remark = _(labels.HOWS[series.how])
    elif _is_held_up(roster, series):
        remark = _("On hold")
    return SeriesCard(
        key=series.key,
        title=roster.title(series),
        number=_number(series) if _has_second_chances(roster) else "",
        state="bye" if series.how is DecidedBy.BYE else series.progress.value,
        remark=remark,
        match_id=series.match_id if series.progress is SeriesStatus.LIVE else None,
        lines=(_line(roster, series, 0), _line(roster, series, 1)),
    )


def trees(roster: TournamentLabels) -> list[BracketTree]:
    is_double = roster.plan.format is TournamentFormat.DOUBLE
    parts = [
        (_("Winners") if is_double else "", (BracketSection.WINNERS, BracketSection.FINAL)),
        (_("Losers"), (BracketSection.LOSERS,)),
        ("", (BracketSection.THIRD,)),
    ]
    drawn = [BracketTree(title, _columns(roster, sections)) for title, sections in parts]
    return [tree for tree in drawn if tree.columns]


def group_round(roster: TournamentLabels, wanted: int) -> dict[str, object]:
    """One round, since 256 entrants play 255. Unless another is wanted, the one being played."""
    group = [series for series in roster.info.series if series.section is BracketSection.GROUP]
    if not group:
        return {}
    last = max(series.round for series in group)
    playing = min((s.round for s in group if s.progress is not SeriesStatus.DECIDED), default=last)
    number = min(wanted, last) or playing
    return {
        "number": number,
        "numbers": range(1, last + 1),
        "cards": [card(roster, series) for series in group if series.round == number],
    }


def _columns(roster: TournamentLabels, sections: tuple[BracketSection, ...]) -> list[BracketColumn]:
    rounds: dict[tuple[int, int], list[SeriesInfo]] = defaultdict(list)
    for series in roster.info.series:
        if series.section in sections:
            rounds[sections.index(series.section), series.round].append(series)
    ordered = [sorted(rounds[key], key=lambda series: series.place) for key in sorted(rounds)]
    return [
        BracketColumn(
            roster.round_title(this[0].section, this[0].round),
            [card(roster, series) for series in this],
            "nowhere" if not after else "in-pairs" if len(after) < len(this) else "straight",
        )
        for this, after in zip(ordered, [*ordered[1:], []], strict=False)
    ]


def _is_held_up(roster: TournamentLabels, series: SeriesInfo) -> bool:
    pair = [roster.entrant(side.entrant_id) for side in series.sides if side.entrant_id is not None]
    is_due = series.progress is SeriesStatus.WAITING and len(pair) == 2
    return is_due and any(entrant.is_busy_elsewhere for entrant in pair)


def _line(roster: TournamentLabels, series: SeriesInfo, index: int) -> CardRow:
    side = series.sides[index]
    if side.entrant_id is None:
        return CardRow("", "", _vacancy(roster, series, index), "", "vacant")
    state = "ready" if side.is_ready and series.progress is SeriesStatus.CALLED else ""
    if series.progress is SeriesStatus.DECIDED:
        state = "won" if series.winner == index else "lost"
    seed, name = roster.entrant(side.entrant_id).seed, roster.name(side.entrant_id)
    return CardRow(str(side.entrant_id), str(seed), name, _score(roster, series, index), state)


def _score(roster: TournamentLabels, series: SeriesInfo, index: int) -> str:
    """Matches won. Where one match settled it, that match's own score says more."""
    if roster.plan.best_of == 1 and series.how is DecidedBy.PLAYED:
        scores = series.bouts[-1].scores if series.bouts else ()
        if scores and series.winner is not None and scores[series.winner] > min(scores):
            return str(scores[index])
    return str(series.sides[index].wins) if any(side.wins for side in series.sides) else ""


def _vacancy(roster: TournamentLabels, series: SeriesInfo, index: int) -> str:
    side = series.sides[index]
    if side.is_empty:
        return _("Bye")
    if series.section is BracketSection.FINAL:
        if series.round > 1:
            return _("If needed")
        return _("Losers' finalist") if index else ""
    source = roster.series.get(side.comes_from)
    if source and side.takes_loser:  # A line already shows where a winner comes from.
        return _("Loser of %(series)s") % {"series": _number(source)}
    return ""


def _has_second_chances(roster: TournamentLabels) -> bool:
    return roster.plan.format is TournamentFormat.DOUBLE or roster.plan.has_third_place


def _number(series: SeriesInfo) -> str:
    """What "Loser of" refers to."""
    return f"{series.round}.{series.place}" if series.section is BracketSection.WINNERS else ""

"""Describes a finished match in words, from one player's point of view."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Figure
from fliperama.contracts.matches import MatchInfo, Occupant, Outcome
from fliperama.contracts.stats import MatchType, PlayerResult, result_of, type_of
from fliperama.web.names import PlayerNames, team_names
from fliperama.web.options import describe_options
from fliperama.web.raids.results import part_of, verdict_of


@dataclass(frozen=True)
class ResultSummary:
    match_id: UUID
    title: str
    kind: str
    finished_at: datetime
    names: list[str]
    sides: list[str]
    columns: list[tuple[str, str]]
    """Each seat's name, and its label if there are teams to tell apart."""
    headline: str
    remark: str
    incidents: list[str]
    terms: list[str]
    tournament: str
    """The tournament's code, if any."""
    verdict: PlayerResult
    scores: Sequence[int | str]
    """By team. In a raid, the player's grade."""
    rows: list[tuple[str, list[str]]]
    has_replay: bool

    @property
    def verdict_label(self) -> str:
        return result_labels()[self.verdict]


def type_labels() -> dict[MatchType, str]:
    return {
        MatchType.RATED: _("Rated"),
        MatchType.CASUAL: _("Casual"),
        MatchType.TOURNAMENT: _("Tournament"),
        MatchType.RAID: _("Raid"),
        MatchType.AI: _("Against the AI"),
        MatchType.LOCAL: _("Same screen"),
        MatchType.SOLO: _("Solo"),
    }


def result_labels() -> dict[PlayerResult, str]:
    return {
        PlayerResult.WON: _("Won"),
        PlayerResult.LOST: _("Lost"),
        PlayerResult.DREW: _("Drew"),
        PlayerResult.PLAYED: _("Played"),
        PlayerResult.CANCELLED: _("Cancelled"),
    }


def everyone_in(match: MatchInfo) -> list[Occupant]:
    """Those whom a summary names. A raid's has no names, since it can have hundreds."""
    if match.fixture.raid:
        return []
    return [*match.fixture.occupants, *(change.occupant for change in match.substitutions)]


def summarise(
    match: MatchInfo, outcome: Outcome, names: PlayerNames, player_id: UUID | None
) -> ResultSummary:
    if match.fixture.raid:
        return _summarise_raid(match, outcome, player_id)
    fixture = match.lineup
    game, result = find_game(fixture.game), outcome.result
    seat_names = names.of_fixture(fixture)
    ranks, figures = (result.ranks, result.figures) if result else ((), ())
    winners = [name for name, rank in zip(seat_names, ranks, strict=False) if rank == 1]
    leavers = ", ".join(seat_names[seat] for seat in outcome.gone)
    if result is None:
        headline, remark = _("Match cancelled"), _("It does not count for anyone.")
    elif len(ranks) == 1:
        headline, remark = _("Victory") if winners else _("Defeat"), ""
    else:
        is_draw = len(winners) == len(ranks)
        wins = _("%(name)s wins") if len(winners) == 1 else _("%(name)s win")
        headline = _("A draw") if is_draw else wins % {"name": " & ".join(winners)}
        remark = _("%(name)s left and forfeited.") % {"name": leavers} if leavers else ""
    mode, kind = game.mode(fixture.mode), type_of(fixture)
    has_teams = len(set(mode.teams)) < mode.seats
    labels = [_(label) if has_teams else "" for label in mode.seat_labels]
    return ResultSummary(
        match_id=fixture.match_id,
        title=game.title,
        kind=_(mode.label) if kind is MatchType.SOLO else type_labels()[kind],
        finished_at=outcome.finished_at,
        names=seat_names,
        sides=team_names(mode, seat_names),
        columns=list(zip(seat_names, labels, strict=True)),
        incidents=_incidents(match, outcome, names),
        headline=headline,
        remark=remark,
        terms=describe_options(mode, fixture.options, fixture.material),
        tournament=fixture.tournament,
        verdict=result_of(match, player_id),
        scores=list(mode.team_scores(figures)),
        has_replay=outcome.replay_hash is not None,
        rows=[
            (_(figure.label), [figure_in_words(figure, seat[figure.id]) for seat in figures])
            for figure in sorted(game.figures, key=lambda figure: figure.id != mode.score)
        ],
    )


def _summarise_raid(match: MatchInfo, outcome: Outcome, player_id: UUID | None) -> ResultSummary:
    """The player's place stands where other matches have their sides."""
    fixture, own = match.fixture, part_of(match, player_id)
    raid = (game := find_game(fixture.game)).require_raid()
    placing = _("Place %(place)d of %(players)d") % own._asdict() if own else ""
    return ResultSummary(
        match_id=fixture.match_id,
        title=game.title,
        kind=type_labels()[MatchType.RAID],
        finished_at=outcome.finished_at,
        names=[],
        sides=[placing or verdict_of(match)],
        columns=[],
        incidents=[],
        headline=verdict_of(match),
        remark="",
        terms=describe_options(raid.mode, fixture.options, fixture.material),
        tournament="",
        verdict=result_of(match, player_id),
        scores=[raid.grades[own.figures["grade"]]] if own else [],
        rows=[],
        has_replay=outcome.replay_hash is not None,
    )


def _incidents(match: MatchInfo, outcome: Outcome, names: PlayerNames) -> list[str]:
    game, kind = find_game(match.fixture.game), match.fixture.kind
    starters = names.of_fixture(match.fixture)
    lines = [
        _("Disconnections of %(name)s: %(count)d.") % {"name": starters[seat], "count": count}
        for seat, count in Counter(entry.seat for entry in outcome.disconnections).items()
    ]
    for change in outcome.substitutions:
        (substitute,) = names.of_seats(game, kind, [change.occupant])
        people = {"substitute": substitute, "name": starters[change.seat]}
        lines.append(_("%(substitute)s took over from %(name)s, so this is unrated.") % people)
    return lines


def figure_in_words(figure: Figure, value: int) -> str:
    return figure.with_unit(number_format(figure.shown(value), force_grouping=True))

"""The tables of the reports. The page and its downloads show the same ones."""

from collections.abc import Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from fliperama.contracts.tournaments import DecidedBy, SeriesInfo, SeriesStatus
from fliperama.web.exports import Cell, DataTable, column_for
from fliperama.web.tournaments import board, figures, labels
from fliperama.web.tournaments.display_names import TournamentLabels


def standings(roster: TournamentLabels, only: int | None = None) -> DataTable:
    """Before the start it is the list of entrants, fit to be uploaded to another tournament."""
    columns = {"place": _("Place"), "entrant": _("Entrant"), "seed": _("Seed")}
    columns |= {"won": _("Series won"), "lost": _("Series lost")}
    tie_break = labels.TIE_BREAK_COLUMNS.get(roster.plan.format)
    columns |= {"tie_break": _(tie_break)} if tie_break else {}
    columns |= {"match_difference": _("Match difference")}
    columns |= {"score_difference": _("Score difference"), "status": _("Status")}
    columns |= {"forfeits": _("Forfeits")}
    ranked = roster.standings
    rows: list[list[Cell]] = []
    for entrant_id in [only] if only else dict.fromkeys([*ranked, *roster.entrants]):
        entrant = roster.entrant(entrant_id)
        own: dict[str, Cell] = {"entrant": roster.name(entrant_id), "seed": entrant.seed or None}
        own["status"] = board.status_of(roster, entrant_id)
        rows.append([own.get(key, getattr(ranked.get(entrant_id), key, None)) for key in columns])
    return DataTable("standings", _("Standings"), columns, rows)


def everyones_figures(roster: TournamentLabels) -> DataTable:
    ways = {"total": _("Total"), "mean": _("Mean"), "highest": _("Highest")}
    columns = {"entrant": _("Entrant")} | {
        f"{figure.id}_{figure.over_matches}": f"{column_for(figure)} · {ways[figure.over_matches]}"
        for figure in roster.game.figures
    }
    readings = figures.readings(roster)
    rows = [
        [roster.name(s.entrant_id), *(each.overall for each in readings[s.entrant_id])]
        for s in roster.info.standings
    ]
    return DataTable("figures", _("Figures"), columns, rows)


def own_figures(roster: TournamentLabels, entrant_id: int) -> DataTable:
    columns = {"figure": _("Figure"), "total": _("Total"), "mean": _("Mean")}
    rows = [
        [column_for(each.figure), each.total, each.mean, each.highest]
        for each in figures.readings(roster)[entrant_id]
        if each.values
    ]
    return DataTable("figures", _("Figures"), columns | {"highest": _("Highest")}, rows)


def contested(roster: TournamentLabels, only: int | None = None) -> list[SeriesInfo]:
    """Those that have begun, and are more than a bye for nobody."""
    return [
        series
        for series in roster.info.series
        if series.progress is not SeriesStatus.WAITING or series.bouts
        if any(side.entrant_id and only in (None, side.entrant_id) for side in series.sides)
        if only or series.how is not DecidedBy.BYE
    ]


def series_of(
    roster: TournamentLabels, chosen: Sequence[SeriesInfo], only: int | None = None
) -> DataTable:
    columns = _pair_columns() | {"wins": _("Matches won"), "opponent_wins": _("Matches lost")}
    rows = [
        [
            *_pair(roster, series, only),
            *(series.sides[side].wins for side in _sides(series, only)),
            _winner(roster, series, series.winner),
            _(labels.HOWS[series.how]) if series.how else None,
        ]
        for series in chosen
    ]
    return DataTable(
        "series", _("Series"), columns | {"winner": _("Winner"), "how": _("How")}, rows
    )


def matches_of(
    roster: TournamentLabels, chosen: Sequence[SeriesInfo], only: int | None = None
) -> DataTable:
    columns = _pair_columns() | {"score": _("Score"), "opponent_score": _("Opponent's score")}
    columns |= {"winner": _("Winner"), "seconds": _("Seconds"), "finished_at": _("Ended (UTC)")}
    rows = [
        [
            *_pair(roster, series, only),
            *(bout.scores[side] if bout.scores else None for side in _sides(series, only)),
            _winner(roster, series, bout.winner),
            round(Decimal(bout.duration_ms) / 1000, 1),
            bout.finished_at,
            " ".join(map(str, bout.match_ids)),
            labels.ending(bout),
        ]
        for series in chosen
        for bout in series.bouts
    ]
    columns |= {"match_ids": _("Match"), "how": _("How")}
    return DataTable("matches", _("Matches"), columns, rows)


def log(roster: TournamentLabels) -> DataTable:
    columns = {"at": _("Time (UTC)"), "series": _("Series"), "text": _("What happened")}
    columns |= {"by": _("Ruled by"), "note": _("Reason")}
    return DataTable(
        "log", _("Log"), columns, [list(row.values()) for row in board.log_rows(roster)]
    )


def _pair_columns() -> dict[str, str]:
    return {"series": _("Stage"), "entrant": _("Entrant"), "opponent": _("Opponent")}


def _sides(series: SeriesInfo, first: int | None) -> tuple[int, int]:
    return (1, 0) if first and series.sides[1].entrant_id == first else (0, 1)


def _pair(roster: TournamentLabels, series: SeriesInfo, first: int | None) -> list[str]:
    names = (roster.name(series.sides[side].entrant_id) for side in _sides(series, first))
    return [roster.title(series), *names]


def _winner(roster: TournamentLabels, series: SeriesInfo, side: int | None) -> str | None:
    return None if side is None else roster.name(series.sides[side].entrant_id)

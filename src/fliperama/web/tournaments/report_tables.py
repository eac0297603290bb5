"""The tables of the reports. The page and its downloads show the same ones."""

from decimal import Decimal

from django.utils.translation import gettext as _

from fliperama.contracts.tournaments.state import DecidedBy, SeriesInfo, SeriesStatus
from fliperama.web.exports import Cell, DataTable, column_for
from fliperama.web.tournaments import board, figures, labels
from fliperama.web.tournaments.display import TournamentDisplay


def for_report(
    display: TournamentDisplay, series: list[SeriesInfo], only: int | None
) -> list[DataTable]:
    """Return the tables of the tournament's report, or with `only` of that entrant's."""
    played = series_of(display, series, only), matches_of(display, series, only)
    if only:
        return [standings(display, only), own_figures(display, only), *played]
    return [standings(display), everyones_figures(display), *played, log(display)]


def standings(display: TournamentDisplay, only: int | None = None) -> DataTable:
    """Before the start this lists the entrants, and can be uploaded to another tournament."""
    columns = {"place": _("Place"), "entrant": _("Entrant"), "seed": _("Seed")}
    columns |= {"won": _("Series won"), "lost": _("Series lost")}
    tie_break = labels.TIE_BREAK_COLUMNS.get(display.settings.format)
    columns |= {"tie_break": _(tie_break)} if tie_break else {}
    columns |= {"match_difference": _("Match difference")}
    columns |= {"score_difference": _("Score difference"), "status": _("Status")}
    columns |= {"forfeits": _("Forfeits")}
    if display.settings.is_arena:
        columns |= {"points": _("Points"), "drawn": _("Drawn")}
        columns |= {"team": _("Team")} if display.settings.teams else {}
    ranked, listed = display.standings, [entrant.id for entrant in display.info.entrants]
    rows: list[list[Cell]] = []
    for entrant_id in [only] if only else dict.fromkeys([*ranked, *listed]):
        entrant = display.entrant(entrant_id)
        own: dict[str, Cell] = {"entrant": display.name(entrant_id), "seed": entrant.seed or None}
        own |= {"status": board.status_of(display, entrant_id), "team": display.team_of(entrant_id)}
        rows.append([own.get(key, getattr(ranked.get(entrant_id), key, None)) for key in columns])
    return DataTable("standings", _("Standings"), columns, rows)


def everyones_figures(display: TournamentDisplay) -> DataTable:
    ways = {"total": _("Total"), "mean": _("Mean"), "highest": _("Highest")}
    columns = {"entrant": _("Entrant")} | {
        f"{figure.id}_{figure.over_matches}": f"{column_for(figure)} · {ways[figure.over_matches]}"
        for figure in display.game.figures
    }
    values = figures.by_entrant(display)
    rows = [
        [display.name(s.entrant_id), *(each.overall for each in values[s.entrant_id])]
        for s in display.info.standings
    ]
    return DataTable("figures", _("Figures"), columns, rows)


def own_figures(display: TournamentDisplay, entrant_id: int) -> DataTable:
    columns = {"figure": _("Figure"), "total": _("Total"), "mean": _("Mean")}
    rows = [
        [column_for(each.figure), each.total, each.mean, each.highest]
        for each in figures.by_entrant(display)[entrant_id]
        if each.values
    ]
    return DataTable("figures", _("Figures"), columns | {"highest": _("Highest")}, rows)


def contested(display: TournamentDisplay, only: int | None = None) -> list[SeriesInfo]:
    """Return the series that have begun. Byes are included only in one entrant's report."""
    return [
        series
        for series in display.info.series
        if series.progress is not SeriesStatus.WAITING or series.matches
        if any(side.entrant_id and only in (None, side.entrant_id) for side in series.sides)
        if only or series.how is not DecidedBy.BYE
    ]


def series_of(display: TournamentDisplay, chosen: list[SeriesInfo], only: int | None) -> DataTable:
    columns = _pair_columns() | {"wins": _("Matches won"), "opponent_wins": _("Matches lost")}
    rows = [
        [
            *_pair(display, series, only),
            *(series.sides[side].wins for side in _sides(series, only)),
            _winner(display, series, series.winner),
            _(labels.DECIDED_BY[series.how]) if series.how else None,
        ]
        for series in chosen
    ]
    columns |= {"winner": _("Winner"), "how": _("How")}
    return DataTable("series", _("Series"), columns, rows)


def matches_of(display: TournamentDisplay, chosen: list[SeriesInfo], only: int | None) -> DataTable:
    columns = _pair_columns() | {"score": _("Score"), "opponent_score": _("Opponent's score")}
    columns |= {"winner": _("Winner"), "seconds": _("Seconds"), "finished_at": _("Ended (UTC)")}
    rows = [
        [
            *_pair(display, series, only),
            *(match.scores[side] if match.scores else None for side in _sides(series, only)),
            _winner(display, series, match.winner),
            round(Decimal(match.duration_ms) / 1000, 1),
            match.finished_at,
            " ".join(map(str, match.match_ids)),
            labels.ending(match),
        ]
        for series in chosen
        for match in series.matches
    ]
    columns |= {"match_ids": _("Match"), "how": _("How")}
    return DataTable("matches", _("Matches"), columns, rows)


def log(display: TournamentDisplay) -> DataTable:
    columns = {"at": _("Time (UTC)"), "series": _("Series"), "text": _("What happened")}
    columns |= {"by": _("Ruled by"), "note": _("Reason")}
    rows = [list(row.values()) for row in board.log_rows(display)]
    return DataTable("log", _("Log"), columns, rows)


def _pair_columns() -> dict[str, str]:
    return {"series": _("Stage"), "entrant": _("Entrant"), "opponent": _("Opponent")}


def _sides(series: SeriesInfo, first: int | None) -> tuple[int, int]:
    return (1, 0) if first and series.sides[1].entrant_id == first else (0, 1)


def _pair(display: TournamentDisplay, series: SeriesInfo, first: int | None) -> list[str]:
    names = (display.name(series.sides[side].entrant_id) for side in _sides(series, first))
    return [display.title(series), *names]


def _winner(display: TournamentDisplay, series: SeriesInfo, side: int | None) -> str | None:
    return None if side is None else display.name(series.sides[side].entrant_id)

"""Decides which scene the big screen shows, and gathers the context of its template."""

from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from fliperama.contracts.tournaments.nights import ItemStatus
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import SeriesStatus, TournamentPhase
from fliperama.web.big_screen import rows
from fliperama.web.big_screen.interest import by_interest, short_id
from fliperama.web.nights.labels import PHASES
from fliperama.web.nights.sources import NightDisplay
from fliperama.web.tournaments import board, labels
from fliperama.web.tournaments.sources import BoardDisplay

MAX_BEST_MATCHES = 3
MAX_PAIRINGS = 6
MAX_LEADERS = 20
"""During play the table stays on its first page, which never has more rows than this."""
MAX_LEFT_FOR_LAST_ROUNDS = 8
PODIUM_PLACES = 3

Context = dict[str, Any]


class Scene(StrEnum):
    """Each has a template of its name."""

    WAY_IN = "way_in"
    PLAY = "play"
    RAID = "raid"
    BREAK = "break"
    END = "end"
    CANCELLED = "cancelled"


def of_tournament(display: BoardDisplay) -> Context:
    heading = {
        "title": display.settings.name,
        "subtitle": " · ".join(labels.format_outline(display.settings)),
        "is_paused": display.phase is TournamentPhase.PAUSED,
    }
    match display.phase:
        case TournamentPhase.OPEN:
            scene = {"scene": Scene.WAY_IN, "names": rows.entered(display)}
            return heading | scene | {"starts_at": display.settings.starts_at}
        case TournamentPhase.FINISHED:
            return heading | {
                "scene": Scene.END,
                "podium": board.results(display, limit=0)["podium"],
                "table": rows.standings(display),
                "teams": rows.teams(display),
                "score_title": _score_title(display),
            }
        case TournamentPhase.CANCELLED:
            return heading | {"scene": Scene.CANCELLED}
    return heading | _play(display)


def of_night(night: NightDisplay) -> Context:
    return {
        "title": night.name,
        "subtitle": _(PHASES[night.phase]),
        "is_paused": night.is_paused,
        "announcement": night.board.announcement,
        "announced_at": night.board.announced_at,
        "score_title": _("Points"),
    } | _scene_of_night(night)


def _scene_of_night(night: NightDisplay) -> Context:
    match night.phase:
        case TournamentPhase.OPEN:
            names = rows.attendees(night)
            return {"scene": Scene.WAY_IN, "names": names, "cards": rows.programme(night)}
        case TournamentPhase.FINISHED:
            table = rows.night_table(night)
            podium = _podium(table)
            return {
                "scene": Scene.END,
                "podium": podium,
                "table": table,
                "cards": rows.awards(night),
            }
        case TournamentPhase.CANCELLED:
            return {"scene": Scene.CANCELLED}
    if night.raid:
        matches = [night.raid.match_id] if night.raid.match_id else []
        return {
            "scene": Scene.RAID,
            "subtitle": night.raid.plan.name,
            "best_matches": matches,
            "running": [short_id(match_id) for match_id in matches],
            "table": rows.night_table(night),
        }
    if night.item is None:
        return _break(night)
    # An item that has just ended stays in this scene until it is scored, which takes a moment.
    subtitle = f"{night.item.settings.name} · {night.item.game.title}"
    return _play(night.item) | {"subtitle": subtitle}


def _break(night: NightDisplay) -> Context:
    done = [item for item in night.board.items if item.status is ItemStatus.DONE]
    return {
        "scene": Scene.BREAK,
        "subtitle": _("Break"),
        "played": done[-1].plan.name if done else "",
        "winners": [night.player(who) for item in done[-1:] for who in item.winner_ids],
        "winning_teams": ", ".join(done[-1].winning_teams) if done else "",
        "table": rows.night_table(night),
        "upcoming": next(iter(rows.programme(night)), None),
        "next_at": night.board.next_at,
    }


def _play(display: BoardDisplay) -> Context:
    places = {who: standing.place for who, standing in display.standings.items()}
    live = by_interest(display.under_way, places)
    calls = [series for series in display.under_way if series.progress is SeriesStatus.CALLED]
    return _standing_of(display) | {
        "scene": Scene.PLAY,
        "item": display.code,
        "best_matches": [series.match_id for series in live[:MAX_BEST_MATCHES]],
        "running": sorted(short_id(series.match_id) for series in live),
        "pairings": [rows.pairing(display, series) for series in live[:MAX_PAIRINGS]],
        "called": rows.called(display),
        "ready_by": min((series.deadline for series in calls if series.deadline), default=None),
        "is_party": display.settings.is_party,
        "clock": display.info.clock,
        "round": _round(display),
    }


def _standing_of(display: BoardDisplay) -> Context:
    """The leaders or, in an elimination, who is left."""
    if display.settings.format not in rows.ELIMINATIONS:
        leaders = rows.standings(display, MAX_LEADERS)
        return {
            "table": leaders,
            "teams": rows.teams(display),
            "score_title": _score_title(display),
        }
    if len(left := rows.still_in(display)) > MAX_LEFT_FOR_LAST_ROUNDS:
        return {"still_in": left}
    return {"last_rounds": rows.last_rounds(display)}


def _round(display: BoardDisplay) -> str:
    """The earliest round that is not over."""
    kind = display.settings.format
    undecided = (s for s in display.info.series if s.progress is not SeriesStatus.DECIDED)
    first = min(display.under_way or undecided, key=lambda series: series.round, default=None)
    if kind is TournamentFormat.ARENA or first is None:
        return ""
    is_last = kind is TournamentFormat.SINGLE and display.info.rounds - first.round < 3
    if is_last or kind is TournamentFormat.DOUBLE:
        return display.round_title(first.section, first.round)
    return _("Round %(n)d of %(count)d") % {"n": first.round, "count": display.info.rounds}


def _score_title(display: BoardDisplay) -> str:
    return _("Points") if display.settings.is_arena else _("Wins")


def _podium(table: list[rows.TableRow]) -> list[tuple[int, list[str]]]:
    places = sorted({row.place for row in table if row.place <= PODIUM_PLACES})
    return [(place, [row.name for row in table if row.place == place]) for place in places]

"""An arena's points, its table and its teams' table."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from fliperama.contracts.tournaments.state import Standing, TeamStanding

WIN_POINTS, DRAW_POINTS = 2, 1
WINS_FOR_STREAK = 2
"""After this many wins in a row, points are doubled until a match is not won."""


class Meeting(NamedTuple):
    """One counted match, as one of its two entrants saw it."""

    opponent_id: int
    outcome: int
    """1 for a win, 0 for a draw and -1 for a loss."""
    score_difference: int = 0
    has_left: bool = False


class ArenaRecord(NamedTuple):
    points: int = 0
    streak: int = 0
    """The wins in a row with which the record ends."""
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeits: int = 0
    score_difference: int = 0
    opponents: tuple[int, ...] = ()
    """The latest first."""


def record_of(meetings: Sequence[Meeting]) -> ArenaRecord:
    """Add up an entrant's matches, which are in the order of play."""
    points = streak = 0
    for meeting in meetings:
        earned = {1: WIN_POINTS, 0: DRAW_POINTS, -1: 0}[meeting.outcome]
        points += 2 * earned if streak >= WINS_FOR_STREAK else earned
        streak = streak + 1 if meeting.outcome > 0 else 0
    outcomes = [meeting.outcome for meeting in meetings]
    return ArenaRecord(
        *(points, streak, outcomes.count(1), outcomes.count(0), outcomes.count(-1)),
        forfeits=sum(meeting.has_left for meeting in meetings),
        score_difference=sum(meeting.score_difference for meeting in meetings),
        opponents=tuple(meeting.opponent_id for meeting in reversed(meetings)),
    )


def ranked(records: Mapping[int, ArenaRecord], disqualified: Collection[int] = ()) -> list[int]:
    """Order the entrants' ids by points, wins, having played and score difference.

    Those who are level stay in the order of `records`, which is the seeds'.
    """

    def merit(entrant_id: int) -> tuple[int, ...]:
        r, is_in = records[entrant_id], entrant_id not in disqualified
        return is_in, r.points, r.won, bool(r.opponents), r.score_difference

    return sorted(records, key=merit, reverse=True)


def standings(
    records: Mapping[int, ArenaRecord], gone: Collection[int], disqualified: Collection[int]
) -> list[Standing]:
    return [
        Standing(
            entrant_id=entrant_id,
            place=place,
            won=(record := records[entrant_id]).won,
            lost=record.lost,
            tie_break=0,
            match_difference=record.won - record.lost,
            score_difference=record.score_difference,
            is_out=entrant_id in gone,
            forfeits=record.forfeits,
            drawn=record.drawn,
            points=record.points,
            streak=record.streak,
        )
        for place, entrant_id in enumerate(ranked(records, disqualified), 1)
    ]


def team_standings(
    scores: Iterable[tuple[int, int]], team_count: int, counted: int
) -> list[TeamStanding]:
    """Add up each team's `counted` best of `scores`, which has each entrant's team and points."""
    members: list[list[int]] = [[] for _ in range(team_count)]
    for team, points in scores:
        members[team].append(points)
    totals = [sum(sorted(points, reverse=True)[:counted]) for points in members]
    table = [
        TeamStanding(team, 1 + sum(other > total for other in totals), total, len(members[team]))
        for team, total in enumerate(totals)
    ]
    return sorted(table, key=lambda standing: standing.place)

"""What went wrong in a night. The arcade's record is held against what the players saw."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from bench.arena import matches
from bench.arena.absences import CUTS, AbsenceKind
from bench.arena.matches import SeenMatch
from bench.arena.night import Night
from bench.guests import traffic
from bench.guests.observations import Json

GM_VISITORS = ("host", "projector")
OUTCOMES = ("won", "drew", "lost")
BEST_NIGHT_POINTS, WORST_NIGHT_POINTS = 100, 20


def errors(night: Night) -> Counter[str]:
    seen, played = night.seen, matches.played(night.seen)
    found = Counter(seen.errors)
    found.update(f"The server logged: {line}" for line in night.log)
    found["A request was shed"] = seen.shed
    found["Someone never got in"] = night.plan.people - len(night.item["entrants"])
    found.update(traffic.differences(seen))
    found.update(_wrong_results(night, played))
    if night.plan.is_arena:
        outcomes = _outcomes_by_visitor(night, played)
        found.update(_wrong_totals(night, outcomes))
        found.update(_wrong_night_table(night, outcomes))
        found.update(_wrong_attendance(night, played))
        found["The night never reached its podium"] = not _has_podium(night)
    return +found


def manual_steps(night: Night) -> int:
    """The writes of the GM's tabs, but for the first, which is Start."""
    loads = [load for load in night.seen.loads if load.visitor in GM_VISITORS]
    writes = [at for load in loads for _, at in load.noted("write") if at >= night.started_at]
    return len(writes[1:])


def points_for(outcomes: Sequence[str]) -> int:
    """The arena's rule, written again so that it does not check itself."""
    points = 0
    for number, outcome in enumerate(outcomes):
        is_doubled = list(outcomes[:number][-2:]) == ["won", "won"]
        points += {"won": 2, "drew": 1}.get(outcome, 0) * (2 if is_doubled else 1)
    return points


def _has_podium(night: Night) -> bool:
    is_shown = any(load.noted("podium") for load in night.seen.loads if load.visitor == "projector")
    return is_shown and bool(night.record["phase"] == "finished")


def _recorded(night: Night) -> dict[str, dict[str, str]]:
    """Each scored match's outcomes by visitor, by the match's id."""
    visitors, recorded = night.visitors_by_entrant(), {}
    for series in night.item["series"]:
        for bout in (bout for bout in series["bouts"] if bout["scores"]):
            recorded[bout["match_ids"][0]] = {
                visitors[side["entrant_id"]]: _outcome(bout, number)
                for number, side in enumerate(series["sides"])
            }
    return recorded


def _outcome(bout: Json, side: int) -> str:
    return "drew" if bout["winner"] is None else "won" if bout["winner"] == side else "lost"


def _wrong_results(night: Night, played: Sequence[SeenMatch]) -> Iterator[str]:
    recorded = _recorded(night)
    if night.plan.is_arena:
        for _ in recorded.keys() - {match.id for match in played}:
            yield "The record has a match that nobody played"
    for match in played:
        if not night.plan.is_arena and (match.ended_at or night.bell_at) >= night.bell_at:
            continue  # The run was cut short before its end.
        outcomes = {who: match.outcomes_of(who) for who in match.counted_in_at}
        if match.is_cancelled or not match.verdicts:
            if not _were_all_cut_off(night, match):
                yield "A match that had begun gave its players no result"
        elif match.id not in recorded:
            yield "A result was lost"
        elif outcomes != {who: {outcome} for who, outcome in recorded[match.id].items()}:
            yield "A result differs from what its players saw"


def _were_all_cut_off(night: Night, match: SeenMatch) -> bool:
    cut_off = {
        load.visitor
        for load in night.seen.loads
        for kind, at in load.noted("away")
        if kind in CUTS and match.began_at <= at <= (match.ended_at or match.closed_at)
    }
    return cut_off >= match.counted_in_at.keys()


def _outcomes_by_visitor(night: Night, played: Sequence[SeenMatch]) -> dict[str, list[str]]:
    """In the order of play. The record is believed only where both players' links were cut."""
    recorded = _recorded(night)
    outcomes: dict[str, list[str]] = defaultdict(list)
    for match in played:
        for who in match.counted_in_at:
            own = sorted(match.outcomes_of(who))
            if not own and _were_all_cut_off(night, match):
                own = [recorded.get(match.id, {}).get(who, "cancelled")]
            outcomes[who] += [outcome for outcome in own[:1] if outcome in OUTCOMES]
    return outcomes


def _wrong_totals(night: Night, outcomes: dict[str, list[str]]) -> Iterator[str]:
    rows = {row["entrant_id"]: row for row in night.item["standings"]}
    for entrant_id, visitor in night.visitors_by_entrant().items():
        own, row = outcomes.get(visitor, []), rows.get(entrant_id)
        if row is None or (row["points"], _counts_in(row)) != (points_for(own), _counts(own)):
            yield "A total in the arena's table is wrong"
    points = [row["points"] for row in sorted(rows.values(), key=lambda row: row["place"])]
    if points != sorted(points, reverse=True):
        yield "The arena's table is out of order"


def _wrong_night_table(night: Night, outcomes: dict[str, list[str]]) -> Iterator[str]:
    """With one item, its places follow the arena's points, and give night points in even steps."""
    visitors = {name: visitor for visitor, name in night.seen.names().items()}
    rows = {visitors.get(row["player"]["display_name"]): row for row in night.record["table"]}
    points = {who: points_for(own) for who, own in outcomes.items() if own}
    for _ in rows.keys() ^ points.keys():
        yield "The night's table does not have just those who played"
    for who in points.keys() & rows.keys():
        row, place = rows[who], rows[who]["place"]
        ahead = sum(other > points[who] for other in points.values())
        level = sum(other == points[who] for other in points.values())
        step = (BEST_NIGHT_POINTS - WORST_NIGHT_POINTS) / max(1, len(points) - 1)
        is_worth_it = abs(row["points"] - (BEST_NIGHT_POINTS - step * (place - 1))) < 1
        is_placed = ahead < place <= ahead + level
        if not (is_placed and is_worth_it and _counts_in(row) == _counts(outcomes[who])):
            yield "A total in the night's table is wrong"


def _wrong_attendance(night: Night, played: Sequence[SeenMatch]) -> Iterator[str]:
    players = {who for match in played for who in match.counted_in_at}
    for _ in set(night.visitors_by_entrant().values()) - players:
        yield "Someone never played"
    events = night.seen.events_by_visitor()
    for own in events.values():
        rests = sum((kind, subject) == ("presence", "resting") for kind, subject, _ in own)
        if rests > sum(kind == "away" for kind, _, _ in own):
            yield "Someone who was there was put to rest"
    for absence in night.plan.absences:
        kinds = {kind for kind, _, _ in events.get(f"guest {absence.guest}", [])}
        if absence.kind is not AbsenceKind.LATE and not kinds >= {"away", "back"}:
            yield f"A planned absence did not run its course: {absence.kind}"


def _counts(outcomes: Sequence[str]) -> list[int]:
    return [outcomes.count(outcome) for outcome in OUTCOMES]


def _counts_in(row: Json) -> list[int]:
    return [row["won"], row["drawn"], row["lost"]]

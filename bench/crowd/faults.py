"""What went wrong in an evening, by the arcade's own record and by what the guests saw."""

from collections import Counter
from collections.abc import Iterator

from bench.crowd.evening import Evening
from bench.guests import traffic
from bench.guests.observations import Json, moment

OVERLOAD_LOGGER = "fliperama.runtime.overload"
CALL_MS = 20_000
"""A guest takes up to 14 s to leave their last result and press Ready."""


def lost_matches(evening: Evening) -> int:
    """Cancelled and forfeited matches, and no-shows, before the crowd was sent away."""
    moments = []
    for record in evening.records.values():
        bouts = [bout for series in record["series"] for bout in series["bouts"]]
        moments += [b["finished_at"] for b in bouts if b["winner"] is None or b["is_forfeit"]]
        moments += [entry["at"] for entry in record["log"] if entry["act"] == "no_show"]
    return sum(moment(at) <= evening.seen.stopped_at for at in moments)


def errors(evening: Evening) -> Counter[str]:
    seen = evening.seen
    found = Counter(seen.errors)
    expected = [
        line for line in evening.log if evening.plan.is_overload and OVERLOAD_LOGGER in line
    ]
    found.update(f"The server logged: {line}" for line in evening.log if line not in expected)
    if evening.plan.is_overload:
        found["Requests were shed, and the log did not say so"] = int(seen.shed and not expected)
    else:
        found["A request was shed"] = seen.shed
    found.update(traffic.differences(seen))
    name_of = seen.names()
    played = {name_of.get(load.visitor) for load in seen.loads if load.noted("running")}
    joined = sum(visitor.startswith(("guest", "phone")) for visitor in name_of)
    if evening.records:
        joined = sum(len(record["entrants"]) for record in evening.records.values())
    found["A guest never got in"] = evening.plan.guests - joined
    for record in evening.records.values():
        found["A tournament never started"] += record["started_at"] is None
        found["A guest never played"] += len(set(_due_to_play(record, seen.stopped_at)) - played)
        found["A call went unanswered"] += _stale_calls(record, seen.stopped_at)
    return +found


def _due_to_play(record: Json, stopped_at: float) -> Iterator[str]:
    """The names of the entrants whose turn came. Someone with a bye may still be waiting."""
    names = {entrant["id"]: entrant["player"]["display_name"] for entrant in record["entrants"]}
    for series in record["series"]:
        pair = [side["entrant_id"] for side in series["sides"]]
        is_first = series["round"] == 1 and series["section"] in ("winners", "group")
        had_time = is_first and moment(record["started_at"]) + CALL_MS < stopped_at
        if None not in pair and (had_time or series["progress"] == "decided"):
            yield from (names[entrant_id] for entrant_id in pair)


def _stale_calls(record: Json, stopped_at: float) -> int:
    called = [s for s in record["series"] if s["progress"] == "called" and s["deadline"]]
    no_show_ms = 1000 * record["plan"]["no_show_s"]
    return sum(moment(s["deadline"]) - no_show_ms + CALL_MS < stopped_at for s in called)

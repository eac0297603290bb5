"""Turns a night into figures, and holds them against the targets."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from rich.table import Table

from bench.arena import attendance, audit, matches
from bench.arena.attendance import Wait
from bench.arena.night import Night
from bench.guests.observations import Json
from bench.guests.percentiles import percentile

MAX_WAIT_S = 8
LAST_PAIRING_MS = 10_000
"""An arena pairs nobody this close to its bell, so from then on nobody waits for a match."""
COMPARISONS = {"at most": operator.le, "at least": operator.ge, "under": operator.lt}
TARGETS = {
    "wait_p95_s": ("at most", MAX_WAIT_S),
    "playing_share": ("at least", 0.8),
    "rematch_share": ("under", 0.05),
    "errors": ("at most", 0),
    "manual_steps": ("at most", 0),
    "ack_p99_ms": ("under", 50),
    "page_p99_ms": ("under", 500),
}
QUICK_TARGETS = {name: target for name, target in TARGETS.items() if name != "playing_share"}
"""Short matches leave a smaller share, however short the waits are."""
Figures = dict[str, Any]
Targets = dict[str, tuple[str, float]]


def of_night(arena: Night, double: Night | None = None) -> Figures:
    """`double` is the same crowd in a double elimination. Its errors and manual steps count too."""
    seen, nights = arena.seen, [arena, double] if double else [arena]
    people = list(attendance.of_everyone(seen, arena.started_at).values())
    waits = [wait for person in people for wait in person.waits(arena.bell_at - LAST_PAIRING_MS)]
    between, first = waits_between_matches_s(waits), first_waits_s(waits)
    played = matches.played(seen)
    lengths = [(match.ended_at - match.began_at) / 1000 for match in played if match.ended_at]
    podium_at = min((at for load in seen.loads for _, at in load.noted("podium")), default=None)
    warm_ups = {load.path for load in seen.loads if load.noted("warm-up")}
    return {
        "entrants": len(arena.item["entrants"]),
        "wait_p95_s": percentile(between, 0.95),
        "playing_share": playing_share(arena, arena.bell_at),
        **({"double_playing_share": playing_share(double, double.bell_at)} if double else {}),
        "rematch_share": rematch_share(arena.item["series"]),
        "errors": sum(audit.errors(night).total() for night in nights),
        "manual_steps": sum(map(audit.manual_steps, nights)),
        "ack_p99_ms": percentile([ms for load in seen.loads for ms in load.acks_ms], 0.99),
        "page_p99_ms": percentile([ms for load in seen.loads for _, ms in load.page_waits], 0.99),
        "wait_median_s": percentile(between, 0.5),
        "wait_max_s": round(max(between + first, default=0), 2),
        "first_wait_p95_s": percentile(first, 0.95),
        "playing_share_to_podium": playing_share(arena, podium_at or seen.stopped_at),
        "match_median_s": percentile(lengths, 0.5),
        "matches": len(played),
        "warm_ups": len(warm_ups),
        "absences": len(arena.plan.absences),
        "phones": arena.plan.phones,
        "chat_lines": sum(len(load.noted("said")) for load in seen.loads),
        "crowd_busiest": round(max(night.seen.generator.busiest for night in nights), 2),
        "crowd_lag_p99_ms": round(seen.generator.lag_p99_ms, 1),
    }


def waits_between_matches_s(waits: Iterable[Wait]) -> list[float]:
    """A wait that no match ended counts by its age, unless it is so young that it would flatter."""
    return [
        wait.seconds
        for wait in waits
        if (wait.follows_match if wait.is_answered else wait.seconds > MAX_WAIT_S)
    ]


def first_waits_s(waits: Iterable[Wait]) -> list[float]:
    return [wait.seconds for wait in waits if wait.is_answered and not wait.follows_match]


def playing_share(night: Night, until: float) -> float | None:
    people = attendance.of_everyone(night.seen, night.started_at)
    return attendance.playing_share(list(people.values()), until)


def rematch_share(series: Sequence[Json]) -> float | None:
    """An arena numbers its pairings as it makes them."""
    last: dict[int, int] = {}
    repeats = 0
    for pairing in sorted(series, key=lambda each: each["place"]):
        one, other = (side["entrant_id"] for side in pairing["sides"])
        repeats += last.get(one) == other or last.get(other) == one
        last[one], last[other] = other, one
    return round(repeats / len(series), 3) if series else None


def missed_targets(figures: Figures, targets: Targets) -> list[str]:
    """A figure that could not be measured misses its target."""
    return [
        name
        for name, (comparison, bound) in targets.items()
        if figures[name] is None or not COMPARISONS[comparison](figures[name], bound)
    ]


def table(figures: Figures, targets: Targets) -> Table:
    result = Table("", "Figure", "Target", title="An arena")
    for name, value in figures.items():
        target = " ".join(map(str, targets.get(name, ())))
        result.add_row(name, "-" if value is None else str(value), target)
    return result

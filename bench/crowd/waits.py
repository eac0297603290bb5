"""How long people waited. What never came counts by its age when they stopped waiting."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from bench.guests.observations import Json, Observations, PageLoad, moment

SHOW_EVERY_RESULT = ("host", "projector")
"""A guest's page may show only a summary, so it counts only for the results that it does show."""
SHORT_ID_LENGTH = 8
"""A big screen lists only so much of each live match's id."""


def ready_to_play_ms(seen: Observations) -> list[float]:
    """For each pair, from their second Ready until the count-in has begun for both."""
    pressed: dict[str, dict[str, float]] = defaultdict(dict)
    running: dict[str, dict[str, float]] = defaultdict(dict)
    for visitor, events in seen.events_by_visitor().items():
        pair = ""
        for kind, subject, at in events:
            if kind == "ready":
                pair = subject
                pressed[pair].setdefault(visitor, at)
            elif kind == "running":
                running[pair].setdefault(visitor, at)
    return [
        max(running[pair].get(who, seen.stopped_at) for who in presses) - max(presses.values())
        for pair, presses in pressed.items()
        if len(presses) == 2 and max(presses.values()) < seen.stopped_at
    ]


def lines_ms(loads: Sequence[PageLoad]) -> Iterator[float]:
    """From sending each chat line until each panel that was open on its conversation shows it."""
    refused = {subject for load in loads for subject, _ in load.noted("refused")}
    sent: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for subject, at in (line for load in loads for line in load.noted("said")):
        if subject not in refused:
            number, conversation = subject.split()
            sent[conversation].append((number, at))
    for load in loads:
        shown, panels = dict(load.noted("line")), load.noted("panel")
        ends = [*(at for _, at in panels[1:]), load.closed_at]
        for (conversation, opened_at), closed_at in zip(panels, ends, strict=False):
            for number, at in sent[conversation]:
                if opened_at <= at < closed_at:
                    yield min(shown.get(number, closed_at), closed_at) - at


def results_ms(loads: Sequence[PageLoad], path: str, record: Json) -> Iterator[float]:
    """From each match's end until each page of its tournament that was open then shows it."""
    results = list(_results(record))
    for load in (load for load in loads if load.path.startswith(path)):
        shown = dict(load.noted("result"))
        latest = [load.closed_at] if load.visitor in SHOW_EVERY_RESULT else []
        for signs, at in results:
            sightings = [shown[sign] for sign in signs if sign in shown] + latest
            if sightings and load.opened_at <= at < load.closed_at:
                yield min(sightings) - at


def _results(record: Json) -> Iterator[tuple[list[str], float]]:
    """The signs by which `sightings.js` knows each result, and when its match ended."""
    losses: Counter[int] = Counter()
    for series in record["series"]:
        if series["progress"] != "decided" or series["how"] == "bye":
            continue
        sides = enumerate(series["sides"])
        losers = [side["entrant_id"] for number, side in sides if number != series["winner"]]
        losses.update(losers)
        if series["how"] in ("played", "forfeit"):
            last = series["bouts"][-1]
            signs = [series["key"], f"end of {last['match_ids'][0][:SHORT_ID_LENGTH]}"]
            signs += (f"loss {losses[who]} of {who}" for who in losers)
            yield signs, moment(last["finished_at"])

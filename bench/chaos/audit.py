"""Compares what the bots saw with what the arcade has stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bench.chaos.bot import Bot
from bench.chaos.observations import ObservedMatch

Json = dict[str, Any]
Finding = tuple[str, str, str]
"""A discrepancy: the figure that it counts towards, what it is about, and what is wrong."""
LOST, DOUBLED, MATCH_LOST, ERROR = "results_lost", "results_doubled", "matches_lost", "errors"


@dataclass
class StoredRecords:
    histories: dict[str, list[Json]]
    """Each player's matches."""
    rated: dict[str, int]
    """How many matches each player's rating has taken in."""
    tournaments: list[Json]


async def read(bots: Sequence[Bot], codes: Sequence[str]) -> StoredRecords:
    stored = StoredRecords(
        {}, {}, [await bots[0].ask("GET", f"/tournaments/{code}") for code in codes]
    )
    for bot in bots:
        history = stored.histories[bot.name] = []
        page = {"page": 0, "pages": 1}
        while page["page"] < page["pages"]:
            page = reply = await bot.ask("GET", f"/history?size=200&page={page['page'] + 1}")
            history += [item["match"] for item in reply["items"]]
        rating = (await bot.ask("GET", "/leaderboards/pong"))["mine"]
        stored.rated[bot.name] = rating["matches"] if rating else 0
    return stored


def compare(observations: Mapping[str, ObservedMatch], stored: StoredRecords) -> list[Finding]:
    findings: list[Finding] = []
    for match_id, seen in observations.items():
        findings += _of_play(match_id, seen)
        findings += _of_result(match_id, seen, stored)
    for player in stored.histories:
        findings += _of_player(player, observations, stored)
    for tournament in stored.tournaments:
        findings += _of_tournament(tournament, observations)
    return findings


def _of_play(match_id: str, seen: ObservedMatch) -> Iterator[Finding]:
    for before, after in seen.setbacks:
        yield MATCH_LOST, match_id, f"went back from {before} to {after}"
    if len(seen.finals) < 2:
        yield MATCH_LOST, match_id, f"was seen to finish by {len(seen.finals)} of its players"
    for final in set(seen.finals.values()):
        if not final:
            yield MATCH_LOST, match_id, "was cancelled"
        elif any(end < shown for end, shown in zip(final, seen.shown, strict=True)):
            yield MATCH_LOST, match_id, f"ended at {final} after showing {seen.shown}"


def _of_result(match_id: str, seen: ObservedMatch, stored: StoredRecords) -> Iterator[Finding]:
    for final in filter(None, set(seen.finals.values())):
        for player in seen.players:
            rows = [m["outcome"] for m in stored.histories[player] if m["id"] == match_id]
            scores = [tuple(outcome["scores"]) for outcome in rows]
            yield from _once(match_id, final, scores, f"{player}'s history")
        if seen.tournament:
            yield from _once(match_id, final, _in_brackets(match_id, stored), "the bracket")


def _in_brackets(match_id: str, stored: StoredRecords) -> list[tuple[int, ...]]:
    return [
        tuple(bout["scores"])
        for tournament in stored.tournaments
        for series in tournament["series"]
        for bout in series["bouts"]
        for found in bout["match_ids"]
        if found == match_id
    ]


def _once(match_id: str, final: object, found: Sequence[object], where: str) -> Iterator[Finding]:
    if final not in found:
        yield LOST, match_id, f"ended {final}, but {where} has {found}"
    if len(found) > 1:
        yield DOUBLED, match_id, f"is in {where} {len(found)} times"


def _of_player(
    player: str, observations: Mapping[str, ObservedMatch], stored: StoredRecords
) -> Iterator[Finding]:
    for match in stored.histories[player]:
        if match["outcome"]["gone"]:
            yield MATCH_LOST, match["id"], "was forfeited"
        if match["id"] not in observations:
            yield MATCH_LOST, match["id"], "ended without its players"
    due = sum(
        player in seen.players and any(seen.finals.values()) for seen in observations.values()
    )
    rated = stored.rated[player]
    for count in range(min(due, rated), max(due, rated)):
        figure = LOST if rated < due else DOUBLED
        yield figure, f"{player}'s result {count + 1}", f"{rated} were rated, of {due}"


def _of_tournament(
    tournament: Json, observations: Mapping[str, ObservedMatch]
) -> Iterator[Finding]:
    code = tournament["code"]
    if tournament["phase"] != "finished":
        yield MATCH_LOST, code, f"is still {tournament['phase']}"
    for series in tournament["series"]:
        if series["how"] == "no_show":
            yield MATCH_LOST, f"{code} {series['key']}", "had a no-show"
        for bout in series["bouts"]:
            for match_id in set(bout["match_ids"]) - set(observations):
                yield MATCH_LOST, match_id, "ended without its players"

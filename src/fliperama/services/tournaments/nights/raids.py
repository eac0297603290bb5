"""A night's raids: each round is one match, and everyone's shares add up over the rounds."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID, uuid4

import msgspec
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import (
    Fixture,
    MatchCalledOff,
    MatchFinished,
    MatchKind,
    MatchRefused,
    MatchRequested,
    MatchStarted,
    RaidTerms,
)
from fliperama.contracts.material import MaterialRef, ShareMaterial
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.raids import RemovedFromRaid, removals_topic
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.nights import (
    MAX_RAID_ROUNDS,
    FigureRecord,
    ItemStatus,
    RaidPlan,
    RaidRound,
)
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH
from fliperama.services.tournaments.models import Item, Night
from fliperama.services.tournaments.nights.awards import highest
from fliperama.services.tournaments.nights.table import ItemResult, places_by, points_for
from fliperama.services.tournaments.nights.transactions import lock_night, save_night

FIRST_WAIT_S, LATER_WAIT_S = 20, 10
"""How long a round waits after its first player, for the others to load it and choose a level."""
PODIUM = timedelta(seconds=15)


class RaidScore(Struct, frozen=True, array_like=True):
    """How one person has done in the rounds so far."""

    player_id: UUID
    total: int
    records: tuple[FigureRecord, ...]


def checked(actor: Actor, plan: RaidPlan, current: Iterable[RaidRound] = ()) -> RaidPlan:
    """Fills in the material. It may ask another service, so use no transaction."""
    mode = find_game(plan.game).require_raid().mode
    if not (name := tidy_name(plan.name, MAX_NAME_LENGTH)):
        raise Refusal(Reason.BAD_PLAN, "name")
    if not 1 <= len(plan.rounds) <= MAX_RAID_ROUNDS:
        raise Refusal(Reason.BAD_PLAN, "rounds")
    known = {each.material.id: each.material for each in current if each.material}

    def material_of(options: dict[str, int]) -> MaterialRef | None:
        if (material_id := mode.material_id(options)) is None:
            return None
        sharing = ShareMaterial(actor, material_id, frozenset({actor.player_id}))
        return known.get(material_id) or bus.ask(sharing)

    options = [mode.checked_options(each.options) for each in plan.rounds]
    return RaidPlan(name, plan.game, tuple(RaidRound(o, material_of(o)) for o in options))


def without_material(plan: RaidPlan, source_id: int) -> RaidPlan:
    mode = find_game(plan.game).require_raid().mode
    rounds = (
        RaidRound(mode.without_material(each.options))
        if each.material and each.material.source_id == source_id
        else each
        for each in plan.rounds
    )
    return replace(plan, rounds=tuple(rounds))


def start_round(night: Night, item: Item, plan: RaidPlan) -> None:
    """Ask for the match of the item's next round. The caller saves the item."""
    raid, coming = find_game(plan.game).require_raid(), plan.rounds[item.rounds_begun]
    options = coming.options | (raid.later_options if item.rounds_begun else {})
    wait_s = LATER_WAIT_S if item.rounds_begun else FIRST_WAIT_S
    item.match_id, item.has_match, item.next_at = uuid4(), False, None
    item.rounds_begun += 1
    fixture = Fixture(
        match_id=item.match_id,
        game=plan.game,
        mode=raid.mode.id,
        options=options,
        kind=MatchKind.ONLINE,
        occupants=(),
        material=coming.material,
        raid=RaidTerms(night.gm_id, "", night.code, wait_s, item.rounds_begun, len(plan.rounds)),
    )
    bus.publish(MatchRequested(fixture))


def end_current(night: Night) -> bool:
    """If a raid is the current item, end it with the rounds that are over. Says whether one was."""
    item = night.items.filter(status=ItemStatus.CURRENT, tournament=None).first()
    if item is None:
        return False
    if item.match_id and not item.next_at:
        bus.publish(MatchCalledOff(item.match_id))
    item.status, item.match_id, item.next_at = ItemStatus.DONE, None, None
    _store(item, _scores_of(item))
    return True


def put_out(night: Night, player_id: UUID) -> None:
    """Take someone out of the round under way, if there is one."""
    for match_id in night.items.values_list("match_id", flat=True):
        if match_id:
            bus.push(removals_topic(match_id), RemovedFromRaid(player_id))


def move_scores(night: Night, guest_id: UUID, player_id: UUID) -> None:
    """Give a guest's scores to their account, in the raids that it did not play too."""
    for item in night.items.filter(rounds_begun__gt=0):
        scores = _scores_of(item)
        if guest_id in scores and player_id not in scores:
            scores[player_id] = replace(scores.pop(guest_id), player_id=player_id)
            _store(item, scores)


@consumes(MatchStarted, "tournaments.raids")
def lead_people_in(event: MatchStarted) -> None:
    if found := _lock_item_of(event.match_id):
        night, item = found
        item.has_match = True
        item.save()
        save_night(night)


@consumes(MatchRefused, "tournaments.raids")
def skip_round(event: MatchRefused) -> None:
    if found := _lock_item_of(event.match_id):
        found[1].next_at = timezone.now()
        found[1].save()


@consumes(MatchFinished, "tournaments.raids")
def count_round(event: MatchFinished) -> None:
    fixture, result = event.fixture, event.outcome.result
    if not (fixture.raid and (found := _lock_item_of(fixture.match_id))):
        return
    (night, item), raid = found, find_game(fixture.game).require_raid()
    scores, people = _scores_of(item), set(night.attendees.values_list("player_id", flat=True))
    for seat, figures in enumerate(result.figures if result else ()):
        who = fixture.occupants[seat].player_id
        if who and who in people and seat not in event.outcome.gone:
            before = scores.get(who, RaidScore(who, 0, ()))
            records = (
                FigureRecord(fixture.game, figure.id, figures[figure.id])
                for figure in raid.figures
                if figure.over_matches == "highest"
            )
            total = before.total + figures[raid.mode.score]
            scores[who] = RaidScore(who, total, tuple(highest([*before.records, *records])))
    item.next_at = timezone.now() + (PODIUM if result else timedelta())
    _store(item, scores)
    save_night(night)


def _lock_item_of(match_id: UUID) -> tuple[Night, Item] | None:
    """None unless the match is a round that has yet to be counted."""
    waiting = Item.objects.filter(match_id=match_id, next_at=None)
    if (code := waiting.values_list("night", flat=True).first()) is None:
        return None
    night, item = lock_night(code), waiting.first()
    return (night, item) if item else None


def _scores_of(item: Item) -> dict[UUID, RaidScore]:
    return {each.player_id: each for each in msgspec.convert(item.raid_scores, list[RaidScore])}


def _store(item: Item, scores: dict[UUID, RaidScore]) -> None:
    """The night's table counts an item only once it is over."""
    item.raid_scores = msgspec.to_builtins(list(scores.values()))
    if item.status == ItemStatus.DONE:
        places = places_by({who: (score.total,) for who, score in scores.items()})
        results = [
            ItemResult(who, place, points_for(place, len(places)), "", scores[who].records)
            for who, place in places.items()
        ]
        item.results = msgspec.to_builtins(results)
    item.save()

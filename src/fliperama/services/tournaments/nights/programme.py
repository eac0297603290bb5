"""Creating a night, and changing its programme."""

from functools import reduce
from operator import or_

import msgspec
from django.db import transaction
from django.db.models import Max, Q
from msgspec.structs import replace

from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.material import MaterialRemoved
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.nights import (
    MAX_ITEMS,
    MAX_PEOPLE,
    MAX_RAID_ROUNDS,
    NIGHT_CODE_LENGTH,
    AddItem,
    CreateNight,
    EditItem,
    EditNight,
    ItemPlan,
    ItemStatus,
    MoveItem,
    RaidPlan,
    SkipItem,
    TournamentPlan,
)
from fliperama.contracts.tournaments.settings import MAX_NAME_LENGTH, EntryMode, Seeding
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime.bot_rules import require_known
from fliperama.runtime.codes import new_code
from fliperama.services.tournaments import creation, material
from fliperama.services.tournaments.models import UNFINISHED, Attendee, Item, Night
from fliperama.services.tournaments.nights import progress, raids, seasons
from fliperama.services.tournaments.nights.transactions import (
    lock_night,
    lock_night_as_gm,
    save_night,
    unfinished,
)

MAX_OPEN_PER_GM = 50
UNSTARTED = (ItemStatus.WAITING, ItemStatus.SKIPPED)
MATERIALS = ("settings__material", *(f"rounds__{n}__material" for n in range(MAX_RAID_ROUNDS)))
"""The paths in a plan's JSON at which there can be material."""


@handles(CreateNight)
def create_night(request: CreateNight) -> str:
    actor = request.actor
    actor.require(Role.GM)
    if not 1 <= len(request.items) <= MAX_ITEMS:
        raise Refusal(Reason.BAD_PLAN, "items")
    plans = [_checked(actor, plan) for plan in request.items]
    with transaction.atomic():
        own = Night.objects.filter(gm_id=actor.player_id, phase__in=UNFINISHED)
        if own.count() >= MAX_OPEN_PER_GM:
            raise Refusal(Reason.TOO_MANY_NIGHTS)
        night = Night(code=_unused_code(), gm_id=actor.player_id, name=_name(request.name))
        night.season = seasons.with_room(actor, request.season_id)
        night.save(force_insert=True)
        Item.objects.bulk_create(
            Item(night=night, position=position, plan_json=msgspec.to_builtins(plan))
            for position, plan in enumerate(plans)
        )
        save_night(night, lists=True)
    return night.code


@handles(EditNight)
@transaction.atomic
def edit_night(request: EditNight) -> None:
    night = lock_night_as_gm(request)
    night.name = _name(request.name)
    if request.season_id != night.season_id:
        if night.season and night.season.ended_at:
            raise Refusal(Reason.SEASON_OVER)
        night.season = seasons.with_room(request.actor, request.season_id)
    save_night(night, lists=True)


@handles(AddItem)
def add_item(request: AddItem) -> None:
    request.actor.require(Role.GM)
    plan = _checked(request.actor, request.plan)
    _require_known(request.code, plan)
    with transaction.atomic():
        night = lock_night_as_gm(request)
        if night.phase == TournamentPhase.CANCELLED:
            raise Refusal(Reason.NIGHT_OVER)
        if night.items.count() >= MAX_ITEMS:
            raise Refusal(Reason.BAD_PLAN, "items")
        last = night.items.aggregate(last=Max("position"))["last"]
        night.items.create(position=last + 1, plan_json=msgspec.to_builtins(plan))
        if night.phase == TournamentPhase.FINISHED:
            night.phase, night.finished_at = TournamentPhase.RUNNING, None
        progress.go_on(night)


@handles(EditItem)
def edit_item(request: EditItem) -> None:
    request.actor.require(Role.GM)
    stored = Item.objects.filter(night=request.code.upper(), id=request.item_id).first()
    plan = _checked(request.actor, request.plan, stored.plan if stored else None)
    _require_known(request.code, plan)
    with transaction.atomic():
        night = unfinished(lock_night_as_gm(request))
        item = _unstarted_item(night, request.item_id)
        item.plan_json = msgspec.to_builtins(plan)
        item.save()
        save_night(night)


@handles(MoveItem)
@transaction.atomic
def move_item(request: MoveItem) -> None:
    night = unfinished(lock_night_as_gm(request))
    moved = _unstarted_item(night, request.item_id)
    if request.before_id == moved.id:
        return
    items = list(night.items.exclude(id=moved.id))
    is_last = request.before_id is None
    place = len(items) if is_last else items.index(_unstarted_item(night, request.before_id or 0))
    items.insert(place, moved)
    _renumber(items)
    save_night(night)


@handles(SkipItem)
@transaction.atomic
def skip_item(request: SkipItem) -> None:
    night = unfinished(lock_night_as_gm(request))
    item = _unstarted_item(night, request.item_id)
    item.status = ItemStatus.SKIPPED if request.is_skipped else ItemStatus.WAITING
    item.save()
    progress.go_on(night)


@consumes(MaterialRemoved, "tournaments.nights")
def drop_removed_material(event: MaterialRemoved) -> None:
    """Items that are over lose it too, so that a copy of their night can still be made."""
    affected = Item.objects.filter(
        reduce(or_, (Q(**{f"plan_json__{path}__source_id": event.source_id}) for path in MATERIALS))
    )
    for code in sorted(set(affected.values_list("night", flat=True))):
        night = lock_night(code)
        for item in affected.filter(night=night):
            if isinstance(plan := item.plan, RaidPlan):
                plan = raids.without_material(plan, event.source_id)
            else:
                plan = replace(plan, settings=material.without_material(plan.settings))
            item.plan_json = msgspec.to_builtins(plan)
            item.save()
        save_night(night)


def _renumber(items: list[Item]) -> None:
    for position, item in enumerate(items):
        item.position = position
    Item.objects.bulk_update(items, ["position"])


def _checked(actor: Actor, plan: ItemPlan, before: ItemPlan | None = None) -> ItemPlan:
    """It may ask another service for the material, so use no transaction."""
    if isinstance(plan, RaidPlan):
        return raids.checked(actor, plan, before.rounds if isinstance(before, RaidPlan) else ())
    current = before.settings.material if isinstance(before, TournamentPlan) else None
    if plan.top and not 2 <= plan.top <= MAX_PEOPLE:
        raise Refusal(Reason.BAD_PLAN, "top")
    settings = replace(
        material.resolve(actor, plan.settings, current),
        size=MAX_PEOPLE,
        entry=EntryMode.INVITATION,
        starts_at=None,
        seeding=Seeding.HAND,
        needs_check_in=False,
    )
    return TournamentPlan(creation.checked(settings), plan.top)


def _name(typed: str) -> str:
    if name := tidy_name(typed, MAX_NAME_LENGTH):
        return name
    raise Refusal(Reason.BAD_PLAN, "name")


def _unstarted_item(night: Night, item_id: int) -> Item:
    if (item := night.items.filter(id=item_id).first()) is None:
        raise Refusal(Reason.NO_SUCH_ITEM)
    if item.status not in UNSTARTED:
        raise Refusal(Reason.ALREADY_STARTED)
    return item


def _unused_code() -> str:
    while Night.objects.filter(code=(code := new_code(NIGHT_CODE_LENGTH))).exists():
        pass
    return code


def _require_known(code: str, plan: ItemPlan) -> None:
    people = Attendee.objects.filter(night=code.upper(), is_removed=False)
    require_known(plan.extensions, people.values_list("player_id", flat=True))

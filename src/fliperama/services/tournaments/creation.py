"""Creating a tournament, and changing its settings before it starts."""

import secrets
from datetime import timedelta
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.codes import ALPHABET
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments import (
    BEST_OF,
    CODE_LENGTH,
    MAX_ENTRANTS,
    MAX_NAME_LENGTH,
    MAX_SWISS_ROUNDS,
    NO_SHOW_S,
    CreateTournament,
    EditTournament,
    EntryMode,
    TournamentSettings,
)
from fliperama.services.tournaments import material, transactions
from fliperama.services.tournaments.models import REMOVED, UNFINISHED, Tournament

MAX_OPEN_PER_GM = 20
"""For each GM."""
MAX_START_AHEAD = timedelta(days=366)


@handles(CreateTournament)
def create_tournament(request: CreateTournament) -> str:
    request.actor.require(Role.GM)
    return _create(request.actor.player_id, material.resolve(request.actor, request.plan))


@handles(EditTournament)
def edit_tournament(request: EditTournament) -> None:
    present = transactions.as_gm(request.actor, transactions.find(request.code)).plan.material
    _edit(replace(request, plan=material.resolve(request.actor, request.plan, present)))


@transaction.atomic
def _create(gm_id: UUID, plan: TournamentSettings) -> str:
    if Tournament.objects.filter(gm_id=gm_id, phase__in=UNFINISHED).count() >= MAX_OPEN_PER_GM:
        raise Refusal(RefusalReason.TOO_MANY_TOURNAMENTS)
    code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    tournament = Tournament.objects.create(code=code, gm_id=gm_id, settings={})
    _adopt(tournament, _checked(plan, before=None), is_new_time=True)
    return code


@transaction.atomic
def _edit(request: EditTournament) -> None:
    tournament = transactions.unstarted(transactions.lock_as_gm(request.actor, request.code))
    before, entrants = tournament.plan, tournament.placed()
    plan = _checked(request.plan, before)
    levels = {who.bot_level for who in entrants if who.bot_level}
    has_people = tournament.entrants.filter(bot_level="").exclude(status=REMOVED).exists()
    _require(
        size=plan.size >= len(entrants),
        entry=not has_people
        or (plan.entry is EntryMode.PARTY) == (before.entry is EntryMode.PARTY),
        game=levels <= find_game(plan.game).bot_levels.keys(),
    )
    _adopt(tournament, plan, is_new_time=plan.starts_at != before.starts_at)


def _checked(plan: TournamentSettings, before: TournamentSettings | None) -> TournamentSettings:
    duel, now, starts_at = find_game(plan.game).duel, timezone.now(), plan.starts_at
    is_timely = (
        starts_at is None
        or (before is not None and starts_at == before.starts_at)
        or (starts_at.tzinfo is not None and now < starts_at < now + MAX_START_AHEAD)
    )
    name = tidy_name(plan.name, MAX_NAME_LENGTH)
    _require(
        name=bool(name),
        best_of=plan.best_of in BEST_OF,
        size=2 <= plan.size <= MAX_ENTRANTS,
        starts_at=is_timely,
        swiss_rounds=0 <= plan.swiss_rounds <= MAX_SWISS_ROUNDS,
        no_show_s=plan.no_show_s in NO_SHOW_S,
        entry=plan.entry is not EntryMode.PARTY or duel.shares_screen or bool(duel.in_turns),
        is_rated=not (plan.is_rated and duel.is_assisted(plan.options)),
    )
    return replace(plan, name=name, options=duel.checked_options(plan.options))


def _require(**fields: bool) -> None:
    for name, is_sound in fields.items():
        if not is_sound:
            raise Refusal(RefusalReason.BAD_PLAN, name)


def _adopt(tournament: Tournament, plan: TournamentSettings, *, is_new_time: bool) -> None:
    had_material = bool(tournament.settings.get("material"))
    tournament.settings, tournament.plan = msgspec.to_builtins(plan), plan
    if is_new_time:
        tournament.starts_at = plan.starts_at
    tournament.reminds_at = tournament.check_in_opens_at if plan.needs_check_in else None
    transactions.announce(tournament, lists=True)
    if plan.material or had_material:
        material.tell_provider(tournament)

"""Creating a tournament, and changing its settings before it starts."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.codes import ALPHABET
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.gm_requests import CreateTournament, EditTournament
from fliperama.contracts.tournaments.settings import (
    BEST_OF,
    MAX_ENTRANTS,
    MAX_NAME_LENGTH,
    MAX_SWISS_ROUNDS,
    NO_SHOW_S,
    TournamentSettings,
)
from fliperama.contracts.tournaments.state import CODE_LENGTH
from fliperama.services.tournaments import material, rows, transactions
from fliperama.services.tournaments.models import REMOVED, UNFINISHED, Tournament

MAX_OPEN_PER_GM = 20
MAX_START_AHEAD = timedelta(days=366)


@handles(CreateTournament)
def create_tournament(request: CreateTournament) -> str:
    request.actor.require(Role.GM)
    gm_id, settings = request.actor.player_id, material.resolve(request.actor, request.settings)
    with transaction.atomic():
        if Tournament.objects.filter(gm_id=gm_id, phase__in=UNFINISHED).count() >= MAX_OPEN_PER_GM:
            raise Refusal(Reason.TOO_MANY_TOURNAMENTS)
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        tournament = Tournament.objects.create(code=code, gm_id=gm_id, settings_json={})
        _apply(tournament, _checked(settings, before=None), is_new_time=True)
    return code


@handles(EditTournament)
def edit_tournament(request: EditTournament) -> None:
    current = transactions.as_gm(request.actor, transactions.find(request.code)).settings.material
    wanted = material.resolve(request.actor, request.settings, current)
    with transaction.atomic():
        tournament = transactions.lock_unstarted_as_gm(request)
        before, entrants = tournament.settings, rows.placed(tournament)
        settings = _checked(wanted, before)
        levels = {who.bot_level for who in entrants if who.bot_level}
        has_people = tournament.entrants.filter(bot_level="").exclude(status=REMOVED).exists()
        _require(
            size=settings.size >= len(entrants),
            entry=not has_people or settings.is_party == before.is_party,
            game=levels <= find_game(settings.game).bot_levels.keys(),
        )
        _apply(tournament, settings, is_new_time=settings.starts_at != before.starts_at)


def _checked(settings: TournamentSettings, before: TournamentSettings | None) -> TournamentSettings:
    duel, now, starts_at = find_game(settings.game).duel, timezone.now(), settings.starts_at
    is_timely = (
        starts_at is None
        or (before is not None and starts_at == before.starts_at)
        or (starts_at.tzinfo is not None and now < starts_at < now + MAX_START_AHEAD)
    )
    name = tidy_name(settings.name, MAX_NAME_LENGTH)
    _require(
        name=bool(name),
        best_of=settings.best_of in BEST_OF,
        size=2 <= settings.size <= MAX_ENTRANTS,
        starts_at=is_timely,
        swiss_rounds=0 <= settings.swiss_rounds <= MAX_SWISS_ROUNDS,
        no_show_s=settings.no_show_s in NO_SHOW_S,
        entry=not settings.is_party or duel.shares_screen or bool(duel.in_turns),
        is_rated=not (settings.is_rated and duel.is_assisted(settings.options)),
    )
    return replace(settings, name=name, options=duel.checked_options(settings.options))


def _require(**fields: bool) -> None:
    """Refuse the settings, naming the first field whose check is false."""
    for name, is_valid in fields.items():
        if not is_valid:
            raise Refusal(Reason.BAD_PLAN, name)


def _apply(tournament: Tournament, settings: TournamentSettings, *, is_new_time: bool) -> None:
    had_material = bool(tournament.settings_json.get("material"))
    tournament.set_settings(settings)
    if is_new_time:
        tournament.starts_at = settings.starts_at
    tournament.reminds_at = tournament.check_in_opens_at if settings.needs_check_in else None
    transactions.save_and_push(tournament, lists=True)
    if settings.material or had_material:
        material.tell_provider(tournament)

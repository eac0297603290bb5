"""Creating a tournament, and changing its settings before it starts."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded, tidy_name
from fliperama.contracts.tournaments.gm_requests import CreateTournament, EditTournament
from fliperama.contracts.tournaments.settings import (
    ARENA_MINUTES,
    BEST_OF,
    MAX_ENTRANTS,
    MAX_NAME_LENGTH,
    MAX_SWISS_ROUNDS,
    MAX_TEAM_NAME_LENGTH,
    MAX_TEAMS,
    NO_SHOW_S,
    TournamentSettings,
)
from fliperama.contracts.tournaments.state import CODE_LENGTH
from fliperama.runtime.bot_rules import require_known
from fliperama.runtime.codes import new_code
from fliperama.services.tournaments import material, rows, teams, transactions
from fliperama.services.tournaments.models import REMOVED, UNFINISHED, Tournament

MAX_OPEN_PER_GM = 20
MAX_START_AHEAD = timedelta(days=366)


@handles(CreateTournament)
def create_tournament(request: CreateTournament) -> str:
    request.actor.require(Role.GM)
    gm_id, settings = request.actor.player_id, material.resolve(request.actor, request.settings)
    with transaction.atomic():
        own = Tournament.objects.filter(gm_id=gm_id, phase__in=UNFINISHED, night="")
        if own.count() >= MAX_OPEN_PER_GM:
            raise Refusal(Reason.TOO_MANY_TOURNAMENTS)
        return create(gm_id, checked(settings)).code


def create(gm_id: UUID, settings: TournamentSettings, **columns: object) -> Tournament:
    code = new_code(CODE_LENGTH)
    tournament = Tournament.objects.create(code=code, gm_id=gm_id, settings_json={}, **columns)
    _apply(tournament, settings, is_new_time=True)
    return tournament


@handles(EditTournament)
def edit_tournament(request: EditTournament) -> None:
    seen = transactions.as_gm(request.actor, transactions.find(request.code))
    wanted = material.resolve(request.actor, request.settings, seen.settings.material)
    needed = checked(wanted, seen.settings).extensions
    require_known(needed, (who.player_id for who in rows.placed(seen)))
    with transaction.atomic():
        tournament = transactions.lock_unstarted_as_gm(request)
        before, entrants = tournament.settings, rows.placed(tournament)
        settings = checked(wanted, before)
        levels = {who.bot_level for who in entrants if who.bot_level}
        has_people = tournament.entrants.filter(bot_level="").exclude(status=REMOVED).exists()
        _require(
            size=settings.size >= len(entrants),
            entry=not has_people or settings.is_party == before.is_party,
            game=levels <= find_game(settings.game).bot_levels.keys(),
            format=not (levels and settings.is_arena),
        )
        if len(settings.teams) != len(before.teams):
            teams.deal(entrants, len(settings.teams))
        _apply(tournament, settings, is_new_time=settings.starts_at != before.starts_at)


def checked(
    settings: TournamentSettings, before: TournamentSettings | None = None
) -> TournamentSettings:
    duel, now, starts_at = find_game(settings.game).duel, timezone.now(), settings.starts_at
    is_timely = (
        starts_at is None
        or (before is not None and starts_at == before.starts_at)
        or (starts_at.tzinfo is not None and now < starts_at < now + MAX_START_AHEAD)
    )
    name = tidy_name(settings.name, MAX_NAME_LENGTH)
    is_arena, names = settings.is_arena, settings.teams if settings.is_arena else ()
    names = tuple(tidy_name(typed, MAX_TEAM_NAME_LENGTH) for typed in names)
    are_distinct = len({folded(team) for team in names}) == len(names)
    _require(
        name=bool(name),
        best_of=settings.best_of in ((1,) if is_arena else BEST_OF),
        minutes=settings.minutes in ARENA_MINUTES,
        teams=all(names) and are_distinct and len(names) != 1 and len(names) <= MAX_TEAMS,
        team_best=1 <= settings.team_best <= MAX_ENTRANTS,
        needs_check_in=not (is_arena and settings.needs_check_in),
        size=2 <= settings.size <= MAX_ENTRANTS,
        starts_at=is_timely,
        swiss_rounds=0 <= settings.swiss_rounds <= MAX_SWISS_ROUNDS,
        no_show_s=settings.no_show_s in NO_SHOW_S,
        entry=not settings.is_party or (not is_arena and bool(duel.shares_screen or duel.in_turns)),
        is_rated=not (settings.is_rated and duel.is_assisted(settings.options)),
    )
    return replace(settings, name=name, teams=names, options=duel.checked_options(settings.options))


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

"""Joining, checking in to, following and leaving a tournament."""

from collections import Counter
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments.gm_requests import AddEntrants, FillWithAi, RemoveEntrant
from fliperama.contracts.tournaments.notifications import TournamentNewsKind
from fliperama.contracts.tournaments.player_requests import (
    CheckIn,
    FollowTournament,
    JoinTournament,
    Withdraw,
)
from fliperama.contracts.tournaments.settings import (
    MAX_ENTRANTS,
    MAX_NICKNAME_LENGTH,
    EntryMode,
    TournamentFormat,
)
from fliperama.contracts.tournaments.state import EntrantStatus, LogAction
from fliperama.runtime.bot_rules import require_known
from fliperama.services.tournaments import arenas, rows, teams, transactions
from fliperama.services.tournaments.models import (
    GONE,
    PLACED,
    REMOVED,
    UNDER_WAY,
    UNFINISHED,
    Entrant,
    Tournament,
)
from fliperama.services.tournaments.running import load_running
from fliperama.services.tournaments.running.bracket import RunningBracket

MAX_INVITED = 2 * MAX_ENTRANTS
MAX_FOLLOWERS = 2000


@handles(JoinTournament)
def join(request: JoinTournament) -> None:
    request.actor.require(Role.PLAYER)
    if request.actor.is_bot:
        extensions = transactions.find(request.code).settings.extensions
        require_known(extensions, [request.actor.player_id])
    _join(request)


@transaction.atomic
def _join(request: JoinTournament) -> None:
    tournament, player_id = transactions.lock(request.code), request.actor.player_id
    entrant = rows.entry_of(tournament, player_id)
    status = entrant.status if entrant else None
    if tournament.phase not in UNFINISHED or status in GONE:
        raise Refusal(Reason.ALREADY_STARTED)
    if request.team is not None and request.team not in range(len(tournament.settings.teams)):
        raise Refusal(Reason.BAD_PLAN, "team")
    if entrant and status in PLACED:
        if request.team not in (None, entrant.team):
            teams.move(tournament, entrant, request.team)
        arenas.set_resting(tournament, entrant, False)
        return
    if tournament.is_locked and status != EntrantStatus.INVITED:
        raise Refusal(Reason.EVENT_LOCKED)
    is_open = tournament.settings.entry is EntryMode.OPEN and status != REMOVED
    is_expected = status in (EntrantStatus.INVITED, EntrantStatus.ABSENT)
    if not (is_open or is_expected):
        raise Refusal(Reason.NOT_INVITED)
    if entrant:
        tournament.entrants.filter(id=entrant.id).delete()
    status = EntrantStatus.CHECKED_IN if tournament.is_checking_in else EntrantStatus.JOINED
    admit(tournament, [Entrant(player_id=player_id, status=status, team=request.team)])


@handles(AddEntrants)
def add_entrants(request: AddEntrants) -> None:
    tournament = transactions.as_gm(request.actor, transactions.find(request.code))
    if not request.only_invites:
        require_known(tournament.settings.extensions, request.player_ids)
    _add_entrants(request)


@transaction.atomic
def _add_entrants(request: AddEntrants) -> None:
    tournament = transactions.lock_as_gm(request)
    if tournament.phase not in UNFINISHED:
        raise Refusal(Reason.ALREADY_STARTED)
    is_party = tournament.settings.is_party
    nicknames = [tidy_name(typed, MAX_NICKNAME_LENGTH) for typed in request.nicknames]
    if (request.player_ids if is_party else nicknames) or not all(nicknames):
        raise Refusal(Reason.BAD_PLAN, "entry" if all(nicknames) else "nicknames")
    nicknames = _told_apart(nicknames)
    named: list[str | UUID] = [*request.player_ids, *(name.casefold() for name in nicknames)]
    taken = {who.player_id or who.nickname.casefold() for who in rows.placed(tournament)}
    if len(set(named) - taken) < len(named):
        raise Refusal(Reason.ALREADY_ENTERED)
    status = EntrantStatus.INVITED if request.only_invites else EntrantStatus.JOINED
    players = [Entrant(player_id=player_id, status=status) for player_id in request.player_ids]
    party = [Entrant(nickname=name, status=EntrantStatus.CHECKED_IN) for name in nicknames]
    tournament.entrants.filter(player_id__in=request.player_ids).delete()
    admit(tournament, players + party)
    kind = TournamentNewsKind.INVITED if request.only_invites else TournamentNewsKind.ADDED
    transactions.notify(tournament, kind, request.player_ids)


@handles(FillWithAi)
@transaction.atomic
def fill_with_ai(request: FillWithAi) -> None:
    tournament = transactions.lock_unstarted_as_gm(request)
    levels = find_game(tournament.settings.game).bot_levels
    if request.level not in levels or not 1 <= request.count <= MAX_ENTRANTS:
        raise Refusal(Reason.BAD_OPTIONS)
    if tournament.settings.is_arena:  # Two AIs finish at once, and would win any number of points.
        raise Refusal(Reason.BAD_PLAN, "format")
    status, count = EntrantStatus.CHECKED_IN, request.count
    admit(tournament, [Entrant(bot_level=request.level, status=status) for _ in range(count)])


@handles(CheckIn)
@transaction.atomic
def check_in(request: CheckIn) -> None:
    if request.entrant_id is None:
        tournament = transactions.unstarted(transactions.lock(request.code))
        entrant = _own_entry(tournament, request.actor)
        if not tournament.is_checking_in:
            raise Refusal(Reason.CHECK_IN_CLOSED)
    else:
        tournament = transactions.lock_unstarted_as_gm(request)
        entrant = transactions.entrant_of(tournament, request.entrant_id)
    if entrant.status not in PLACED:
        raise Refusal(Reason.NOT_ENTERED)
    entrant.status = EntrantStatus.CHECKED_IN
    entrant.save()
    transactions.push_change(tournament)


@handles(RemoveEntrant)
@transaction.atomic
def remove_entrant(request: RemoveEntrant) -> None:
    tournament = transactions.lock_unstarted_as_gm(request)
    entrant = transactions.entrant_of(tournament, request.entrant_id)
    transactions.notify(tournament, TournamentNewsKind.REMOVED, [entrant.player_id])
    if entrant.player_id:
        transactions.log_moderation(request, ModerationAction.REMOVED, entrant.player_id)
    _take_out(tournament, entrant, REMOVED if entrant.player_id else None)


@handles(Withdraw)
@transaction.atomic
def withdraw(request: Withdraw) -> None:
    tournament = transactions.lock(request.code)
    entrant = _own_entry(tournament, request.actor)
    if tournament.phase in UNDER_WAY and tournament.settings.is_arena:
        arenas.set_resting(tournament, entrant, entrant.status in PLACED)
    elif tournament.phase in UNDER_WAY:
        retire(tournament, entrant, request.actor)
    else:
        transactions.unstarted(tournament)
        is_by_invitation = tournament.settings.entry is EntryMode.INVITATION
        stays_invited = is_by_invitation and entrant.status in PLACED
        _take_out(tournament, entrant, EntrantStatus.INVITED if stays_invited else None)


def retire(tournament: Tournament, entrant: Entrant, actor: Actor | None) -> None:
    """Withdraw an entrant after the start. Their remaining series become walkovers."""
    if entrant.status in PLACED and not entrant.is_gone:
        entrant.status = EntrantStatus.WITHDRAWN
        entrant.save()
        transactions.log(tournament, LogAction.WITHDREW, actor, entrant)
        load_running(tournament).advance()


@handles(FollowTournament)
@transaction.atomic
def follow(request: FollowTournament) -> None:
    tournament = transactions.lock(request.code)
    followers, player_id = tournament.followers, request.actor.player_id
    if not request.follows:
        has_changed = bool(followers.filter(player_id=player_id).delete()[0])
    elif tournament.is_locked and not tournament.is_managed_by(request.actor):
        raise Refusal(Reason.EVENT_LOCKED)
    elif followers.count() < MAX_FOLLOWERS:
        _, has_changed = followers.get_or_create(player_id=player_id)
    else:
        raise Refusal(Reason.TOO_MANY)
    if has_changed:
        transactions.push_change(tournament)


def _told_apart(nicknames: list[str]) -> list[str]:
    """Number the second Ana of a list and those after her, as in "Ana [2]"."""
    given: dict[str, str] = {}
    for nickname in nicknames:
        name, number = nickname, 1
        while name.casefold() in given:
            number += 1
            name = f"{nickname} [{number}]"
        given[name.casefold()] = name
    return list(given.values())


def _own_entry(tournament: Tournament, actor: Actor) -> Entrant:
    entered = tournament.entrants.exclude(status__in=(REMOVED, EntrantStatus.ABSENT))
    entrant = entered.filter(player_id=actor.player_id).first()
    if entrant is None:
        raise Refusal(Reason.NOT_ENTERED)
    return entrant


def admit(tournament: Tournament, newcomers: list[Entrant]) -> None:
    """Add the newcomers at the end of the seeding order. Delete any invitations of theirs first."""
    groups = list(tournament.entrants.values_list("status").annotate(Count("id"), Max("order")))
    counts = Counter({status: count for status, count, _ in groups})
    counts.update(who.status for who in newcomers)
    if sum(counts[status] for status in PLACED) > tournament.settings.size:
        raise Refusal(Reason.TOURNAMENT_FULL)
    if counts[EntrantStatus.INVITED] > MAX_INVITED:
        raise Refusal(Reason.TOO_MANY)
    last = max((order for _, _, order in groups), default=0)
    for order, entrant in enumerate(newcomers, last + 1):
        entrant.tournament, entrant.order = tournament, order
    teams.assign(tournament, newcomers)
    late = [who for who in newcomers if tournament.started_at and who.status in PLACED]
    Entrant.objects.bulk_create(who for who in newcomers if who not in late)
    for entrant in late:
        _seat_latecomer(tournament, entrant)
    if late:
        load_running(tournament).advance()
    transactions.push_change(tournament, lists=True)


def _seat_latecomer(tournament: Tournament, entrant: Entrant) -> None:
    if tournament.closes_at:
        raise Refusal(Reason.ALREADY_STARTED)
    if tournament.settings.is_arena:
        entrant.free_at = timezone.now()
        entrant.save()
        return
    if tournament.settings.format is TournamentFormat.ROUND_ROBIN:  # It always has room.
        tournament.latecomers = [*(tournament.latecomers or ()), 0]
    else:
        RunningBracket(tournament).make_room_for_latecomer()
    entrant.save()
    transactions.log(tournament, LogAction.JOINED_LATE, entrant=entrant)


def _take_out(tournament: Tournament, entrant: Entrant, status: str | None) -> None:
    """Take an entrant out before the start: give them this status, or with None delete them."""
    if status:
        entrant.status = status
        entrant.save()
    else:
        entrant.delete()
    transactions.push_change(tournament, lists=True)

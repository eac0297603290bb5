"""Getting into a tournament, and out of it."""

from uuid import UUID

from django.db import transaction
from django.db.models import Max

from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import tidy_name
from fliperama.contracts.tournaments import (
    LONGEST_NICKNAME,
    MOST_ENTRANTS,
    Act,
    AddEntrants,
    CheckIn,
    Entry,
    FillWithAi,
    Follow,
    Headline,
    JoinTournament,
    RemoveEntrant,
    Status,
    Withdraw,
)
from fliperama.services.tournaments import changes
from fliperama.services.tournaments.models import PLACED, REMOVED, UNDER_WAY, Entrant, Tournament
from fliperama.services.tournaments.run import Run

MOST_INVITED = 2 * MOST_ENTRANTS
MOST_FOLLOWERS = 2000


@handles(JoinTournament)
@transaction.atomic
def join(request: JoinTournament) -> None:
    request.actor.require(Role.PLAYER)
    tournament, player_id = changes.unstarted(changes.lock(request.code)), request.actor.player_id
    status = (
        tournament.entrants.filter(player_id=player_id).values_list("status", flat=True).first()
    )
    if status in PLACED:
        return
    if status != Status.INVITED and (status == REMOVED or tournament.plan.entry is not Entry.OPEN):
        raise Refusal(Reason.NOT_INVITED)
    status = Status.CHECKED_IN if tournament.is_checking_in else Status.JOINED
    _admit(tournament, [Entrant(player_id=player_id, status=status)])


@handles(AddEntrants)
@transaction.atomic
def add_entrants(request: AddEntrants) -> None:
    tournament = changes.unstarted(changes.lock_as_gm(request.actor, request.code))
    is_party = tournament.plan.entry is Entry.PARTY
    nicknames = [tidy_name(typed, LONGEST_NICKNAME) for typed in request.nicknames]
    if (request.player_ids if is_party else nicknames) or not all(nicknames):
        raise Refusal(Reason.BAD_PLAN, "entry" if all(nicknames) else "nicknames")
    named: list[str | UUID] = [*request.player_ids, *(name.casefold() for name in nicknames)]
    taken = {who.player_id or who.nickname.casefold() for who in tournament.placed()}
    if len(set(named) - taken) < len(named):
        raise Refusal(Reason.ALREADY_ENTERED)
    status = Status.INVITED if request.only_invites else Status.JOINED
    players = [Entrant(player_id=player_id, status=status) for player_id in request.player_ids]
    _admit(tournament, players + [Entrant(nickname=n, status=Status.CHECKED_IN) for n in nicknames])
    headline = Headline.INVITED if request.only_invites else Headline.ADDED
    changes.tell(tournament, headline, request.player_ids)


@handles(FillWithAi)
@transaction.atomic
def fill_with_ai(request: FillWithAi) -> None:
    tournament = changes.unstarted(changes.lock_as_gm(request.actor, request.code))
    levels = find_game(tournament.plan.game).bot_levels
    if request.level not in levels or not 1 <= request.count <= MOST_ENTRANTS:
        raise Refusal(Reason.BAD_OPTIONS)
    status, count = Status.CHECKED_IN, request.count
    _admit(tournament, [Entrant(bot_level=request.level, status=status) for _ in range(count)])


@handles(CheckIn)
@transaction.atomic
def check_in(request: CheckIn) -> None:
    if request.entrant_id is None:
        tournament = changes.unstarted(changes.lock(request.code))
        entrant = _own_entry(tournament, request.actor)
        if not tournament.is_checking_in:
            raise Refusal(Reason.CHECK_IN_CLOSED)
    else:
        tournament = changes.unstarted(changes.lock_as_gm(request.actor, request.code))
        entrant = changes.entrant_of(tournament, request.entrant_id)
    if entrant.status not in PLACED:
        raise Refusal(Reason.NOT_ENTERED)
    entrant.status = Status.CHECKED_IN
    entrant.save()
    changes.announce(tournament)


@handles(RemoveEntrant)
@transaction.atomic
def remove_entrant(request: RemoveEntrant) -> None:
    tournament = changes.unstarted(changes.lock_as_gm(request.actor, request.code))
    entrant = changes.entrant_of(tournament, request.entrant_id)
    changes.tell(tournament, Headline.REMOVED, [entrant.player_id])
    _step_down(tournament, entrant, REMOVED if entrant.player_id else None)


@handles(Withdraw)
@transaction.atomic
def withdraw(request: Withdraw) -> None:
    tournament = changes.lock(request.code)
    entrant = _own_entry(tournament, request.actor)
    if tournament.phase in UNDER_WAY:
        retire(tournament, entrant, request.actor)
    else:
        keeps_invitation = tournament.plan.entry is Entry.INVITATION and entrant.status in PLACED
        _step_down(
            changes.unstarted(tournament), entrant, Status.INVITED if keeps_invitation else None
        )


def retire(tournament: Tournament, entrant: Entrant, actor: Actor | None) -> None:
    if entrant.status in PLACED and not entrant.is_gone:
        entrant.status = Status.WITHDRAWN
        entrant.save()
        changes.log(tournament, Act.WITHDREW, actor, entrant)
        Run(tournament).advance()


@handles(Follow)
@transaction.atomic
def follow(request: Follow) -> None:
    followers, player_id = changes.lock(request.code).followers, request.actor.player_id
    if not request.follows:
        followers.filter(player_id=player_id).delete()
    elif followers.count() < MOST_FOLLOWERS:
        followers.get_or_create(player_id=player_id)
    else:
        raise Refusal(Reason.TOO_MANY)


def _own_entry(tournament: Tournament, actor: Actor) -> Entrant:
    entered = tournament.entrants.exclude(status__in=(REMOVED, Status.ABSENT))
    entrant = entered.filter(player_id=actor.player_id).first()
    if entrant is None:
        raise Refusal(Reason.NOT_ENTERED)
    return entrant


def _admit(tournament: Tournament, newcomers: list[Entrant]) -> None:
    """They replace their own invitations, and go to the end of the order."""
    entrants = tournament.entrants
    entrants.filter(player_id__in=[who.player_id for who in newcomers if who.player_id]).delete()
    invited = sum(who.status == Status.INVITED for who in newcomers)
    if entrants.filter(status__in=PLACED).count() + len(newcomers) - invited > tournament.plan.size:
        raise Refusal(Reason.TOURNAMENT_FULL)
    if entrants.filter(status=Status.INVITED).count() + invited > MOST_INVITED:
        raise Refusal(Reason.TOO_MANY)
    last = entrants.aggregate(last=Max("order"))["last"] or 0
    for order, entrant in enumerate(newcomers, last + 1):
        entrant.tournament, entrant.order = tournament, order
    Entrant.objects.bulk_create(newcomers)
    changes.announce(tournament, lists=True)


def _step_down(tournament: Tournament, entrant: Entrant, status: str | None) -> None:
    if status:
        entrant.status = status
        entrant.save()
    else:
        entrant.delete()
    changes.announce(tournament, lists=True)

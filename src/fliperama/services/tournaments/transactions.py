"""The steps that changes to a tournament share: locking, checking, saving, notifying, logging."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.utils import timezone

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import Moderated, ModerationAction
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.nights import NightChanged, night_topic
from fliperama.contracts.tournaments.notifications import (
    TOURNAMENTS_TOPIC,
    TournamentChanged,
    TournamentNews,
    TournamentNewsKind,
    TournamentsChanged,
    tournament_topic,
)
from fliperama.contracts.tournaments.settings import MAX_NOTE_LENGTH
from fliperama.contracts.tournaments.state import LogAction, TournamentPhase
from fliperama.runtime import plain_sql
from fliperama.services.tournaments import rows
from fliperama.services.tournaments.models import UNDER_WAY, Entrant, Follower, Tournament
from fliperama.services.tournaments.rows import EntrantRow, SeriesRow


def find(code: str, for_update: bool = False) -> Tournament:
    if code.isalnum() and (
        found := plain_sql.select_one(Tournament, "code = %s", code.upper(), for_update=for_update)
    ):
        return found
    raise Refusal(Reason.NO_SUCH_TOURNAMENT)


def lock(code: str) -> Tournament:
    """Lock the tournament's row, so that two clicks or two workers cannot start anything twice."""
    return find(code, for_update=True)


def lock_those_of(player_id: UUID) -> list[Tournament]:
    """Lock all that a player has entered or follows, first: see `double_booking.busy_elsewhere`."""
    entered = Entrant.objects.filter(player_id=player_id).values_list("tournament", flat=True)
    followed = Follower.objects.filter(player_id=player_id).values_list("tournament", flat=True)
    return [lock(code) for code in sorted({*entered, *followed})]


def lock_as_gm(request: TournamentRequest[None]) -> Tournament:
    return as_gm(request.actor, lock(request.code))


def lock_unstarted_as_gm(request: TournamentRequest[None]) -> Tournament:
    return unstarted(lock_as_gm(request))


def as_gm(actor: Actor, tournament: Tournament) -> Tournament:
    if not tournament.is_managed_by(actor):
        raise Refusal(Reason.NOT_GM)
    return tournament


def under_way(tournament: Tournament) -> Tournament:
    if tournament.phase not in UNDER_WAY:
        raise Refusal(Reason.NOT_RUNNING)
    return tournament


def unstarted(tournament: Tournament) -> Tournament:
    if tournament.phase != TournamentPhase.OPEN:
        raise Refusal(Reason.ALREADY_STARTED)
    return tournament


def entrant_of(tournament: Tournament, entrant_id: int) -> Entrant:
    entrant = tournament.entrants.filter(id=entrant_id).first()
    if entrant is None:
        raise Refusal(Reason.NO_SUCH_ENTRANT)
    return entrant


def save_and_push(
    tournament: Tournament, series: Collection[SeriesRow] = (), *, lists: bool = False
) -> None:
    """Save the tournament and these series, and refresh its open pages.

    With `lists`, refresh the list page too.
    """
    _next_revision(tournament, series, lists=lists)
    tournament.save()


def push_change(
    tournament: Tournament, series: Collection[SeriesRow] = (), *, lists: bool = False
) -> None:
    """The same as `save_and_push` but cheaper, for when none of the tournament's fields changed."""
    _next_revision(tournament, series, lists=lists)
    plain_sql.update(tournament, "revision", "changed_at")


def _next_revision(tournament: Tournament, series: Collection[SeriesRow], *, lists: bool) -> None:
    tournament.revision += 1
    tournament.changed_at = timezone.now()
    rows.save_series(series, tournament.revision)
    bus.push(tournament_topic(tournament.code), TournamentChanged(tournament.code))
    if tournament.night:
        bus.push(night_topic(tournament.night), NightChanged())
    if lists:
        bus.push(TOURNAMENTS_TOPIC, TournamentsChanged())


def notify(
    tournament: Tournament, kind: TournamentNewsKind, player_ids: Iterable[UUID | None]
) -> None:
    if ids := tuple(set(filter(None, player_ids))):
        bus.publish(TournamentNews(tournament.code, kind, ids, tournament.gm_id, timezone.now()))


def notify_everyone(tournament: Tournament, kind: TournamentNewsKind) -> None:
    """A night's own page tells its people how its items are going."""
    entered = [] if tournament.night else [who.player_id for who in rows.placed(tournament)]
    notify(tournament, kind, [*entered, *rows.follower_ids(tournament)])


def log_moderation(
    request: TournamentRequest[None],
    action: ModerationAction,
    player_id: UUID | None = None,
    detail: str = "",
) -> None:
    """Add to the log that GMs and admins read. `log` is for the tournament's public one."""
    by, code = request.actor.player_id, request.code.upper()
    bus.publish(Moderated(action, by, timezone.now(), player_id, code, detail))


def log(
    tournament: Tournament,
    act: LogAction,
    actor: Actor | None = None,
    entrant: Entrant | EntrantRow | None = None,
    key: str = "",
    note: str = "",
) -> None:
    note = " ".join(note.split())
    if len(note) > MAX_NOTE_LENGTH or "\0" in note:
        raise Refusal(Reason.BAD_RULING, "note")
    actor_id = actor.player_id if actor else None
    tournament.log_entries.create(
        act=act, actor_id=actor_id, entrant_id=entrant.id if entrant else None, key=key, note=note
    )

"""A GM's controls over a tournament's chat, names and door, and removing someone from it."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import NAMES_TOPIC, NameRule, NamesChanged, Role
from fliperama.contracts.chat import ReadRecentChat
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ChatMode, ModerationAction
from fliperama.contracts.tournaments.controls import (
    AllowsCheers,
    ChangeControls,
    CurrentEvents,
    GetChatMode,
    GetNameRule,
    ListCurrentEvents,
    RemovePlayer,
)
from fliperama.contracts.tournaments.gm_requests import Disqualify, RemoveEntrant
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH, ChangeNightControls
from fliperama.contracts.tournaments.state import EntrantStatus, TournamentPhase
from fliperama.runtime.plain_sql import select
from fliperama.services.tournaments import entries, rows, rulings, transactions
from fliperama.services.tournaments.models import (
    PLACED,
    REMOVED,
    UNDER_WAY,
    UNFINISHED,
    Attendee,
    Entrant,
    EventBase,
    Follower,
    Night,
    Tournament,
)

STAYS_CURRENT = timedelta(days=1)
MAX_CURRENT = 20
BARRED = (REMOVED, EntrantStatus.DISQUALIFIED)


class ControlsRow(Struct, array_like=True):
    code: str
    chat: ChatMode
    names: NameRule
    is_locked: bool
    has_cheers: bool


@handles(ChangeControls)
@transaction.atomic
def change_controls(request: ChangeControls) -> None:
    tournament = transactions.lock_as_gm(request)
    apply_change(tournament, request)
    transactions.save_and_push(tournament)


def apply_change(event: EventBase, request: ChangeControls | ChangeNightControls) -> None:
    if request.chat and request.chat != event.chat:
        event.chat = request.chat
        transactions.log_moderation(request, ModerationAction.CHAT_SET, detail=request.chat)
    if request.names and request.names != event.names:
        event.names = request.names
        transactions.log_moderation(request, ModerationAction.NAMES_SET, detail=request.names)
        bus.push(NAMES_TOPIC, NamesChanged())
    if request.is_locked is not None and request.is_locked != event.is_locked:
        event.is_locked = request.is_locked
        action = ModerationAction.LOCKED if request.is_locked else ModerationAction.UNLOCKED
        transactions.log_moderation(request, action)
    if request.has_cheers is not None and request.has_cheers != event.has_cheers:
        event.has_cheers = request.has_cheers
        action = ModerationAction.CHEERS_ON if event.has_cheers else ModerationAction.CHEERS_OFF
        transactions.log_moderation(request, action)


@handles(RemovePlayer)
def remove_player(request: RemovePlayer) -> None:
    """Only someone who is there can be removed, since that makes them one of the GM's people."""
    code = transactions.as_gm(request.actor, transactions.find(request.code)).code
    authors: set[UUID] = set()
    with suppress(Refusal):
        recent = bus.ask(ReadRecentChat(code))
        authors = {message.author_id for each in recent for message in each.messages}
    _remove(request, has_written=request.player_id in authors)


@transaction.atomic
def _remove(request: RemovePlayer, has_written: bool) -> None:
    tournament, player_id = transactions.lock_as_gm(request), request.player_id
    followed, _ = tournament.followers.filter(player_id=player_id).delete()
    entrant = rows.entry_of(tournament, player_id)
    if not (entrant or followed or has_written or request.actor.role is Role.ADMIN):
        raise Refusal(Reason.NOT_YOUR_PLAYER)
    if entrant and entrant.status in PLACED and tournament.phase == TournamentPhase.OPEN:
        entries.remove_entrant(RemoveEntrant(request.actor, request.code, entrant.id))
    elif entrant and entrant.status in PLACED:
        if tournament.phase not in UNDER_WAY:
            raise Refusal(Reason.NOT_RUNNING)
        rulings.disqualify(Disqualify(request.actor, request.code, entrant.id))
    else:
        barred = {"status": REMOVED, "order": 0}
        tournament.entrants.update_or_create(player_id=player_id, defaults=barred)
        transactions.log_moderation(request, ModerationAction.REMOVED, player_id)
        transactions.push_change(tournament)


@handles(GetNameRule)
def get_name_rule(request: GetNameRule) -> NameRule:
    model = Night if len(request.code) == NIGHT_CODE_LENGTH else Tournament
    found = select(ControlsRow, model, "code = %s", request.code)
    return found[0].names if found else NameRule.ANY


@handles(AllowsCheers)
def allows_cheers(request: AllowsCheers) -> bool:
    return all(row.has_cheers for row in select(ControlsRow, Tournament, "code = %s", request.code))


@handles(GetChatMode)
def get_chat_mode(request: GetChatMode) -> ChatMode:
    """An event that has been left unfinished for a day no longer holds its people to it."""
    condition = "code = %s OR (chat <> %s AND phase IN %s AND changed_at > %s AND code IN ({}))"
    entrant = "SELECT tournament_id FROM tournaments_entrant WHERE player_id = %s AND status IN %s"
    attended = "SELECT night_id FROM tournaments_attendee WHERE player_id = %s AND NOT is_removed"
    code, unfinished = request.code.upper(), {phase.value for phase in UNFINISHED}
    current = ChatMode.ON.value, unfinished, timezone.now() - STAYS_CURRENT
    entered = request.player_id, {EntrantStatus.JOINED.value, EntrantStatus.CHECKED_IN.value}
    found = select(ControlsRow, Tournament, condition.format(entrant), code, *current, *entered)
    found += select(ControlsRow, Night, condition.format(attended), code, *current, entered[0])
    for row in found:
        if row.code == code:
            is_night = len(code) == NIGHT_CODE_LENGTH
            (_require_voice_in_night if is_night else _require_voice)(row, request.player_id)
    return max((row.chat for row in found), key=list(ChatMode).index, default=ChatMode.ON)


@handles(ListCurrentEvents)
def list_current_events(request: ListCurrentEvents) -> CurrentEvents:
    is_current = Q(phase__in=UNFINISHED) | Q(changed_at__gt=timezone.now() - STAYS_CURRENT)
    own = Tournament.objects.filter(is_current, gm_id=request.gm_id).order_by("-changed_at")
    codes = list(own.values_list("code", flat=True)[:MAX_CURRENT])
    entrants = Entrant.objects.filter(tournament__in=codes).exclude(status=EntrantStatus.INVITED)
    followers = Follower.objects.filter(tournament__in=codes)
    nights = Night.objects.filter(is_current, gm_id=request.gm_id).order_by("-changed_at")
    night_codes = list(nights.values_list("code", flat=True)[:MAX_CURRENT])
    attendees = Attendee.objects.filter(night__in=night_codes)
    people = [
        *attendees.values_list("player_id", flat=True),
        *entrants.values_list("player_id", flat=True),
        *followers.values_list("player_id", flat=True),
    ]
    return CurrentEvents(codes + night_codes, frozenset(filter(None, people)))


def _require_voice(row: ControlsRow, player_id: UUID) -> None:
    tournament = transactions.find(row.code)
    for night in (
        select(ControlsRow, Night, "code = %s", tournament.night) if tournament.night else ()
    ):
        _require_voice_in_night(night, player_id)
    entrant = rows.entry_of(tournament, player_id)
    if entrant and entrant.status in BARRED:
        raise Refusal(Reason.REMOVED_FROM_EVENT)
    if not row.is_locked or entrant:
        return
    if not Follower.objects.filter(tournament=row.code, player_id=player_id).exists():
        raise Refusal(Reason.EVENT_LOCKED)


def _require_voice_in_night(row: ControlsRow, player_id: UUID) -> None:
    attendee = Attendee.objects.filter(night=row.code, player_id=player_id).first()
    if attendee and attendee.is_removed:
        raise Refusal(Reason.REMOVED_FROM_EVENT)
    if row.is_locked and not attendee:
        raise Refusal(Reason.EVENT_LOCKED)

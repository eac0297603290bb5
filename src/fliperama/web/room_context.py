"""What a room's page and its parts show."""

import json

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import translatable
from fliperama.contracts.lobby import ListInvitations, RoomInfo, RoomStage, room_topic
from fliperama.contracts.matches import AbsenceRule, MatchKind
from fliperama.contracts.social import InvitationStatus
from fliperama.frontend import topic_tickets
from fliperama.frontend.visitors import WebRequest
from fliperama.web.material import material_on_offer
from fliperama.web.names import PlayerNames
from fliperama.web.options import option_fields

ANSWERS = {
    InvitationStatus.PENDING: translatable("invited"),
    InvitationStatus.ACCEPTED: translatable("accepted"),
    InvitationStatus.DECLINED: translatable("declined"),
    InvitationStatus.EXPIRED: translatable("did not answer in time"),
    InvitationStatus.FULL: translatable("accepted, but found no seat"),
    InvitationStatus.CANCELLED: translatable("no longer invited"),
}


def room_context(request: WebRequest, room: RoomInfo) -> dict[str, object]:
    game, actor = find_game(room.game), request.actor
    mode, me = game.mode(room.mode), actor.player_id if actor else None
    occupants = [seat.occupant for seat in room.seats]
    is_host, is_online = room.host_id == me, room.kind is MatchKind.ONLINE
    invited = bus.ask(ListInvitations(actor, room.code)) if actor and is_host and is_online else []
    names = PlayerNames([*occupants, *room.members, *(player_id for player_id, _answer in invited)])
    seat_names = names.of_seats(game, room.kind, occupants)
    may_choose = is_host and is_online and room.stage is RoomStage.OPEN and mode.material_option
    offered = material_on_offer(actor, room.sharing_ids) if actor and may_choose else []
    offered += filter(None, [room.material])
    waiting = [player_id for player_id in room.members if not room.seat_of(player_id)]
    fields = option_fields(game, mode, room.options, offered)
    fields += _rule_fields(room) if is_online else []
    return {
        "room": room,
        "game": game,
        "mode": mode,
        "seats": list(zip(room.seats, mode.seat_labels, seat_names, strict=True)),
        "my_seat": room.seat_of(me) if me else None,
        "is_host": is_host,
        "is_member": me in room.members,
        "is_queued": me in room.queue,
        "may_play": actor.role >= Role.PLAYER if actor else not request.ban,
        "queue": [(player_id, names.of(player_id)) for player_id in room.queue],
        "watchers": [(i, names.of(i)) for i in waiting if i not in room.queue],
        "invited": [(names.of(player_id), _(ANSWERS[answer])) for player_id, answer in invited],
        "challengers": [n for s, n in zip(room.seats, seat_names, strict=True) if s.wants_rematch],
        "material_on_offer": hash(frozenset(material.id for material in offered)),
        "fields": fields,
        "stored": json.dumps({field["name"]: str(field["value"]) for field in fields}),
        "live_ticket": topic_tickets.ticket_for(room_topic(room.code)),
        "chat_room": room.code if is_online and me in room.members else "",
    }


def _rule_fields(room: RoomInfo) -> list[dict[str, object]]:
    rules = room.rules
    absences = [(AbsenceRule.FORFEIT, _("They forfeit"))]
    on_absence = AbsenceRule.FORFEIT if rules.is_rated else rules.on_absence
    if not rules.is_rated:
        absences.append((AbsenceRule.SUBSTITUTE, _("A substitute plays")))
        absences.append((AbsenceRule.CANCEL, _("Cancel the match")))
    fields = [
        ("is_public", _("Room"), [(0, _("Private")), (1, _("Public"))], int(rules.is_public)),
        ("is_rated", _("Stakes"), [(0, _("Casual")), (1, _("Rated"))], int(rules.is_rated)),
        ("on_absence", _("If someone stays away"), absences, on_absence),
    ]
    return [
        {"id": name, "name": name, "label": label, "choices": choices, "value": value}
        for name, label, choices, value in fields
    ]

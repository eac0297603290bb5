"""Who does not want to hear from whom."""

from uuid import UUID

from django.db import transaction

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import LookUpNames, player_topic
from fliperama.contracts.chat import ChatChanged, HasBlocked, ListSilenced, SetSilence, Silence
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.chat.models import Mute

MOST_SILENCED = 500


@handles(SetSilence)
def set_silence(request: SetSilence) -> None:
    player_id, other_id = request.actor.player_id, request.other_id
    if other_id == player_id:
        raise Refusal(Reason.YOURSELF)
    if request.silence is not Silence.NONE:
        require_player(other_id)
    with transaction.atomic():
        mine = Mute.objects.filter(player_id=player_id)
        if request.silence is Silence.NONE:
            mine.filter(other_id=other_id).delete()
        elif mine.exclude(other_id=other_id).count() >= MOST_SILENCED:
            raise Refusal(Reason.TOO_MANY)
        else:
            blocks = {"blocks": request.silence is Silence.BLOCKED}
            Mute.objects.update_or_create(blocks, player_id=player_id, other_id=other_id)
        bus.push(player_topic(player_id), ChatChanged())


@handles(ListSilenced)
def list_silenced(request: ListSilenced) -> dict[UUID, Silence]:
    mine = Mute.objects.filter(player_id=request.actor.player_id).order_by("-id")
    return {mute.other_id: Silence.BLOCKED if mute.blocks else Silence.MUTED for mute in mine}


@handles(HasBlocked)
def has_blocked(request: HasBlocked) -> bool:
    return is_blocking(request.player_id, request.other_id)


def is_blocking(player_id: UUID, other_id: UUID) -> bool:
    return Mute.objects.filter(player_id=player_id, other_id=other_id, blocks=True).exists()


def hidden_from(player_id: UUID) -> set[UUID]:
    return set(Mute.objects.filter(player_id=player_id).values_list("other_id", flat=True))


def require_player(player_id: UUID) -> None:
    if not bus.ask(LookUpNames(frozenset({player_id}))):
        raise Refusal(Reason.NO_SUCH_PLAYER)

"""Which extensions of the games' rules each bot has said that it knows."""

from fliperama.bus import handles
from fliperama.contracts.accounts import RequireExtensions, SetExtensions
from fliperama.contracts.messages import Reason, Refusal
from fliperama.services.accounts.models import User


@handles(SetExtensions)
def set_extensions(request: SetExtensions) -> None:
    bot = User.objects.filter(player__id=request.actor.player_id, is_bot=True)
    if not bot.update(extensions=" ".join(sorted(request.extensions))):
        raise Refusal(Reason.NOT_A_BOT)


@handles(RequireExtensions)
def require_extensions(request: RequireExtensions) -> None:
    bots = User.objects.filter(player__id__in=request.player_ids, is_bot=True)
    for known in bots.values_list("extensions", flat=True):
        if unknown := request.extensions - set(known.split()):
            raise Refusal(Reason.UNKNOWN_RULES, ", ".join(sorted(unknown)))

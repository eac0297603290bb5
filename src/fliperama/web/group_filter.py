"""The `?group=ID` parameter, which narrows a leaderboard or a report to one group."""

from uuid import UUID

from fliperama import bus
from fliperama.contracts.groups import ListGroups
from fliperama.contracts.messages import Reason, Refusal
from fliperama.frontend.visitors import WebRequest


def chosen_group(request: WebRequest) -> UUID | None:
    """Whether the viewer may see it is checked when its members are listed."""
    text = request.GET.get("group")
    try:
        return UUID(text) if text else None
    except ValueError:
        raise Refusal(Reason.NO_SUCH_GROUP) from None


def group_choices(request: WebRequest) -> dict[str, object]:
    """The context for `web/_group_filter.html`. An archived group is offered only once chosen."""
    chosen = chosen_group(request)
    known = bus.ask(ListGroups(request.actor)) if request.actor else []
    return {
        "groups": [group for group in known if not group.is_archived or group.id == chosen],
        "group": next((group for group in known if group.id == chosen), None),
    }

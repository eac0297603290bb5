"""Decides whether a visitor is offered the drop zone, on whichever page includes it."""

from django import template
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import AreGuestsAdmitted
from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Refusal
from fliperama.contracts.songs import GetUploadStatus, UploadPolicy, UploadStatus
from fliperama.frontend.outages import WITHOUT
from fliperama.frontend.proxies import is_local
from fliperama.frontend.visitors import WebRequest

NO_GUESTS = translatable("Guests cannot add songs in this arcade. Log in or register first.")
ONLY_LOCAL_GUESTS = translatable(
    "Guests can add songs only on the computer that runs the arcade. Log in or register first."
)
WRONG_ROLE = translatable("Your role in this arcade cannot add songs. Ask an admin.")
QUOTA_USED = translatable("Your quota is used up. Remove some songs, or ask an admin.")

register = template.Library()


@register.simple_tag
def why_no_upload(request: WebRequest, desk: UploadStatus | None) -> str:
    """Empty for someone who may upload. `desk` saves a request, on a page that has it already."""
    actor, is_here = request.actor, is_local(request)
    try:
        desk = desk or bus.ask(GetUploadStatus(actor, is_here))
        if desk.may_upload and actor is None and not bus.ask(AreGuestsAdmitted()):
            return _(NO_GUESTS)
    except Refusal:
        return _(WITHOUT["songs"])
    if desk.may_upload:
        return _(QUOTA_USED) if desk.is_quota_used else ""
    uploaders = desk.quotas.uploaders
    if actor is None or actor.is_guest:
        if uploaders is UploadPolicy.REGISTERED:
            return _(NO_GUESTS)
        if uploaders is UploadPolicy.REGISTERED_AND_LOCAL and not is_here:
            return _(ONLY_LOCAL_GUESTS)
    return _(WRONG_ROLE)

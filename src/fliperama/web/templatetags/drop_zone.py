"""Decides whether a visitor is offered the drop zone, on whichever page includes it."""

from django import template
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import AreGuestsAdmitted
from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Refusal
from fliperama.contracts.songs import GetUploadStatus, UploadPolicy, UploadStatus
from fliperama.frontend.outages import OUTAGE_MESSAGES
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
def why_no_upload(request: WebRequest, upload_status: UploadStatus | None) -> str:
    """Empty for someone who may upload. A page that has the status passes it, to save a request."""
    actor, is_here = request.actor, is_local(request)
    try:
        upload_status = upload_status or bus.ask(GetUploadStatus(actor, is_here))
        if upload_status.may_upload and actor is None and not bus.ask(AreGuestsAdmitted()):
            return _(NO_GUESTS)
    except Refusal:
        return _(OUTAGE_MESSAGES["songs"])
    if upload_status.may_upload:
        return _(QUOTA_USED) if upload_status.is_quota_used else ""
    uploaders = upload_status.quotas.uploaders
    if actor is None or actor.is_guest:
        if uploaders is UploadPolicy.REGISTERED:
            return _(NO_GUESTS)
        if uploaders is UploadPolicy.REGISTERED_AND_LOCAL and not is_here:
            return _(ONLY_LOCAL_GUESTS)
    return _(WRONG_ROLE)

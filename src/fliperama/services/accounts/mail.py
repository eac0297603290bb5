"""Sends the arcade's e-mails."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest

from fliperama.runtime.rate_limits import RateLimiter
from fliperama.services.accounts import limits

logger = logging.getLogger(__name__)


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST)


def send(
    request: HttpRequest, address: str, subject: str, paragraphs: list[str], limit: RateLimiter
) -> bool:
    """False if the mail server failed, or the visitor's IP address has caused too many e-mails.

    An e-mail over the mailbox's `limit` is dropped silently.
    """
    if not limits.MAILS_PER_ADDRESS.try_spend(request.META["REMOTE_ADDR"]):
        return False
    if not limit.try_spend(address):
        return True
    try:
        send_mail(subject, "\n\n".join(paragraphs) + "\n", None, [address])
    except OSError as error:
        logger.warning("The mail server at %s took no e-mail: %s", settings.EMAIL_HOST, error)
        limit.refund(address)
        return False
    return True

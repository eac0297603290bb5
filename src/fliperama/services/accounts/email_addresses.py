"""Gives accounts their e-mail addresses without telling anyone which addresses are taken.

With a mail server, a new address waits until its owner opens a link, and only the e-mail says
whether it is taken. Without one, a taken address has to be refused, so that is rate limited.
"""

from uuid import uuid4

from allauth.account.models import EmailAddress
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from fliperama.runtime import branding
from fliperama.services.accounts import limits, mail
from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX, User
from fliperama.services.accounts.pages.decorators import shareable_url

LINK_LIFETIME_S = 3 * 24 * 3600
SALT = "fliperama.accounts.addresses"


def placeholder() -> str:
    return uuid4().hex + PLACEHOLDER_EMAIL_SUFFIX


@transaction.atomic
def availability_error(request: HttpRequest, address: str, owner: User | None = None) -> str:
    """Why the address cannot be used, or an empty string. For an arcade with no mail server.

    Over the limit a free address is refused as well, so that the answer reveals nothing.
    """
    ip_address, limit = request.META["REMOTE_ADDR"], limits.TAKEN_EMAILS_PER_ADDRESS
    if not limit.try_spend(ip_address):
        return _("Too many addresses were tried from your network. Add yours later, in Settings.")
    if _owner_of(address) not in (None, owner):
        return _("Another account has that e-mail address.")
    limit.refund(ip_address)
    return ""


def assign(user: User, address: str) -> bool:
    """An empty address removes the present one. False if another account has it."""
    address = address or placeholder()
    try:
        with transaction.atomic():
            User.objects.filter(id=user.id).update(email=address, pending_email="")
            EmailAddress.objects.filter(user=user).update(email=address)
    except IntegrityError:
        return False
    return True


def send_confirmation(request: HttpRequest, user: User, address: str) -> bool:
    """One e-mail goes out whether or not the address is taken. False if it could not be sent."""
    User.objects.filter(id=user.id).update(pending_email=address)
    if owner := _owner_of(address):
        paragraphs = [
            _("Someone gave this address for the account %(name)s.") % {"name": user.username},
            _("It stays with your account, %(name)s.") % {"name": owner.username},
            _("If you have forgotten that account's password, choose a new one here:"),
            shareable_url(request, reverse("account_reset_password")),
        ]
    else:
        paragraphs = [
            *confirmation_paragraphs(request, user, address),
            _("It works for 3 days. If that is not your account, ignore this e-mail."),
        ]
    subject = _("Your e-mail address on %(arcade)s") % {"arcade": branding.current().name}
    return mail.send(request, address, subject, paragraphs, limits.CONFIRMATIONS_PER_MAILBOX)


def confirmation_paragraphs(request: HttpRequest, user: User, address: str) -> list[str]:
    token = signing.dumps([user.id, address], salt=SALT)
    return [
        _("Hello, %(name)s. Open this link to confirm your address:") % {"name": user.username},
        shareable_url(request, reverse("confirm_email", args=[token])),
    ]


def user_for_token(token: str) -> User | None:
    """The account whose pending address a link confirms."""
    try:
        user_id, address = signing.loads(token, salt=SALT, max_age=LINK_LIFETIME_S)
    except signing.BadSignature:
        return None
    return User.objects.filter(id=user_id, pending_email=address).first()


def _owner_of(address: str) -> User | None:
    return User.objects.filter(email__iexact=address).first()

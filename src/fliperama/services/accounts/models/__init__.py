"""The tables of `accounts`."""

from fliperama.services.accounts.models.access import AccessPolicy
from fliperama.services.accounts.models.groups import Group, Membership
from fliperama.services.accounts.models.hosting import HostingSettings
from fliperama.services.accounts.models.invitations import InvitationLink
from fliperama.services.accounts.models.moderation import ModerationEntry, ModerationPolicy
from fliperama.services.accounts.models.players import (
    PLACEHOLDER_EMAIL_SUFFIX,
    Login,
    Player,
    Token,
    User,
    login_id,
)
from fliperama.services.accounts.models.sso import SignOnIdentity, SignOnProvider

__all__ = [
    "PLACEHOLDER_EMAIL_SUFFIX",
    "AccessPolicy",
    "Group",
    "HostingSettings",
    "InvitationLink",
    "Login",
    "Membership",
    "ModerationEntry",
    "ModerationPolicy",
    "Player",
    "SignOnIdentity",
    "SignOnProvider",
    "Token",
    "User",
    "login_id",
]

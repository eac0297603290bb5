"""A player is anyone who plays. A user holds the credentials of a player who has registered."""

import secrets
from typing import Any, ClassVar
from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from fliperama.contracts.accounts import MAX_NAME_LENGTH, Actor, Role
from fliperama.runtime.made_up_names import made_up_name
from fliperama.services.accounts import names

PLACEHOLDER_EMAIL_SUFFIX = "@bot.invalid"
"""E-mail addresses must be unique, so an account without one gets a random one ending in this."""
BANNED = models.Q(user__is_active=False) | models.Q(user=None, is_banned_guest=True)
"""Selects the players who are banned."""


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=names.name_key(username or ""))

    def named(self, name: str) -> "User | None":
        return self.filter(name_key=names.name_key(name)).first()

    def admins(self) -> "models.QuerySet[User]":
        return self.filter(role=Role.ADMIN, is_active=True)


class User(AbstractBaseUser):
    username = models.CharField(max_length=names.MAX_LENGTH, unique=True)
    name_key = models.TextField(unique=True)
    """The name normalised by `names.name_key`, so that look-alike names collide."""
    email = models.EmailField(unique=True)
    pending_email = models.EmailField(default="", db_index=True)
    """An address that waits to be confirmed. It may be another account's too."""
    is_active = models.BooleanField(default=True)
    """False while banned."""
    role = models.PositiveSmallIntegerField(default=Role.PLAYER.value, db_index=True)
    is_bot = models.BooleanField(default=False)
    extensions = models.TextField(default="", db_default="")
    """Those of the games' rules that a bot knows, with spaces between them."""

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["email"]

    def save(self, **options: Any) -> None:
        self.name_key = names.name_key(self.username)
        super().save(**options)

    @property
    def mailbox(self) -> str:
        """The e-mail address, or an empty string if it is a placeholder."""
        return "" if self.email.endswith(PLACEHOLDER_EMAIL_SUFFIX) else self.email


class Player(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    guest_name = models.CharField(max_length=names.MAX_LENGTH, default=made_up_name, unique=True)
    """Made up by the arcade. Everyone has one, which is shown whenever their own name is not."""
    user = models.OneToOneField(User, models.CASCADE, null=True)
    display_name = models.CharField(max_length=MAX_NAME_LENGTH, default="", db_default="")
    """What they are called, if not by their unique name. It may be another player's too."""
    display_key = models.TextField(default="", db_default="", db_index=True)
    """The `skeleton` of the display name."""
    display_number = models.PositiveIntegerField(default=0, db_default=0)
    """Tells apart those who share a display key."""
    is_name_held = models.BooleanField(default=False, db_default=False)
    """If true, a GM has chosen the name, and the player cannot change it."""
    is_name_approved = models.BooleanField(default=False, db_default=False)
    silenced_until = models.DateTimeField(null=True)
    made_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    """The GM who made them a full player in a group, and may give out their logins."""
    avatar = models.CharField(max_length=64, default="", db_index=True)
    """A built-in avatar's name, an upload's hash, or "" until the player chooses."""
    created_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(default=timezone.now)
    is_banned_guest = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="merged_guests")
    """A merged guest's row is kept, to name them in matches against their own account."""

    @property
    def is_banned(self) -> bool:
        return not self.user.is_active if self.user else self.is_banned_guest

    @property
    def name(self) -> str:
        is_bot = self.user is not None and self.user.is_bot
        return names.labelled(self.display_name, is_bot) if self.display_name else self.unique_name

    @property
    def unique_name(self) -> str:
        if self.user is None:
            return self.guest_name
        return names.labelled(self.user.username, self.user.is_bot)

    @property
    def role(self) -> Role:
        return Role(self.user.role) if self.user else Role.PLAYER

    def as_actor(self, login_id: str) -> Actor:
        is_bot = self.user is not None and self.user.is_bot
        is_guest = self.user is None
        return Actor(self.id, login_id, self.name, is_guest, self.role, is_bot, self.unique_name)


def login_id() -> str:
    return secrets.token_hex(12)


class Login(models.Model):
    """One browser's login. Deleting this row logs the browser out, whatever its session says."""

    id = models.CharField(primary_key=True, max_length=24, default=login_id)
    player = models.ForeignKey(Player, models.CASCADE, related_name="logins")
    address = models.CharField(max_length=64, default="")
    device = models.CharField(max_length=64, default="")
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now, db_index=True)


class Token(models.Model):
    """An API token. Other services treat its id like a login's id."""

    MAX_NAME_LENGTH = 40

    id = models.CharField(primary_key=True, max_length=24, default=login_id)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    """Updated at most once a minute."""

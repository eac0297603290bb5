"""A player is anyone who plays. A user is the login of a player who has registered."""

from typing import Any, ClassVar
from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from fliperama.services.accounts import names


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=names.name_key(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(max_length=names.LONGEST, unique=True)
    name_key = models.TextField(unique=True)
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)

    objects: ClassVar[Users] = Users()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["email"]

    def save(self, **options: Any) -> None:
        self.name_key = names.name_key(self.username)
        super().save(**options)


class Player(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    guest_name = models.CharField(max_length=names.LONGEST, default=names.guest_name)
    user = models.OneToOneField(User, models.CASCADE, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def name(self) -> str:
        return self.user.username if self.user else self.guest_name

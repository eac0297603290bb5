"""An admin's choices for the arcade as a whole."""

from django.db import models


class HostingSettings(models.Model):
    """There is at most one row. Each empty field means the default."""

    name = models.CharField(max_length=40, default="")
    logo = models.CharField(max_length=64, default="")
    accent = models.CharField(max_length=7, default="")
    welcome = models.TextField(default="")
    terms = models.TextField(default="")
    backup_folder = models.TextField(default="")
    chat_days = models.PositiveIntegerField(null=True)
    replay_days = models.PositiveIntegerField(null=True)
    guest_days = models.PositiveIntegerField(null=True)

    @classmethod
    def current(cls) -> "HostingSettings":
        return cls.objects.first() or cls()

    @classmethod
    def change(cls, **fields: object) -> None:
        cls.objects.update_or_create(id=1, defaults=fields)

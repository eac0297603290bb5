"""Who may come into the arcade."""

from django.db import models

from fliperama.services.accounts.models.players import Player, login_id


class AccessPolicy(models.Model):
    """Whether guests and new accounts are allowed. There is at most one row."""

    admits_guests = models.BooleanField(default=True)
    admits_signups = models.BooleanField(default=True)
    trusts_network = models.BooleanField(default=False, db_default=False)
    """If true, people may choose their own passwords even over plain HTTP."""
    setup_hash = models.CharField(max_length=64, default="")
    """The hash of the token in the link that creates the first admin."""

    @classmethod
    def current(cls) -> "AccessPolicy":
        return cls.objects.first() or cls()

    @classmethod
    def locked(cls) -> "AccessPolicy":
        """Lock the row until the commit. Changes to the policy or to the admins take this lock."""
        return cls.objects.select_for_update().get_or_create(id=1)[0]


class ScreenLink(models.Model):
    """Lets a big screen watch one event. Other services treat its id like a login's id."""

    id = models.CharField(primary_key=True, max_length=24, default=login_id)
    digest = models.CharField(max_length=64, unique=True)
    event = models.CharField(max_length=20)
    title = models.TextField()
    page = models.TextField()
    """The path of the page that shows the event."""
    maker = models.ForeignKey(Player, models.CASCADE, related_name="screen_links")
    expires_at = models.DateTimeField()

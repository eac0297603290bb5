"""Who may come into the arcade."""

from django.db import models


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

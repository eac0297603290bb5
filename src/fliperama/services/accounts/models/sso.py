"""Single sign-on: the OpenID Connect provider, and who each account is there."""

from django.db import models

from fliperama.services.accounts.models.players import User


class SignOnProvider(models.Model):
    """There is at most one row."""

    label = models.CharField(max_length=40, default="")
    issuer = models.CharField(max_length=500, default="")
    client_id = models.CharField(max_length=500, default="")
    encrypted_secret = models.TextField(default="")
    scopes = models.CharField(max_length=500, default="")
    """Those beyond openid, profile and email, with spaces between them."""
    domains = models.JSONField(default=list)
    claim = models.CharField(max_length=200, default="")
    role_values = models.JSONField(default=dict)
    """By the role's name in lower case: the values of the claim that give it."""
    group_values = models.JSONField(default=dict)
    """The same by a group's id."""
    makes_accounts = models.BooleanField(default=True)
    is_on = models.BooleanField(default=False)
    is_only = models.BooleanField(default=False)

    @classmethod
    def current(cls) -> "SignOnProvider":
        return cls.objects.first() or cls(id=1)


class SignOnIdentity(models.Model):
    """A subject is unique only at its issuer, so another provider's can never match it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    has_role_from_claim = models.BooleanField(default=False)
    """If true, the account loses its role when the claim no longer gives it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_identity_an_account"),
        ]

    @classmethod
    def in_use(cls) -> "models.QuerySet[SignOnIdentity]":
        """Those that can log in today."""
        issuers = SignOnProvider.objects.filter(is_on=True).values("issuer")
        return cls.objects.filter(issuer__in=issuers)

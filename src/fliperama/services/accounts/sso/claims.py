"""Reads what the provider says of a person, by the admin's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from django.utils.translation import gettext as _

from fliperama.contracts.accounts import Role
from fliperama.services.accounts.models import SignOnProvider


@dataclass(frozen=True)
class Claims:
    provider: SignOnProvider
    given: Mapping[str, Any]

    @property
    def subject(self) -> str:
        return str(self.given["sub"])

    @property
    def email(self) -> str:
        """Empty unless the provider has verified it."""
        is_verified = str(self.given.get("email_verified")).lower() == "true"
        return str(self.given.get("email") or "").lower() if is_verified else ""

    @property
    def name(self) -> str:
        """Never an address, since other players see it."""
        names = (self.given.get(key) for key in ("preferred_username", "nickname", "name"))
        return next((name for name in names if isinstance(name, str) and "@" not in name), "")

    @property
    def obstacle(self) -> str:
        """Why this person may not come in, if there is a reason."""
        domains = self.provider.domains
        if not domains or self.email.rpartition("@")[2] in domains:
            return ""
        text = _("This needs a verified e-mail address at %(domains)s. Use another account there.")
        return text % {"domains": ", ".join(domains)}

    @property
    def values(self) -> set[str]:
        """Those of the mapped claim. Its name may be a path, as `realm_access.roles` is."""
        name = self.provider.claim
        found = self.given.get(name) or reduce(_inside, name.split("."), self.given)
        listed = found if isinstance(found, list | dict) else [found]
        return {str(value).casefold() for value in listed if value is not None}

    @property
    def role(self) -> Role | None:
        named = self._matching(self.provider.role_values)
        return max((Role[name.upper()] for name in named), default=None)

    @property
    def group_ids(self) -> set[str]:
        return self._matching(self.provider.group_values)

    def _matching(self, mapping: dict[str, list[str]]) -> set[str]:
        values = self.values
        return {key for key, wanted in mapping.items() if values & set(map(str.casefold, wanted))}


def _inside(found: Any, key: str) -> Any:
    return found.get(key) if isinstance(found, Mapping) else None

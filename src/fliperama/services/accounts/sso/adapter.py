"""Gives allauth the admin's provider, and takes over once it has found out who the person is."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from django.http import HttpRequest
from django.utils.translation import gettext as _

from fliperama.services.accounts import totp
from fliperama.services.accounts.models import SignOnProvider
from fliperama.services.accounts.sso import pages
from fliperama.services.accounts.sso.claims import Claims

SCOPES = ["openid", "profile", "email"]


class SignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, **_filters: object) -> list[SocialApp]:
        provider = SignOnProvider.current()
        app = SocialApp(
            provider="openid_connect",
            provider_id=pages.PROVIDER_ID,
            name=provider.label,
            client_id=provider.client_id,
            secret=totp.decrypt(provider.encrypted_secret) if provider.encrypted_secret else "",
            settings={
                "server_url": provider.issuer,
                "scope": SCOPES + provider.scopes.split(),
                "oauth_pkce_enabled": True,
            },
        )
        return [app] if provider.issuer else []

    def pre_social_login(self, request: Any, sociallogin: Any) -> None:
        """Takes over from allauth, which would make or find an account by other rules."""
        data = sociallogin.account.extra_data
        token, info = data.get("id_token", {}), data.get("userinfo", {})
        if not token.get("sub") or info.get("sub", token["sub"]) != token["sub"]:
            response = pages.failure(request, _("The provider did not say who you are."))
        else:
            claims = Claims(SignOnProvider.current(), info | token)
            response = pages.finish(request, claims, sociallogin.state)
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self, request: Any, provider: object, exception: object = None, **_details: object
    ) -> None:
        said = exception or request.GET.get("error_description") or request.GET.get("error", "")
        text = _("The sign-on was cancelled, took too long or failed. Try again.")
        raise ImmediateHttpResponse(pages.failure(request, text, said))

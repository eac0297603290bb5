"""The pages of the services that this process runs."""

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

urlpatterns: list[URLPattern | URLResolver] = []
if "accounts" in settings.CONFIG.parts:
    urlpatterns.append(path("accounts/", include("fliperama.services.accounts.urls")))
if "web" in settings.CONFIG.parts:
    urlpatterns.append(path("", include("fliperama.web.urls")))

handler400 = "fliperama.frontend.errors.bad_request"
handler404 = "fliperama.frontend.errors.not_found"
handler500 = "fliperama.frontend.errors.server_error"

"""What the base template needs on every page."""

from functools import cache

from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from fliperama.contracts.accounts import Role
from fliperama.contracts.game import translatable
from fliperama.frontend import assets
from fliperama.runtime import branding

MENU_PAGES = ("/", "/nights/", "/songs/", "/rooms/", "/watch/", "/tournaments/", "/settings/")
ADMIN_PAGES = (
    ("/accounts/admin/status/", translatable("Status")),
    ("/accounts/admin/", translatable("People")),
    ("/accounts/invitations/", translatable("Invitation links")),
    ("/accounts/screens/", translatable("Big screen links")),
    ("/accounts/admin/sso/", translatable("Single sign-on")),
    ("/moderation/", translatable("Moderation")),
    ("/chat/reports/", translatable("Reported messages")),
    ("/songs/quotas/", translatable("Uploads and quotas")),
    ("/accounts/admin/appearance/", translatable("Appearance")),
    ("/accounts/admin/backups/", translatable("Backups")),
    ("/accounts/admin/old-data/", translatable("Old data")),
    ("/services/", translatable("Services")),
)


def base_context(request: HttpRequest) -> dict[str, object]:
    # After a POST, the request's address is not a page that a link can return to.
    this_page = request.get_full_path() if request.method == "GET" else "/"
    is_account_page = request.path.startswith("/accounts/")
    actor = getattr(request, "actor", None)
    return {
        "this_page": this_page,
        "return_to": request.GET.get("next", "/") if is_account_page else this_page,
        "menu_page": request.path if request.path in MENU_PAGES else "",
        "brand": branding.current(),
        "admin_pages": ADMIN_PAGES if request.path in dict(ADMIN_PAGES) else (),
        "actor": actor,
        "is_staff": actor is not None and actor.role >= Role.GM,
        "is_admin": actor is not None and actor.role is Role.ADMIN,
        "import_map": mark_safe(assets.import_map()),
        "languages": settings.LANGUAGES,
        "script_messages": _script_messages(get_language()),
    }


@cache
def _script_messages(language: str) -> object:
    catalogue = JavaScriptCatalog()
    catalogue.translation = DjangoTranslation(language, domain="djangojs", localedirs=[])
    return catalogue.get_catalog()

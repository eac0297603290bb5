"""A page's title, and the preview that chat apps show for a link to it."""

from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from fliperama.frontend.branding import icon_url
from fliperama.frontend.origins import shared_origin
from fliperama.runtime import branding

register = template.Library()


@register.simple_block_tag(takes_context=True)
def titled(context: Context, content: SafeString) -> SafeString:
    """A chat app fetches a link with no login, so only such a visitor is sent the preview."""
    brand, request = branding.current(), context.get("request")
    title = format_html("<title>{} · {}</title>", content, brand.name)
    if request is None or not hasattr(request, "actor") or context.get("actor"):
        return title
    properties: dict[str, Any] = {
        "site_name": brand.name,
        "title": brand.name if request.path in ("/", "/accounts/login/") else content,
        "description": brand.welcome or _("Play in your browser, with nothing to install."),
        "image": shared_origin(request) + icon_url(512),
        "type": "website",
    }
    return title + format_html_join("", '<meta property="og:{}" content="{}">', properties.items())

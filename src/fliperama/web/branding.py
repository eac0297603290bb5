"""The arcade's own logo, colour and terms, and what puts it on a phone's home screen."""

from functools import lru_cache
from io import BytesIO

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageOps

from fliperama.bus import blobs
from fliperama.frontend import assets
from fliperama.frontend.branding import icon_url
from fliperama.runtime import branding

NIGHT = "#0d0826"
ICON_SIZES = (180, 192, 512)
LOGO_HEIGHT_PX = 128
SAFE_SHARE = 0.66
"""A phone may cut an icon to a circle, which leaves this much of a square logo's width."""

# Their addresses change when they do.
kept_by_browsers = cache_control(public=True, max_age=24 * 3600)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    name = branding.current().name
    icons = [
        {"src": icon_url(size), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, purpose in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    described = {
        "name": name,
        "start_url": "/",
        "display": "standalone",
        "background_color": NIGHT,
        "theme_color": NIGHT,
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@require_safe
@kept_by_browsers
def accent(request: HttpRequest) -> HttpResponse:
    """The high-contrast and colour-blind palettes keep their own."""
    colour = branding.current().accent or "var(--magenta)"
    others = '[data-palette="contrast"], [data-palette="colour-blind"]'
    return HttpResponse(f":root:not({others}) {{ --accent: {colour}; }}\n", "text/css")


@require_safe
@kept_by_browsers
def icon(request: HttpRequest, size: int) -> HttpResponse:
    if size not in ICON_SIZES:
        raise Http404
    return HttpResponse(_icon(branding.current().logo, size), "image/png")


@require_safe
@kept_by_browsers
def logo(request: HttpRequest) -> HttpResponse:
    if not (digest := branding.current().logo):
        raise Http404
    return HttpResponse(_small_logo(digest), "image/webp")


@require_safe
def terms(request: HttpRequest) -> HttpResponse:
    if not branding.current().terms:
        raise Http404
    return render(request, "web/terms.html")


@lru_cache(maxsize=len(ICON_SIZES))
def _icon(digest: str, size: int) -> bytes:
    square = Image.new("RGB", (size, size), NIGHT)
    side = round(size * SAFE_SHARE) if digest else size
    picture = ImageOps.contain(_picture(digest), (side, side))
    square.paste(picture, ((size - picture.width) // 2, (size - picture.height) // 2), picture)
    return _encoded(square, "PNG")


@lru_cache(maxsize=1)
def _small_logo(digest: str) -> bytes:
    return _encoded(
        ImageOps.contain(_picture(digest), (3 * LOGO_HEIGHT_PX, LOGO_HEIGHT_PX)), "WEBP"
    )


def _picture(digest: str) -> Image.Image:
    try:
        data = blobs.get(digest) if digest else assets.sources()["arcade/icon.png"].read_bytes()
    except FileNotFoundError:  # It has just been replaced.
        raise Http404 from None
    return Image.open(BytesIO(data)).convert("RGBA")


def _encoded(picture: Image.Image, file_format: str) -> bytes:
    picture.save(encoded := BytesIO(), file_format)
    return encoded.getvalue()

"""Players' avatars: the built-in drawings, and uploads, which are resized and re-encoded."""

from io import BytesIO
from threading import Lock
from typing import IO
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageOps

from fliperama.bus import blobs
from fliperama.services.accounts.models import Player

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 25_000_000
SIZE_PX = 192
NIGHT, MAGENTA, CYAN, AMBER, MUTED = "#0d0826", "#ff3ea5", "#2de2e6", "#ffc145", "#b9addf"
# Each is a label, a colour, and an SVG path in a 32 by 32 box.
BUILT_IN = {
    "sun": (_("Sun"), AMBER, "M6 16a10 10 0 0 1 20 0zM6 18h20l-1 2H7zM8 22h16l-2 2H10z"),
    "bolt": (_("Bolt"), CYAN, "M19 4 8 18h7l-2 10 11-14h-7z"),
    "robot": (
        _("Robot"),
        MAGENTA,
        "M15 5h2v5h8v15H7V10h8zM11 14v3h3v-3zM18 14v3h3v-3zM11 20v2h10v-2z",
    ),
    "rocket": (
        _("Rocket"),
        CYAN,
        "M16 4q7 6 5 14l4 6h-7l-2 4-2-4H7l4-6q-2-8 5-14zM16 11a2 2 0 0 0 0 4 2 2 0 0 0 0-4z",
    ),
    "cassette": (
        _("Cassette"),
        AMBER,
        "M5 9h22v15h-4l-2-4H11l-2 4H5zM11 12a2 2 0 0 0 0 5h10a2 2 0 0 0 0-5zM12 22h8l1 2H11z",
    ),
    "cat": (_("Cat"), MAGENTA, "M7 6l6 5h6l6-5v14l-9 7-9-7zM10 15l2 4 3-1zM22 15l-2 4-3-1z"),
}
UNKNOWN_PLAYER = (MUTED, "M16 7a5 5 0 0 0 0 10 5 5 0 0 0 0-10zM7 26a9 7 0 0 1 18 0z")

_decoding_lock = Lock()  # The largest picture takes 100 MB while it is open.


def chosen_by(player: Player) -> str:
    return player.avatar or list(BUILT_IN)[player.id.int % len(BUILT_IN)]


def svg(colour: str, path: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
        f'<circle cx="16" cy="16" r="15.25" fill="{NIGHT}" stroke="{colour}" stroke-width="1.5"/>'
        f'<path d="{path}" fill="{colour}" fill-rule="evenodd"/></svg>'
    )


def store(upload: IO[bytes]) -> str:
    """Only the pixels are kept, so a photo does not tell where it was taken."""
    try:
        with _decoding_lock, Image.open(upload, formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
            image.draft("RGB", (2 * SIZE_PX, 2 * SIZE_PX))
            if image.width * image.height > MAX_PIXELS:
                raise ValueError("too many pixels")
            square = ImageOps.fit(image.convert("RGBA"), (SIZE_PX, SIZE_PX))
            ImageOps.exif_transpose(square, in_place=True)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise ValidationError(
            _("Choose a PNG, JPEG, WebP or GIF picture of at most 25 megapixels.")
        ) from None
    square.info.clear()
    encoded = BytesIO()
    square.save(encoded, "WEBP", quality=85)
    return blobs.put(encoded.getvalue())


@require_safe
@cache_control(private=True, max_age=60)
def serve(request: HttpRequest, player_id: UUID) -> HttpResponse:
    player = Player.objects.filter(id=player_id).first()
    name = chosen_by(player) if player else ""
    if name and name not in BUILT_IN:
        return HttpResponse(blobs.get(name), content_type="image/webp")
    shape = BUILT_IN[name][1:] if name else UNKNOWN_PLAYER
    return HttpResponse(svg(*shape), content_type="image/svg+xml")


def change(player: Player, avatar: str) -> None:
    """Also deletes the previous upload, unless another player uses the same picture."""
    old = player.avatar
    Player.objects.filter(id=player.id).update(avatar=avatar)
    if old and old not in BUILT_IN and not Player.objects.filter(avatar=old).exists():
        transaction.on_commit(lambda: blobs.delete(old))

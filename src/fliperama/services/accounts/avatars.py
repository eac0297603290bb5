"""Players' avatars: the built-in drawings, and uploads, which are resized and re-encoded."""

from collections.abc import Callable
from io import BytesIO
from threading import Lock
from typing import IO
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from PIL import Image, ImageOps

from fliperama.bus import blobs, handles
from fliperama.contracts.accounts import PICTURES_PATH, LookUpAvatars
from fliperama.services.accounts import queries
from fliperama.services.accounts.models import Player

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 25_000_000
SIZE_PX = 192
CACHE_S = 365 * 24 * 3600
BUILT_IN = {
    "sun": _("Sun"),
    "bolt": _("Bolt"),
    "robot": _("Robot"),
    "rocket": _("Rocket"),
    "cassette": _("Cassette"),
    "cat": _("Cat"),
}
"""The label of each drawing in `static/arcade/avatars/` that a player may choose."""
UNKNOWN_PLAYER = "unknown"

Resize = Callable[[Image.Image, tuple[int, int]], Image.Image]

_decoding_lock = Lock()  # The largest picture takes 100 MB while it is open.


def chosen_by(player: Player | queries.Profile) -> str:
    return player.avatar or list(BUILT_IN)[player.id.int % len(BUILT_IN)]


def url_of(avatar: str) -> str:
    """The address of a drawing or an upload. What it shows never changes."""
    if avatar in BUILT_IN or avatar == UNKNOWN_PLAYER:
        return f"{settings.STATIC_URL}arcade/avatars/{avatar}.svg"
    return f"{PICTURES_PATH}{avatar}.webp"


@handles(LookUpAvatars)
def look_up_avatars(request: LookUpAvatars) -> dict[UUID, str]:
    found = {each.id: url_of(chosen_by(each)) for each in queries.profiles(request.player_ids)}
    return dict.fromkeys(request.player_ids, url_of(UNKNOWN_PLAYER)) | found


def pixels_of(upload: IO[bytes], size: int, resize: Resize) -> Image.Image:
    """Only the pixels are kept, so a photo does not tell where it was taken."""
    try:
        with _decoding_lock, Image.open(upload, formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
            image.draft("RGB", (2 * size, 2 * size))
            if image.width * image.height > MAX_PIXELS:
                raise ValueError("too many pixels")
            picture = resize(image.convert("RGBA"), (size, size))
            ImageOps.exif_transpose(picture, in_place=True)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise ValidationError(
            _("Choose a PNG, JPEG, WebP or GIF picture of at most 25 megapixels.")
        ) from None
    picture.info.clear()
    return picture


def store(upload: IO[bytes]) -> str:
    square = pixels_of(upload, SIZE_PX, ImageOps.fit)
    encoded = BytesIO()
    square.save(encoded, "WEBP", quality=85)
    return blobs.put(encoded.getvalue())


@require_safe
def serve_upload(request: HttpRequest, digest: str) -> HttpResponse:
    """Serves only a player's current picture: the same store holds private songs and replays."""
    if digest in BUILT_IN or not Player.objects.filter(avatar=digest).exists():
        return HttpResponseNotFound()
    try:
        response = HttpResponse(blobs.get(digest), content_type="image/webp")
    except FileNotFoundError:
        return HttpResponseNotFound()
    # It is private so that no proxy goes on serving a picture that has been deleted.
    patch_cache_control(response, private=True, max_age=CACHE_S, immutable=True)
    return response


def change(player: Player, avatar: str) -> None:
    """Also deletes the previous upload, unless another player uses the same picture."""
    old = player.avatar
    Player.objects.filter(id=player.id).update(avatar=avatar)
    if old and old not in BUILT_IN and not Player.objects.filter(avatar=old).exists():
        transaction.on_commit(lambda: blobs.delete(old))

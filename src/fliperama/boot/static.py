"""Serves static files from compressed copies in the data folder, which an upgrade leaves alone."""

import shutil
from pathlib import Path
from wsgiref.headers import Headers

from django.conf import settings
from servestatic import ServeStaticASGI

from fliperama.boot.asgi_types import AsgiApp
from fliperama.boot.config import Config
from fliperama.boot.static_cache import StaticCache
from fliperama.boot.upgrade import CannotUpgrade
from fliperama.frontend import assets

VERSIONS_KEPT = 3


def in_front_of(pages: AsgiApp, config: Config) -> AsgiApp:
    if {"web", "accounts"}.isdisjoint(config.parts):
        return pages
    files = ServeStaticASGI(
        pages,
        immutable_file_test=lambda path, url: True,
        add_headers_function=_add_headers,
        allow_all_origins=False,
    )
    for version in _install_versions(config.data_dir):
        files.add_files(str(version), prefix=f"/static/{version.name}/")
    return StaticCache(files, assets.url_prefix())


def _add_headers(headers: Headers, path: str, url: str) -> None:
    """Add the security headers that Django gives to pages."""
    headers["X-Content-Type-Options"] = "nosniff"
    if settings.SECURE_HSTS_SECONDS:
        headers["Strict-Transport-Security"] = f"max-age={settings.SECURE_HSTS_SECONDS}"


def _install_versions(data_dir: Path) -> list[Path]:
    """Copy this version's files, unless they are there. Returns the folder of each version kept."""
    try:
        current = assets.write_to(data_dir)
        current.touch()
    except OSError as error:
        raise CannotUpgrade(
            f"Cannot copy the static files to {data_dir} ({error.strerror}). "
            "Put that right, then start again."
        ) from None
    versions = set(current.parent.glob("[0-9a-f]" * len(current.name)))  # Not the host's own.
    earlier = sorted(versions - {current}, key=lambda old: -old.stat().st_mtime)
    for old in earlier[VERSIONS_KEPT - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    return [current, *earlier[: VERSIONS_KEPT - 1]]

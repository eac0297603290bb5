"""Serves static files from compressed copies in the data folder, which an upgrade leaves alone."""

import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

from servestatic import ServeStaticASGI

from fliperama.boot.config import Config
from fliperama.boot.protocol import Receive, Scope, Send
from fliperama.boot.upgrade import CannotUpgrade
from fliperama.frontend import assets

VERSIONS_KEPT = 3

Http = Callable[[Scope, Receive, Send], Awaitable[None]]


def in_front_of(pages: Callable[..., Awaitable[None]], config: Config) -> Http:
    if {"web", "accounts"}.isdisjoint(config.parts):
        return pages
    files: Http = ServeStaticASGI(
        pages,
        root=_stock(config.data_dir),
        prefix="/static/",
        immutable_file_test=lambda path, url: True,
    )
    return files


def _stock(data_dir: Path) -> Path:
    """Returns the folder of the versions. Only the first start of each one copies anything."""
    try:
        current = assets.write_to(data_dir)
        current.touch()
    except OSError as error:
        raise CannotUpgrade(
            f"Cannot copy the static files to {data_dir} ({error.strerror}). "
            "Put that right, then start again."
        ) from None
    earlier = sorted(
        set(current.parent.iterdir()) - {current}, key=lambda old: -old.stat().st_mtime
    )
    for old in earlier[VERSIONS_KEPT - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    return current.parent

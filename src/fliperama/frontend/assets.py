"""Where static files come from, and the address that lets browsers cache them for good."""

import errno
import gzip
import json
from functools import cache
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import brotli

from fliperama.contracts.catalogue import games

FOLDER = Path(__file__).parent
COMPRESSIBLE = (".css", ".js", ".json", ".svg")
BROTLI_QUALITY = 9
"""Qualities 10 and 11 are many times slower, and the first start waits for the compression."""
HTMX = "htmx-2.min.js"


def sources() -> dict[str, Path]:
    """Every file, by its address under the prefix."""
    htmx = find_spec("django_htmx")
    assert htmx is not None
    folders = {
        "arcade": FOLDER / "static" / "arcade",
        **{f"games/{game.id}": game.folder / "static" for game in games().values()},
    }
    return {
        f"htmx/{HTMX}": Path(str(htmx.origin)).parent / "static" / "django_htmx" / HTMX,
        **{
            f"{prefix}/{path.relative_to(folder).as_posix()}": path
            for prefix, folder in folders.items()
            for path in folder.rglob("*")
            if path.is_file()
        },
    }


@cache
def url_prefix() -> str:
    """A URL prefix with a hash of all the files.

    ES modules import each other by relative path, so they must share one prefix.
    """
    return _prefix_for(sources())


def write_to(root: Path) -> Path:
    """Write all the files under `root`, atomically.

    Earlier versions are kept for the pages that are still open.
    """
    target = root / url_prefix().strip("/")
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root) as scratch:
        draft = Path(scratch, "draft")
        copies = {name: _copy(source, draft / name) for name, source in sources().items()}
        if _prefix_for(copies) != url_prefix():
            raise OSError(errno.EAGAIN, "the code was updated meanwhile")
        draft.rename(target)
    return target


def import_map() -> str:
    """Lets a game's scripts import the platform's as `#arcade/...`, in browsers as in Node."""
    return json.dumps({"imports": {"#arcade/": f"{url_prefix()}arcade/"}})


def _prefix_for(files: dict[str, Path]) -> str:
    digest = sha256()
    for name, path in sorted(files.items()):
        with path.open("rb") as file:
            digest.update(name.encode() + file_digest(file, "sha256").digest())
    return f"/static/{digest.hexdigest()[:12]}/"


def _copy(source: Path, copy: Path) -> Path:
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(content := source.read_bytes())
    if copy.suffix in COMPRESSIBLE:
        Path(f"{copy}.gz").write_bytes(gzip.compress(content))
        Path(f"{copy}.br").write_bytes(brotli.compress(content, quality=BROTLI_QUALITY))
    return copy

"""Where static files come from, and the address that lets browsers cache them for good."""

import gzip
import json
import shutil
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from fliperama.contracts.catalogue import games

FOLDER = Path(__file__).parent
COMPRESSIBLE = (".css", ".js", ".json", ".svg")


def folders() -> dict[str, Path]:
    """By the prefix that each is served under."""
    htmx = find_spec("django_htmx")
    assert htmx is not None
    return {
        "arcade": FOLDER / "static" / "arcade",
        "htmx": Path(str(htmx.origin)).parent / "static" / "django_htmx",
        **{f"games/{game.id}": game.folder / "static" for game in games().values()},
    }


@cache
def url_prefix() -> str:
    """Changes when any file does. ES modules import each other by name, so all move together."""
    digest = sha256()
    for folder in folders().values():
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                digest.update(path.name.encode() + path.read_bytes())
    return f"/static/{digest.hexdigest()[:12]}/"


def write_to(root: Path) -> Path:
    """Whole or not at all. Earlier versions stay, for the pages that are still open."""
    target = root / url_prefix().strip("/")
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root) as scratch:
        draft = Path(scratch, "draft")
        for prefix, folder in folders().items():
            shutil.copytree(folder, draft / prefix)
        for path in [path for path in draft.rglob("*") if path.suffix in COMPRESSIBLE]:
            Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes()))
        draft.rename(target)
    return target


def import_map() -> str:
    """Lets a game's scripts import the platform's as `#arcade/...`, in browsers as in Node."""
    return json.dumps({"imports": {"#arcade/": f"{url_prefix()}arcade/"}})

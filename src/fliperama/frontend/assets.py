"""Where static files come from, and the address that lets browsers cache them for good."""

import json
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from fliperama.contracts.catalogue import games

FOLDER = Path(__file__).parent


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


def import_map() -> str:
    """Lets a game's scripts import the platform's as `#arcade/...`, in browsers as in Node."""
    return json.dumps({"imports": {"#arcade/": f"{url_prefix()}arcade/"}})

"""Has a page fetch a match's scripts and styles in advance, while its player waits to be called.

Otherwise a whole round's players would ask for them in the same moment, one import after another.
"""

import posixpath
import re
from functools import cache

from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from fliperama.contracts.catalogue import games
from fliperama.frontend import assets

IMPORT = re.compile(r"""^(?:import|export|\})(?: [^"\n]*from)? "([^"]+\.js)";""", re.MULTILINE)
SCRIPTS = ("arcade/match/play.js", "arcade/accessibility-panel.js")
STYLES = ("arcade/styles/match.css", "arcade/styles/settings.css")
RAID_SCRIPT, RAID_STYLES = "arcade/raid/page.js", (*STYLES, "arcade/raid/raid.css")


@cache
def match_files(*game_ids: str) -> SafeString:
    """A `<link>` for each stylesheet of these games' match pages, and each module they import."""
    scripts = [*SCRIPTS, *(f"games/{game}/game.js" for game in game_ids)]
    styles = [*STYLES, *(f"games/{game}/game.css" for game in game_ids)]
    if any(games()[game].has_cheers for game in game_ids if game in games()):
        scripts, styles = (
            [*scripts, "arcade/match/cheers.js"],
            [*styles, "arcade/styles/cheers.css"],
        )
    return _links(scripts, styles)


@cache
def raid_files(*game_ids: str) -> SafeString:
    """The same for a phone's page in these games' raids."""
    scripts = [n for game in game_ids for n in (RAID_SCRIPT, f"games/{game}/raid/phone.js")]
    styles = [n for game in game_ids for n in (*RAID_STYLES, f"games/{game}/raid/raid.css")]
    return _links(scripts, styles)


def _links(scripts: list[str], stylesheets: list[str]) -> SafeString:
    files, found = assets.sources(), list(scripts)
    for name in found:  # The list grows as imports are found.
        for target in (
            IMPORT.findall(files[name].read_text(encoding="utf-8")) if name in files else ()
        ):
            relative = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            path = target.removeprefix("#") if target.startswith("#") else relative
            if path in files and path not in found:
                found.append(path)
    modules, styles = (
        [(static(name),) for name in names if name in files] for names in (found, stylesheets)
    )
    # A stylesheet for no medium is fetched and not applied. A preload must be used within seconds.
    links = format_html_join("\n", '<link rel="stylesheet" href="{}" media="not all">', styles)
    return links + format_html_join("\n", '<link rel="modulepreload" href="{}">', modules)

"""Has a page fetch the scripts of a match in advance, while its player waits to be called.

Otherwise a whole round's players would ask for them in the same moment, one import after another.
"""

import posixpath
import re
from functools import cache

from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from fliperama.frontend import assets

IMPORT = re.compile(r"""^(?:import|export|\})(?: [^"\n]*from)? "([^"]+\.js)";""", re.MULTILINE)


@cache
def match_files(game_id: str) -> SafeString:
    """A `<link>` for each module that the game's match page imports, directly or not."""
    files, found = assets.sources(), ["arcade/match/play.js", f"games/{game_id}/game.js"]
    for name in found:  # The list grows as imports are found.
        for target in (
            IMPORT.findall(files[name].read_text(encoding="utf-8")) if name in files else ()
        ):
            relative = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            path = target.removeprefix("#") if target.startswith("#") else relative
            if path in files and path not in found:
                found.append(path)
    links = ((static(name),) for name in found if name in files)
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', links)

"""Compares two sets of matches, and says in words where they differ by more than luck."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from fliperama.contracts.analysis import Share
from fliperama.contracts.game import Game
from fliperama.contracts.stats import Performance, PlayerResult
from fliperama.web.exports import Cell, DataTable


@dataclass(frozen=True)
class Comparison:
    table: DataTable
    better: list[str]
    worse: list[str]
    has_enough_data: bool


def shares(game: Game[Any], total: Performance) -> dict[str, tuple[str, Share]]:
    """Return the label and the share of each measure, by the measure's id."""
    count = Counter(total.results)
    contests = count[PlayerResult.WON] + count[PlayerResult.LOST] + count[PlayerResult.DREW]
    wins = {"wins": (_("Matches won"), Share(count[PlayerResult.WON], contests))}
    return wins | {m.id: (_(m.label), m.of(total.tally)) for m in game.analyst.measures}


def compare(
    game: Game[Any],
    table_id: str,
    title: str,
    mine: tuple[str, Performance],
    other: tuple[str, Performance],
) -> Comparison:
    (my_label, my_total), (other_label, other_total) = mine, other
    theirs = shares(game, other_total)
    pairs = [(label, a, theirs[key][1]) for key, (label, a) in shares(game, my_total).items()]
    rows: list[list[Cell]] = [[_("Matches"), my_total.matches, other_total.matches]]
    if my_total.rating or other_total.rating:
        rows.append([_("Rating"), my_total.rating, other_total.rating])
    rows += [[f"{label} (%)", a.percent, b.percent] for label, a, b in pairs]
    columns = {"measure": _("Measure"), "value": my_label, "other_value": other_label}
    return Comparison(
        DataTable(table_id, title, columns, rows),
        better=[_in_words(label, a, b) for label, a, b in pairs if a.exceeds(b)],
        worse=[_in_words(label, a, b) for label, a, b in pairs if b.exceeds(a)],
        has_enough_data=any(a.is_enough and b.is_enough for label, a, b in pairs),
    )


def _in_words(label: str, mine: Share, other: Share) -> str:
    these, those = (number_format(share.percent or 0) for share in (mine, other))
    values = {"measure": label, "these": these, "those": those}
    return _("%(measure)s: %(these)s%%, against %(those)s%%.") % values

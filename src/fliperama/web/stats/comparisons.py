"""Sets one run of matches beside another, and says in words where they really differ."""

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
    sheet: DataTable
    better: list[str]
    worse: list[str]
    has_enough_data: bool


def shares(game: Game[Any], form: Performance) -> dict[str, tuple[str, Share]]:
    """Labelled, by id."""
    contests = sum(
        form.verdicts.get(v, 0) for v in (PlayerResult.WON, PlayerResult.LOST, PlayerResult.DREW)
    )
    wins = {"wins": (_("Matches won"), Share(form.verdicts.get(PlayerResult.WON, 0), contests))}
    return wins | {m.id: (_(m.label), m.of(form.tally)) for m in game.analyst.measures}


def compare(
    game: Game[Any],
    sheet_id: str,
    title: str,
    mine: tuple[str, Performance],
    other: tuple[str, Performance],
) -> Comparison:
    (my_label, my_form), (other_label, other_form) = mine, other
    theirs = shares(game, other_form)
    pairs = [(label, a, theirs[key][1]) for key, (label, a) in shares(game, my_form).items()]
    rows: list[list[Cell]] = [[_("Matches"), my_form.matches, other_form.matches]]
    if my_form.rating or other_form.rating:
        rows.append([_("Rating"), my_form.rating, other_form.rating])
    rows += [[f"{label} (%)", a.percent, b.percent] for label, a, b in pairs]
    columns = {"measure": _("Measure"), "value": my_label, "other_value": other_label}
    return Comparison(
        DataTable(sheet_id, title, columns, rows),
        better=[_in_words(label, a, b) for label, a, b in pairs if a.exceeds(b)],
        worse=[_in_words(label, a, b) for label, a, b in pairs if b.exceeds(a)],
        has_enough_data=any(a.is_enough and b.is_enough for label, a, b in pairs),
    )


def _in_words(label: str, mine: Share, other: Share) -> str:
    these, those = (number_format(share.percent or 0) for share in (mine, other))
    values = {"measure": label, "these": these, "those": those}
    return _("%(measure)s: %(these)s%%, against %(those)s%%.") % values

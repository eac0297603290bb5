"""Describes a night's items and awards in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from fliperama.contracts.catalogue import games
from fliperama.contracts.game import translatable
from fliperama.contracts.tournaments.nights import (
    Award,
    AwardKind,
    FigureRecord,
    ItemPlan,
    ItemStatus,
    RaidPlan,
)
from fliperama.contracts.tournaments.settings import (
    MAX_NAME_LENGTH,
    TournamentFormat,
    TournamentSettings,
)
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.results import figure_in_words
from fliperama.web.tournaments import labels

PHASES = labels.PHASES | {TournamentPhase.OPEN: translatable("Doors open")}
ITEM_STATUSES = {
    ItemStatus.WAITING: translatable("To come"),
    ItemStatus.CURRENT: translatable("Under way"),
    ItemStatus.DONE: translatable("Finished"),
    ItemStatus.SKIPPED: translatable("Skipped"),
}


class Honour(NamedTuple):
    """An award or a record: what it is for, and the value that won it."""

    title: str
    value: str


def outline(plan: ItemPlan) -> str:
    """The game, the format, how long it lasts or how many matches decide, and who plays."""
    if isinstance(plan, RaidPlan):
        count = len(plan.rounds)
        rounds = ngettext("%(count)d round", "%(count)d rounds", count) % {"count": count}
        title = games()[plan.game].title if plan.game in games() else plan.game
        return _joined([title, _("Raid"), rounds][: 2 if count == 1 else 3])
    settings, parts = plan.settings, labels.format_outline(plan.settings)
    if not settings.is_arena and settings.best_of == 1:
        parts.pop()
    if settings.format is TournamentFormat.SWISS and (count := settings.swiss_rounds):
        parts.append(ngettext("%(count)d round", "%(count)d rounds", count) % {"count": count})
    if plan.top:
        parts.append(_("Top %(count)d") % {"count": plan.top})
    return _joined(parts)


def _joined(parts: list[str]) -> str:
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)


def default_name(settings: TournamentSettings) -> str:
    game, kind, _length = labels.format_outline(settings)
    name = _("%(game)s arena") % {"game": game} if settings.is_arena else f"{game}: {kind}"
    return name[:MAX_NAME_LENGTH]


def of_award(award: Award) -> Honour:
    value = {"count": award.value}
    if award.record:
        return of_record(award.record)
    if award.kind is AwardKind.COMEBACK:
        behind = ngettext("from %(count)d match down", "from %(count)d matches down", award.value)
        return Honour(_("Best comeback"), behind % value)
    if award.kind is AwardKind.IMPROVED:
        return Honour(_("Most improved"), _("win rate up by %(count)d points") % value)
    return Honour(_("Longest streak"), _("%(count)d wins in a row") % value)


def of_record(record: FigureRecord) -> Honour:
    figures = games()[record.game].figures if record.game in games() else ()
    for figure in figures:
        if figure.id == record.figure:
            return Honour(_(figure.label), figure_in_words(figure, record.value))
    return Honour(record.figure, str(record.value))

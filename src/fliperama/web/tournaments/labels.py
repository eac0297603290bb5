"""The translatable labels of a tournament's settings, states and rulings."""

from django.utils.translation import gettext as _

from fliperama.contracts.catalogue import games
from fliperama.contracts.game import translatable
from fliperama.contracts.tournaments.settings import (
    EntryMode,
    Seeding,
    TournamentFormat,
    TournamentSettings,
)
from fliperama.contracts.tournaments.state import (
    DecidedBy,
    EntrantStatus,
    LogAction,
    SeriesMatch,
    TournamentPhase,
)
from fliperama.web import options

FORMATS = {
    TournamentFormat.SINGLE: translatable("Single elimination"),
    TournamentFormat.DOUBLE: translatable("Double elimination"),
    TournamentFormat.ROUND_ROBIN: translatable("Round robin"),
    TournamentFormat.SWISS: translatable("Swiss"),
    TournamentFormat.ARENA: translatable("Arena"),
}
ENTRIES = {
    EntryMode.OPEN: translatable("Open to all"),
    EntryMode.INVITATION: translatable("By invitation"),
    EntryMode.PARTY: translatable("Party at one keyboard"),
}
SEEDINGS = {
    Seeding.RATING: translatable("By rating"),
    Seeding.RANDOM: translatable("At random"),
    Seeding.HAND: translatable("By hand"),
}
PHASES = {
    TournamentPhase.OPEN: translatable("Taking entries"),
    TournamentPhase.RUNNING: translatable("Under way"),
    TournamentPhase.PAUSED: translatable("On pause"),
    TournamentPhase.FINISHED: translatable("Finished"),
    TournamentPhase.CANCELLED: translatable("Called off"),
}
STATUSES = {
    EntrantStatus.INVITED: translatable("invited"),
    EntrantStatus.JOINED: translatable("entered"),
    EntrantStatus.CHECKED_IN: translatable("checked in"),
    EntrantStatus.WITHDRAWN: translatable("withdrew"),
    EntrantStatus.DISQUALIFIED: translatable("disqualified"),
    EntrantStatus.ABSENT: translatable("absent"),
}
DECIDED_BY = {
    DecidedBy.PLAYED: translatable("Played out"),
    DecidedBy.BYE: translatable("Bye"),
    DecidedBy.WALKOVER: translatable("Walkover"),
    DecidedBy.NO_SHOW: translatable("No-show"),
    DecidedBy.AWARDED: translatable("Awarded"),
    DecidedBy.FORFEIT: translatable("Forfeit"),
    DecidedBy.VOID: translatable("Not counted"),
}
LOG_MESSAGES = {
    LogAction.STARTED: translatable("The tournament started."),
    LogAction.NOT_STARTED: translatable(
        "Too few had entered by the start time. The GM will start it."
    ),
    LogAction.PAUSED: translatable("The tournament was paused."),
    LogAction.RESUMED: translatable("The tournament was resumed."),
    LogAction.CANCELLED: translatable("The tournament was cancelled."),
    LogAction.MATERIAL_REMOVED: translatable(
        "Its song was removed, so it goes on with a built-in one."
    ),
    LogAction.AWARDED: translatable("The series was awarded to %(name)s."),
    LogAction.CORRECTED: translatable("The result was corrected: %(name)s wins."),
    LogAction.REPLAYED: translatable("It is to be played again."),
    LogAction.DISQUALIFIED: translatable("%(name)s was disqualified."),
    LogAction.WITHDREW: translatable("%(name)s withdrew."),
    LogAction.NO_SHOW: translatable("%(name)s did not turn up, and forfeited."),
    LogAction.JOINED_LATE: translatable("%(name)s came late, and was given a place."),
    LogAction.ROUND_ADDED: translatable("The tournament was given more rounds."),
    LogAction.ROUNDS_CUT: translatable("The tournament was cut short."),
    LogAction.TIME_ADDED: translatable("The arena was given more time."),
    LogAction.BELL: translatable("The bell rang."),
}
_BY_ROUND = translatable("Entrants who go out in the same round share a place.")
TIE_BREAKS = {
    TournamentFormat.SINGLE: _BY_ROUND,
    TournamentFormat.DOUBLE: _BY_ROUND,
    TournamentFormat.ROUND_ROBIN: translatable(
        "Places go by series won. Ties are broken by fewest forfeits, then series won among those tied, then match difference, then score difference, then seed."  # noqa: E501
    ),
    TournamentFormat.SWISS: translatable(
        "Places go by series won, a bye included. Ties are broken by fewest forfeits, then Buchholz (the sum of the opponents' wins), then match difference, then score difference, then seed."  # noqa: E501
    ),
    TournamentFormat.ARENA: translatable(
        "A win is 2 points and a draw 1, doubled after two wins in a row. Ties are broken by wins, then score difference."  # noqa: E501
    ),
}
TIE_BREAK_COLUMNS = {
    TournamentFormat.ROUND_ROBIN: translatable("Among those tied"),
    TournamentFormat.SWISS: translatable("Buchholz"),
}


def ending(match: SeriesMatch) -> str:
    """How a match ended, or that it no longer counts."""
    if match.is_overruled:
        return _("Overruled by the GM")
    if match.winner is None:
        return _("A draw") if match.scores else _("Match cancelled")
    return _(DECIDED_BY[DecidedBy.FORFEIT if match.is_forfeit else DecidedBy.PLAYED])


def best_of(count: int) -> str:
    return _("Best of %(count)d") % {"count": count}


def outline(settings: TournamentSettings) -> list[str]:
    return [*format_outline(settings), _(ENTRIES[settings.entry])]


def format_outline(settings: TournamentSettings) -> list[str]:
    """Return the labels of the game, the format, and the best-of or an arena's length."""
    game = games().get(settings.game)
    minutes = _("%(minutes)d min") % {"minutes": settings.minutes}
    length = minutes if settings.is_arena else best_of(settings.best_of)
    return [game.title if game else settings.game, _(FORMATS[settings.format]), length]


def terms(settings: TournamentSettings) -> list[str]:
    """Return the labels of the settings that `outline` leaves out."""
    game = games().get(settings.game)
    parts = options.describe_options(game.duel, settings.options, settings.material) if game else []
    if not settings.is_party:
        parts.append(_("Rated") if settings.is_rated else _("Casual"))
    if not (settings.is_party or settings.is_arena):
        parts.append(_("%(seconds)d s to press Ready") % {"seconds": settings.no_show_s})
    return parts

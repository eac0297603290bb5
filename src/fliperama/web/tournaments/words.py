"""What the pages call a tournament's settings, states and rulings."""

from django.utils.translation import gettext as _

from fliperama.contracts.catalogue import games
from fliperama.contracts.game import translatable
from fliperama.contracts.tournaments import (
    Act,
    Bout,
    Entry,
    Format,
    How,
    Phase,
    Plan,
    Seeding,
    Status,
)
from fliperama.web import options

FORMATS = {
    Format.SINGLE: translatable("Single elimination"),
    Format.DOUBLE: translatable("Double elimination"),
    Format.ROUND_ROBIN: translatable("Round robin"),
    Format.SWISS: translatable("Swiss"),
}
ENTRIES = {
    Entry.OPEN: translatable("Open to all"),
    Entry.INVITATION: translatable("By invitation"),
    Entry.PARTY: translatable("Party at one keyboard"),
}
SEEDINGS = {
    Seeding.RATING: translatable("By rating"),
    Seeding.RANDOM: translatable("At random"),
    Seeding.HAND: translatable("By hand"),
}
PHASES = {
    Phase.OPEN: translatable("Taking entries"),
    Phase.RUNNING: translatable("Under way"),
    Phase.PAUSED: translatable("On pause"),
    Phase.FINISHED: translatable("Finished"),
    Phase.CANCELLED: translatable("Called off"),
}
STATUSES = {
    Status.INVITED: translatable("invited"),
    Status.JOINED: translatable("entered"),
    Status.CHECKED_IN: translatable("checked in"),
    Status.WITHDRAWN: translatable("withdrew"),
    Status.DISQUALIFIED: translatable("disqualified"),
    Status.ABSENT: translatable("absent"),
}
HOWS = {
    How.PLAYED: translatable("Played out"),
    How.BYE: translatable("Bye"),
    How.WALKOVER: translatable("Walkover"),
    How.NO_SHOW: translatable("No-show"),
    How.AWARDED: translatable("Awarded"),
    How.FORFEIT: translatable("Forfeit"),
}
ACTS = {
    Act.STARTED: translatable("The tournament started."),
    Act.NOT_STARTED: translatable("Too few had entered by the start time. The GM will start it."),
    Act.PAUSED: translatable("The tournament was paused."),
    Act.RESUMED: translatable("The tournament was resumed."),
    Act.CANCELLED: translatable("The tournament was cancelled."),
    Act.SONG_REMOVED: translatable("Its song was removed, so it goes on with a built-in one."),
    Act.AWARDED: translatable("The series was awarded to %(name)s."),
    Act.CORRECTED: translatable("The result was corrected: %(name)s wins."),
    Act.REPLAYED: translatable("It is to be played again."),
    Act.DISQUALIFIED: translatable("%(name)s was disqualified."),
    Act.WITHDREW: translatable("%(name)s withdrew."),
    Act.NO_SHOW: translatable("%(name)s did not turn up, and forfeited."),
}
_BY_ROUND = translatable("Entrants who go out in the same round share a place.")
TIE_BREAKS = {
    Format.SINGLE: _BY_ROUND,
    Format.DOUBLE: _BY_ROUND,
    Format.ROUND_ROBIN: translatable(
        "Places go by series won. Ties are broken by fewest forfeits, then series won among those tied, then match difference, then score difference, then seed."  # noqa: E501
    ),
    Format.SWISS: translatable(
        "Places go by series won, a bye included. Ties are broken by fewest forfeits, then Buchholz (the sum of the opponents' wins), then match difference, then score difference, then seed."  # noqa: E501
    ),
}
TIE_BREAK_COLUMNS = {
    Format.ROUND_ROBIN: translatable("Among those tied"),
    Format.SWISS: translatable("Buchholz"),
}


def ending(bout: Bout) -> str:
    """How a match ended, or that it no longer counts."""
    if bout.is_overruled:
        return _("Overruled by the GM")
    if bout.winner is None:
        return _("A draw") if bout.scores else _("Match cancelled")
    return _(HOWS[How.FORFEIT if bout.is_forfeit else How.PLAYED])


def outline(plan: Plan) -> list[str]:
    game = games().get(plan.game)
    best_of = _("Best of %(count)d") % {"count": plan.best_of}
    title = game.title if game else plan.game
    return [title, _(FORMATS[plan.format]), best_of, _(ENTRIES[plan.entry])]


def terms(plan: Plan) -> list[str]:
    """The rest of what an entrant agrees to."""
    game = games().get(plan.game)
    said = options.terms(game.duel, plan.options, plan.track) if game else []
    if plan.entry is not Entry.PARTY:
        said.append(_("Rated") if plan.is_rated else _("Casual"))
        said.append(_("%(seconds)d s to press Ready") % {"seconds": plan.no_show_s})
    return said

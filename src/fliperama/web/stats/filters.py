"""The forms that read the filters in a page's query string, so that each error has a field."""

from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor, FindPlayers, LookUpNames
from fliperama.contracts.catalogue import games
from fliperama.contracts.stats import (
    GetRecentOpponents,
    HistoryFilter,
    MatchType,
    PlayerResult,
    ai_opponent_id,
)
from fliperama.contracts.tournaments.queries import LookUpTournaments
from fliperama.web.names import bot_name
from fliperama.web.results import result_labels, type_labels

YEARS = range(2000, 3000)
MAX_TEXT_LENGTH = 64

_zones = cache(available_timezones)


class DayField(forms.DateField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, widget=forms.DateInput({"type": "date"}))

    def validate(self, value: date | None) -> None:
        if value and value.year not in YEARS:
            raise forms.ValidationError(_("Give a year from 2000 to 2999."))


class MatchesForm(forms.Form):
    """The filters that the history and statistics pages share."""

    periods: tuple[tuple[str, str], ...] = (("since", "until"),)

    def __init__(self, actor: Actor, query: QueryDict) -> None:
        super().__init__(query)
        self.actor, self.recent = actor, bus.ask(GetRecentOpponents(actor))
        names = bus.ask(LookUpNames(frozenset(self.recent.opponent_ids)))
        self.opponents = {name: who for who, name in names.items()}
        self.fields.update(
            game=_choice(_("Game"), {game.id: game.title for game in games().values()}),
            type=_choice(_("Type"), type_labels()),
            since=DayField(_("From")),
            until=DayField(_("To")),
            zone=_text(_("Time zone"), forms.HiddenInput()),
        )

    def clean_zone(self) -> ZoneInfo:
        name = self.cleaned_data["zone"] or "UTC"
        if name not in _zones():
            self.fields["zone"].widget = forms.TextInput()
            raise forms.ValidationError(_("Give a time zone such as America/Sao_Paulo, or UTC."))
        return ZoneInfo(name)

    def clean(self) -> None:
        for first, last in self.periods:
            since, until = self.cleaned_data.get(first), self.cleaned_data.get(last)
            if since and until and until < since:
                self.add_error(last, _("This is before the first day. Choose a later one."))

    def to_filter(self, first: str = "since", last: str = "until", **more: Any) -> HistoryFilter:
        """Build the filter for a period. Both its days are included, in the viewer's time zone."""
        chosen = self.cleaned_data
        since, until = chosen[first], chosen[last]
        return HistoryFilter(
            since=since and datetime.combine(since, time(), chosen["zone"]),
            before=until and datetime.combine(until + timedelta(days=1), time(), chosen["zone"]),
            game=chosen["game"],
            type=MatchType(chosen["type"]) if chosen["type"] else None,
            **more,
        )

    def query(self) -> str:
        """Return the filter as a query string, for links that keep it."""
        kept = QueryDict(mutable=True)
        kept.update({name: self.data[name] for name in self.fields if self.data.get(name)})
        return kept.urlencode()

    def _opponent(self, name: str) -> UUID | None:
        if not name:
            return None
        suggested = {known.casefold(): who for known, who in self.opponents.items()}
        found = suggested.get(name.casefold()) or bus.ask(FindPlayers(frozenset({name}))).get(name)
        if found is None:
            raise forms.ValidationError(_("Nobody has that name. Check its spelling."))
        if found == self.actor.player_id:
            raise forms.ValidationError(_("That is you. Name someone else."))
        return found


class HistoryForm(MatchesForm):
    def __init__(self, actor: Actor, query: QueryDict) -> None:
        super().__init__(actor, query)
        asked = query.get("tournament", "")
        could_be_a_code = asked.isalnum() and len(asked) <= MAX_TEXT_LENGTH
        codes = [*self.recent.tournaments, *([asked] if could_be_a_code else [])]
        known = tournament_names(codes)
        levels = [(g, level) for g in games().values() for level in (*g.bot_levels, *g.rivals)]
        ais = {bot_name(game, level): ai_opponent_id(level) for game, level in levels}
        self._ais = set(map(str.casefold, ais))
        self.opponents |= {name: ais[name] for name in ais if name not in self.opponents}
        self.fields.update(
            result=_choice(_("Result"), result_labels()),
            opponent=_text(_("Opponent"), forms.TextInput({"list": "opponents"})),
            tournament=_choice(_("Tournament"), {c: known[c] for c in codes if c in known}),
        )
        self.order_fields(["since", "until", "opponent"])

    def clean_opponent(self) -> UUID | None:
        name = self.cleaned_data["opponent"]
        # A tournament numbers its AIs, as in "Easy AI 2". They all count as their level.
        level, _space, number = name.rpartition(" ")
        return self._opponent(level if number.isdigit() and level.casefold() in self._ais else name)

    def clean(self) -> None:
        super().clean()
        chosen = self.cleaned_data
        if chosen.get("tournament") and chosen.get("type") not in (None, "", MatchType.TOURNAMENT):
            self.add_error("type", _("A tournament has only tournament matches. Choose All."))
        elif chosen.get("opponent") and chosen.get("type") in (MatchType.SOLO, MatchType.LOCAL):
            self.add_error("type", _("Matches of this type have no named opponent. Choose All."))

    def history_filter(self) -> HistoryFilter:
        chosen = self.cleaned_data
        result = PlayerResult(chosen["result"]) if chosen["result"] else None
        return self.to_filter(
            opponent_id=chosen["opponent"], result=result, tournament=chosen["tournament"]
        )


class StatisticsForm(MatchesForm):
    periods = (("since", "until"), ("other_since", "other_until"))

    def __init__(self, actor: Actor, query: QueryDict) -> None:
        super().__init__(actor, query)
        titles = [(game.id, game.title) for game in games().values()]
        self.fields.update(
            game=forms.ChoiceField(label=_("Game"), choices=titles),
            other_since=DayField(_("Other period from")),
            other_until=DayField(_("Other period to")),
            rival=_text(_("Rival"), forms.TextInput({"list": "opponents"})),
            assists=forms.ChoiceField(
                label=_("Assists"),
                required=False,
                choices=[("", _("Without assists")), ("with", _("With assists"))],
            ),
        )

    def to_filter(self, first: str = "since", last: str = "until", **more: Any) -> HistoryFilter:
        """Also filter by assists: those matches are easier, so they are never added to the rest."""
        is_assisted = bool(self.cleaned_data["assists"])
        return super().to_filter(first, last, is_assisted=is_assisted, **more)

    def clean_rival(self) -> UUID | None:
        return self._opponent(self.cleaned_data["rival"])


def tournament_names(codes: list[str]) -> dict[str, str]:
    wanted = frozenset(filter(None, codes))
    return bus.ask(LookUpTournaments(wanted)) if wanted else {}


def _choice(label: str, labels: dict[Any, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", _("All")), *labels.items()])


def _text(label: str, widget: forms.Widget) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=MAX_TEXT_LENGTH, widget=widget)

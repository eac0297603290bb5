"""A mode's options as form fields and in words, and back from a form."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import QueryDict
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.game import Game, Mode, Option
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.songs import ListSongs
from fliperama.contracts.tracks import Track
from fliperama.web.songs.labels import full_name


def option_fields(
    game: Game[Any],
    mode: Mode,
    chosen: Mapping[str, int],
    tracks: Sequence[Track] = (),
    is_on_track: bool = False,
) -> list[dict[str, object]]:
    """A form that is about one track has no field for what that decides."""
    return [
        {
            "id": f"{game.id}-{mode.id}-{option.id}",
            "name": option.id,
            "label": _(option.label),
            "choices": [(value, _(label)) for value, label in option.choices.items()],
            "tracks": track_choices(option, tracks),
            "yields": option.yields_to_tracks,
            "value": chosen.get(option.id, option.default),
        }
        for option in mode.options
        if not option.is_earned
        if not (is_on_track and (option.takes_tracks or option.yields_to_tracks))
    ]


def track_choices(option: Option, tracks: Sequence[Track]) -> list[tuple[int, str]]:
    newest = {(t.song_id, t.sheet): t for t in sorted(tracks, key=lambda track: track.id)}
    earlier = _("%(chart)s (earlier version)")
    named = {track.id: earlier % {"chart": full_name(track)} for track in tracks}
    named |= {track.id: full_name(track) for track in newest.values()}
    return list(named.items()) if option.takes_tracks else []


def newest_tracks(actor: Actor, present: Collection[UUID]) -> list[Track]:
    """Published ones, and those of the people present. Older ones are chosen on their pages."""
    with suppress(Refusal):  # Without `songs`, the game's own can still be played.
        return [
            chart.track
            for song in bus.ask(ListSongs(actor)).songs
            if song.is_published or song.owner_id in present
            for chart in song.charts
        ]
    return []


def terms(mode: Mode, chosen: Mapping[str, int], track: Track | None) -> list[str]:
    said = []
    for option in mode.options:
        if track and option.takes_tracks:
            said.append(f"{_(option.label)}: {full_name(track)}")
        elif not option.is_earned and not (track and option.yields_to_tracks):
            label = option.choices.get(chosen.get(option.id, -1))
            said += [f"{_(option.label)}: {_(label)}"] if label else []
    return said


def posted_options(mode: Mode, form: QueryDict) -> dict[str, int]:
    try:
        return {
            option.id: int(str(form[option.id])) for option in mode.options if option.id in form
        }
    except ValueError:
        raise Refusal(RefusalReason.BAD_OPTIONS) from None

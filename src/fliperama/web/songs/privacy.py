"""Keeps a private song's title and notes from those who only have the link of a match on it."""

from django.utils.translation import gettext as _
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.matches import MatchInfo
from fliperama.contracts.merging import players_in
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.songs import GetTrack, MayHearSong
from fliperama.contracts.tracks import Track


def require_song_access(actor: Actor | None, match: MatchInfo) -> None:
    """Its players keep it for good, and a tournament's song was chosen for anyone to hear."""
    fixture = match.fixture
    if fixture.track is None or fixture.tournament:
        return
    has_played = actor is not None and actor.player_id in players_in(match)
    if not has_played and not bus.ask(MayHearSong(actor, fixture.track.song_id)):
        raise Refusal(RefusalReason.NO_SUCH_SONG)


def has_song_access(actor: Actor | None, match: MatchInfo) -> bool:
    """While `songs` cannot be asked, the answer is no."""
    try:
        require_song_access(actor, match)
    except Refusal:
        return False
    return True


def is_out_of_reach(actor: Actor | None, track: Track) -> bool:
    """Removed, or no longer shared. In an outage of `songs` there is no telling, so it is not."""
    try:
        bus.ask(GetTrack(actor, track.id))
    except Refusal as refusal:
        return refusal.reason is RefusalReason.NO_SUCH_SONG
    return False


def without_song(match: MatchInfo) -> MatchInfo:
    """The match as a page may describe it to someone who has no access to its song."""
    track = match.fixture.track
    hidden = track and replace(track, title=_("Private or removed song"), name="", author="")
    return replace(match, fixture=replace(match.fixture, track=hidden))

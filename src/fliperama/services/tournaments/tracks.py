"""Tournaments that play a song from the library."""

import msgspec
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import consumes
from fliperama.contracts.accounts import Actor
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.songs import LendTrack, SongStaged, TracksRemoved
from fliperama.contracts.tournaments import LogAction, TournamentPhase, TournamentSettings
from fliperama.contracts.tracks import Track
from fliperama.services.tournaments import transactions
from fliperama.services.tournaments.models import UNFINISHED, Tournament


def with_track(
    actor: Actor, plan: TournamentSettings, present: Track | None = None
) -> TournamentSettings:
    track_id = find_game(plan.game).duel.track_id(plan.options)
    if track_id is None or (present and present.id == track_id):
        return replace(plan, track=present if track_id else None)
    return replace(plan, track=bus.ask(LendTrack(actor, track_id, frozenset({actor.player_id}))))


def tell_the_library(tournament: Tournament) -> None:
    """Anyone may watch, and so hear, the song of a tournament that has not been cancelled."""
    track = None if tournament.phase == TournamentPhase.CANCELLED else tournament.plan.track
    bus.publish(SongStaged(tournament.code, tournament.revision, track.song_id if track else None))


@consumes(TracksRemoved, "tournaments")
def drop_removed_tracks(event: TracksRemoved) -> None:
    unfinished = Tournament.objects.select_for_update().filter(phase__in=UNFINISHED)
    for tournament in unfinished.filter(settings__track__song_id=event.song_id).order_by("code"):
        drop(tournament)


def drop(tournament: Tournament) -> None:
    """It goes on with the game's usual song."""
    plan = tournament.plan
    options = find_game(plan.game).duel.without_track(plan.options)
    tournament.plan = replace(plan, options=options, track=None)
    tournament.settings = msgspec.to_builtins(tournament.plan)
    transactions.log(tournament, LogAction.SONG_REMOVED)
    transactions.announce(tournament)

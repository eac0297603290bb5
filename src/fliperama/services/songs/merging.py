"""Gives a merged guest's songs and uploads to their account, even past its quota."""

from fliperama.bus import consumes
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.services.songs.models import Job, Song


@consumes(GuestLoggedIn, "songs")
def merge_guest(event: GuestLoggedIn) -> None:
    """Jobs go first, so that a song which one of them is making gets the new owner too."""
    Job.objects.filter(player_id=event.guest_id).update(player_id=event.player_id)
    Song.objects.filter(owner_id=event.guest_id).update(owner_id=event.player_id)

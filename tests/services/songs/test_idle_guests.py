"""Clearing idle guests costs nobody a song."""

from datetime import timedelta

from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox, registry
from fliperama.contracts.songs import FindSongOwners, StartUpload, UploadFileInfo
from fliperama.services.accounts import players
from fliperama.services.accounts.models import Player
from fliperama.services.songs.models import Song
from tests.services.songs.library import stored_song


def left_after_a_year():
    Player.objects.update(seen_at=timezone.now() - timedelta(days=365))
    players.clear_unused_guests()
    outbox.relay()
    return set(Player.objects.values_list("id", flat=True))


def test_an_idle_guest_stays_while_they_have_a_song_or_an_upload(library, guest):
    owner, uploader, _ = guest(), guest(), guest()
    song = stored_song(owner)
    bus.ask(StartUpload(uploader, (UploadFileInfo("a.mp3", 1),), is_local=True))
    assert left_after_a_year() == {owner.player_id, uploader.player_id}
    assert Song.objects.get() == song


def test_no_guest_is_cleared_while_the_library_cannot_be_asked(library, guest, monkeypatch):
    visitor = guest()
    monkeypatch.delitem(registry.handlers, FindSongOwners)
    assert left_after_a_year() == {visitor.player_id}

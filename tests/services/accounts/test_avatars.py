import pytest

from fliperama.bus import blobs
from fliperama.services.accounts import avatars, players
from fliperama.services.accounts.models import Player


def test_a_picture_is_deleted_when_its_last_user_changes_it_or_goes(guest):
    picture = blobs.put(b"a face")
    ids = [guest().player_id, guest().player_id]
    Player.objects.update(avatar=picture)
    first, second = Player.objects.filter(id__in=ids)
    avatars.change(first, "")
    assert blobs.get(picture) == b"a face"
    players.delete(second)
    with pytest.raises(FileNotFoundError):
        blobs.get(picture)

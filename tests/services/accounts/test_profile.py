from datetime import timedelta
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from fliperama import bus
from fliperama.bus import blobs, registry
from fliperama.contracts.accounts import LookUpAvatars, LookUpNames, Role
from fliperama.contracts.stats import FindPlayersWithMatches
from fliperama.frontend import assets
from fliperama.services.accounts import avatars, players
from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX, Player, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import (
    PASSWORD,
    actor_of,
    guest_client,
    logged_in,
    registered,
    sockets_closed,
)

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")


def encoded(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def upload(client, data):
    return client.post("/accounts/profile/picture/", {"picture": SimpleUploadedFile("a.png", data)})


def avatar_of(client):
    return avatar_url(actor_of(client).player_id)


def avatar_url(player_id):
    return bus.ask(LookUpAvatars(frozenset({player_id})))[player_id]


def test_a_player_changes_their_name_to_any_free_one():
    client = registered()
    client_as(Role.PLAYER, "Chicó")
    for refused in ("CHICO\u0301", "<b>", "x" * 25, ""):
        assert client.post("/accounts/profile/name/", {"name": refused}).status_code == 200
    for name in ("JOÃO GRILO", "Grilo"):
        client.post("/accounts/profile/name/", {"name": name})
        assert actor_of(client).name == name
    assert logged_in(login="grilo")


def test_everyone_has_an_avatar_and_may_choose_another():
    client = guest_client()
    pictures = {avatar_url(uuid4())}
    for name in [*avatars.BUILT_IN, "../secret.key"]:
        client.post("/accounts/profile/avatar/", {"avatar": name})
        pictures.add(avatar_of(client))
    files = assets.sources()
    drawings = {files[url.removeprefix(assets.url_prefix())].read_bytes() for url in pictures}
    assert len(drawings) == len(avatars.BUILT_IN) + 1


def test_an_upload_is_cached_for_good_and_served_until_it_is_replaced(django_assert_num_queries):
    client = registered()
    upload(client, encoded(Image.new("RGB", (9, 9))))
    url = avatar_of(client)
    with django_assert_num_queries(2):  # The arcade is open, so the visitor is not identified.
        assert "immutable" in client.get(url)["Cache-Control"]
    client.post("/accounts/profile/avatar/", {"avatar": "cat"})
    gone = client.get(url)
    assert (gone.status_code, gone["Cache-Control"]) == (404, "no-store")


def test_no_other_stored_file_is_served_as_a_picture():
    client = guest_client()
    client.post("/accounts/profile/avatar/", {"avatar": "cat"})
    for name in (blobs.put(b"a private song"), "cat"):
        assert client.get(f"/accounts/pictures/{name}.webp").status_code == 404


def test_an_upload_is_stored_small_upright_and_without_its_metadata():
    client, photo, exif = registered(), Image.new("RGB", (900, 600), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 450, 600))
    exif[0x0112], exif[0x010E] = 6, "at home"
    upload(client, encoded(photo, "JPEG", exif=exif))
    served = client.get(avatar_of(client)).content
    picture = Image.open(BytesIO(served))
    assert (picture.format, picture.size) == ("WEBP", (192, 192))
    assert picture.getpixel((180, 10))[0] > 200
    assert b"at home" not in served


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>",
        lambda: encoded(Image.effect_noise((200, 200), 50))[:500],
        lambda: encoded(Image.new("1", (6000, 6000))),
        lambda: encoded(Image.new("1", (9, 9))) + bytes(avatars.MAX_BYTES),
    ],
    ids=["svg", "cut short", "too many pixels", "too many bytes"],
)
def test_a_bad_upload_is_explained_and_changes_nothing(make):
    assert upload(registered(), make()).context["upload_form"].errors
    assert Player.objects.get().avatar == ""


def test_a_bots_placeholder_address_is_shown_nowhere():
    client = registered()
    User.objects.update(email=f"placeholder{PLACEHOLDER_EMAIL_SUFFIX}")
    assert client.post("/accounts/settings/data/").json()["account"]["email"] is None
    for path in ("/accounts/settings/", "/accounts/settings/email/"):
        page = client.get(path)
        assert (page.status_code, PLACEHOLDER_EMAIL_SUFFIX in page.text) == (200, False)


def test_the_download_has_every_services_data_and_no_password():
    response = registered().post("/accounts/settings/data/")
    assert list(response.json()) == ["account", "stats", "lobby", "tournaments", "chat", "songs"]
    assert response.json()["account"]["email"] == "joao@example.org"
    assert User.objects.get().password not in response.text


@pytest.mark.parametrize("arrive", [registered, guest_client])
def test_a_deleted_player_is_forgotten(arrive, deleted):
    client = arrive()
    player_id = actor_of(client).player_id
    with sockets_closed(client):
        client.post("/accounts/settings/delete/", {"password": PASSWORD})
    assert deleted() == [player_id]
    assert (actor_of(client), bus.ask(LookUpNames(frozenset({player_id})))) == (None, {})
    assert registered()


def test_only_idle_guests_who_never_played_are_cleared(guest, deleted, monkeypatch):
    unused, veteran, _ = guest(), guest(), registered()
    Player.objects.update(seen_at=timezone.now() - timedelta(days=8))
    guest()
    monkeypatch.setitem(
        registry.handlers, FindPlayersWithMatches, lambda _: frozenset({veteran.player_id})
    )
    players.clear_unused_guests()
    assert (deleted(), Player.objects.count()) == ([unused.player_id], 3)

"""What a match on a private song shows to whom, and what its end screen says of the next one."""

import pytest
from django.test import Client

from fliperama.bus import outbox, registry
from fliperama.contracts.accounts import Role
from fliperama.contracts.material import MayViewMaterial
from fliperama.services.accounts import tokens
from fliperama.services.accounts.models import User
from fliperama.services.matches import ai_matches, store
from fliperama.services.matches.models import Match
from fliperama.services.stats import ranking_updates
from fliperama.web.rematch import Rematch
from tests.services.songs.library import NOTES, material_of, open_room, person, stored_song
from tests.services.songs.test_library import SMASHER, room_at
from tests.web.live.pages import fetched
from tests.web.tournaments.driver import create

TITLE = "Love letter"
SECRETS = (TITLE, "Hard 9", "Author", f"[{NOTES[-1][0]},")
REPLAYS = ("/m/{}/watch-replay/", "/m/{}/replay/", "/api/v1/matches/{}/replay")
OTHER_WAYS = (
    *("/m/{}/", "/m/{}/ticket/", "/m/{}/report/", "/m/{}/report.csv", "/m/{}/report.json"),
    *("/api/v1/matches/{}", "/api/v1/matches/{}/report", "/api/v1/matches", "/api/v1/rooms"),
    *("/watch/", "/rooms/", "/history/", "/leaderboards/?game=smasher", "/api/v1/songs"),
)


def start_duel(host, rival, song, play="online"):
    room = open_room(host, play, song=material_of(song).id)
    rival.post(f"{room}join/")
    host.post(f"{room}start/")
    return room, room_at(room).match_id


def finish(match_id):
    match = Match.objects.get(id=match_id)
    fixture = match.info().fixture
    setup = SMASHER.set_up(fixture.mode, fixture.options, (0, 0), match.stored_material())
    store.finish_unseen(match_id, ai_matches.play_bots(SMASHER, setup, 1, ["hard", "easy"]))
    outbox.relay()
    ranking_updates.settle_new_matches()


def with_token(client):
    secret = tokens.make(User.objects.get(username=client.actor.name), "test")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {secret}"
    return client


def ways_that_tell(client, match_id):
    pages = {way: client.get(way.format(match_id)).text for way in (*REPLAYS, *OTHER_WAYS)}
    return {way for way, page in pages.items() if any(secret in page for secret in SECRETS)}


def has_it_all(client, match_id):
    statuses = [client.get(way.format(match_id)).status_code for way in REPLAYS]
    return statuses == [200] * 3 and TITLE in client.get(f"/m/{match_id}/report/").text


@pytest.mark.parametrize("play", ["online", "online:public"])
def test_a_match_s_link_tells_a_stranger_nothing_of_its_private_song(ana, bia, play):
    strangers = [Client(), with_token(person("Gil", Role.GM))]
    _, match_id = start_duel(ana, bia, stored_song(ana.actor, TITLE), play)
    assert [ways_that_tell(who, match_id) for who in strangers] == [set(), set()]
    assert strangers[1].get(f"/m/{match_id}/ticket/").status_code == 404
    assert strangers[1].post(f"/api/v1/matches/{match_id}/ticket?watch=true").status_code == 404
    finish(match_id)
    assert [ways_that_tell(who, match_id) for who in strangers] == [set(), set()]
    assert [Client().get(way.format(match_id)).status_code for way in REPLAYS] == [404] * 3
    report = Client().get(f"/m/{match_id}/report/").text
    assert ("Song: Private or removed song" in report, "Watch replay" in report) == (True, False)


def test_its_players_keep_it_and_others_have_it_while_the_song_is_shared_with_them(ana, bia):
    song, fan, admin = stored_song(ana.actor, TITLE), person("Fan"), person("Ada", Role.ADMIN)
    room, match_id = start_duel(ana, bia, song)
    finish(match_id)
    people = [*map(with_token, (ana, bia, admin, fan)), Client()]
    shown = "".join(ana.get(way.format(match_id)).text for way in (*REPLAYS, *OTHER_WAYS))
    assert [secret for secret in SECRETS if secret not in shown] == []

    def who_has_it():
        return [int(has_it_all(who, match_id)) for who in people]

    fan.post(f"{room}watch/")
    assert who_has_it() == [1, 1, 1, 1, 0]
    for who in (bia, fan):
        who.post(f"{room}leave/")
    assert who_has_it() == [1, 1, 1, 0, 0]
    admin.post(f"/songs/{song.id}/publish/", {"is_published": 1})
    assert who_has_it() == [1, 1, 1, 1, 1]
    ana.post(f"/songs/{song.id}/remove/")
    assert who_has_it() == [1, 1, 1, 0, 0]


def test_coming_to_a_public_room_later_does_not_show_its_last_song(ana, bia):
    room, match_id = start_duel(ana, bia, stored_song(ana.actor, TITLE), "online:public")
    finish(match_id)
    ana.post(f"{room}options/", {"song": 0})
    latecomer = with_token(person("Leo"))
    latecomer.post(f"{room}watch/")
    assert latecomer.get(f"/m/{match_id}/").status_code == 200
    assert ways_that_tell(latecomer, match_id) == set()


def test_without_the_library_only_its_players_have_it(ana, bia, monkeypatch):
    _, match_id = start_duel(ana, bia, stored_song(ana.actor, TITLE))
    finish(match_id)
    monkeypatch.delitem(registry.handlers, MayViewMaterial)
    assert has_it_all(with_token(bia), match_id)
    assert ways_that_tell(Client(), match_id) == set()
    assert Client().get(f"/m/{match_id}/replay/").status_code == 503


def test_a_tournament_s_match_is_open_to_all(ana):
    gm = person("Gil", Role.GM)
    url = create(
        gm, game="smasher", **{"smasher-song": material_of(stored_song(gm.actor, TITLE)).id}
    )
    for who, step in ((gm, "join"), (ana, "join"), (gm, "start"), (gm, "ready"), (ana, "ready")):
        who.post(f"{url}{step}/")
    outbox.relay()
    finish(match_id := Match.objects.get().id)
    assert has_it_all(Client(), match_id)


def end_screens(client, room, match_id):
    """As it is first drawn, and as it follows the room."""
    part = Rematch(room.split("/")[2], match_id)
    return [client.get(f"/m/{match_id}/").text, fetched(part, client.actor)]


def test_the_end_screen_says_that_a_rematch_is_on_another_song_since_this_one_is_gone(ana, bia):
    song = stored_song(ana.actor)
    room, match_id = start_duel(ana, bia, song)
    finish(match_id)
    assert not any("is different" in page for page in end_screens(bia, room, match_id))
    bia.post(f"{room}rematch/")
    ana.post(f"/songs/{song.id}/remove/")
    assert not any(seat.wants_rematch for seat in room_at(room).seats)
    for page in end_screens(bia, room, match_id):
        assert "This song has been removed" in page
        assert f"<bdi>Song: {SMASHER.duel.material_option.choices[0]}</bdi>" in page


def test_the_end_screen_names_what_the_host_has_changed(ana, bia):
    room, match_id = start_duel(ana, bia, stored_song(ana.actor))
    finish(match_id)
    ana.post(f"{room}options/", {"song": material_of(stored_song(ana.actor, "<Next>")).id})
    for page in end_screens(bia, room, match_id):
        assert ("<bdi>Song: &lt;Next&gt; · Hard 9" in page, "removed" in page) == (True, False)

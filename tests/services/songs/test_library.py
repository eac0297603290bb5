"""Who hears which song, and what happens when one is changed, played or removed."""

import pytest
from asgiref.sync import async_to_sync
from django.test import Client

from fliperama import bus
from fliperama.bus import blobs, outbox, registry
from fliperama.contracts.accounts import GuestLoggedIn, PlayerDeleted, Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.charts import audio_path
from fliperama.contracts.lobby import GetRoom, RoomStage
from fliperama.contracts.messages import Refusal
from fliperama.contracts.replay import play_back, read_replay
from fliperama.contracts.songs import PIECE_BYTES, ListSongs
from fliperama.contracts.stats import GetBoard
from fliperama.services.matches import ai_matches, checkpoint_batches, store
from fliperama.services.matches.match_state import MatchState
from fliperama.services.matches.models import Match
from fliperama.services.songs import file_store
from fliperama.services.songs.models import Job, Song
from fliperama.services.stats import ranking_updates
from tests.services.songs.library import NOTES, material_of, open_room, person, stored_song
from tests.services.stats.results import deliver
from tests.web.tournaments.driver import SETTINGS, create, info

SMASHER = find_game("smasher")


def room_at(url):
    outbox.relay()
    return bus.ask(GetRoom(url.split("/")[2]))


def titles(client, **query):
    return [row["song"].title for row in client.get("/songs/", query).context["rows"]]


def fight(client, material):
    """The hard AI takes the player's seat, on the match that `matches` has set up."""
    match = Match.objects.get(id=room_at(open_room(client, "solo", song=material.id)).match_id)
    fixture = match.info().fixture
    setup = SMASHER.set_up(fixture.mode, fixture.options, (0,), match.stored_material())
    store.finish_unseen(match.id, ai_matches.play_bots(SMASHER, setup, 1, ["hard"]))
    outbox.relay()
    ranking_updates.settle_new_matches()
    return match.id


def board_of(client, material):
    rankings = client.get(f"/songs/{material.source_id}/?chart={material.id}").context["rankings"]
    return [entry.name for entry in rankings[0].entries]


@async_to_sync
async def body_of(response):
    return b"".join([piece async for piece in response])


def test_a_private_song_is_heard_in_its_uploader_s_room_and_by_all_once_published(ana, bia):
    song = stored_song(ana.actor)
    assert titles(bia) == []
    room = open_room(ana)
    bia.post(f"{room}join/")
    assert titles(bia) == ["Title"]
    bia.post(f"{room}leave/")
    assert titles(bia) == []
    admin = person("Admin", Role.ADMIN)
    assert (titles(admin), titles(admin, show="private")) == ([], ["Title"])
    admin.post(f"/songs/{song.id}/publish/", {"is_published": 1})
    assert titles(bia) == titles(Client()) == ["Title"]


def test_watching_someone_s_room_does_not_show_them_your_songs(ana, bia):
    stored_song(ana.actor)
    ana.post(f"{open_room(bia)}watch/")
    assert titles(bia) == []


def test_a_borrowed_song_is_played_alone_or_with_its_uploader_and_goes_no_further(ana, bia):
    material, hers = material_of(stored_song(ana.actor)), open_room(bia)
    bia.post(f"{open_room(ana)}watch/")
    assert room_at(open_room(bia, "solo", song=material.id)).material == material
    online = {"play": "online", "mode": "duel", "song": material.id}
    assert bia.post("/games/smasher/rooms/", online).status_code == 403
    assert bia.post(f"{hers}options/", {"song": material.id}).status_code == 403
    ana.post(f"{hers}join/")
    assert bia.post(f"{hers}options/", {"song": material.id}).status_code == 204


def test_a_room_keeps_the_song_that_it_was_lent_and_no_other(ana, bia):
    lent, _ = stored_song(ana.actor, "Lent"), stored_song(ana.actor, "Kept")
    room = open_room(ana, song=material_of(lent).id)
    bia.post(f"{room}join/")
    ana.post(f"{room}leave/")
    assert titles(bia) == ["Lent"]
    assert "Lent · Hard 9</option>" in bia.get(room).text


def test_a_room_says_that_its_chart_has_a_newer_version(ana):
    song = stored_song(ana.actor)
    room = open_room(ana, song=material_of(song).id)
    before = ana.get(room)
    assert "earlier version" not in before.text
    ana.post(f"/songs/{song.id}/change/", {"title": "Title", "offset_ms": 30})
    after = ana.get(room)
    assert " selected>Title · Hard 9 (earlier version)</option>" in after.text
    assert ">Title · Hard 9</option>" in after.text
    assert after.context["panel"].markup.version != before.context["panel"].markup.version


def test_a_public_room_shares_the_song_that_its_host_chose_and_no_other(ana, bia):
    chosen, _ = stored_song(ana.actor, "Chosen"), stored_song(ana.actor, "Kept")
    guests = material_of(stored_song(bia.actor, "Brought"))
    room = open_room(ana, "online:public")
    bia.post(f"{room}join/")
    assert (titles(ana), titles(bia)) == (["Kept", "Chosen"], ["Brought"])
    assert ana.post(f"{room}options/", {"song": guests.id}).status_code == 404
    assert ana.post(f"{room}options/", {"song": material_of(chosen).id}).status_code == 204
    assert titles(bia) == ["Brought", "Chosen"]
    closing = {"song": material_of(chosen).id, "is_public": 0}
    assert ana.post(f"{room}options/", closing).status_code == 204
    assert (titles(ana), titles(bia)) == (["Kept", "Chosen"], ["Brought", "Chosen"])


def test_a_room_cannot_go_public_with_a_song_that_a_guest_has_lent(ana, bia):
    own, lent = material_of(stored_song(ana.actor)).id, material_of(stored_song(bia.actor)).id
    room = open_room(ana)
    bia.post(f"{room}join/")
    assert ana.post(f"{room}options/", {"song": lent}).status_code == 204
    assert ana.post(f"{room}options/", {"song": lent, "is_public": 1}).status_code == 403
    assert ana.post(f"{room}options/", {"song": own, "is_public": 1}).status_code == 204


def test_an_admin_is_pointed_to_the_songs_that_wait_to_be_published(ana):
    stored_song(ana.actor)
    link = 'href="?show=private"'
    assert link in person("Admin", Role.ADMIN).get("/songs/").text
    assert link not in ana.get("/songs/").text


@pytest.mark.postgresql
def test_search_ignores_case_and_accents_and_the_list_sorts_and_pages(ana, monkeypatch):
    stored_song(ana.actor, "Zebra", "Ângela", bpm=90, length_ms=3)
    stored_song(ana.actor, "água 100%", "Zé", bpm=180, length_ms=2, folded_authors="stepper")
    stored_song(ana.actor, "M:ar", "Bia", bpm=120, length_ms=1)
    searches = {"AGUA ze": ["água 100%"], "%": ["água 100%"], "Stepper": ["água 100%"], "x\0": []}
    searches["mar"] = ["M:ar"]
    assert {q: titles(ana, q=q) for q in searches} == searches
    orders = {"newest": "MáZ", "title": "áMZ", "artist": "ZMá", "tempo": "ZMá", "length": "MáZ"}
    assert {o: "".join(title[0] for title in titles(ana, order=o)) for o in orders} == orders
    monkeypatch.setattr("fliperama.services.songs.library.SONGS_PER_PAGE", 2)
    assert titles(ana, order="nonsense", page=9) == ["Zebra"]


def test_a_pack_is_published_or_removed_in_one_go(ana, bia):
    ids, admin = [stored_song(ana.actor, title).id for title in "ABC"], person("Admin", Role.ADMIN)
    assert "Added by <bdi data-person>Ana</bdi>" in admin.get("/songs/?show=private").text
    admin.post("/songs/publish/", {"songs": ids[:2]})
    assert titles(bia) == ["B", "A"]
    ana.post("/songs/remove/", {"songs": f"{ids[0]} 999999 {ids[2]}"})
    assert (titles(ana), ana.post("/songs/remove/").status_code) == (["B"], 400)


def test_a_browser_s_copy_of_the_audio_is_good_only_while_the_song_is_theirs_to_hear(ana, bia):
    path = audio_path(stored_song(ana.actor).audio)
    first = ana.get(path)
    assert "no-cache" in first["Cache-Control"]
    again = [who.get(path, headers={"If-None-Match": first["ETag"]}) for who in (ana, bia)]
    assert [response.status_code for response in again] == [304, 404]


def test_audio_is_served_whole_or_in_any_range(ana):
    song = stored_song(ana.actor, media_type="audio/wav")
    whole = b"".join(file_store.read_pieces(song.pieces))
    assert body_of(ana.get(audio_path(song.audio))) == whole
    for first, last in ((0, 0), (PIECE_BYTES - 3, PIECE_BYTES + 3), (PIECE_BYTES, ""), (5, 10**9)):
        response = ana.get(audio_path(song.audio), headers={"Range": f"bytes={first}-{last}"})
        wanted = whole[first : None if last == "" else last + 1]
        assert (response.status_code, body_of(response)) == (206, wanted)
        assert response["Content-Range"] == f"bytes {first}-{first + len(wanted) - 1}/{len(whole)}"
    past = ana.get(audio_path(song.audio), headers={"Range": f"bytes={len(whole)}-"})
    assert past.status_code == 416


def test_old_scores_and_replays_stay_true_when_a_chart_is_changed_or_removed(ana):
    song = stored_song(ana.actor)
    old = material_of(song)
    match_id = fight(ana, old)
    ana.post(f"/songs/{song.id}/change/", {"title": "Renamed"})
    assert material_of(song).id == old.id
    ana.post(f"/songs/{song.id}/change/", {"title": "Renamed", "offset_ms": -40})
    new = material_of(song)
    assert (new.id != old.id, new.digest) == (True, old.digest)
    assert (board_of(ana, old), board_of(ana, new)) == (["Ana"], [])
    preview = ana.get(f"/songs/{song.id}/preview/").json()
    assert preview["notes"] == [[ms - 40, lane] for ms, lane in NOTES]
    ana.post(f"/songs/{song.id}/remove/")
    game, replay = read_replay(ana.get(f"/m/{match_id}/replay/").content)
    assert game.rules.start(replay.setup, replay.seed).notes == NOTES
    assert play_back(game, replay) == replay.result
    assert "Song: Title · Hard 9" in ana.get("/history/").text


def test_a_result_offers_a_retry_only_while_its_song_is_there(ana):
    song = stored_song(ana.actor)
    path = f"/m/{fight(ana, material_of(song))}/"
    assert ">Retry<" in ana.get(path).text
    ana.post(f"/songs/{song.id}/remove/")
    page = ana.get(path).text
    assert (">Retry<" in page, "This song has been removed" in page) == (False, True)


def test_checkpoints_leave_the_material_out_and_a_restored_match_has_it_again(ana):
    match_id = room_at(open_room(ana, "solo", song=material_of(stored_song(ana.actor)).id)).match_id

    class Writer:
        async def save(self, row):
            rows.append(row)

    rows, match = [], MatchState(store.load(match_id), Writer())
    match.resume(missing=())
    match.referee.state, _ = SMASHER.rules.advance(match.referee.state, [], [NOTES[1][0]])
    for _ in range(2):
        async_to_sync(match.save)(0, False)
        checkpoint_batches.save(rows[-1:])
        assert str(NOTES[-1][0]).encode() not in rows[-1].checkpoint
        before, match = match.referee.state, MatchState(store.load(match_id), Writer())
        assert match.referee.state == before
    assert (before.notes, before.runs[0].misses) == (NOTES, 1)
    assert SMASHER.rules.start(match._take_checkpoint()[0].setup, 1).notes == NOTES


def test_a_private_song_s_leaderboard_is_private(ana, bia):
    material = material_of(stored_song(ana.actor))
    fight(ana, material)
    board = SMASHER.analyst.boards_of(material)[0].id
    for material_id, reason in ((material.id, "no_such_song"), (None, "bad_options")):
        with pytest.raises(Refusal, match=reason):
            bus.ask(GetBoard(bia.actor, "smasher", board, material_id))


@pytest.mark.parametrize(
    "fields",
    [
        {"title": " "},
        {"title": "x" * 201},
        {"artist": "\x07"},
        {"offset_ms": 2001},
        {"offset_ms": "soon"},
        {"bpm": "nan"},
        {"bpm": 401},
        {"taps_ms": "1 2 3"},
        {"taps_ms": "4 3 2 1"},
    ],
)
def test_a_bad_change_is_refused_whole(ana, fields):
    song = stored_song(ana.actor, is_imported=False)
    response = ana.post(f"/songs/{song.id}/change/", {"title": "New", "offset_ms": 5} | fields)
    assert response.status_code == 400
    assert (Song.objects.values_list("title", "version").get(), Job.objects.count()) == (
        ("Title", 1),
        0,
    )


def test_a_tournament_lets_everyone_hear_its_song_but_not_take_it(ana):
    gm = person("Gil", Role.GM)
    own, borrowed = stored_song(gm.actor), stored_song(ana.actor)
    gm.post(f"{open_room(ana)}watch/")
    plan = SETTINGS | {"game": "smasher", "smasher-song": material_of(borrowed).id}
    assert gm.post(f"/tournaments/new/?material={plan['smasher-song']}", plan).status_code == 400
    plan["smasher-song"] = material_of(own).id
    for fate in ("refused", "cancelled"):
        if fate == "refused":
            assert gm.post("/tournaments/new/", plan | {"name": "\x07"}).status_code == 400
        else:
            gm.post(f"{create(gm, **plan)}cancel/")
        outbox.relay()
        assert Client().get(audio_path(own.audio)).status_code == 404, fate
    url = create(gm, **plan)
    outbox.relay()
    assert "Song: Title · Hard 9" in Client().get(url).text
    assert Client().get(audio_path(own.audio)).status_code == 200
    assert Client().get(f"/songs/{own.id}/").status_code == 404
    for client in (gm, ana):
        client.post(f"{url}join/")
    gm.post(f"{url}start/")
    for client in (gm, ana):
        client.post(f"{url}ready/")
    outbox.relay()
    assert Match.objects.get().stored_material()["notes"] == [list(note) for note in NOTES]


def test_rooms_and_tournaments_go_back_to_a_built_in_song_when_theirs_is_removed(library):
    gm = person("Gil", Role.GM)
    material = material_of(stored_song(gm.actor))
    room = open_room(gm, song=material.id)
    url = create(gm, game="smasher", **{"smasher-song": material.id})
    assert room_at(room).material == info(url).summary.settings.material == material
    gm.post(f"/songs/{material.source_id}/remove/")
    for terms in (room_at(room), info(url).summary.settings):
        assert (terms.material, terms.options["song"]) == (None, 0)


def test_a_match_whose_chart_has_just_gone_is_refused_and_its_room_stays_usable(ana):
    material = material_of(stored_song(ana.actor))
    room = open_room(ana, "ai:easy", song=material.id)
    blobs.delete(material.digest)
    assert (room_at(room).stage, room_at(room).material) == (RoomStage.OPEN, None)


def test_without_the_service_a_room_still_offers_and_plays_its_songs(ana, monkeypatch):
    material = material_of(stored_song(ana.actor))
    room = open_room(ana, song=material.id)
    monkeypatch.delitem(registry.handlers, ListSongs)
    assert "Chrome Tide" in ana.get(room).text
    ana.post(f"{room}bot/1/", {"level": "easy"})
    ana.post(f"{room}start/")
    match = Match.objects.get(id=room_at(room).match_id)
    assert match.stored_material()["notes"] == [list(note) for note in NOTES]
    assert ana.get("/songs/").status_code == 503


def test_a_guest_keeps_their_songs_and_a_forgotten_player_leaves_only_the_published(ana, guest):
    visitor = guest()
    stored_song(visitor, "Private")
    deliver(GuestLoggedIn(visitor.player_id, ana.actor.player_id))
    assert titles(ana, show="mine") == ["Private"]
    public = stored_song(ana.actor, "Public", is_published=True)
    deliver(PlayerDeleted(ana.actor.player_id))
    file_store.sweep()
    assert list(Song.objects.values_list("title", "owner_id")) == [("Public", None)]
    assert set(blobs.digests()) == {*public.pieces, material_of(public).digest}

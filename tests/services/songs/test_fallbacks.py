"""The MP3 copy of an Ogg song, for browsers that cannot decode Ogg."""

import io
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import soundfile
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.charts import audio_path
from fliperama.contracts.songs import GetSong, GetUploadStatus, RemoveSong
from fliperama.services.songs import jobs, mp3_fallbacks, saving
from fliperama.services.songs.models import FallbackCopy, Job, Song
from tests.services.songs.library import (
    drums,
    leftovers,
    run_jobs,
    send,
    stepfile,
    stored_song,
    upload,
)
from tests.services.songs.test_library import body_of


def ogg_song(client, audio=None):
    """As it was stored before all songs became MP3."""
    audio, store = audio or drums(file_format="OGG"), saving.store

    def store_as_it_came(job, made, keep):
        Path(made.folder, "audio").write_bytes(audio)
        return store(job, made, keep)

    with patch.object(saving, "store", store_as_it_came):
        (result,) = upload(client, {"a.sm": stepfile(music="a.ogg"), "a.ogg": audio})
    Song.objects.filter(id=result.song_id).update(media_type="audio/ogg")
    return Song.objects.get(id=result.song_id)


def ask(client, song, **headers):
    return client.get(f"{audio_path(song.audio)}?fallback", headers=headers)


def copied(client, song):
    assert ask(client, song).status_code == 202
    run_jobs()
    return ask(client, song)


def test_a_copy_is_made_once_when_first_asked_for_and_changes_nothing_else(ana):
    song = ogg_song(ana)

    def shown():
        original = ana.get(audio_path(song.audio))
        seen = bus.ask(GetSong(ana.actor, song.id)), bus.ask(GetUploadStatus(ana.actor))
        return seen, original["Content-Type"], body_of(original)

    before = shown()
    assert jobs.claim() is None
    assert [ask(ana, song).status_code for _ in range(3)] == [202] * 3
    assert Job.objects.filter(song=song).count() == 1
    assert shown() == before
    run_jobs()
    copy = ask(ana, song)
    info = soundfile.info(io.BytesIO(whole := body_of(copy)))
    assert (copy["Content-Type"], info.format) == ("audio/mpeg", "MP3")
    assert round(1000 * info.duration) == song.length_ms
    assert body_of(ask(ana, song, Range="bytes=0-1")) == whole[:2]
    assert shown() == before
    assert jobs.claim() is None


def test_a_copy_is_for_those_who_may_hear_the_song_and_goes_with_it(ana, bia):
    song = ogg_song(ana)
    assert [ask(who, song).status_code for who in (bia, Client())] == [404, 404]
    assert jobs.claim() is None
    cached = {"If-None-Match": copied(ana, song)["ETag"]}
    assert [ask(who, song, **cached).status_code for who in (ana, bia)] == [304, 404]
    bus.ask(RemoveSong(ana.actor, song.id))
    assert (ask(ana, song).status_code, leftovers()) == (404, [])


def test_a_song_that_is_removed_while_it_is_copied_leaves_nothing(ana):
    ask(ana, song := ogg_song(ana))
    job = jobs.claim()
    assert job.song == song
    bus.ask(RemoveSong(ana.actor, song.id))
    jobs.work(job)
    assert leftovers() == []


def test_songs_with_the_same_audio_share_a_copy_which_is_made_again_if_its_song_goes(ana, bia):
    audio = drums(file_format="OGG")
    hers, twin = ogg_song(ana, audio), ogg_song(bia, audio)
    copied(ana, hers)
    assert ask(bia, twin).status_code == 200
    bus.ask(RemoveSong(ana.actor, hers.id))
    assert copied(bia, twin).status_code == 200


def test_the_oldest_copy_makes_way_and_is_made_again_when_wanted(ana, monkeypatch):
    first, second, third = (ogg_song(ana, drums(file_format="OGG", seed=n)) for n in range(3))
    whole = body_of(copied(ana, first))
    monkeypatch.setattr(mp3_fallbacks, "MAX_TOTAL_BYTES", 2 * len(whole))
    pieces = FallbackCopy.objects.get().pieces
    copied(ana, second)
    copied(ana, third)
    assert {copy.song for copy in FallbackCopy.objects.all()} == {second, third}
    assert set(blobs.digests()).isdisjoint(pieces)
    assert body_of(copied(ana, first)) == whole


def test_a_copy_that_failed_is_reported_and_tried_again_later(ana):
    song = stored_song(ana.actor, media_type="audio/ogg")
    assert copied(ana, song).status_code == 422
    assert jobs.claim() is None
    Job.objects.update(touched_at=timezone.now() - timedelta(minutes=2))
    assert ask(ana, song).status_code == 202


def test_other_formats_need_no_copy(ana):
    response = ask(ana, stored_song(ana.actor, media_type="audio/wav"))
    assert (response.status_code, response["Content-Type"]) == (200, "audio/wav")
    assert jobs.claim() is None


def test_copies_do_not_wait_for_uploads_and_are_made_one_at_a_time(ana):
    send(ana, {"a.wav": drums()})
    songs = [stored_song(ana.actor, media_type="audio/ogg") for _ in range(2)]
    for song in songs:
        ask(ana, song)
    assert jobs.claim(copies_only=True).song == songs[0]
    assert jobs.claim(copies_only=True) is None

"""From the drop zone's requests, through a real worker process, to the library."""

import errno
import os
import re
import sys
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.accounts import Role
from fliperama.contracts.charts import read_chart
from fliperama.contracts.song_faults import SongFault
from fliperama.contracts.songs import MB, PIECE_BYTES, GetSong
from fliperama.services.songs import file_store, job_attempt, jobs, uploads, worker_runner
from fliperama.services.songs.importers.limits import MAX_UPLOAD_BYTES
from fliperama.services.songs.models import Job, Song
from tests.services.songs.library import (
    announce,
    drums,
    leftovers,
    person,
    results_of,
    run_jobs,
    send,
    send_piece,
    stepfile,
    upload,
    zipped,
)

# The real worker, but for a song that takes the whole process down, or holds it up for ever.
FRAGILE_WORKER = """
import os, runpy, time
from fliperama.services.songs.analysis import audio
decode = audio.decode
def fragile(path, progress):
    if path.read_bytes().endswith(b"fatal"):
        {fate}
    return decode(path, progress)
audio.decode = fragile
runpy.run_module("fliperama.services.songs.worker", run_name="__main__")
"""


def notes_of(client, song_id, chart=0):
    material = bus.ask(GetSong(client.actor, song_id)).song.charts[chart].material
    return read_chart(material, blobs.get(material.digest))[0].notes


def pack_of(*sounds):
    songs = {f"Pack/{n}/SONG.WAV": sound for n, sound in enumerate(sounds)}
    return zipped(songs | {f"Pack/{n}/a.sm": stepfile(f"Song {n}") for n in range(len(sounds))})


def set_quotas(**quotas):
    usual = {"uploaders": 0, "songs_per_player": 9, "mb_per_player": 99, "mb_in_all": 99}
    admin = person("Admin", Role.ADMIN)
    assert admin.post("/songs/quotas/", usual | quotas).status_code == 302
    return admin


def test_audio_becomes_four_charts_on_its_beat_and_leads_to_its_page(ana):
    url = send(ana, {"My <song>.wav": drums(20)})
    assert "Waiting for its turn" in ana.get(url).text
    run_jobs()
    page = ana.get(url, follow=True)
    song = page.context["song"]
    assert (song.title, round(song.bpm), song.is_published) == ("My <song>", 120, False)
    assert "My &lt;song&gt;" in page.text
    assert [name for _, name in page.context["charts"]] == ["Easy", "Medium", "Hard", "Expert"]
    assert all(abs((ms + 125) % 250 - 125) <= 10 for ms, _ in notes_of(ana, song.id, 2))


def test_a_chart_keeps_its_times_its_credit_and_says_what_was_left_out(ana):
    (found,) = upload(ana, {"a.sm": stepfile(), "Song.WAV": drums()})
    times = [250 + 500 * row for row in range(16) if row % 4 != 3]
    assert [ms for ms, _ in notes_of(ana, found.song_id)] == times
    page = ana.get(f"/songs/{found.song_id}/").text
    assert "Chart by <bdi>Stepper</bdi>" in page
    assert "Mines left out: 4." in page


def test_the_worker_is_out_of_reach_of_the_terminals_ctrl_c(ana, monkeypatch):
    """That goes to the server's whole process group."""
    check = f"import os; assert os.getpgrp() != {os.getpgrp()}\n"
    script = check + FRAGILE_WORKER.format(fate="pass")
    monkeypatch.setattr(worker_runner, "WORKER", [sys.executable, "-c", script])
    assert [found.fault for found in upload(ana, {"a.wav": drums()})] == [None]


def test_a_subtitle_tells_a_remix_from_its_original(ana):
    upload(ana, {"a.sm": b"#SUBTITLE:(Club mix);" + stepfile(), "song.wav": drums()})
    assert Song.objects.get().title == "Steps (Club mix)"


def test_a_chart_that_outlasts_its_audio_is_doubted(ana):
    (found,) = upload(ana, {"a.sm": stepfile(), "song.wav": drums(2)})
    assert "The notes go on well after the audio" in ana.get(f"/songs/{found.song_id}/").text


def test_one_bad_song_does_not_sink_a_pack_and_its_cause_is_named(ana):
    url = send(ana, {"pack.smzip": pack_of(drums(), drums()[:44] + bytes(529_200 + 8_820), b"?")})
    run_jobs()
    assert [f.fault for f in results_of(ana, url)] == [
        None,
        SongFault.SILENT,
        SongFault.UNSUPPORTED,
    ]
    assert "Pack/1/a.sm (song.wav)</bdi></b><br>The audio is silent" in ana.get(url).text
    assert [song.title for song in Song.objects.all()] == ["Song 0"]


@pytest.mark.parametrize("fate", ["os._exit(9)", "time.sleep(999)"])
def test_a_song_that_kills_or_hangs_the_worker_is_the_only_one_lost(ana, monkeypatch, fate):
    monkeypatch.setattr(
        worker_runner, "WORKER", [sys.executable, "-c", FRAGILE_WORKER.format(fate=fate)]
    )
    messages_in = worker_runner._messages_in

    def impatient(lines):
        """A hang is given up on at once, but only a hang."""
        for message in messages_in(lines):
            yield message
            if "sleep" in fate and "/1/" in getattr(message, "name", ""):
                monkeypatch.setattr(worker_runner, "MAX_SILENCE_S", 1)
        monkeypatch.setattr(worker_runner, "MAX_SILENCE_S", 180)

    monkeypatch.setattr(worker_runner, "_messages_in", impatient)
    found = upload(ana, {"pack.zip": pack_of(drums(), drums() + b"fatal", drums(seed=1))})
    assert [result.fault for result in found] == [None, SongFault.FAILED, None]


@pytest.mark.parametrize(
    ("sent", "fault"),
    [
        (lambda: {"a.sm": stepfile()}, SongFault.NO_AUDIO),
        (lambda: {"a.flac": drums(file_format="FLAC")[:30_000]}, SongFault.CUT_OFF),
        (lambda: {"a.zip": pack_of(drums())[:-40]}, SongFault.CUT_OFF),
        (lambda: {"notes.docx": b"Dear diary"}, SongFault.UNSUPPORTED),
    ],
)
def test_a_failed_upload_names_its_cause_and_leaves_nothing_behind(ana, sent, fault):
    assert [result.fault for result in upload(ana, sent())] == [fault]
    assert (leftovers(), Song.objects.count()) == ([], 0)


def test_an_upload_cannot_take_another_service_s_file_with_it(ana):
    replay = blobs.put(b'{"format": 1}')
    upload(ana, {"replay.json": b'{"format": 1}'})
    assert leftovers() == [replay]


def test_a_full_disk_is_reported_and_leaves_nothing_behind(ana, monkeypatch):
    def refuse(data):
        raise OSError(errno.ENOSPC, "No space left on device")

    url = send(ana, {"a.wav": drums()})
    monkeypatch.setattr(blobs, "put", refuse)
    run_jobs()
    assert ([result.fault for result in results_of(ana, url)], leftovers()) == (
        [SongFault.NO_ROOM],
        [],
    )


def test_the_same_file_twice_is_stored_once_and_goes_with_its_last_owner(ana, bia):
    files_sent = {"a.sm": stepfile(), "song.wav": drums(20)}
    (first,) = upload(ana, files_sent)
    stored = sorted(blobs.digests())
    (again,), (hers,) = upload(ana, files_sent), upload(bia, files_sent)
    assert (again.is_duplicate, again.song_id) == (True, first.song_id)
    assert (hers.is_duplicate, sorted(blobs.digests())) == (False, stored)
    ana.post(f"/songs/{first.song_id}/remove/")
    assert sorted(blobs.digests()) == stored
    bia.post(f"/songs/{hers.song_id}/remove/")
    assert leftovers() == []


def test_another_process_carries_a_job_on_from_the_song_at_which_one_died(ana, monkeypatch):
    url, save_result = (
        send(ana, {"pack.zip": pack_of(drums(), drums(seed=1))}),
        job_attempt.JobAttempt._save_result,
    )

    def die_after(self, message):
        save_result(self, message)
        raise SystemExit

    with monkeypatch.context() as patched, pytest.raises(SystemExit):  # noqa: PT012
        patched.setattr(job_attempt.JobAttempt, "_save_result", die_after)
        jobs.work(dead := jobs.claim())
    assert jobs.claim() is None
    Job.objects.update(touched_at=timezone.now() - jobs.CLAIM_LIFETIME)
    heir = jobs.claim()
    jobs.work(dead)  # It wakes up, and is not listened to.
    assert len(results_of(ana, url)) == 1
    jobs.work(heir)
    assert [(f.name, f.is_duplicate) for f in results_of(ana, url)] == [
        ("Song 0", False),
        ("Song 1", False),
    ]


def test_a_player_has_one_job_at_a_time_so_others_need_not_wait(ana, bia):
    for client in (ana, ana, bia):
        send(client, {"a.wav": b"1"})
    claimed = [job.player_id for job in iter(jobs.claim, None)]
    assert claimed == [ana.actor.player_id, bia.actor.player_id]


def test_a_cancelled_or_abandoned_upload_leaves_nothing_behind(ana, settings):
    cancelled = send(ana, {"a.wav": drums()})
    claimed = jobs.claim()
    ana.post(f"{cancelled}cancel/")
    jobs.work(claimed)
    abandoned = announce(ana, {"b.wav": 2 * PIECE_BYTES}).json()["url"]
    send_piece(ana, abandoned, 0, bytes(PIECE_BYTES))
    (settings.SCRATCH_DIR / "of-a-killed-process").mkdir()
    Job.objects.update(touched_at=timezone.now() - uploads.UPLOAD_TIMEOUT - timedelta(seconds=1))
    for periodic_job in (uploads.clear_old_jobs, file_store.sweep_some_files, jobs.clear_scratch):
        periodic_job()
    assert (leftovers(), Song.objects.count()) == ([], 0)


def test_pieces_must_be_those_that_were_announced(ana, bia):
    url = announce(ana, {"a.wav": PIECE_BYTES + 3}).json()["url"]
    tries = [(1, b"1234"), (2, b"123"), (0, b"123"), (10**30, b""), (1, b"123"), (1, b"123")]
    statuses = [send_piece(ana, url, *piece).status_code for piece in (*tries, (1, b"321"))]
    assert statuses == [400, 400, 400, 400, 204, 204, 400]
    assert send_piece(bia, url, 0, bytes(PIECE_BYTES)).status_code == 404
    assert ana.post(f"{url}finish/").status_code == 400
    for body in (b"[]", b"{", b"\xff", b'[{"name": "a", "size": -1}]', b'[{"name": "\\ud800"}]'):
        assert ana.post("/songs/uploads/", body, "application/json").status_code == 400


def test_too_much_is_refused_before_a_byte_of_it_is_sent(ana):
    assert announce(ana, {"a.zip": MAX_UPLOAD_BYTES + 1}).status_code == 413
    statuses = [announce(ana, {"a": 1}).status_code for _ in range(6)]
    assert statuses == [200] * 5 + [429]


def test_quotas_count_songs_and_uploads_under_way_but_an_admin_has_only_the_library_s(ana, bia):
    admin = set_quotas(songs_per_player=1, mb_per_player=3, mb_in_all=7)
    found = upload(ana, {"pack.zip": pack_of(drums(), drums(seed=1))})
    assert [result.fault for result in found] == [None, SongFault.OVER_QUOTA]
    assert "past your quota" in announce(ana, {"a": 1}).text
    assert [announce(bia, {"a": 2 * MB}).status_code for _ in range(2)] == [200, 409]
    assert announce(admin, {"a": 6 * MB}).status_code == 200
    assert "has no room" in announce(admin, {"a": 7 * MB}).text


def test_the_library_is_filled_by_bytes_that_have_arrived_and_not_by_promises(
    ana, bia, monkeypatch
):
    monkeypatch.setattr(uploads, "PIECES_PER_QUOTA_CHECK", 1)
    set_quotas(mb_in_all=2)
    urls = {who: announce(who, {"a": 3 * PIECE_BYTES}).json()["url"] for who in (ana, bia)}
    sent = [send_piece(who, urls[who], n, bytes(PIECE_BYTES)) for n in (0, 1) for who in urls]
    assert [response.status_code for response in sent] == [204, 204, 204, 409]


def test_admins_say_who_may_upload(ana):
    people = [Client(), ana, person("Gil", Role.GM), person("Sam", Role.SPECTATOR)]
    admin, allowed = set_quotas(), []
    for uploaders in range(4):
        quotas = {"uploaders": uploaders, "songs_per_player": 9, "mb_per_player": 9, "mb_in_all": 9}
        admin.post("/songs/quotas/", quotas)
        allowed.append([announce(who, {"a": 1}).status_code == 200 for who in (*people, admin)])
        assert ["Choose files" in who.get("/songs/").text for who in people] == allowed[-1][:4]
    assert [[int(may) for may in row] for row in allowed] == [
        [1, 1, 1, 0, 1],
        [0, 1, 1, 0, 1],
        [0, 0, 1, 0, 1],
        [0, 0, 0, 0, 1],
    ]


@pytest.mark.parametrize("change", [{"offset_ms": 30}, {"bpm": 60}])
def test_saving_leads_to_the_new_version_of_the_chart_that_was_open(ana, change):
    (found,) = upload(ana, {"a.wav": drums(20)})
    path = f"/songs/{found.song_id}/"
    hard = ana.get(path).context["charts"][2][0].material.id
    action = re.search(r'id="correction" hx-post="([^"]+)"', ana.get(path, {"chart": hard}).text)[1]
    url = ana.post(action, {"title": "New", **change}).url
    run_jobs()
    page = ana.get(url, follow=True)
    assert (page.context["chart"].version, page.context["chart_name"]) == (2, "Hard")
    assert "BPM" in page.text
    assert "BPM" not in ana.get(path, {"chart": hard}).text


def test_halving_or_tapping_charts_the_song_again_as_a_new_version(ana):
    (found,) = upload(ana, {"a.wav": drums(20)})

    def change(**fields):
        ana.post(f"/songs/{found.song_id}/change/", {"title": "._New", **fields})
        run_jobs()
        detail = bus.ask(GetSong(ana.actor, found.song_id))
        return detail.version, round(detail.song.bpm), detail.offset_ms

    assert change(bpm=60, offset_ms=30) == (2, 60, 30)
    assert all(abs((ms + 95) % 250 - 125) <= 10 for ms, _ in notes_of(ana, found.song_id))
    assert change(taps_ms="2280 2790 3260 3800 4270 4790") == (3, 120, 0)


def test_steps_that_cannot_be_read_give_way_to_automatic_ones_and_the_report_says_so(ana):
    url = send(ana, {"a.zip": zipped({"S/a.dwi": b"#TITLE:A;", "S/a.wav": drums()})})
    run_jobs()
    song = Song.objects.get()
    assert not song.is_imported
    for page in (url, f"/songs/{song.id}/"):
        assert ".dwi files are not supported, so the song is charted from" in ana.get(page).text


def test_the_report_names_every_file_that_was_not_taken(ana, bia):
    song = {"S/a.sm": stepfile(), "S/song.wav": drums(), "S/<b>.png": b""}
    alone, album = (send(ana, {"a.zip": zipped(song | more)}) for more in ({}, {"2.avi": b"?"}))
    run_jobs()
    report = ana.get(album).text
    assert "2.avi</bdi></b><br>The format .avi is not supported. Convert it" in report
    song_page = ana.get(alone).url
    assert all("S/&lt;b&gt;.png" in page for page in (report, ana.get(song_page).text))
    Song.objects.update(is_published=True)
    assert "Files not used" not in bia.get(song_page).text

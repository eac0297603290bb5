"""Small songs for tests, and the ways to get them into the library."""

import io
import json
import zipfile
from uuid import uuid4

import msgspec
import numpy as np
import soundfile
from django.conf import settings
from django.db import transaction

from fliperama import bus
from fliperama.bus import blobs, outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.charts import ChartSet, NoteChart
from fliperama.contracts.songs import PIECE_BYTES, GetJob
from fliperama.services.songs import jobs, saving
from fliperama.services.songs.chart_sets import ChartSummary
from fliperama.services.songs.models import FileReference, Job, Song
from tests.services.accounts.people import client_as

RATE = 22_050
NOTES = tuple((3_000 + 500 * n, n % 3) for n in range(12))
LABEL = ChartSummary("Hard 9", "<Author>", 2, len(NOTES))


def drums(seconds=12.0, bpm=120, file_format="WAV", seed=0):
    """A kick on each beat and a hat between, from a quarter of a second in."""
    noise, time = np.random.default_rng(seed), np.arange(RATE // 5) / RATE
    kick = np.sin(2 * np.pi * 70 * time) * np.exp(-20 * time)
    samples = np.zeros(int(seconds * RATE) + len(time))
    for half, start in enumerate(np.arange(0.25, seconds, 30 / bpm)):
        hat = 0.1 * noise.standard_normal(len(time)) * np.exp(-90 * time)
        samples[round(start * RATE) :][: len(time)] += hat if half % 2 else 0.7 * kick + hat
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format=file_format)
    return file.getvalue()


def stepfile(title="Steps", music="song.wav", rows="1000\n0100\n0001\nM000\n"):
    notes = ",\n".join([rows] * 4)
    return (
        f"#TITLE:{title};#ARTIST:Band;#MUSIC:{music};#OFFSET:-0.25;#BPMS:0=120;\n"
        f"#NOTES:dance-single:Stepper:Easy:2::\n{notes};"
    ).encode()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def person(name, role=Role.PLAYER):
    client = client_as(role, name)
    client.actor = client.get("/songs/").context["actor"]
    return client


def announce(client, sizes):
    files = [{"name": name, "size": size} for name, size in sizes.items()]
    return client.post("/songs/uploads/", json.dumps(files), "application/json")


def send_piece(client, url, number, data):
    return client.post(f"{url}pieces/{number}/", data, "application/octet-stream")


def send(client, files):
    """As the drop zone does. Returns the path of the job, which is then waiting."""
    url = announce(client, {name: len(data) for name, data in files.items()}).json()["url"]
    whole = b"".join(files.values())
    for number, start in enumerate(range(0, len(whole), PIECE_BYTES)):
        assert send_piece(client, url, number, whole[start:][:PIECE_BYTES]).status_code == 204
    assert client.post(f"{url}finish/").status_code == 204
    return url


def run_jobs():
    while job := jobs.claim():
        jobs.work(job)
    outbox.relay()


def upload(client, files):
    """Returns what became of each song."""
    url = send(client, files)
    run_jobs()
    return results_of(client, url)


def results_of(client, url):
    return bus.ask(GetJob(client.actor, Job.objects.get(id=url.split("/")[3]).id)).results


@transaction.atomic
def stored_song(owner, title="Title", artist="", **fields):
    """A song with one chart, made without a worker. Its audio is two pieces of no sound."""
    pieces = [blobs.put(b"song\n" + uuid4().bytes * (PIECE_BYTES // 16)) for _ in range(2)]
    song = Song(owner_id=owner.player_id, pieces=pieces, peaks=pieces[0], audio=uuid4().hex * 2)
    usual = {"size": 2 * PIECE_BYTES, "length_ms": 10_000, "preview_ms": 0, "bpm": 120}
    for name, value in {**usual, "is_imported": True, **fields}.items():
        setattr(song, name, value)
    song.set_names(title, artist)
    chart = NoteChart(uuid4().hex, NOTES, attacks=((5_250, 7_000),), dangers=((6_000, 7_000),))
    chart_set = blobs.put(msgspec.json.encode(ChartSet((chart,), tuple(range(0, 9_000, 500)))))
    saving.add_version(song, chart_set, [LABEL])
    FileReference.objects.bulk_create(FileReference(digest=digest, song=song) for digest in pieces)
    return song


def material_of(song):
    return song.charts.first().material()


def leftovers():
    return [*blobs.digests(), *settings.SCRATCH_DIR.glob("*"), *FileReference.objects.all()]


def open_room(client, play="online", **options):
    mode = "fight" if play == "solo" else "duel"
    return client.post("/games/smasher/rooms/", {"play": play, "mode": mode, **options}).url

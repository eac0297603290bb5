"""Small charts and packs for the readers' tests."""

import io
import zipfile

import pytest

from fliperama.contracts.song_faults import BadSong
from fliperama.services.songs.importers.chart_files import open_chart
from fliperama.services.songs.importers.song_builder import SongBuilder

STAIRS = "1000\n0100\n0010\n0001\n"
TWO_MEASURES = f"{STAIRS},\n{STAIRS}"


def read_chart(name, data):
    builder = SongBuilder()
    open_chart(name, data).read(builder)
    return builder.build()


def sm(tags="", notes=TWO_MEASURES, mode="dance-single", title="Tune", music="tune.ogg"):
    """At 120 BPM, unless `tags` says otherwise."""
    head = f"#TITLE:{title};\n#ARTIST:Band;\n#MUSIC:{music};\n#BPMS:0=120;\n{tags}\n"
    return head + sm_chart(notes, mode)


def sm_chart(notes=STAIRS, mode="dance-single", level="Hard", meter=9):
    return f"#NOTES:\n {mode}:\n Ana:\n {level}:\n {meter}:\n 0,0:\n{notes};\n"


def ssc(tags="", own="", notes=TWO_MEASURES, version="0.83"):
    head = f"#VERSION:{version};\n#TITLE:Newer;\n#MUSIC:tune.ogg;\n#BPMS:0=120;\n{tags}\n"
    return head + ssc_chart(own, notes)


def ssc_chart(own="", notes=STAIRS):
    about = "#STEPSTYPE:dance-single;\n#DIFFICULTY:Easy;\n#METER:2;\n#CREDIT:Bia;"
    return f"#NOTEDATA:;\n{about}\n{own}\n#NOTES:\n{notes};\n"


def osu(hits="64,192,500,1,0\n448,192,1000,1,0", mode=0, keys=4, name="Easy", version=14):
    return (
        f"osu file format v{version}\n\n[General]\nAudioFilename: tune.ogg\nMode: {mode}\n\n"
        f"[Metadata]\nTitle:Re: // Tune\nArtist:Band\nCreator:Caio\nVersion:{name}\n\n"
        f"[Difficulty]\nCircleSize:{keys}\n\n[TimingPoints]\n500,400,4,1,0,100,1,0\n"
        f"700,-50,4,1,0,100,0,0\n\n[HitObjects]\n{hits}\n"
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(info, content, method)
    return data.getvalue()


def read(text):
    return read_chart("chart", text.encode())


def times(text):
    return sorted({ms for ms, _ in read(text).charts[0].notes})


def left_out(text):
    return {omission.detail or omission.what: omission.count for omission in read(text).omissions}


def fault(text):
    with pytest.raises(BadSong) as caught:
        read(text)
    return caught.value.fault

"""Reads a file's title and artist."""

import unicodedata
from contextlib import suppress

from fliperama.contracts.song_faults import BadSong
from fliperama.services.songs.analysis.containers import FileView, open_container
from fliperama.services.songs.analysis.decoder import Decoder

MAX_TAG_LENGTH = 200
MAX_ID3_BYTES = 16 << 20


def tags(decoder: Decoder) -> tuple[str, str]:
    """The title and the artist. A track's own tags count only in Ogg: elsewhere they name it."""
    own = decoder.stream.metadata if decoder.demuxer == "ogg" else decoder.container.metadata
    found: dict[str, str] = {}
    # FFmpeg reads ID3v1 as UTF-8, which it is not. An MP3 has no other tags of its own.
    for source in (_id3v1(decoder.view), {} if decoder.demuxer == "mp3" else own, _id3v2(decoder)):
        found |= {key.lower(): value for key, value in source.items() if value}
    return _clean(found.get("title", "")), _clean(found.get("artist", ""))


def _id3v1(view: FileView) -> dict[str, str]:
    tail = view.tail(128)
    fields = {"title": 3, "artist": 33} if tail.startswith(b"TAG") else {}
    return {key: tail[at : at + 30].split(b"\0")[0].decode("latin-1") for key, at in fields.items()}


def _id3v2(decoder: Decoder) -> dict[str, str]:
    """The decoder is shown only what follows this tag, so the file is opened again for it."""
    whole = FileView(decoder.view.file)
    if whole.bytes_at(0, 3) == b"ID3" and decoder.view.start <= MAX_ID3_BYTES:
        with suppress(BadSong), open_container(decoder.demuxer, whole) as container:
            return dict(container.metadata)
    return {}


def _clean(tag: str) -> str:
    words = " ".join(tag[: 10 * MAX_TAG_LENGTH].split())
    text = "".join(each for each in words if unicodedata.category(each) not in ("Cc", "Cf"))
    return text.strip()[:MAX_TAG_LENGTH].rstrip()

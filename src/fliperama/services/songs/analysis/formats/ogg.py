"""Finds the pages of an Ogg file's Vorbis or Opus stream, and repairs their start and end."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from mmap import mmap

import soundfile

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats.stream import AudioStream, Piece

HEAD = struct.Struct("<5xBqI8xB")
FIRST, LAST = 2, 4
MAX_PAGES = 500_000
CODECS = (b"\x01vorbis", b"OpusHead")
OTHER_CODECS = {b"\x7fFLAC": "Ogg FLAC", b"Speex": "Speex", b"\x80theo": "Theora"}
FAR = 1 << 30
OPUS_RATE = 48_000
MIN_OPUS_PACKET = 120
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


@dataclass(frozen=True, slots=True)
class OggPage:
    flags: int
    position: int
    """In samples, at its end. Headers have 0, and a page on which no packet ends has -1."""
    serial: int
    start: int
    body: int
    end: int


def unwrap(data: mmap, start: int) -> AudioStream:
    pages = list(walk(data, start))
    openings = [(data[p.body : p.body + 8], p.serial) for p in pages if p.flags & FIRST]
    serials = [serial for opening, serial in openings if opening.startswith(CODECS)]
    if pages[-1].end > len(data) and not serials:
        raise BadSong(SongFault.CUT_OFF)
    if not openings:
        raise BadSong(SongFault.AUDIO_DAMAGED)
    if not serials:
        raise BadSong(SongFault.AUDIO_FORMAT, OTHER_CODECS.get(openings[0][0][:5], "Ogg"))
    if len(serials) > 1:
        raise BadSong(SongFault.AUDIO_JOINED)
    pages = [page for page in pages if page.serial == serials[0]]
    if pages[-1].end > len(data):
        raise BadSong(SongFault.CUT_OFF)
    origin = origin_of(data, pages)
    return AudioStream(
        "audio/ogg", [repaired(data, page, origin, page is pages[-1]) for page in pages]
    )


def walk(data: mmap, at: int) -> Iterator[OggPage]:
    for _ in range(MAX_PAGES):
        at = data.find(b"OggS\0", at)
        if at < 0:
            return
        if at + HEAD.size > len(data):
            raise BadSong(SongFault.CUT_OFF)
        flags, position, serial, segments = HEAD.unpack_from(data, at)
        body = at + HEAD.size + segments
        end = body + sum(data[at + HEAD.size : body])
        yield OggPage(flags, position, serial, at, body, end)
        at = end
    raise BadSong(SongFault.AUDIO_DAMAGED)


def origin_of(data: mmap, pages: list[OggPage]) -> int:
    """The first sample's position. Unless it is 0, decoders differ on how much to drop.

    It is not 0 in a song cut from a longer stream. Only decoding tells how many samples the first
    page of sound holds, so libsndfile is shown a file that ends there.
    """
    index = next((index for index, page in enumerate(pages[:-1]) if page.position > 0), 0)
    if not index:
        return 0
    opening = b"".join(data[page.start : page.end] for page in pages[:index])
    opening += rewritten(data, pages[index], pages[index].flags & ~LAST, FAR)
    try:
        info = soundfile.info(io.BytesIO(opening))
    except soundfile.LibsndfileError:
        return 0
    samples: int = info.frames
    if info.subtype == "OPUS":
        skipped = int.from_bytes(data[pages[0].body + 10 : pages[0].body + 12], "little")
        packets = (samples * OPUS_RATE / info.samplerate + skipped) / MIN_OPUS_PACKET
        samples = round(packets) * MIN_OPUS_PACKET
    return pages[index].position - samples if 0 < samples < FAR else 0


def repaired(data: mmap, page: OggPage, origin: int, is_last: bool) -> Piece:
    """Some encoders mark no page as the last, and some mark several."""
    if rewritten(data, page, page.flags, page.position) != data[page.start : page.end]:
        raise BadSong(SongFault.AUDIO_DAMAGED)
    flags = page.flags & ~LAST | LAST * is_last
    position = page.position - origin if 0 < page.position < 1 << 62 else page.position
    if (flags, position) == (page.flags, page.position):
        return range(page.start, page.end)
    return rewritten(data, page, flags, position)


def rewritten(data: mmap, page: OggPage, flags: int, position: int) -> bytes:
    """The page with these fields. Its checksum is zlib's, mirrored and not inverted."""
    head = struct.pack("<5sBq", b"OggS", flags, position) + data[page.start + 14 : page.start + 22]
    rest = data[page.start + 26 : page.end]
    crc = zlib.crc32((head + bytes(4) + rest).translate(MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return head + crc.to_bytes(4).translate(MIRRORED) + rest

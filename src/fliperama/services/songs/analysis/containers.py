"""Opens a stranger's file with one of the FFmpeg demuxers that are named here, and no other.

FFmpeg is never left to guess the format, and is given no path. So it cannot be led to a playlist,
a second file or a network protocol.
"""

import io
import re
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn

import av
from av.container import InputContainer

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.mp3_header import MAX_FRAME_BYTES
from fliperama.services.songs.analysis.signatures import DEMUXERS, OTHER_FORMATS

# Each is the name of a decoder. Without this list, FFmpeg would also decode a video's pictures.
DECODERS = (
    *("mp3float", "mp2", "mp2float", "aac", "vorbis", "opus", "flac", "alac", "ac3", "eac3"),
    *("wmav1", "wmav2", "wmapro", "wmalossless", "adpcm_ms", "adpcm_ima_wav"),
    *("pcm_u8", "pcm_s8", "pcm_alaw", "pcm_mulaw"),
    *(f"pcm_{kind}{end}" for kind in ("s16", "s24", "s32", "f32", "f64") for end in ("le", "be")),
)
OPTIONS = {
    "format_whitelist": ",".join(DEMUXERS),
    "codec_whitelist": ",".join(DECODERS),
    "protocol_whitelist": "none",
}
MAX_ID3_TAGS = 16
MAX_JUNK = 1 << 20
JUNK_STEP = 60_000
"""The MP3 demuxer looks only a little further than this for the first frame."""
MAX_BOXES = 16
MIN_FRAME_RUN = 3
"""So many frames in a row are unlikely to be chance."""
UNKNOWN_SIZE = 0x7FFF_0000
"""A recorder that cannot go back to write a WAV's size leaves at least this, or 0."""
SIZE_SLACK = 1024
"""Some programs count a WAV's header twice."""
OGG_HEAD_BYTES, MAX_OGG_PAGE_BYTES = 27, 65_307
ASF_SIZE = re.compile(rb"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11.{32}(.{8})", re.DOTALL)
"""The file's size, in its File Properties object."""


class FileView(io.RawIOBase):
    """A file from `start` on, with no name, and with a position of its own."""

    def __init__(self, file: io.BufferedReader, start: int = 0) -> None:
        self.file, self.start, self.position = file, start, 0
        self.size = file.seek(0, io.SEEK_END) - start
        self.has_run_out = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self.bytes_at(self.position, len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        self.has_run_out |= not data
        return len(data)

    def bytes_at(self, at: int, count: int) -> bytes:
        if at >= self.size:
            return b""
        self.file.seek(self.start + at)
        return self.file.read(count)

    def tail(self, count: int) -> bytes:
        return self.bytes_at(max(0, self.size - count), count)


def identify(file: io.BufferedReader) -> tuple[str, FileView]:
    """The demuxer for the file's content, and what to show it. Raises `BadSong`."""
    if not FileView(file).size:
        raise BadSong(SongFault.EMPTY_FILE)
    view = FileView(file, _end_of_id3(file))
    head = view.bytes_at(0, 16)
    if not head:
        raise BadSong(SongFault.CUT_OFF)
    for name, signature in OTHER_FORMATS.items():
        if re.match(signature, head, re.DOTALL):
            raise BadSong(SongFault.AUDIO_FORMAT, name)
    for demuxer, signature in DEMUXERS.items():
        if re.match(signature, head, re.DOTALL):
            if _is_cut_off(demuxer, view):
                raise BadSong(SongFault.CUT_OFF)
            return demuxer, view
    return "mp3", _after_junk(view)


def open_container(demuxer: str, view: FileView) -> InputContainer:
    """Raises `BadSong`."""
    view.seek(0)
    try:
        return av.open(
            view,
            "r",
            format=demuxer,
            container_options=dict(OPTIONS),
            metadata_errors="replace",
            io_open=_refuse_second_file,
        )
    except av.FFmpegError:
        raise BadSong(SongFault.CUT_OFF if view.has_run_out else SongFault.AUDIO_DAMAGED) from None


def _refuse_second_file(url: str, flags: int, options: dict[str, str]) -> NoReturn:
    raise BadSong(SongFault.UNSUPPORTED)


def _end_of_id3(file: io.BufferedReader) -> int:
    """Taggers put ID3v2 in front of any format."""
    view, at = FileView(file), 0
    for _ in range(MAX_ID3_TAGS):
        head = view.bytes_at(at, 10)
        if len(head) < 10 or not head.startswith(b"ID3"):
            break
        has_footer = head[5] & 0x10
        at += sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))
        at += 20 if has_footer else 10
    return at


def _after_junk(view: FileView) -> FileView:
    """Only an MP3 may start with bytes that mean nothing."""
    for skipped in range(0, min(view.size, MAX_JUNK), JUNK_STEP):
        rest = FileView(view.file, view.start + skipped)
        with suppress(BadSong, av.FFmpegError), open_container("mp3", rest) as container:
            frames = [bytes(packet) for packet in islice(container.demux(), MIN_FRAME_RUN)]
            if len(frames) == MIN_FRAME_RUN and all(map(_is_mp3_frame, frames)):
                return rest
    raise BadSong(SongFault.UNSUPPORTED)


def _is_mp3_frame(packet: bytes) -> bool:
    return len(packet) <= MAX_FRAME_BYTES and bool(re.match(DEMUXERS["mp3"], packet))


def _end_of_media_box(view: FileView) -> int:
    """Where an MP4 says that its samples end, or 0. Its index often comes after them."""
    at = 0
    for _ in range(MAX_BOXES):
        head = view.bytes_at(at, 16)
        size = int.from_bytes(head[:4])
        at += int.from_bytes(head[8:]) if size == 1 else size
        if head[4:8] == b"mdat":
            return at
    return 0


def _is_cut_off(demuxer: str, view: FileView) -> bool:
    """For the formats in which FFmpeg takes a missing end for a shorter song, or for damage."""
    if demuxer in ("wav", "aiff"):
        size = int.from_bytes(view.bytes_at(4, 4), "little" if demuxer == "wav" else "big")
        return view.size + SIZE_SLACK < size < UNKNOWN_SIZE
    if demuxer == "asf" and (found := ASF_SIZE.search(view.bytes_at(0, MAX_JUNK))):
        return view.size + SIZE_SLACK < int.from_bytes(found[1], "little") < UNKNOWN_SIZE
    if demuxer == "mov":
        return _end_of_media_box(view) > view.size
    if demuxer == "ogg":
        tail = view.tail(MAX_OGG_PAGE_BYTES)
        if (at := tail.rfind(b"OggS\0")) < 0:
            return False
        body = at + OGG_HEAD_BYTES + sum(tail[at + OGG_HEAD_BYTES - 1 : at + OGG_HEAD_BYTES])
        return body + sum(tail[at + OGG_HEAD_BYTES : body]) > len(tail)
    return False

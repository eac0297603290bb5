"""Reads samples and tags with libsndfile."""

import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

import numpy as np
import soundfile
from numpy.typing import NDArray

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.formats.detection import id3_size
from fliperama.services.songs.analysis.formats.stream import (
    AudioStream,
    Piece,
    SplicedReader,
    check_length,
)

Samples = NDArray[np.float32]

BLOCK = 1 << 16
MIN_RATE, MAX_RATE = 8000, 192_000
MAX_CHANNELS = 8
UNKNOWN_LENGTH = (1 << 63) - 1
MAX_TAG_LENGTH = 200
MAX_ID3_BYTES = 16 << 20
MAX_AMPLITUDE = 2
STDERR = 2
_stderr_lock = Lock()


class Decoder(soundfile.SoundFile):  # type: ignore[misc]
    """A `SoundFile` that reads straight through."""

    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which is slow and fails without a length.
        return False


@contextmanager
def silence_stderr() -> Iterator[None]:
    """libmpg123 writes its remarks straight to stderr, and libsndfile has no switch for that."""
    with _stderr_lock, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        stderr = os.dup(STDERR)
        os.dup2(nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(stderr, STDERR)
            os.close(stderr)


@contextmanager
def open_decoder(splice: SplicedReader) -> Iterator[Decoder]:
    try:
        with silence_stderr():
            decoder = Decoder(splice)
    except soundfile.LibsndfileError:
        raise BadSong(SongFault.AUDIO_DAMAGED) from None
    with decoder:
        if not MIN_RATE <= decoder.samplerate <= MAX_RATE:
            raise BadSong(SongFault.AUDIO_FORMAT, f"{decoder.samplerate} Hz")
        if decoder.channels > MAX_CHANNELS:
            raise BadSong(SongFault.AUDIO_CHANNELS, str(MAX_CHANNELS))
        if decoder.frames != UNKNOWN_LENGTH:
            check_length(decoder.frames, decoder.samplerate)
        yield decoder


def blocks(decoder: Decoder, splice: SplicedReader, promised: int) -> Iterator[Samples]:
    """Each block has a row for each frame and a column for each channel."""
    check_length(promised, decoder.samplerate)
    frames, has_failed = 0, False
    while not has_failed:
        block = np.empty((BLOCK, decoder.channels), np.float32)
        try:
            with silence_stderr():
                count = len(decoder.read(out=block))
        except soundfile.LibsndfileError:
            count, has_failed = decoder.tell() - frames, True
        if count <= 0:
            break
        frames += count
        check_length(frames, decoder.samplerate)
        yield sanitised(block[:count])
    # A failure after all the promised frames is only a trailing tag, and does no harm.
    if frames < promised or (has_failed and not promised):
        raise BadSong(SongFault.CUT_OFF if splice.share_read >= 1 else SongFault.AUDIO_DAMAGED)


def sanitised(samples: Samples) -> Samples:
    """Replaces NaN and clips extreme values, both of which a file of floats can hold."""
    if not -MAX_AMPLITUDE <= samples.min() <= samples.max() <= MAX_AMPLITUDE:
        samples[~np.isfinite(samples)] = 0
        samples.clip(-MAX_AMPLITUDE, MAX_AMPLITUDE, out=samples)
    return samples


def tags(file: io.BufferedReader, stream: AudioStream) -> tuple[str, str]:
    """The title and the artist."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(0, size - 128))
    tail = file.read()
    file.seek(0)
    id3 = range(id3_size(file.read(10)))
    pieces: list[Piece] = [range(len(id3), size)]
    if stream.media_type == "audio/mpeg":
        pieces = [id3 if len(id3) <= MAX_ID3_BYTES else b"", *stream.pieces]
    title = artist = ""
    with (
        suppress(soundfile.LibsndfileError),
        silence_stderr(),
        Decoder(SplicedReader(file, pieces)) as decoder,
    ):
        title, artist = decoder.title, decoder.artist
    if tail.startswith(b"TAG"):
        old_title, old_artist = (tail[at : at + 30].split(b"\0")[0] for at in (3, 33))
        title, artist = title or old_title.decode("latin-1"), artist or old_artist.decode("latin-1")
    return clean_tag(title), clean_tag(artist)


def clean_tag(tag: str) -> str:
    words = " ".join(tag[: 10 * MAX_TAG_LENGTH].split())
    text = "".join(each for each in words if unicodedata.category(each) not in ("Cc", "Cf"))
    return text.strip()[:MAX_TAG_LENGTH].rstrip()

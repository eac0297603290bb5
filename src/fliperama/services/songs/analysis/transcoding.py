"""Makes an MP3 of a song, in which each sound falls when it does in the original.

Every supported browser decodes MP3, while some builds lack AAC and Safari 17 lacks Ogg. The MP3
always has LAME's header, from which Apple's decoder is known to drop the encoder's delay, as
Chromium's does.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import OutputContainer

from fliperama.services.songs.analysis.audio import Progress
from fliperama.services.songs.analysis.decoder import Decoder, Samples, open_decoder

BIT_RATE = 192_000
"""At a constant rate, an audio element seeks to the right place."""
LAME_QUALITY = 7
"""From 0, the slowest, to 9. At this bit rate, the slower settings add little."""
LAME_DELAY = 1105
"""The samples that the header which we write tells a decoder to drop."""


def write_mp3(source: Path, target: Path, progress: Progress = lambda share: None) -> None:
    """Raises `BadSong`."""
    with open_decoder(source) as decoder:
        can_copy = _can_copy(decoder)
    with open_decoder(source) as decoder, target.open("wb") as file:
        if can_copy:
            _copy(decoder, file)
        else:
            _encode(decoder, file, progress)


def _can_copy(decoder: Decoder) -> bool:
    """An MP3 keeps its frames if our header is true of them, and no browser will balk at one."""
    if not decoder.is_mp3 or decoder.trimmed != LAME_DELAY:
        return False
    deque(decoder.blocks(), maxlen=0)
    return not decoder.bad_packets


def _copy(decoder: Decoder, file: BinaryIO) -> None:
    with _open_mp3(file, decoder.rate, decoder.channels) as (container, stream):
        for packet in decoder.packets():
            if packet.size:
                packet.stream = stream
                container.mux(packet)


def _encode(decoder: Decoder, file: BinaryIO, progress: Progress) -> None:
    rate = 44_100 if decoder.rate % 11_025 == 0 else 48_000
    with _open_mp3(file, rate, 2) as (container, stream):
        for block in decoder.blocks():
            frame = av.AudioFrame.from_ndarray(_stereo(block).reshape(1, -1), "flt", "stereo")
            frame.sample_rate = decoder.rate
            container.mux(stream.encode(frame))
            progress(decoder.share_read)
        container.mux(stream.encode(None))


@contextmanager
def _open_mp3(
    file: BinaryIO, rate: int, channels: int
) -> Iterator[tuple[OutputContainer, av.AudioStream]]:
    with av.open(file, "w", format="mp3", container_options={"id3v2_version": "0"}) as container:
        stream = container.add_stream("libmp3lame", rate, {"compression_level": str(LAME_QUALITY)})
        assert isinstance(stream, av.AudioStream)
        stream.layout, stream.bit_rate = "mono" if channels == 1 else "stereo", BIT_RATE
        stream.format = "fltp"
        stream.metadata["encoder"] = "LAME3.100"
        yield container, stream


def _stereo(block: Samples) -> Samples:
    """Mono and surround sound become the same mix on both sides."""
    return block if block.shape[1] == 2 else np.repeat(block.mean(axis=1, keepdims=True), 2, axis=1)

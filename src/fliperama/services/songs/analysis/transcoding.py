"""Makes an MP3 of a song, in which each sound falls when it does in the original.

The MP3 is always in stereo, at 44.1 or 48 kHz and with LAME's header. That is the kind from which
Apple's decoder is known to drop the encoder's delay, as Chromium's does.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile

from fliperama.services.songs.analysis.audio import Progress
from fliperama.services.songs.analysis.decoder import Samples, blocks, open_decoder
from fliperama.services.songs.analysis.formats.detection import unwrap
from fliperama.services.songs.analysis.formats.stream import SplicedReader

ENCODING = {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": 0.55}
"""160 kbit/s. At a constant rate, an audio element seeks to the right place."""


def write_mp3(source: Path, target: Path, progress: Progress = lambda share: None) -> None:
    """Raises `BadSong`."""
    with source.open("rb") as file:
        stream = unwrap(file)
        splice = SplicedReader(file, stream.pieces)
        with open_decoder(splice) as decoder:
            rate = 44_100 if decoder.samplerate % 11_025 == 0 else 48_000
            sound: Iterator[Samples] = map(_stereo, blocks(decoder, splice, stream.promised_frames))
            if rate != decoder.samplerate:
                sound = _resampled(sound, decoder.samplerate / rate)
            with soundfile.SoundFile(target, "w", rate, 2, **ENCODING) as encoder:
                for block in sound:
                    encoder.write(block)
                    progress(min(1, splice.share_read))


def _stereo(block: Samples) -> Samples:
    """Mono and surround sound become the same mix on both sides."""
    return block if block.shape[1] == 2 else block.mean(axis=1, keepdims=True).repeat(2, axis=1)


def _resampled(sound: Iterable[Samples], step: float) -> Iterator[Samples]:
    """Takes a frame every `step` frames by linear interpolation, which delays nothing."""
    frames_in = frames_out = 0
    previous = np.zeros((1, 2), np.float32)
    for block in sound:
        known_at = np.arange(frames_in - 1, frames_in + len(block))
        wanted_at = np.arange(frames_out, int(known_at[-1] / step) + 1) * step
        channels = np.concatenate([previous, block]).T
        yield np.stack([np.interp(wanted_at, known_at, c) for c in channels], 1, dtype=np.float32)
        frames_in, frames_out = frames_in + len(block), frames_out + len(wanted_at)
        previous = block[-1:]

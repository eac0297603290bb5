"""Turns an audio file into samples to analyse."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from pathlib import Path

import numpy as np

from fliperama.contracts.charts import MAX_SONG_MS
from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.decoder import Decoder, Samples, open_decoder
from fliperama.services.songs.analysis.tags import tags

Progress = Callable[[float], None]
"""A callback that receives the share of the work that is done, from 0 to 1."""

STORED_TYPE = "audio/mpeg"
MIN_LENGTH_MS = 100
SILENCE = 0.001
"""Audio whose peak-to-peak amplitude is below this (-66 dB) is silent."""
MIN_MIX_POWER = 0.05
"""If the mono mix keeps less than this share of the power, the channels have cancelled out."""
FILTER_RADIUS = 10
"""How far the low-pass filter looks either way, in samples of its output."""


@dataclass(frozen=True)
class DecodedAudio:
    samples: Samples
    """Mono. Sample 0 is the first that a browser decodes from what `write_mp3` writes."""
    rate: float
    """From 16,000 to 32,000, unless the file's own is lower."""
    media_type: str
    title: str = ""
    artist: str = ""
    frames: int = 0
    """The length at the file's own rate."""

    @property
    def length_ms(self) -> int:
        return round(len(self.samples) * 1000 / self.rate)


class MonoMixer:
    """Averages the first channels, and notes whether they cancel each other."""

    def __init__(self, channels: int | None = None) -> None:
        self.channels = channels
        self.frames, self.power_in, self.power_out = 0, 0.0, 0.0

    def mix(self, block: Samples) -> Samples:
        first, *others = block.T[: self.channels]
        mono: Samples = sum(others, first) / (1 + len(others))
        self.frames += len(block)
        self.power_in += float(np.square(block).mean())
        self.power_out += float(np.square(mono).mean())
        return mono


def decode(path: Path, progress: Progress = lambda share: None) -> DecodedAudio:
    """Raises `BadSong`."""
    mixer = MonoMixer()
    with open_decoder(path) as decoder:
        sound = read(decoder, mixer, progress)
        title, artist = tags(decoder)
    if mixer.power_out < MIN_MIX_POWER * mixer.power_in:
        del sound
        with open_decoder(path) as decoder:
            sound = read(decoder, MonoMixer(channels=1), lambda share: None)
    if sound.length_ms < MIN_LENGTH_MS:
        raise BadSong(SongFault.AUDIO_TOO_SHORT)
    if np.ptp(sound.samples[FILTER_RADIUS:-FILTER_RADIUS]) < SILENCE:
        raise BadSong(SongFault.SILENT)
    progress(1)
    return replace(sound, title=title, artist=artist)


def peaks(sound: DecodedAudio, per_second: float) -> bytes:
    """The height of the waveform at even steps, with 255 for the song's highest."""
    starts = np.arange(0, len(sound.samples), sound.rate / per_second).astype(int)
    starts = starts[starts < len(sound.samples)]
    crests = np.maximum.reduceat(sound.samples, starts)
    heights = np.maximum(crests, -np.minimum.reduceat(sound.samples, starts))
    return bytes(np.round(255 * heights / max(heights.max(), SILENCE)).astype(np.uint8))


def read(decoder: Decoder, mixer: MonoMixer, progress: Progress) -> DecodedAudio:
    step = max(decoder.rate // 22_050, ceil(decoder.rate / 32_000))
    rate = decoder.rate / step
    # Memory is taken only as it is written to, and one array saves joining the blocks.
    samples, count = np.empty(ceil(rate * MAX_SONG_MS / 1000) + 1, np.float32), 0
    mono = map(mixer.mix, decoder.blocks())
    for block in decimated(mono, step) if step > 1 else mono:
        samples[count : count + len(block)] = block
        count += len(block)
        progress(decoder.share_read)
    return DecodedAudio(samples[:count], rate, STORED_TYPE, frames=mixer.frames)


def decimated(mono: Iterable[Samples], step: int) -> Iterator[Samples]:
    """Every `step`th sample, through a filter that is centred on it and so delays nothing."""
    offsets = np.arange(-FILTER_RADIUS * step, FILTER_RADIUS * step + 1)
    taps = np.sinc(0.9 * offsets / step) * np.kaiser(len(offsets), 6)
    taps = (taps / taps.sum()).astype(np.float32)
    held = margin = np.zeros(FILTER_RADIUS * step, np.float32)
    for block in chain(mono, [margin]):
        held = np.concatenate([held, block])
        count = (len(held) - len(taps)) // step + 1
        if count > 0:
            filtered = np.zeros(count, np.float32)
            for at in range(step):
                filtered += np.correlate(held[at::step], taps[at::step])[:count]
            yield filtered
            held = held[count * step :]

"""Decodes the sound of a file with FFmpeg, and tells when some of it is missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from fliperama.contracts.charts import MAX_SONG_MS
from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.containers import (
    DECODERS,
    FileView,
    identify,
    open_container,
)
from fliperama.services.songs.analysis.mp3_header import (
    MAX_FRAME_BYTES,
    Mp3Header,
    parse_header,
    samples_per_frame,
)

Samples = NDArray[np.float32]

BLOCK = 1 << 16
MIN_RATE, MAX_RATE = 8000, 192_000
MAX_CHANNELS = 8
MAX_AMPLITUDE = 2
MAX_STRAY_FRAMES = 3
"""So many frames may have another rate or other channels than the rest."""
MAX_BAD_PACKETS = 50
MIN_SHARE_PRESENT = 0.99
MP3_SLACK_FRAMES = 4
"""The header counts the encoder's delay and padding, which are not decoded."""
OGG_SLACK_S = 0.1
VIDEO_DEMUXERS = ("mov", "matroska")
VIDEO_SLACK_S = 0.5


class Decoder:
    """One pass over the first audio track of a file."""

    def __init__(self, demuxer: str, view: FileView, container: InputContainer) -> None:
        if not container.streams.audio:
            raise BadSong(SongFault.CUT_OFF if view.size < 1000 else SongFault.NO_SOUND)
        self.demuxer, self.view, self.container = demuxer, view, container
        self.stream = container.streams.audio[0]
        codec = self.stream.codec_context
        if not codec or codec.name not in DECODERS:
            raise BadSong(SongFault.AUDIO_FORMAT, codec.name if codec else demuxer)
        self.rate, self.channels = codec.sample_rate, codec.channels
        if not (self.rate and self.channels):
            raise BadSong(SongFault.CUT_OFF if view.has_run_out else SongFault.AUDIO_DAMAGED)
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise BadSong(SongFault.AUDIO_FORMAT, f"{self.rate} Hz")
        if self.channels > MAX_CHANNELS:
            raise BadSong(SongFault.AUDIO_CHANNELS, str(MAX_CHANNELS))
        self.is_mp3 = codec.name == "mp3float" and demuxer in ("mp3", "wav")
        self.mp3_header: Mp3Header | None = None
        self.plays_mp3_header = False
        """FFmpeg takes a header that counts nothing for a frame of silence."""
        self.bad_packets = 0
        self._frames = self._strays = 0
        self._has_hole = False
        self._first_s = 0.0
        self._reached_s = 0.0
        """The latest time in any track so far."""

    @property
    def share_read(self) -> float:
        return min(1, self.view.position / self.view.size)

    @property
    def trimmed(self) -> int:
        """The samples that are dropped from the start of an MP3."""
        return round(self._seconds(self.stream.start_time) * self.rate)

    def packets(self) -> Iterator["av.Packet[Any]"]:
        """The audio's, and then an empty one, which flushes a decoder."""
        try:
            for packet in self.container.demux():
                if packet.pts and packet.time_base:
                    end = (packet.pts + (packet.duration or 0)) * packet.time_base
                    self._first_s = self._first_s or float(end)
                    self._reached_s = max(self._reached_s, float(end))
                if packet.stream.index == self.stream.index:
                    yield packet
        except (av.FFmpegError, IndexError):  # The latter is for a track that starts midway.
            fault = SongFault.AUDIO_JOINED if self._is_chained() else SongFault.AUDIO_DAMAGED
            raise BadSong(fault) from None

    def blocks(self) -> Iterator[Samples]:
        """Each block has a row for each frame and a column for each channel."""
        held, count = [], 0
        for part in self._parts():
            held.append(part)
            count += len(part)
            self._frames += len(part)
            if self._frames * 1000 > MAX_SONG_MS * self.rate:
                raise BadSong(SongFault.AUDIO_TOO_LONG, str(MAX_SONG_MS // 60_000))
            if count >= BLOCK:
                yield _sanitised(np.concatenate(held))
                held, count = [], 0
        self._check_nothing_is_missing()
        if count:
            yield _sanitised(np.concatenate(held))

    def _parts(self) -> Iterator[Samples]:
        """A packet that cannot be decoded becomes silence, so that what follows stays in time."""
        to_floats, lost = av.AudioResampler("flt"), 0
        for packet in self.packets():
            try:
                frames = filter(self._is_usual, self.stream.decode(packet))
                converted = [each for frame in frames for each in to_floats.resample(frame)]
            except (av.FFmpegError, ValueError):
                self.bad_packets += 1
                lost += min(round(self._seconds(packet.duration) * self.rate), BLOCK)
                continue
            if converted and lost:
                self._has_hole = True
                if self.bad_packets > MAX_BAD_PACKETS:
                    raise BadSong(SongFault.AUDIO_DAMAGED)
                yield np.zeros((lost, self.channels), np.float32)
                lost = 0
            for frame in converted:
                yield np.asarray(frame.to_ndarray(), np.float32).reshape(-1, self.channels)

    def _is_usual(self, frame: av.AudioFrame) -> bool:
        if (frame.sample_rate, frame.layout.nb_channels) == (self.rate, self.channels):
            return True
        self._strays += 1
        self.bad_packets += 1
        if self._strays > MAX_STRAY_FRAMES:
            raise BadSong(SongFault.AUDIO_JOINED)
        return False

    def _is_chained(self) -> bool:
        """Whether a second Ogg stream starts near where the reading stopped."""
        near = self.view.bytes_at(max(1, self.view.position - 2 * BLOCK), 2 * BLOCK)
        return self.demuxer == "ogg" and b"OggS\0\x02" in near

    def _check_nothing_is_missing(self) -> None:
        if self.demuxer in VIDEO_DEMUXERS:
            # A video's sound may have gaps, or end before the picture does.
            stated_s = (self.container.duration or 0) / av.time_base
            if self._reached_s < MIN_SHARE_PRESENT * stated_s - VIDEO_SLACK_S:
                raise BadSong(SongFault.CUT_OFF)
        elif self._frames < self._min_frames():
            # An Ogg's length is that of its last page, so what it lacks is in the middle.
            is_at_end = self.demuxer == "ogg" or (
                self.demuxer == "flac" and self._reached_s >= self._seconds(self.stream.duration)
            )
            is_damaged = self._has_hole or is_at_end
            raise BadSong(SongFault.AUDIO_DAMAGED if is_damaged else SongFault.CUT_OFF)
        if self.bad_packets and not self._frames:
            raise BadSong(SongFault.AUDIO_DAMAGED)

    def _min_frames(self) -> float:
        """The least sound that agrees with the file's own count, if it has one."""
        stated_s = self._seconds(self.stream.duration)
        if self.demuxer == "flac":
            return round(stated_s * self.rate)
        if self.demuxer == "ogg":
            # In a song cut from a broadcast, the length may count from the broadcast's start.
            return (min(stated_s, self._reached_s - self._first_s) - OGG_SLACK_S) * self.rate
        # An editor that shortens an MP3 may leave the old count, but the closing tag is there.
        if self.mp3_header and not self.view.tail(128).startswith(b"TAG"):
            counted = MIN_SHARE_PRESENT * self.mp3_header.frames - MP3_SLACK_FRAMES
            return counted * samples_per_frame(self.rate)
        return 0

    def _seconds(self, ticks: int | None) -> float:
        return float((ticks or 0) * (self.stream.time_base or 0))


@contextmanager
def open_decoder(path: Path) -> Iterator[Decoder]:
    """Raises `BadSong`."""
    with path.open("rb") as file:
        demuxer, view = identify(file)
        header, played_at = _find_mp3_header(demuxer, view)
        if played_at:
            # FFmpeg heeds the header only at the very start, and not after junk or inside a WAV.
            demuxer, view = "mp3", FileView(file, view.start + played_at)
            header, played_at = _find_mp3_header(demuxer, view)
        with open_container(demuxer, view) as container:
            decoder = Decoder(demuxer, view, container)
            decoder.mp3_header, decoder.plays_mp3_header = header, played_at is not None
            yield decoder


def _find_mp3_header(demuxer: str, view: FileView) -> tuple[Mp3Header | None, int | None]:
    """Also where the header is, if FFmpeg has taken it for sound."""
    if demuxer not in ("mp3", "wav"):
        return None, None
    with open_container(demuxer, view) as container:
        decoder = Decoder(demuxer, view, container)
        first = next(decoder.packets(), None) if decoder.is_mp3 else None
        if first is None or first.pos is None:
            return None, None
        if header := parse_header(bytes(first)):
            return header, first.pos
        return parse_header(view.bytes_at(0, min(first.pos, MAX_FRAME_BYTES))), None


def _sanitised(samples: Samples) -> Samples:
    """Replaces NaN and clips extreme values, both of which a file of floats can hold."""
    if not -MAX_AMPLITUDE <= samples.min() <= samples.max() <= MAX_AMPLITUDE:
        samples[~np.isfinite(samples)] = 0
        samples.clip(-MAX_AMPLITUDE, MAX_AMPLITUDE, out=samples)
    return samples

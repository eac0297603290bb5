"""Audio files with two clicks in them, in every format and with the oddities of real ones."""

import io
import re
import struct
import zlib
from collections.abc import Callable

import av
import numpy as np
import soundfile

from fliperama.services.songs.analysis.transcoding import write_mp3

CLICKS_MS = (500, 2500)
LENGTH_MS = 3000
CODECS = {
    "mp3": ("MP3", "MPEG_LAYER_III"),
    "vorbis": ("OGG", "VORBIS"),
    "opus": ("OGG", "OPUS"),
    "flac": ("FLAC", "PCM_16"),
    "wav": ("WAV", "PCM_16"),
}


def clicks(rate: int, channels: int = 2) -> np.ndarray:
    ms = np.arange(rate * LENGTH_MS // 1000) * 1000 / rate
    hiss = np.random.default_rng(0).normal(0, 0.01, len(ms))
    waves = [np.cos(np.pi * (ms - at)) * np.exp(-((ms - at) ** 2)) for at in CLICKS_MS]
    return np.tile((0.8 * sum(waves) + hiss)[:, None], channels)


def clicks_in(samples: np.ndarray, rate: float) -> list[float]:
    half = len(samples) // 2
    return [(at + int(samples[at : at + half].argmax())) * 1000 / rate for at in (0, half)]


def encode(kind, rate=44_100, channels=2, *, samples=None, subtype=None, tags=(), **options):
    samples = clicks(rate, channels) if samples is None else samples
    container, codec = CODECS.get(kind, (kind, None))
    data = io.BytesIO()
    with soundfile.SoundFile(
        data, "w", rate, samples.shape[1], subtype or codec, format=container, **options
    ) as file:
        for name, text in dict(tags).items():
            setattr(file, name, text)
        # The Vorbis encoder overflows its stack when given a long song at once.
        for start in range(0, len(samples), 1 << 19):
            file.write(samples[start : start + (1 << 19)])
    return data.getvalue()


def muxed(container, codec, rate=44_100, *, samples=None, tags=(), video_s=0, **options) -> bytes:
    """What FFmpeg makes, as phones and video sites do. With no codec, there is no sound."""
    data = io.BytesIO()
    with av.open(data, "w", format=container, container_options=options) as file:
        file.metadata.update(tags)
        if video_s:
            video = file.add_stream("libvpx" if container == "webm" else "mpeg4", 5)
            video.width = video.height = 16
        if codec:
            audio = file.add_stream(codec, rate, layout="stereo", bit_rate=128_000)
            sound = np.float32(clicks(rate) if samples is None else samples)
            frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", "stereo")
            frame.sample_rate, frame.pts = rate, 0
            file.mux([*audio.encode(frame), *audio.encode(None)])
        for number in range(5 * video_s):
            picture = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
            picture.pts = number
            file.mux(video.encode(picture))
        if video_s:
            file.mux(video.encode(None))
    return data.getvalue()


def mp3_frames(data: bytes) -> list[int]:
    """Where each frame starts, except for a header."""
    with av.open(io.BytesIO(data), format="mp3") as file:
        return [packet.pos for packet in file.demux() if packet.size]


def patched(data: bytes, at: int, new: bytes) -> bytes:
    return data[:at] + new + data[at + len(new) :]


def id3(title="Title", artist="Artist", art=b"") -> bytes:
    frames = {
        b"TIT2": b"\1" + title.encode("utf-16"),
        b"APIC": b"\0image/jpeg\0\3\0" + art,
        b"TPE1": b"\1" + artist.encode("utf-16"),
    }
    body = b"".join(name + struct.pack(">IH", len(v), 0) + v for name, v in frames.items())
    return b"ID3\3\0\0" + bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0)) + body


def id3v1(title="Title", artist="Artist") -> bytes:
    return struct.pack("3s30s30s65x", b"TAG", title.encode("latin-1"), artist.encode("latin-1"))


def junk(size: int) -> bytes:
    return np.random.default_rng(size).bytes(size)


APE = junk(3000) + b"APETAGEX" + bytes(24)


def headerless(data: bytes) -> bytes:
    return data[mp3_frames(data)[0] :]


def without_lame(data: bytes) -> bytes:
    return patched(data, data.index(b"LAME"), bytes(36))


def with_vbri(data: bytes) -> bytes:
    size, *others = mp3_frames(data)
    header = struct.pack(">4sH4xII", b"VBRI", 1, len(data), 1 + len(others))
    return (data[:4] + bytes(32) + header).ljust(size, b"\0") + data[size:]


def with_gap(data: bytes) -> bytes:
    at = mp3_frames(data)[39]
    return data[:at] + junk(999) + data[at:]


def with_broken_frame(data: bytes) -> bytes:
    at = mp3_frames(data)[39]
    return patched(data, at + 6, b"\xff" * 4)


def in_wav(data: bytes) -> bytes:
    layout = struct.pack("<IHHIIHH", 16, 0x55, 2, 44_100, 16_000, 1, 0)
    return b"RIFF\0\0\0\0WAVEfmt " + layout + b"data" + struct.pack("<I", len(data)) + data


def flac_of_length(data: bytes, frames: int) -> bytes:
    return patched(data, 22, frames.to_bytes(4))


def wav_of_size(data: bytes, size: int) -> bytes:
    return patched(patched(data, 4, struct.pack("<I", size)), 40, struct.pack("<I", size))


def repaged(data: bytes, flags=lambda old, position: old, shift=0) -> bytes:
    """Rewrites each Ogg page's flags, position and checksum, which is zlib's but mirrored."""
    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
    pages = []
    for rest in data.split(b"OggS\0")[1:]:
        old, position = struct.unpack("<Bq", rest[:9].ljust(9))
        position_now = (position + shift * (position > 0)) % 2**64
        page = struct.pack("<5sBQ", b"OggS", flags(old, position), position_now) + rest[9:]
        page = patched(page, 22, bytes(4))
        crc = zlib.crc32(page.translate(mirrored), 0xFFFFFFFF) ^ 0xFFFFFFFF
        pages.append(patched(page, 22, crc.to_bytes(4).translate(mirrored)))
    return b"".join(pages)


def with_nans() -> bytes:
    samples = clicks(44_100)
    samples[1000:1003] = [[np.nan], [np.inf], [-np.inf]]
    return encode("wav", samples=samples, subtype="FLOAT")


def stored_form(path) -> bytes:
    write_mp3(path, copy := path.with_name("stored"))
    return copy.read_bytes()


def constant_mp3() -> bytes:
    return encode("mp3", bitrate_mode="CONSTANT", compression_level=0.5)


def plain(kind, *arguments, **options) -> Callable[[], bytes]:
    return lambda: encode(kind, *arguments, **options)


RATES = {
    "mp3": (8000, 11_025, 22_050, 24_000, 32_000, 44_100, 48_000),
    "vorbis": (8000, 22_050, 44_100, 48_000, 96_000),
    "opus": (8000, 16_000, 24_000, 48_000),
    "flac": (8000, 44_100, 88_200, 192_000),
    "wav": (8000, 37_800, 44_100, 96_000),
}
EXACT = {
    **{f"{kind} at {rate}": plain(kind, rate) for kind in RATES for rate in RATES[kind]},
    **{f"mono {kind}": plain(kind, 24_000, 1) for kind in CODECS},
    **{f"5.1 {kind}": plain(kind, 48_000, 6) for kind in ("vorbis", "opus", "flac", "wav")},
    **{
        f"wav of {subtype}": plain("wav", subtype=subtype)
        for subtype in ("PCM_U8", "PCM_24", "PCM_32", "FLOAT", "ULAW", "ALAW")
    },
    **{f"{kind} in ID3": lambda k=kind: id3() + encode(k, 48_000) + id3v1() for kind in CODECS},
    "mp3 of constant bit rate": constant_mp3,
    "mp3 with cover art": lambda: id3(art=junk(2_000_000)) + encode("mp3"),
    "mp3 with two tags": lambda: id3() + id3() + bytes(700) + encode("mp3"),
    "mp3 with APE and ID3v1": lambda: encode("mp3") + APE + id3v1(),
    "mp3 with a large closing tag": lambda: encode("mp3") + bytes(500_000) + APE,
    "mp3 after junk": lambda: junk(70_000) + encode("mp3"),
    "mp3 with junk inside": lambda: with_gap(encode("mp3")),
    "mp3 with a broken frame": lambda: with_broken_frame(encode("mp3")),
    "mp3 of 24000 with a broken frame": lambda: with_broken_frame(encode("mp3", 24_000)),
    "mp3 inside a wav": lambda: in_wav(encode("mp3")),
    "mp3 without its last bytes": lambda: encode("mp3")[:-20],
    "vorbis with no last page": lambda: repaged(encode("vorbis"), lambda old, _: old & 3),
    "vorbis before junk": lambda: encode("vorbis") + junk(5000),
    "vorbis from a broadcast": lambda: repaged(encode("vorbis"), shift=100_000_000),
    "opus with no last page": lambda: repaged(encode("opus", 48_000), lambda old, _: old & 3),
    "opus from a broadcast": lambda: repaged(encode("opus", 48_000), shift=96_000_000),
    "flac of 24 bits": plain("flac", subtype="PCM_24"),
    "flac of 8 bits": plain("flac", subtype="PCM_S8"),
    "flac with no length": lambda: flac_of_length(encode("flac"), 0),
    "flac with too small a length": lambda: flac_of_length(encode("flac"), 5000),
    "flac with APE": lambda: encode("flac") + APE,
    "wav with a size of 0": lambda: wav_of_size(encode("wav"), 0),
    "wav with the largest size": lambda: wav_of_size(encode("wav"), 0xFFFF_FFFF),
    "wav with NaN": with_nans,
    "extensible wav": plain("WAVEX", subtype="PCM_24"),
    "RF64": plain("RF64"),
    "wav of doubles": plain("wav", subtype="DOUBLE"),
    "wav of ADPCM": plain("wav", 96_000, subtype="MS_ADPCM"),
    "7.1 flac": plain("flac", 48_000, 8),
    "aiff": plain("AIFF"),
    "mp3 from FFmpeg": lambda: muxed("mp3", "libmp3lame"),
    "m4a": lambda: muxed("ipod", "aac"),
    "m4a of ALAC": lambda: muxed("ipod", "alac"),
    "mp4 video": lambda: muxed("mp4", "aac", 48_000, video_s=5),
    "mov video": lambda: muxed("mov", "pcm_s16le", video_s=3),
    "webm": lambda: muxed("webm", "libopus", 48_000),
    "webm video": lambda: muxed("webm", "libopus", 48_000, video_s=5),
    "webm with no length": lambda: muxed("webm", "libopus", 48_000, live="1"),
}
"""The clicks are where they were put."""

UNTRIMMED = {
    **{
        f"mp3 with no header at {rate}": (rate, lambda r=rate: headerless(encode("mp3", r)))
        for rate in (8000, 22_050, 44_100, 48_000)
    },
    "mp3 of constant bit rate with no header": (44_100, lambda: headerless(constant_mp3())),
    "mono mp3 with no header": (24_000, lambda: headerless(encode("mp3", 24_000, 1))),
    "mp3 with Xing but not LAME": (44_100, lambda: without_lame(encode("mp3"))),
    "mp3 with VBRI": (44_100, lambda: with_vbri(encode("mp3"))),
}
"""By their rates. Nothing in them says that the encoder added a lead."""

STORED_AS_THEY_CAME = [name for name in EXACT if re.fullmatch(r"\w+ at \d+|(mono|5\.1) \w+", name)]
"""A library from before songs were stored as MP3 holds files like these."""

FILES = EXACT | {name: make for name, (_, make) in UNTRIMMED.items()}
FILES["mp3 that starts within a frame"] = lambda: constant_mp3()[3000:]
FILES["vorbis with many last pages"] = lambda: repaged(
    encode("vorbis"), lambda old, position: old | 4 * (position > 0)
)
FILES["aac"] = lambda: muxed("adts", "aac")
FILES["aac in ID3"] = lambda: id3() + muxed("adts", "aac")
FILES["fragmented m4a"] = lambda: muxed("mp4", "aac", movflags="dash", frag_duration="500000")
FILES["wma"] = lambda: muxed("asf", "wmav2")
FILES["vorbis that starts within a packet"] = lambda: repaged(encode("vorbis"), shift=-100)

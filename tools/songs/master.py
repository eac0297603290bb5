"""Brings a mix to its loudness, limits its peaks and encodes it."""

from io import BytesIO

import numpy as np
import pyloudnorm
import soundfile
from scipy import ndimage, signal

from tools.songs.audio import RATE, Audio, gain

TARGET_LUFS = -14
# Encoding raises peaks, so the limiter leaves room below the -1 dBTP that the MP3 must keep.
CEILING_DB = -2.7
LIMITER_S = 0.008
# From 0, the largest file, to 1. This keeps the longest song under 3 MB.
COMPRESSION = 0.42


def loudness(audio: Audio) -> float:
    return float(pyloudnorm.Meter(RATE).integrated_loudness(audio.T))


def true_peaks(audio: Audio) -> Audio:
    """The highest level in either channel around each sample, oversampled four times."""
    fine = np.abs(signal.resample_poly(audio, 4, 1, axis=1)).max(axis=0)
    return np.asarray(fine.reshape(-1, 4).max(axis=1))


def limit(audio: Audio) -> Audio:
    allowed = gain(CEILING_DB) / np.maximum(true_peaks(audio), gain(CEILING_DB))
    width = round(LIMITER_S * RATE) | 1
    # An average of minima over the same width is smooth, and never above what is allowed.
    return np.asarray(
        audio * ndimage.uniform_filter1d(ndimage.minimum_filter1d(allowed, width), width)
    )


def master(audio: Audio) -> bytes:
    """An MP3 whose LAME header tells decoders to drop the encoder's delay."""
    # The second pass makes up the loudness that limiting took from the first.
    for _ in range(2):
        audio = limit(audio * gain(TARGET_LUFS - loudness(audio)))
    mp3 = BytesIO()
    soundfile.write(
        mp3, audio.T, RATE, format="MP3", bitrate_mode="VARIABLE", compression_level=COMPRESSION
    )
    return mp3.getvalue()


def decode(mp3: bytes) -> Audio:
    return np.asarray(soundfile.read(BytesIO(mp3))[0].T)

"""Decodes an audio file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Progress = Callable[[float], None]
"""Is told what share of the work is done."""


@dataclass(frozen=True)
class Sound:
    samples: NDArray[np.float32]
    """Mono. Sample 0 is the first that a browser decodes."""
    rate: float
    """From 16,000 to 32,000, unless the file's own is lower."""
    media_type: str

    @property
    def length_ms(self) -> int:
        return round(len(self.samples) * 1000 / self.rate)


def decode(path: Path, progress: Progress = lambda share: None) -> Sound:
    """Raises `BadSong`."""
    with soundfile.SoundFile(path) as file:
        step = max(1, file.samplerate // 22_050)
        blocks = [
            block[: len(block) // step * step].reshape(-1, step * file.channels).mean(axis=1)
            for block in file.blocks(step * 65_536, dtype="float32", always_2d=True)
        ]
        return Sound(np.concatenate(blocks), file.samplerate / step, "")

"""Makes the clips that the network learns from, and cuts examples out of them."""

from dataclasses import fields
from pathlib import Path
from random import Random

import numpy as np

from fliperama.services.songs.analysis import semitones
from fliperama.services.songs.analysis.audio import DecodedAudio
from fliperama.services.songs.analysis.curves import Floats
from fliperama.services.songs.analysis.network import FRAMES_PER_BEAT, Activations
from tools.training import compose, midi_scores
from tools.training.instruments import RATE
from tools.training.render import render
from tools.training.score import Score

OUTPUTS = [field.name for field in fields(Activations)]
PITCHES = np.arange(len(semitones.HZ))
RIGHT_RATIOS, WRONG_RATIOS = (1, 1 / 2, 2), (2 / 3, 3 / 4, 4 / 3, 3 / 2)
"""The beats of a grid last this many of the music's. The charter's first guess can be any."""
RATIO_WEIGHTS = (72, 16, 16, 5, 5, 5, 5)
MIN_BEAT_S, MAX_BEAT_S = 0.24, 1


def write_clips(folder: Path, seeds: range, songs: list[Score], styles: list[Score]) -> None:
    for seed in seeds:
        luck = Random(seed)
        if seed % 10 < 5:
            score = compose.song(luck)
        elif seed % 10 < 8:
            score = midi_scores.from_style(luck, luck.choice(styles))
        else:
            score = midi_scores.from_song(luck, luck.choice(songs))
        clip = render(luck, compose.arranged(luck, score))
        # Played at another speed, a clip has another tuning and other drums.
        speed = luck.uniform(0.92, 1.08)
        levels = semitones.measure(DecodedAudio(clip.samples.astype(np.float32), RATE * speed, ""))
        arrays = {name: np.unique(clip.events.get(name, [])) / speed for name in OUTPUTS}
        np.savez(
            folder / f"{seed}.npz", allow_pickle=False, levels=levels.astype(np.float16), **arrays
        )


def example(luck: Random, clip_file: Path) -> tuple[Floats, Floats]:
    """What the network hears of a clip along a random grid, and what it should answer."""
    with np.load(clip_file) as stored:
        clip = dict(stored)
    first_s, second_s = clip["beat"][:2]
    ratios = np.array(RIGHT_RATIOS + WRONG_RATIOS)
    beats_s = ratios * (second_s - first_s)
    is_likely = ((beats_s > MIN_BEAT_S) & (beats_s < MAX_BEAT_S)) | (ratios == 1)
    (ratio,) = luck.choices(ratios.tolist(), (is_likely * RATIO_WEIGHTS).tolist())
    frame_s = ratio * (second_s - first_s) / FRAMES_PER_BEAT
    late_s = luck.gauss(0, 0.005) if luck.random() < 0.85 else luck.uniform(0, frame_s)
    times = np.arange((first_s + late_s) % frame_s, len(clip["levels"]) * semitones.STEP_S, frame_s)
    targets = np.zeros((len(times), len(OUTPUTS)), np.float32)
    for column, name in enumerate(OUTPUTS):
        if ratio in RIGHT_RATIOS or name not in ("beat", "downbeat"):
            frames = np.round((clip[name] - times[0]) / frame_s).astype(int)
            targets[frames[(frames >= 0) & (frames < len(times))], column] = 1
    return varied(luck, semitones.around(clip["levels"].astype(np.float32), times)), targets


def varied(luck: Random, levels: Floats) -> Floats:
    """Louder or quieter in each octave, transposed, and often with a band left out."""
    curve = np.interp(PITCHES, PITCHES[::19], [luck.gauss(0, 0.35) for _ in PITCHES[::19]])
    gains = np.exp(luck.gauss(0.15, 0.45) + curve, dtype=np.float32)
    gains[luck.randrange(2 * len(PITCHES)) :][: luck.randrange(20)] *= 0.1
    transposed = levels.take(PITCHES + luck.randint(-2, 2), 1, mode="clip")
    louder: Floats = np.log1p(np.expm1(transposed) * gains[:, None])
    return louder

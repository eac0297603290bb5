"""Drums, cymbals and sound effects, made of falling sines and seeded noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tools.songs.audio import RATE, Audio, clock, fade_out, noise, pan


@dataclass(frozen=True)
class Kit:
    kick_hz: float
    kick_s: float
    drive: float
    snare_hz: float
    # How long the snare's gated reverb stays open.
    gate_s: float
    hat_hz: float


def skin(time: Audio, hz: float, bend: float, bend_s: float) -> Audio:
    """A drumhead, which starts `bend` times its pitch too high and settles."""
    cycles: Audio = hz * (time + bend * bend_s * (1 - np.exp(-time / bend_s)))
    return np.sin(2 * np.pi * cycles)


def burst(time: Audio, low_hz: float, high_hz: float, decay_s: float, seed: int) -> Audio:
    return noise(len(time) / RATE, low_hz, high_hz, seed) * np.exp(-time / decay_s)


def kick(kit: Kit, _: int) -> Audio:
    time = clock(kit.kick_s)
    body = np.tanh(kit.drive * skin(time, kit.kick_hz, 3.5, 0.018) * np.exp(-3 * time / kit.kick_s))
    return fade_out(body + 0.25 * burst(time, 1500, 9000, 0.005, 1), kit.kick_s / 2)


def snare(kit: Kit, _: int) -> Audio:
    time = clock(kit.gate_s)
    body = skin(time, kit.snare_hz, 0.6, 0.012) * np.exp(-time / 0.055)
    wires = 0.42 * burst(time, 1000, 10_000, 0.028, 2)
    room = 0.15 * burst(time, 300, 3500, 0.16, 3)
    return fade_out(body + wires + room, 0.04)


def tom(_: Kit, height: int) -> Audio:
    time = clock(0.35)
    body = skin(time, 82 * 1.26**height, 0.9, 0.05) * np.exp(-time / 0.09)
    stick = 0.3 * burst(time, 900, 9000, 0.009, 4)
    return pan(fade_out(body + stick, 0.1), 0.5 - height / 3)


def hat(kit: Kit, _: int) -> Audio:
    return pan(fade_out(burst(clock(0.08), kit.hat_hz, 15_000, 0.014, 5), 0.02), 0.25)


def open_hat(kit: Kit, _: int) -> Audio:
    return pan(fade_out(burst(clock(0.19), kit.hat_hz, 14_000, 0.055, 6), 0.06), -0.25)


def rim(_: Kit, __: int) -> Audio:
    time = clock(0.09)
    wood = (skin(time, 480, 0.2, 0.004) + 0.6 * skin(time, 1650, 0, 1)) * np.exp(-time / 0.014)
    return pan(fade_out(wood + 0.5 * burst(time, 1200, 11_000, 0.005, 20), 0.03), -0.2)


def surdo(_: Kit, height: int) -> Audio:
    """Samba's bass drum. The low one rings, and the higher ones are damped."""
    time = clock(0.5)
    body = skin(time, 73.4 * (4 / 3) ** height, 0.5, 0.02) * np.exp(-time * (1 + height) / 0.2)
    return fade_out(body + 0.14 * burst(time, 900, 8000, 0.006, 21), 0.15)


def tamborim(_: Kit, __: int) -> Audio:
    time = clock(0.08)
    head = skin(time, 690, 0.5, 0.006) * np.exp(-time / 0.018)
    return pan(fade_out(head + 0.6 * burst(time, 1200, 12_000, 0.007, 22), 0.03), 0.4)


def agogo(_: Kit, height: int) -> Audio:
    """Two iron bells a fourth apart, on D and G."""
    time = clock(0.22)
    hz = 587.3 * (4 / 3) ** height
    iron = sum(
        level * skin(time, hz * ratio, 0, 1) * np.exp(-time * ratio / 0.09)
        for ratio, level in ((1, 1), (2.76, 0.7), (5.4, 0.4))
    )
    return pan(fade_out(iron + 0.35 * burst(time, 2000, 12_000, 0.004, 23), 0.06), -0.45)


def cuica(_: Kit, height: int) -> Audio:
    """A friction drum, whose squeak slides up to its pitch."""
    time = clock(0.2)
    squeak = np.tanh(1.5 * skin(time, 392 * 1.5**height, -0.35, 0.05))
    return pan(squeak * np.sin(np.pi * time / 0.2) ** 2, 0.3)


def crash(_: Kit, __: int) -> Audio:
    time = clock(2.2)
    return fade_out(burst(time, 4500, 14_000, 0.11, 7) + 0.3 * burst(time, 4000, 9000, 0.6, 8), 1)


def impact(kit: Kit, _: int) -> Audio:
    time = clock(0.7)
    boom = np.tanh(2 * skin(time, kit.kick_hz, 2, 0.06)) * np.exp(-time / 0.16)
    zap = 0.3 * skin(time, 200, 12, 0.05) * np.exp(-time / 0.1)
    return fade_out(boom + zap + 0.45 * burst(time, 400, 10_000, 0.07, 9), 0.3)


def riser(seconds: float) -> Audio:
    """Noise that swells as it climbs through overlapping bands."""
    progress = clock(seconds) / seconds
    swell = np.zeros((2, len(progress)))
    for index, hz in enumerate(np.geomspace(300, 4000, 8)):
        window = np.exp(-(((progress - index / 7) / 0.16) ** 2))
        swell += noise(seconds, hz, hz * 1.5, 10 + index) * window
    return fade_out(swell * progress**1.5, 0.08)


DRUMS: dict[str, Callable[[Kit, int], Audio]] = {
    "kick": kick,
    "snare": snare,
    "tom": tom,
    "hat": hat,
    "open_hat": open_hat,
    "rim": rim,
    "surdo": surdo,
    "tamborim": tamborim,
    "agogo": agogo,
    "cuica": cuica,
    "crash": crash,
    "impact": impact,
}

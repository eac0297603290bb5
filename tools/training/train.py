"""Fits the network to the examples. Its layers are those of `analysis/network.py`."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fliperama.services.songs.analysis import semitones
from fliperama.services.songs.analysis.network import DILATIONS, MARGIN, POOLS, USUAL_LEVEL
from tools.training.examples import OUTPUTS, example

CHANNELS, WIDTH = (4, 16, 24, 32), 64
BATCH = 9
LEARNING_RATE = 0.004
LOSS_WEIGHTS = (2, 3, 1, 0.7, 0.7, 0.7, 0.7, 2)
"""In the order of `OUTPUTS`."""


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Linear(9 * a, b) for a, b in pairwise(CHANNELS))
        self.summary = nn.Linear(CHANNELS[-1] * len(semitones.HZ) // int(np.prod(POOLS)), WIDTH)
        self.context = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.mix = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(WIDTH, len(OUTPUTS))
        nn.init.constant_(self.output.bias, -2.5)

    def forward(self, levels: Tensor) -> Tensor:
        maps = torch.cat([levels[:, 1:-1] - USUAL_LEVEL, levels[:, 2:] - levels[:, :-2]], 3)
        maps = maps.permute(0, 3, 1, 2)
        for layer, pool in zip(self.convolutions, POOLS, strict=True):
            kernels = layer.weight.view(len(layer.bias), 3, 3, -1).permute(0, 3, 1, 2)
            maps = functional.conv2d(maps, kernels, layer.bias, padding=(0, 1))
            maps = functional.max_pool2d(maps, (1, pool)).relu()
        frames = self.summary(maps.permute(0, 2, 3, 1).flatten(2))
        for context, mix, reach in zip(self.context, self.mix, DILATIONS, strict=True):
            wider = functional.pad(frames, (0, 0, reach, reach))
            around = torch.cat([wider[:, : -2 * reach], frames, wider[:, 2 * reach :]], 2)
            frames = frames + mix(context(around).relu())
        return self.output(frames)


def batches(folder: Path) -> Iterator[tuple[Tensor, Tensor]]:
    """Examples of about one length go together, and are cut to the shortest."""
    luck, files = Random(0), sorted(folder.glob("*.npz"))
    while True:
        drawn = [example(luck, file) for file in luck.choices(files, k=10 * BATCH)]
        drawn.sort(key=lambda each: len(each[0]))
        for first in luck.sample(range(0, len(drawn), BATCH), 10):
            # PyTorch compiles its kernels again for each new length.
            length = len(drawn[first][0]) // 32 * 32
            heard, targets = zip(*drawn[first : first + BATCH], strict=True)
            yield (
                torch.tensor(np.stack([each[:length] for each in heard])),
                torch.tensor(np.stack([each[MARGIN : length - MARGIN] for each in targets])),
            )


def train(folder: Path, steps: int, weights_file: Path) -> Iterator[float]:
    """Yields each step's loss, and saves the weights at the end."""
    torch.manual_seed(0)
    network = Network()
    named = dict(network.named_parameters())
    inner = [name for name in named if name.endswith("weight") and name != "output.weight"]
    optimizers = (
        torch.optim.Muon(
            [named.pop(name) for name in inner], LEARNING_RATE, 0.03, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(named.values(), LEARNING_RATE, weight_decay=0),
    )
    for step, (heard, targets) in zip(range(steps), batches(folder), strict=False):
        with torch.autocast("cpu"):
            guesses = network(heard)
        loss = functional.binary_cross_entropy_with_logits(
            guesses.float(), targets, torch.tensor(LOSS_WEIGHTS)
        )
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(
                (step + 1) / 100, 1 - step / steps
            )
            optimizer.step()
        yield loss.item()
    np.savez_compressed(
        weights_file, **{name: each.half().numpy() for name, each in network.state_dict().items()}
    )

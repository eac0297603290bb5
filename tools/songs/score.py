"""What a written song is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tools.songs.drums import Kit
from tools.songs.synth import Patch

STEPS_PER_BEAT = 4
STEPS_PER_BAR = 16
RING_OUT_MS = 3000


@dataclass(frozen=True)
class Section:
    """One chord a bar, and patterns that repeat until the chords run out.

    `notation` says how parts are written. In a chart, `x` is a note, `X` a double and `h` a hold.
    """

    name: str
    chords: str
    parts: Mapping[str, str]
    easy: str
    medium: str
    hard: str
    expert: str
    # From 0 to 1, at the start and at the end: how far the synths' filters are open.
    brightness: tuple[float, float] = (1, 1)

    @property
    def steps(self) -> int:
        return len(self.chords.split()) * STEPS_PER_BAR

    @property
    def charts(self) -> Mapping[str, str]:
        return {"easy": self.easy, "medium": self.medium, "hard": self.hard, "expert": self.expert}


@dataclass(frozen=True)
class Song:
    """A score. Bars count from 0, and a step is a sixteenth note."""

    id: str
    title: str
    key: str
    bpm: int
    sections: tuple[Section, ...]
    last_chord: str
    first_charted_bar: int
    # The boss strikes on the beat before each of these bars, and the band stops for that beat.
    attack_bars: tuple[int, ...]
    # Each zone's first bar, and the bar after its last.
    danger_bars: tuple[tuple[int, int], ...]
    patches: Mapping[str, Patch]
    kit: Kit
    reverb_s: float
    # The share of the pads' level that each kick takes away.
    pump: float
    # How much louder than the desk's usual level this song wants each voice.
    trims_db: Mapping[str, float] = field(default_factory=dict)

    @property
    def steps(self) -> int:
        """The step of the last chord."""
        return sum(section.steps for section in self.sections)

    @property
    def length_ms(self) -> int:
        return self.ms(self.steps) + RING_OUT_MS

    @property
    def attack_steps(self) -> list[int]:
        return [bar * STEPS_PER_BAR - STEPS_PER_BEAT for bar in self.attack_bars]

    def timeline(self) -> list[tuple[int, Section]]:
        """Each section with its first step."""
        return [
            (sum(earlier.steps for earlier in self.sections[:index]), section)
            for index, section in enumerate(self.sections)
        ]

    def is_stopped(self, step: int) -> bool:
        return any(0 <= step - attack < STEPS_PER_BEAT for attack in self.attack_steps)

    def seconds(self, steps: float) -> float:
        return steps * 60 / self.bpm / STEPS_PER_BEAT

    def ms(self, steps: int) -> int:
        return round(self.seconds(steps) * 1000)

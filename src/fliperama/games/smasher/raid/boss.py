"""The boss's health, which is measured out a phase at a time against those who are playing.

Each phase gets an equal part of the health that is left. A hit takes its share of that part: its
damage over a perfect play of the phase, divided among the paces of everyone who is playing. So a
room that keeps its pace uses the part up as the phase ends, whatever its size and skill.
"""

from collections.abc import Sequence

from msgspec import Struct

from fliperama.games.smasher.lanes import next_random
from fliperama.games.smasher.raid.hero import Hero
from fliperama.games.smasher.raid.material import Strength

FULL = 10**9
PERMILLE = FULL // 1000
LAST_STAND = FULL // 10
"""The boss keeps this much until its last phase."""
FIRST_PACE = 700
CATCH_UP_PERCENT = 75
MIN_POSSIBLE = 150
"""A player's own pace counts once they have met about five notes."""


class Boss(Struct, rename="camel"):
    health: int = FULL
    meter: int = 0
    """Damage that the room has stored for its next strike."""
    phase: int = -1
    is_last_phase: bool = False
    part: int = 0
    """The health that the room takes in this phase by keeping its pace."""
    guard: int = 0
    """The health at which the room is well ahead of its pace."""
    usual_pace: int = FIRST_PACE
    """What is expected of a newcomer."""
    attack: int = 0
    """The first attack that is not settled."""
    parried: int = 0

    def hurt(self, damage: int) -> None:
        """Until its last phase, the boss takes less and less of each hit below `guard`."""
        if not self.is_last_phase and self.health < self.guard:
            damage = damage * max(0, self.health - self.guard // 2) // self.guard // 2
        self.health = max(0 if self.is_last_phase else LAST_STAND, self.health - damage)

    def measure_paces(self, heroes: Sequence[Hero], time: int) -> None:
        """The earlier a phase was, the less it counts."""
        known = [hero for hero in heroes if hero.lately_possible >= MIN_POSSIBLE]
        paces = [1000 * hero.lately_earned // hero.lately_possible for hero in known]
        current = [pace for hero, pace in zip(known, paces, strict=True) if hero.is_playing(time)]
        self.usual_pace = sum(current) // len(current) if current else self.usual_pace
        for hero in heroes:
            hero.pace, hero.phase_earned, hero.phase_possible = self.usual_pace, 0, 0
        for hero, pace in zip(known, paces, strict=True):
            hero.pace = pace
            hero.lately_earned //= 2
            hero.lately_possible //= 2

    def begin_phase(self, strength: Strength, seed: int, phases_left: int, attacks: int) -> None:
        """The part leaves room for the meter, and for the parries that the room usually makes."""
        self.phase, self.is_last_phase = self.phase + 1, phases_left == 1
        counters = attacks * strength.counter * PERMILLE * (self.parried + 1) // (self.attack + 1)
        part = max(self.health // 3, self.health - self.meter) // phases_left
        self.part = max(part // 2, part - counters)
        self.guard = self.health - 3 * part // 2
        if self.is_last_phase:
            spread = max(0, strength.max_fury - strength.min_fury) + 1
            fury = strength.min_fury + next_random(next_random(seed + 1)) % spread
            self.part = self.part * 1000 // fury


def room_pace(strength: Strength, playing: Sequence[Hero]) -> int:
    """The boss soon notices a room that has got much better, so that a bad start never pays."""
    expected = sum(hero.pace for hero in playing)
    total = max(expected, sum(map(_present_pace, playing)) * CATCH_UP_PERCENT // 100)
    count = max(1, len(playing))
    return min(count * strength.max_pace, max(count * strength.min_pace, total or FIRST_PACE))


def _present_pace(hero: Hero) -> int:
    is_known = hero.phase_possible >= MIN_POSSIBLE
    return 1000 * hero.phase_earned // hero.phase_possible if is_known else hero.pace

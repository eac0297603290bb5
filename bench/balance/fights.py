"""The boss fights that the benchmark plays, and how often a simulated player wins one."""

from dataclasses import dataclass
from random import Random

import msgspec
from msgspec.structs import replace

from bench.balance.players import Player
from fliperama.contracts.charts import WIDE_LANES, Note
from fliperama.contracts.game import SEEDS, Input, Setup
from fliperama.games.smasher import GAME, rules
from fliperama.games.smasher.built_in_songs import SONGS
from fliperama.games.smasher.chart import Chart
from fliperama.games.smasher.lanes import SAME_KEY_MS
from fliperama.games.smasher.modes import AS_WRITTEN, DIFFICULTIES, STAGES_EACH


@dataclass(frozen=True)
class Fight:
    song: int
    level: int
    is_wide: bool = False

    def set_up(self, dice: Random) -> Setup:
        """With the song's holds and the boss's own attacks."""
        chosen = {"song": self.song, "difficulty": self.level, "notes": AS_WRITTEN, "tactics": 1}
        setup = GAME.set_up("fight", GAME.mode("fight").checked_options(chosen), (0,))
        if not self.is_wide:
            return setup
        chart = _on_four_lanes(msgspec.convert(setup.material, Chart), dice)
        return replace(setup, material=chart.as_material())


_STAGES = list(enumerate(DIFFICULTIES[:STAGES_EACH]))
FIGHTS = {
    **{level.id: Fight(n, n) for n, level in _STAGES},
    **{f"holds_{level.id}": Fight(STAGES_EACH + n, n) for n, level in _STAGES},
    **{f"four_lanes_{d.id}": Fight(STAGES_EACH + n, n, is_wide=True) for n, d in _STAGES},
    **{f"expert_boss_{n + 1}": Fight(n, len(DIFFICULTIES) - 1) for n in range(len(SONGS))},
}
"""The first campaign, the second, the second on four lanes, and each boss on Expert."""


def win_rate(player: Player, fight: Fight, plays: int) -> float:
    setup, wins = fight.set_up(Random(0)), 0
    for play in range(plays):
        dice = Random(play)
        state = rules.start(setup, dice.randrange(SEEDS))
        inputs = [Input(0, ms, key) for ms, key in sorted(player(state, dice))]
        state, _ = rules.advance(state, inputs, [state.chart.length_ms])
        wins += rules.ranks(state) == (1,)
    return wins / plays


def _on_four_lanes(chart: Chart, dice: Random) -> Chart:
    """No built-in song has four lanes, so its notes are spread over them."""
    lengths_ms, free_from_ms = dict(chart.holds), [0] * WIDE_LANES
    notes = []
    for index, ms in enumerate(ms for ms, count in chart.moments for _ in range(count)):
        lane = dice.choice([n for n, from_ms in enumerate(free_from_ms) if from_ms <= ms])
        free_from_ms[lane] = ms + lengths_ms.get(index, 0) + SAME_KEY_MS
        notes.append(Note(ms, lane))
    return chart.with_notes(notes, WIDE_LANES)

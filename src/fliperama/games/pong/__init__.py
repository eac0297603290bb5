"""Describes Pong to the platform."""

from pathlib import Path

from fliperama.contracts.game import Figure, Game, Timing, translatable
from fliperama.games.pong import analysis, bot, modes, motion, rules
from fliperama.games.pong.arcade.rivals import RIVALS
from fliperama.games.pong.ladder import Ladder

GAME = Game(
    id="pong",
    title="Pong",
    tagline=translatable("Slice it, smash it, and climb past eight rivals."),
    folder=Path(__file__).parent,
    rules_version=1,
    rules=rules,
    state_type=rules.State,
    timing=Timing(
        units_per_second=motion.TICKS_PER_SECOND,
        allowance_ms=250,
        shared=True,
        has_own_count_in=True,
    ),
    input_values=range(rules.BUTTON + 1),
    milestones=frozenset({"point"}),
    modes=modes.MODES,
    figures=(
        Figure("points", translatable("Points")),
        Figure("returns", translatable("Returns")),
        Figure("misses", translatable("Misses")),
        Figure("longest_rally", translatable("Longest rally"), over_matches="highest"),
        Figure("fastest_ball", translatable("Fastest ball"), unit="km/h", over_matches="highest"),
    ),
    bot=bot.plan,
    bot_levels={
        "easy": translatable("Easy"),
        "medium": translatable("Medium"),
        "hard": translatable("Hard"),
    },
    rivals={rival.id: rival.name for rival in RIVALS},
    furnish=modes.furnish,
    career=Ladder(),
    study=analysis.study,
    analyst=analysis.PongAnalyst(),
    extensions=modes.extensions,
    has_cheers=True,
)

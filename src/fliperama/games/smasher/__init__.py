"""Describes Rhythm Smasher to the platform."""

from pathlib import Path

from fliperama.contracts.game import Figure, Game, Timing, translatable
from fliperama.games.smasher import analysis, bot, furnishing, modes, rules
from fliperama.games.smasher.campaign import Campaign
from fliperama.games.smasher.raid import RAID

GAME = Game(
    id="smasher",
    title="Rhythm Smasher",
    tagline=translatable("Six bosses, any song. Every note you hit is a shot."),
    folder=Path(__file__).parent,
    rules_version=1,
    rules=rules,
    state_type=rules.State,
    timing=Timing(units_per_second=1000, allowance_ms=10_000, shared=False),
    input_values=range(rules.RELEASE + rules.LANE_KEYS[-1] + 1),
    milestones=frozenset({"end"}),
    modes=modes.MODES,
    figures=(
        Figure("score", translatable("Score")),
        Figure("damage", translatable("Damage")),
        Figure("accuracy", translatable("Accuracy"), unit="%", decimals=1, over_matches="mean"),
        Figure("best_combo", translatable("Best combo"), over_matches="highest"),
        Figure("great", translatable("Great")),
        Figure("good", translatable("Good")),
        Figure("ok", translatable("Ok")),
        Figure("misses", translatable("Missed")),
    ),
    bot=bot.plan,
    bot_levels={
        "easy": translatable("Easy"),
        "medium": translatable("Medium"),
        "hard": translatable("Hard"),
    },
    furnish=furnishing.furnish,
    furnish_from=furnishing.furnish_from,
    career=Campaign(),
    study=analysis.study,
    analyst=analysis.SmasherAnalyst(),
    raid=RAID,
    extensions=modes.extensions,
)

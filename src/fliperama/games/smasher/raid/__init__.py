"""Rhythm Smasher's raid: the whole room against one boss."""

from fliperama.contracts.game import Figure, translatable
from fliperama.contracts.raid_rules import LEAVE, Raid
from fliperama.games.smasher.raid import material
from fliperama.games.smasher.raid.fight import BossFight
from fliperama.games.smasher.raid.run import LATENESS_VALUES

RAID = Raid(
    mode=material.MODE,
    figures=(
        Figure("share", translatable("Share of a perfect play"), unit="%", decimals=1),
        Figure("accuracy", translatable("Accuracy"), unit="%", decimals=1),
        Figure("best_combo", translatable("Best combo"), over_matches="highest"),
        Figure("parries", translatable("Parries")),
    ),
    grades=("D", "C", "B", "A", "S"),
    teams=(translatable("Cyan"), translatable("Magenta")),
    input_values=range(LEAVE, LATENESS_VALUES.stop),
    later_options={material.TAP_ALONG.id: 0},
    furnish=material.furnish,
    start=BossFight,
)

"""Describes Eclipse to the platform."""

from pathlib import Path

from eclipse import bot, rules
from fliperama.contracts.game import Figure, Game, Mode, Option, Timing, translatable

DUEL = Mode(
    id="duel",
    label=translatable("Duel"),
    seat_labels=(translatable("Left"), translatable("Right")),
    teams=(0, 1),
    options=(Option("moons", translatable("Moons"), {n: str(n) for n in (1, 3, 5, 9)}, 5),),
    score="points",
    shares_screen=True,
)

GAME = Game(
    id="eclipse",
    title="Eclipse",
    tagline=translatable("Press as the moon covers the sun. Each moon is fainter than the last."),
    folder=Path(__file__).parent,
    rules_version=1,
    rules=rules,
    state_type=rules.State,
    timing=Timing(units_per_second=1000, allowance_ms=250, shared=True),
    input_values=range(1),
    milestones=frozenset({"score"}),
    modes=(DUEL,),
    figures=(Figure("points", translatable("Points")),),
    bot=bot.plan,
    bot_levels={"easy": translatable("Easy"), "hard": translatable("Hard")},
)

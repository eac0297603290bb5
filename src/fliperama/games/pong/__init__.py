"""Describes Pong to the platform: its modes, options and figures."""

from pathlib import Path

from fliperama.contracts.game import Figure, Game, Mode, Option, Timing, translatable
from fliperama.games.pong import analysis, bot, rules

SPEEDS = {0: translatable("Slow"), 1: translatable("Normal"), 2: translatable("Fast")}
BALL_PERCENTS = {100: translatable("Off"), 75: "75%", 50: "50%"}
PADDLE_PERCENTS = {100: translatable("Off"), 150: "150%", 200: "200%"}
DUEL = Mode(
    id="duel",
    label=translatable("Duel"),
    seat_labels=(translatable("Left"), translatable("Right")),
    teams=(0, 1),
    options=(
        Option("points", translatable("Points to win"), {n: str(n) for n in range(1, 22)}, 5),
        Option("speed", translatable("Ball speed"), SPEEDS, default=1),
        Option(
            "ball_percent", translatable("Assist: slower ball"), BALL_PERCENTS, 100, is_assist=True
        ),
        Option(
            "paddle_percent",
            translatable("Assist: bigger paddle"),
            PADDLE_PERCENTS,
            100,
            is_assist=True,
        ),
    ),
    score="points",
    shares_screen=True,
)
DOUBLES = Mode(
    id="doubles",
    label=translatable("Two against two"),
    seat_labels=(
        translatable("Upper left"),
        translatable("Upper right"),
        translatable("Lower left"),
        translatable("Lower right"),
    ),
    teams=(0, 1, 0, 1),
    options=DUEL.options,
    score="points",
)

GAME = Game(
    id="pong",
    title="Pong",
    tagline=translatable("Two paddles, one ball, and it only gets faster."),
    folder=Path(__file__).parent,
    rules_version=1,
    rules=rules,
    state_type=rules.State,
    timing=Timing(
        units_per_second=rules.TICKS_PER_SECOND,
        allowance_ms=250,
        shared=True,
        has_own_count_in=True,
    ),
    input_values=range(rules.HEIGHT + 1),
    milestones=frozenset({"point"}),
    modes=(DUEL, DOUBLES),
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
    study=analysis.study,
    analyst=analysis.PongAnalyst(),
)

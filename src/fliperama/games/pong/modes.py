"""Pong's modes and options, and the material that each choice is played on."""

from collections.abc import Mapping

import msgspec

from fliperama.contracts.game import Mode, Option, translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.pong.arcade.courts import COURT_TEXTS, COURTS, POWER_TEXTS
from fliperama.games.pong.arcade.rivals import RIVALS
from fliperama.games.pong.arcade.terms import POWERS, Terms

SPEEDS = {0: translatable("Slow"), 1: translatable("Normal"), 2: translatable("Fast")}
BALL_PERCENTS = {100: translatable("Off"), 75: "75%", 50: "50%"}
PADDLE_PERCENTS = {100: translatable("Off"), 150: "150%", 200: "200%"}
RULES = {0: translatable("Classic"), 1: translatable("Arcade")}
COURT_NAMES = dict(enumerate([translatable("Surprise"), *(c.name for c in COURT_TEXTS.values())]))
SWITCH = {1: translatable("Power-up on"), 0: translatable("Off")}
IN_ARCADE = ("rules", 1)

ASSISTS = (
    Option("ball_percent", translatable("Assist: slower ball"), BALL_PERCENTS, 100, is_assist=True),
    Option(
        "paddle_percent",
        translatable("Assist: bigger paddle"),
        PADDLE_PERCENTS,
        100,
        is_assist=True,
    ),
)
DUEL = Mode(
    id="duel",
    label=translatable("Duel"),
    seat_labels=(translatable("Left"), translatable("Right")),
    teams=(0, 1),
    options=(
        Option("points", translatable("Points to win"), {n: str(n) for n in range(1, 22)}, 5),
        Option("speed", translatable("Ball speed"), SPEEDS, default=1),
        *ASSISTS,
        Option("rules", translatable("Rules"), RULES, 0, is_optional=True, is_casual=True),
        Option("court", translatable("Court"), COURT_NAMES, 0, is_optional=True, needs=IN_ARCADE),
        *(
            Option(power, text.name, SWITCH, 1, is_optional=True, needs=IN_ARCADE)
            for power, text in POWER_TEXTS.items()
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
LADDER = Mode(
    id="ladder",
    label=translatable("Ladder"),
    seat_labels=DUEL.seat_labels,
    teams=(0, 1),
    options=(
        Option("rival", translatable("Rival"), {n: who.name for n, who in enumerate(RIVALS)}, 0),
        *ASSISTS,
    ),
    score="points",
    rival=lambda options: RIVALS[options["rival"]].id,
)
RALLY = Mode(
    id="rally",
    label=translatable("Endless rally"),
    seat_labels=(translatable("Left"),),
    teams=(0,),
    options=ASSISTS,
    score="returns",
    is_contest=False,
)
MODES = (DUEL, DOUBLES, LADDER, RALLY)
RALLY_TERMS = Terms(
    courts=(COURTS["sunset"],),
    powers=("big", "shield"),
    options={"points": 1, "speed": 2},
    bend_percent=0,
    meter=0,
)


def terms_for(mode: str, options: Mapping[str, int]) -> Terms | None:
    if mode == LADDER.id:
        return RIVALS[options["rival"]].terms
    if mode == RALLY.id:
        return RALLY_TERMS
    if not options.get("rules"):
        return None
    courts, chosen = tuple(COURTS.values()), options.get("court", 0)
    powers = tuple(power for power in POWERS if options.get(power, 1))
    return Terms((courts[chosen - 1],) if chosen else courts, powers)


def furnish(mode: str, options: dict[str, int]) -> object:
    return msgspec.json.decode(msgspec.json.encode(terms_for(mode, options)))


def extensions(mode: str, options: dict[str, int], material: MaterialRef | None) -> set[str]:
    return {"arcade"} if terms_for(mode, options) else set()

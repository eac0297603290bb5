"""The ladder's rivals. Each brings in one thing, and has a habit that can be used against it."""

from dataclasses import dataclass

from fliperama.contracts.game import translatable
from fliperama.games.pong.arcade.bot import Style
from fliperama.games.pong.arcade.courts import COURTS
from fliperama.games.pong.arcade.terms import POWERS, Terms

SKILLS = ("slices", "smashes", "power_ups")
"""The ladder brings these in one at a time, after a first match with none."""


@dataclass(frozen=True)
class Feat:
    """What earns the third star: a win in which a figure reaches this count."""

    figure: str
    count: int
    text: str


@dataclass(frozen=True)
class Rival:
    id: str
    name: str
    court: str
    lesson: str
    habit: str
    feat: Feat
    style: Style
    points: int = 5
    speed: int = 1

    @property
    def terms(self) -> Terms:
        usual, known = Terms(()), SKILLS[: RIVALS.index(self)]
        return Terms(
            courts=(COURTS[self.court],),
            options={"points": self.points, "speed": self.speed},
            rival=self.id,
            bend_percent=usual.bend_percent if "slices" in known else 0,
            meter=usual.meter if "smashes" in known else 0,
            powers=POWERS if "power_ups" in known else (),
        )


RIVALS = (
    Rival(
        "snooze",
        "Snooze",
        "sunset",
        translatable("The nearer the paddle's tip, the steeper the ball goes."),
        translatable("Falls asleep wherever it last hit the ball. Aim for the other corner."),
        Feat("returns", 5, translatable("Win with 5 returns or more")),
        Style(42, 7_500, rest_percent=None),
        points=3,
        speed=0,
    ),
    Rival(
        "ruler",
        "Ruler",
        "sunset",
        translatable(
            "To slice, keep the paddle moving as it meets the ball. The ball bends that way."
        ),
        translatable("Believes in straight lines, and never sees a slice coming."),
        Feat("slices", 4, translatable("Win with 4 slices")),
        Style(34, 4_600, reads=0),
        points=3,
    ),
    Rival(
        "brick",
        "Brick",
        "vault",
        translatable("Three returns fill your meter. Press the button, and your next is a smash."),
        translatable("Steady but slow. A smash goes past it, and through the vault's walls."),
        Feat("smashes", 2, translatable("Win with 2 smashes")),
        Style(33, 3_200, reads=0.8),
        points=3,
    ),
    Rival(
        "magpie",
        "Magpie",
        "sunset",
        translatable("Hit the ball through a power-up, and it is yours."),
        translatable("Aims at anything shiny, so you know where its ball will go."),
        Feat("power_ups", 3, translatable("Win with 3 power-ups")),
        Style(21, 2_600, seeks=1),
    ),
    Rival(
        "fuse",
        "Fuse",
        "vault",
        translatable("Press the button while a smash is in your striped zone, and you counter it."),
        translatable("Smashes whenever it can, and has no answer to a counter."),
        Feat("counters", 2, translatable("Win with 2 counters")),
        Style(20, 2_100, smashes=1),
    ),
    Rival(
        "tilt",
        "Tilt",
        "pinball",
        translatable("A ball that meets a bumper changes course. Wait in the middle until it has."),
        translatable("Always slices upward, and waits near the top. Aim low."),
        Feat("slices", 8, translatable("Win with 8 slices")),
        Style(
            17, 1_750, 3, reads=0.8, slices=0.8, smashes=0.5, counters=0.4, spin=-1, rest_percent=25
        ),
    ),
    Rival(
        "warden",
        "Warden",
        "gate",
        translatable("The gate sends back what misses its gap. A smash breaks through."),
        translatable("Counters nearly every smash, but is fooled by slices."),
        Feat("longest_rally", 15, translatable("Win with a rally of 15")),
        Style(15, 1_250, 2.5, 0.05, reads=0, places=0.6, seeks=0.3, smashes=0.8, counters=1),
    ),
    Rival(
        "zenith",
        "Zenith",
        "pinball",
        translatable("Use all that you have learnt."),
        translatable("Always aims where you are not. Stand to one side, and be ready to run."),
        Feat("counters", 4, translatable("Win with 4 counters")),
        Style(12, 450, 3, 0.07, 0.9, places=1, seeks=0.6, smashes=1, counters=0.85),
    ),
)
BY_ID = {rival.id: rival for rival in RIVALS}

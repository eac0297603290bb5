"""The courts and the power-ups, with what players are told of each."""

from typing import NamedTuple

from fliperama.contracts.game import translatable
from fliperama.games.pong.arcade.terms import Court, Power


class Described(NamedTuple):
    name: str
    idea: str


COURTS = {
    court.id: court
    for court in (
        Court("sunset"),
        Court("pinball", bumpers=(13_500, 40_500)),
        Court("gate", gap=36_000),
        Court("vault", mouth=22_000),
    )
}
COURT_TEXTS = {
    "sunset": Described(translatable("Sunset"), translatable("Nothing is in the way.")),
    "pinball": Described(
        translatable("Pinball"), translatable("Two bumpers knock the ball aside.")
    ),
    "gate": Described(
        translatable("The Gate"),
        translatable("Aim through the moving gap, or the ball comes back."),
    ),
    "vault": Described(
        translatable("The Vault"),
        translatable("The goals start narrow, and open with each return."),
    ),
}
POWER_TEXTS: dict[Power, Described] = {
    "big": Described(
        translatable("Big paddle"), translatable("Half as long again, for 5 returns.")
    ),
    "shield": Described(translatable("Shield"), translatable("Saves one ball that you miss.")),
    "battery": Described(translatable("Battery"), translatable("Fills your meter.")),
    "fog": Described(translatable("Fog"), translatable("Hides your next 3 shots in mid-court.")),
    "double": Described(translatable("Double point"), translatable("Win this rally for 2 points.")),
}

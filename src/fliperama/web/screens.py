"""The live parts that a big screen may follow. `frontend/gate.py` has its pages."""

from fliperama.contracts.access import Screen
from fliperama.web.big_screen.parts import BigScreen
from fliperama.web.live.parts import Part


def may_follow(screen: Screen, part: Part) -> bool:
    return isinstance(part, BigScreen) and part.code == screen.event

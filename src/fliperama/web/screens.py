"""The live parts that a big screen may follow. `frontend/gate.py` has its pages."""

from fliperama.contracts.access import Screen
from fliperama.web.live.parts import Part
from fliperama.web.tournaments.shared_parts import ProjectorBoard


def may_follow(screen: Screen, part: Part) -> bool:
    return isinstance(part, ProjectorBoard) and part.code == screen.event

"""A checkpoint: all that is needed to carry on with a match in another process."""

import msgspec
from msgspec import Raw, Struct

from fliperama.contracts.game import Setup
from fliperama.contracts.matches import Disconnection, Substitution


class Checkpoint(Struct, frozen=True):
    setup: Setup
    state: Raw
    frontiers: tuple[int, ...]
    clocks_ms: tuple[float, ...]
    grace_spent_ms: tuple[float, ...]
    input_counts: tuple[int, ...]
    disconnections: tuple[Disconnection, ...]
    substitutions: tuple[Substitution, ...]
    origins_ms: tuple[float, ...] = ()
    """Each clock's `origin_ms`."""


class StateDiff:
    """Encodes only the fields of a state that have changed since the start of the match.

    That keeps large material, which never changes, out of every checkpoint.
    """

    def __init__(self, first_state: Struct) -> None:
        self._first_state = first_state
        self._fields = msgspec.structs.fields(first_state)

    def encode(self, state: object) -> bytes:
        values = ((field, getattr(state, field.name)) for field in self._fields)
        return msgspec.json.encode(
            {f.encode_name: v for f, v in values if v is not getattr(self._first_state, f.name)}
        )

    def decode(self, saved: Raw) -> Struct:
        given = msgspec.json.decode(saved, type=dict[str, Raw])
        changed = {
            field.name: msgspec.json.decode(given[field.encode_name], type=field.type)
            for field in self._fields
            if field.encode_name in given
        }
        return msgspec.structs.replace(self._first_state, **changed)

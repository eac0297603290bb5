"""Lengths of time, as pages and exports show them."""

from decimal import Decimal


def clock(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


def seconds(ms: int) -> Decimal:
    """Rounded down to a tenth of a second."""
    return Decimal(ms // 100).scaleb(-1)

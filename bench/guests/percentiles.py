"""Sums up many waits."""

from collections.abc import Iterable


def spread(name: str, unit: str, values: Iterable[float]) -> dict[str, float | None]:
    ordered = sorted(values)
    return {f"{name}_p{rank}_{unit}": percentile(ordered, rank / 100) for rank in (50, 99)}


def percentile(values: list[float], share: float) -> float | None:
    return round(sorted(values)[int(len(values) * share)], 2) if values else None

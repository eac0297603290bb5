"""Compares the simulated guests' traffic with the real browsers', to keep the simulation true."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean, median

from bench.guests.observations import Observations, PageLoad

PATH_PATTERNS = [
    (r"\?.*", ""),
    (r"^/static/\w+/arcade/avatars/.*", "/AVATAR"),
    (r"^/static/\w+/", "/static/"),
    (r"[0-9a-f]{8}-[0-9a-f-]{27}", "ID"),
    (r"^/t/\w+/", "/t/CODE/"),
    (r"^/n/\w+/", "/n/CODE/"),
    (r"^/r/\w+/", "/r/CODE/"),
    (r"^/chat/(everyone|\w+-\w+)/", "/chat/CONVERSATION/"),
]
MESSAGE_PATTERN = r'^\["(\w+)"'
"""The simulated guests are given both, so they must also be JavaScript's regular expressions."""
STATIC = "GET /static/"
AVATAR = "GET /AVATAR"
ICON = "GET /static/arcade/icon.svg"
"""A headless browser has no tab to show it in."""
COMMON_SHARE = 0.25
"""What fewer simulated guests do, two browsers may well never happen to do."""
SETTLED_MS = 10_000
"""A page that has been open for this long has done what it usually does."""


def path_kind(path: str) -> str:
    for pattern, name in PATH_PATTERNS:
        path = re.sub(pattern, name, path, count=1)
    return path


def request_kind(method: str, path: str) -> str:
    return f"{method} {path_kind(path)}"


def message_kind(direction: str, text: str) -> str:
    found = re.match(MESSAGE_PATTERN, text)
    return f"{direction} {found[1] if found else 'text'}"


def totals(loads: Sequence[PageLoad]) -> dict[str, int]:
    """By kind, with the static files as one."""
    counts: Counter[str] = Counter()
    for load in loads:
        for kind, count in load.traffic.items():
            counts[f"{STATIC}*" if kind.startswith(STATIC) else kind] += count
    return dict(counts.most_common())


def differences(seen: Observations) -> Iterator[str]:
    real = [load for load in seen.loads if load.visitor.startswith("phone")]
    simulated = [load for load in seen.loads if load.visitor.startswith("guest")]
    if not real:
        return
    for kind in sorted(_kinds(real) - _kinds(simulated)):
        yield f"Only real browsers did this: {kind}"
    real_pages, simulated_pages = (
        _whole_pages(side, seen.stopped_at) for side in (real, simulated)
    )
    for page in sorted(real_pages.keys() & simulated_pages.keys()):
        theirs, ours = real_pages[page], simulated_pages[page]
        # Each browser has its own habits, so it takes all of them to show what a page can do.
        if len(theirs) == len({load.visitor for load in real}):
            for kind in sorted(_common_kinds(ours) - _kinds(real)):
                yield f"Only simulated guests did this on {page}: {kind}"
        yield from _count_differences(page, theirs, ours)


def _kinds(loads: Sequence[PageLoad]) -> set[str]:
    return {kind for load in loads for kind in load.traffic} - {ICON}


def _common_kinds(by_visitor: Sequence[Sequence[PageLoad]]) -> set[str]:
    visitors = Counter(kind for loads in by_visitor for kind in _kinds(loads))
    return {kind for kind, count in visitors.items() if count > COMMON_SHARE * len(by_visitor)}


def _whole_pages(loads: Sequence[PageLoad], stopped_at: float) -> dict[str, list[list[PageLoad]]]:
    """By kind of page, each visitor's loads that the end of the evening did not cut too short."""
    pages: dict[str, dict[str, list[PageLoad]]] = defaultdict(lambda: defaultdict(list))
    for load in loads:
        if load.path and (load.closed_at < stopped_at or load.opened_at + SETTLED_MS < stopped_at):
            pages[path_kind(load.path)][load.visitor].append(load)
    return {page: list(by_visitor.values()) for page, by_visitor in pages.items()}


def _count_differences(
    page: str, real: Sequence[Sequence[PageLoad]], simulated: Sequence[Sequence[PageLoad]]
) -> Iterator[str]:
    files = median(_static_files(loads[0]) for loads in simulated)
    # A page that stays open longer fetches more, so a browser need only be like some guest.
    fetches = [mean(map(_fetches, loads)) for loads in simulated]
    for loads in real:
        if abs((count := _static_files(loads[0])) - files) > 2 + files / 10:
            yield f"A first {page} took {count} static files in a browser, and {files:g} simulated"
        if not min(fetches) / 2 - 2 <= (each := mean(map(_fetches, loads))) <= 2 * max(fetches) + 2:
            simulation = f"{min(fetches):.0f} to {max(fetches):.0f} simulated"
            yield f"Each {page} made {each:.0f} fetches in a browser, and {simulation}"


def _static_files(load: PageLoad) -> int:
    return sum(count for kind, count in load.traffic.items() if kind.startswith(STATIC))


def _fetches(load: PageLoad) -> int:
    return sum(
        count
        for kind, count in load.traffic.items()
        if kind.startswith(("GET", "POST")) and not kind.startswith((STATIC, AVATAR))
    )

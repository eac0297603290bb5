"""Draws the chart of `docs/developers/benchmarks.md` from the benchmark's line of JSON, as SVG."""

import json
import sys

SERVERS = {
    "fliperama 200": "Fliperama, match node",
    "fliperama-single 200": "Fliperama, single process",
    "colyseus 200": "Colyseus, 60 Hz",
    "colyseus-events 200": "Colyseus, event-driven",
    "echo 200": "Bare echo (the floor)",
}
PANELS = {"cpu_ms": "CPU ms a match-second", "relay_p99_ms": "Input to opponent, p99 ms"}
LEFT, PANEL, BAR, TOP, ROW = 200, 290, 220, 56, 30
NIGHT, INK, OURS, THEIRS = "#140b2e", "#f2eeff", "#2de2e6", "#8d84b8"


def draw(rows: dict[str, dict[str, list[float]]]) -> str:
    width, height = LEFT + PANEL * len(PANELS), TOP + ROW * len(SERVERS) + 34
    shapes = [f'<rect width="{width}" height="{height}" rx="8" fill="{NIGHT}"/>']
    shapes += [_text(16, TOP + ROW * n + 15, name) for n, name in enumerate(SERVERS.values())]
    for column, (measure, title) in enumerate(PANELS.items()):
        x, spreads = LEFT + PANEL * column, [rows[row].get(measure) for row in SERVERS]
        scale = BAR / max(spread[2] for spread in spreads if spread)
        shapes.append(_text(x, 34, title, ' font-weight="bold"'))
        for n, (row, spread) in enumerate(zip(SERVERS, spreads, strict=True)):
            colour = OURS if row.startswith("fliperama") else THEIRS
            shapes += _bar(x, TOP + ROW * n, spread, scale, colour) if spread else []
    note = "200 Pong matches on one core. Shorter is better. Lines span the runs."
    shapes.append(_text(16, height - 14, note))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'font-family="sans-serif" font-size="13" fill="{INK}" role="img">',
            f"<title>{note}</title>",
            *shapes,
            "</svg>",
        ]
    )


def _bar(x: int, y: int, spread: list[float], scale: float, colour: str) -> list[str]:
    least, middle, most = (round(value * scale, 1) for value in spread)
    return [
        f'<rect x="{x}" y="{y}" width="{middle}" height="20" fill="{colour}"/>',
        f'<path d="M{x + least:g} {y + 10}H{x + most:g}" stroke="{INK}" stroke-width="2"/>',
        _text(x + most + 6, y + 15, f"{spread[1]:g}"),
    ]


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{more}>{words}</text>'


if __name__ == "__main__":
    print(draw(json.loads(sys.stdin.read().splitlines()[-1])["rows"]))

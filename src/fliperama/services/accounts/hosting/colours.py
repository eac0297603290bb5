"""Keeps an accent colour readable on the arcade's dark backgrounds."""

from PIL import ImageColor

LIGHTEST_BACKGROUND = "#2b1256"
"""`--dusk` in `world.css`."""
MIN_CONTRAST = 4.5


def readable(colour: str) -> str:
    """The colour, mixed with as little white as brings it to WCAG's contrast for text."""
    channels = ImageColor.getrgb(colour)[:3]
    tints = (
        "#" + "".join(f"{round(c + (255 - c) * percent / 100):02x}" for c in channels)
        for percent in range(101)
    )
    return next(tint for tint in tints if contrast(tint, LIGHTEST_BACKGROUND) >= MIN_CONTRAST)


def contrast(light: str, dark: str) -> float:
    return (_luminance(light) + 0.05) / (_luminance(dark) + 0.05)


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in ImageColor.getrgb(colour)[:3])
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

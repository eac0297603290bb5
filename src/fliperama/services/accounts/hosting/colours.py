"""Keeps an accent colour readable on the arcade's dark backgrounds."""

from colorsys import hls_to_rgb, rgb_to_hls

from PIL import ImageColor

LIGHTEST_BACKGROUND = "#2b1256"
"""`--dusk` in `world.css`."""
MIN_CONTRAST = 4.5


def readable(colour: str) -> str:
    """The colour, made just light enough for WCAG's contrast for text, and no greyer."""
    hue, lightness, saturation = rgb_to_hls(*(c / 255 for c in ImageColor.getrgb(colour)[:3]))
    steps = (lightness + (1 - lightness) * percent / 100 for percent in range(101))
    tints = (
        "#" + "".join(f"{round(255 * share):02x}" for share in hls_to_rgb(hue, step, saturation))
        for step in steps
    )
    return next(tint for tint in tints if contrast(tint, LIGHTEST_BACKGROUND) >= MIN_CONTRAST)


def contrast(light: str, dark: str) -> float:
    return (_luminance(light) + 0.05) / (_luminance(dark) + 0.05)


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in ImageColor.getrgb(colour)[:3])
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

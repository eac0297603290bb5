"""The shapes and spacing of Fliperama Display, drawn as the centre lines of neon tubes.

Paths use SVG syntax on a grid where y=0 is a capital's top bar and y=10 its bottom bar. Corners
are quadratic curves because those are squarer than circular arcs, which gives the face its look.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    """Centre lines for three pens, and the space on either side of the ink in font units."""

    bold: str = ""
    left: int = 50
    right: int = 50
    # Accents and crowded symbols would clog at small sizes if drawn with the bold pen.
    light: str = ""
    # A dot only as wide as a stem looks lighter than the stem, so dots get a wider pen.
    dots: str = ""


# The emptier the side of a letter, the less space it needs to look evenly set.
STEM, ROUND, OPEN, SLANT = 58, 48, 34, 18

_RING = "M3.4 0H7.8Q11.2 0 11.2 3.4V6.6Q11.2 10 7.8 10H3.4Q0 10 0 6.6V3.4Q0 0 3.4 0Z"

LETTERS = {
    "A": Shape("M0 10L4.3 .9Q4.72 0 5.6 0H6Q6.88 0 7.3 .9L11.6 10M1.5 7.2H10.1", SLANT, SLANT),
    "B": Shape(
        "M0 0H7.4Q9.9 0 9.9 2.3V2.5Q9.9 4.85 7.4 4.85H0"
        "M7 4.85H7.8Q10.4 4.85 10.4 7.3V7.5Q10.4 10 7.8 10H0V0",
        STEM,
        44,
    ),
    "C": Shape("M9.8 0H3.4Q0 0 0 3.4V6.6Q0 10 3.4 10H9.8", ROUND, OPEN),
    "D": Shape("M0 0H6.4Q10.7 0 10.7 4.2V5.8Q10.7 10 6.4 10H0Z", STEM, 46),
    "E": Shape("M9.3 0H0V10H9.3M0 4.9H7.8", STEM, 38),
    "F": Shape("M9.1 0H0V10M0 5.2H7.6", STEM, 26),
    "G": Shape("M9.8 0H3.4Q0 0 0 3.4V6.6Q0 10 3.4 10H7.8Q10.8 10 10.8 7V5H6", ROUND, ROUND),
    "H": Shape("M0 0V10M10.4 0V10M0 4.9H10.4", STEM, STEM),
    "I": Shape("M0 0V10", 62, 62),
    "J": Shape("M8.2 0V6.6Q8.2 10 4.8 10H3Q0 10 0 7.2", 26, 54),
    "K": Shape("M0 0V10M0 4.9H4.4M9.6 0L4.4 4.9L10 10", STEM, 22),
    "L": Shape("M0 0V10H8.6", STEM, 24),
    "M": Shape("M0 10V0H.7L6.4 7.2L12.1 0H12.8V10", STEM, STEM),
    "N": Shape("M0 10V0H.6L10 10H10.6V0", STEM, STEM),
    "O": Shape(_RING, ROUND, ROUND),
    "P": Shape("M0 10V0H7.2Q10 0 10 2.7V3.1Q10 5.8 7.2 5.8H0", STEM, OPEN),
    "Q": Shape(_RING + "M6.4 6.8L10.4 11.7", ROUND, ROUND),
    "R": Shape("M0 10V0H7.3Q10.1 0 10.1 2.6V3Q10.1 5.6 7.3 5.6H0M6.2 5.6L10 10", STEM, 46),
    "S": Shape("M9.2 0H3.1Q0 0 0 2.3Q0 4 2.4 4.45L7.6 5.4Q10 5.85 10 7.6Q10 10 6.9 10H.4", 44, 44),
    "T": Shape("M0 0H10.4M5.2 0V10", 22, 22),
    "U": Shape("M0 0V6.6Q0 10 3.4 10H7.2Q10.6 10 10.6 6.6V0", 54, 54),
    "V": Shape("M0 0L4.6 9.3Q4.95 10 5.6 10Q6.25 10 6.6 9.3L11.2 0", SLANT, SLANT),
    "W": Shape("M0 0L3.3 10H4.1L7.8 .6H8.4L12.1 10H12.9L16.2 0", 24, 24),
    "X": Shape("M.2 0L10.2 10M10 0L0 10", 24, 24),
    "Y": Shape("M0 0L5.3 5.8L10.6 0M5.3 5.8V10", 14, 14),
    "Z": Shape("M.2 0H9.6V.5L0 9.5V10H9.8", 40, 40),
}

# Digits are centred in one width, so that a running score does not jitter.
DIGIT_WIDTH = 750
DIGITS = {
    "0": Shape("M3.2 0H5.8Q9 0 9 3.2V6.8Q9 10 5.8 10H3.2Q0 10 0 6.8V3.2Q0 0 3.2 0Z"),
    "1": Shape("M.4 2.4L3.7 0H4.3V10M0 10H8.2"),
    "2": Shape("M.5 0H6Q8.7 0 8.7 2.4V2.6Q8.7 5 6 5H2.8Q0 5 0 7.8V10H8.7"),
    "3": Shape(
        "M.2 0H5.9Q8.4 0 8.4 2.3V2.5Q8.4 4.85 5.9 4.85H2.6"
        "M5.5 4.85H6.2Q8.8 4.85 8.8 7.3V7.5Q8.8 10 6.2 10H0"
    ),
    "4": Shape("M3 0L0 6.5V7H9.3M7.3 2.6V10"),
    "5": Shape("M8.2 0H.3V4.5H5.9Q8.8 4.5 8.8 7.1V7.4Q8.8 10 5.9 10H0"),
    "6": Shape("M7.8 0H3.4Q0 0 0 3.4V7Q0 10 3 10H6.2Q9 10 9 7.4V7.2Q9 4.6 6.2 4.6H0"),
    "7": Shape("M0 0H8.7V.5L3.2 10"),
    "8": Shape(
        "M2.9 0H6.1Q8.6 0 8.6 2.3V2.5Q8.6 4.85 6.1 4.85H2.9Q.4 4.85 .4 2.5V2.3Q.4 0 2.9 0Z"
        "M2.7 4.85H6.3Q9 4.85 9 7.3V7.5Q9 10 6.3 10H2.7Q0 10 0 7.5V7.3Q0 4.85 2.7 4.85Z"
    ),
    "9": Shape("M1.2 10H5.6Q9 10 9 6.6V3Q9 0 6 0H2.8Q0 0 0 2.6V2.8Q0 5.4 2.8 5.4H9"),
}

# The dots are very short lines because the stroker draws nothing for a bare point.
SYMBOLS = {
    ".": Shape(dots="M0 9.8h.01"),
    ",": Shape(light="M.55 10.1L-.7 12.6", dots="M0 9.8h.01"),
    ":": Shape(dots="M0 3h.01M0 9.8h.01"),
    ";": Shape(light="M.55 10.1L-.7 12.6", dots="M0 3h.01M0 9.8h.01"),
    "!": Shape("M0 0V5.8", 60, 60, dots="M0 9.8h.01"),
    "?": Shape("M0 0H5.2Q7.8 0 7.8 2.3Q7.8 4.7 5.2 4.7H4.6Q3.2 4.7 3.2 6", dots="M3.2 9.8h.01"),
    "'": Shape("M0 0V2.8"),
    "\N{RIGHT SINGLE QUOTATION MARK}": Shape(light="M.55 .5L-.7 3", dots="M0 .2h.01"),
    '"': Shape("M0 0V2.8M4 0V2.8"),
    "-": Shape("M0 5.2H4.4"),
    "\N{EN DASH}": Shape("M0 5.2H8.6"),
    "+": Shape("M0 5H7.2M3.6 1.4V8.6"),
    "\N{MULTIPLICATION SIGN}": Shape("M0 2.1L5.8 7.9M5.8 2.1L0 7.9"),
    "=": Shape("M0 2.9H7.2M0 7.1H7.2"),
    "/": Shape("M5.4 -.6L0 10.6", 20, 20),
    "(": Shape("M2.3 -1.2Q0 .8 0 5Q0 9.2 2.3 11.2", 56, 30),
    ")": Shape("M0 -1.2Q2.3 .8 2.3 5Q2.3 9.2 0 11.2", 30, 56),
    "#": Shape(light="M3.8 -.2L2.2 10.2M8.6 -.2L7 10.2M.4 2.8H10.8M0 7.2H10.4"),
    "%": Shape(
        light="M1.6 -.2H2.4Q4 -.2 4 1.4V2.4Q4 4 2.4 4H1.6Q0 4 0 2.4V1.4Q0 -.2 1.6 -.2Z"
        "M11 6H11.8Q13.4 6 13.4 7.6V8.6Q13.4 10.2 11.8 10.2H11Q9.4 10.2 9.4 8.6V7.6Q9.4 6 11 6Z"
        "M10.2 -.2L3.2 10.2"
    ),
    "&": Shape(
        "M6.4 0H3.1Q.6 0 .6 2.3V2.5Q.6 4.85 3.1 4.85H4"
        "M4 4.85H2.6Q0 4.85 0 7.3V7.5Q0 10 2.6 10H6.2Q9.2 10 9.2 7V4.85M4 4.85H11.6",
        ROUND,
        OPEN,
    ),
    "_": Shape(left=20, right=20, light="M0 12.4H9"),
    "·": Shape(dots="M0 5h.01"),
    "…": Shape(dots="M0 9.8h.01M4.8 9.8h.01M9.6 9.8h.01"),
    "@": Shape(
        light="M9.6 11.8H3.8Q0 11.8 0 8V3.2Q0 -.6 3.8 -.6H9.4Q13.2 -.6 13.2 3.2V6Q13.2 8.2 11.2 8.2"
        "H5.8Q3.8 8.2 3.8 6.2V5Q3.8 3 5.8 3H9V8.2"
    ),
    "*": Shape(light="M3 -.2V2.8M.1 1.9L3 2.8L5.9 1.9M1.2 5.3L3 2.8L4.8 5.3"),
}

# Keyed by combining character, and drawn around x=0, which is put at the middle of the letter.
ACCENTS = {
    "\N{COMBINING ACUTE ACCENT}": Shape(light="M-1 -3.3L1.9 -4.7"),
    "\N{COMBINING GRAVE ACCENT}": Shape(light="M1 -3.3L-1.9 -4.7"),
    "\N{COMBINING CIRCUMFLEX ACCENT}": Shape(light="M-2.3 -3.2L0 -4.8L2.3 -3.2"),
    "\N{COMBINING TILDE}": Shape(light="M-3 -3.5Q-1.8 -5.2 0 -4Q1.8 -2.8 3 -4.5"),
    "\N{COMBINING DIAERESIS}": Shape("M-2.1 -3.8h.01M2.1 -3.8h.01"),
    "\N{COMBINING CEDILLA}": Shape(light="M.7 10.2L1.1 12Q1.5 13.9 -.3 13.9H-1.3"),
}
ACCENTED = "ÁÀÂÃÄÉÈÊËÍÌÎÏÓÒÔÕÖÚÙÛÜÇÑ"

SPACE_WIDTH = 330

# (first letters, second letters, adjustment in font units). Accented letters follow their base.
KERNING = [
    ("A", "V", -105),
    ("V", "A", -105),
    ("A", "TY", -105),
    ("TY", "A", -105),
    ("A", "W", -65),
    ("W", "A", -65),
    ("A", "CGOQU", -20),
    ("DOU", "A", -20),
    ("L", "TVY", -120),
    ("L", "W", -70),
    ("L", "CGOQU", -20),
    ("FP", "A", -75),
    ("FPTVY", "J", -90),
    ("DO", "VXY", -24),
    ("KVXY", "CGOQ", -24),
    ("R", "VY", -20),
    ("FPTVY", ".,…", -100),
    ("AL", "'\"\N{RIGHT SINGLE QUOTATION MARK}", -70),
    ("'\"\N{RIGHT SINGLE QUOTATION MARK}", "A", -70),
]

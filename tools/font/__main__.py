"""Build the Fliperama Display web font by stroking the centre lines in `glyphs`."""

import unicodedata
from pathlib import Path

import pathops
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampFromString
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path

from tools.font import glyphs
from tools.font.glyphs import Shape

OUTPUT = Path(__file__).parents[2] / "src/fliperama/frontend/static/arcade/display.woff2"
FAMILY = "Fliperama Display"
# Fixed, so that the same sources always give the same file.
TIMESTAMP = timestampFromString("Wed Jan  1 00:00:00 2025")

EM = 1000
CAP_HEIGHT = 700
# The same room above the capitals as below them is what centres a label in a button.
DESCENT = 290
ASCENT = CAP_HEIGHT + DESCENT

GRID = 56
BOLD_PEN, LIGHT_PEN, DOT_PEN = 140, 108, 170
# Bars look heavier than stems of the same thickness, so the pen is wider than it is tall.
PEN_ASPECT = 1.1

# An outline and its advance width.
Drawing = tuple[pathops.Path, int]

MISSING = Shape(light="M0 0H8V10H0Z")


def union(*paths: pathops.Path) -> pathops.Path:
    """Merge outlines, since overlaps would show as seams in outlined text."""
    merged = pathops.Path()
    for path in paths:
        merged = pathops.op(merged, path, pathops.PathOp.UNION, clockwise=True)
    return merged


def stroke(centre_line: str, width: int, aspect: float = PEN_ASPECT) -> pathops.Path:
    """Trace a grid path with a round-ended pen, giving an outline in font units."""
    path = pathops.Path()
    # Skia's pen is a circle. Squeezing the line first and stretching the result makes it oval.
    to_units = (GRID / aspect, 0, 0, -GRID, 0, CAP_HEIGHT - BOLD_PEN / 2)
    parse_path(centre_line, TransformPen(path.getPen(), to_units))
    path.stroke(width, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads()
    return path.transform(scaleX=aspect)


def ink(shape: Shape) -> pathops.Path:
    return union(
        stroke(shape.bold, BOLD_PEN),
        stroke(shape.light, LIGHT_PEN),
        stroke(shape.dots, DOT_PEN, aspect=1),
    )


def draw(shape: Shape, fixed_width: int | None = None) -> Drawing:
    """Set a shape between its side bearings, or in the middle of a fixed width."""
    outline = ink(shape)
    start, _, end, _ = outline.bounds
    width = fixed_width or round(shape.left + end - start + shape.right)
    left = (width - (end - start)) / 2 if fixed_width else shape.left
    return outline.transform(translateX=left - start), width


def draw_accented(character: str) -> Drawing:
    letter, mark = list(unicodedata.normalize("NFD", character))
    outline, width = draw(glyphs.LETTERS[letter])
    start, _, end, _ = outline.bounds
    accent = ink(glyphs.ACCENTS[mark]).transform(translateX=(start + end) / 2)
    return union(outline, accent), width


def draw_all() -> dict[str, Drawing]:
    """Draw every character that has a glyph of its own."""
    return {
        " ": (pathops.Path(), glyphs.SPACE_WIDTH),
        **{char: draw(shape) for char, shape in (glyphs.LETTERS | glyphs.SYMBOLS).items()},
        **{char: draw(shape, glyphs.DIGIT_WIDTH) for char, shape in glyphs.DIGITS.items()},
        **{char: draw_accented(char) for char in glyphs.ACCENTED},
    }


def glyph_name(character: str) -> str:
    return str(UV2AGL[ord(character)])


def kerning_feature() -> str:
    """Write the kerning table in OpenType feature syntax."""

    def group(letters: str) -> str:
        accented = [c for c in glyphs.ACCENTED if unicodedata.normalize("NFD", c)[0] in letters]
        return " ".join(map(glyph_name, [*letters, *accented]))

    # The groups overlap, which class kerning does not allow; `enum` expands them into pairs.
    rules = "".join(f"enum pos [{group(a)}] [{group(b)}] {by};" for a, b, by in glyphs.KERNING)
    return f"languagesystem DFLT dflt; languagesystem latn dflt; feature kern {{{rules}}} kern;"


def add_glyphs(builder: FontBuilder) -> None:
    drawings = draw_all()
    named = {".notdef": draw(MISSING)} | {glyph_name(c): d for c, d in drawings.items()}
    character_map = {ord(case): glyph_name(c) for c in drawings for case in (c, c.lower())}
    character_map[ord("\N{NO-BREAK SPACE}")] = glyph_name(" ")

    outlines = {}
    for name, (outline, _) in named.items():
        pen = TTGlyphPen(None)
        outline.draw(pen)
        outlines[name] = pen.glyph()

    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap(character_map)
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(
        {name: (width, outlines[name].xMin) for name, (_, width) in named.items()}
    )


def build(destination: Path) -> None:
    """Write the font as WOFF2."""
    builder = FontBuilder(EM, isTTF=True)
    builder.updateHead(created=TIMESTAMP, modified=TIMESTAMP)
    add_glyphs(builder)
    builder.addOpenTypeFeatures(kerning_feature())
    builder.setupNameTable(
        {
            "familyName": FAMILY,
            "styleName": "Regular",
            "uniqueFontIdentifier": f"{FAMILY} 1.000",
            "fullName": FAMILY,
            "psName": "FliperamaDisplay-Regular",
            "version": "Version 1.000",
        },
        mac=False,
    )
    # Each platform reads a different set of vertical metrics, so all three agree.
    builder.setupHorizontalHeader(ascent=ASCENT, descent=-DESCENT)
    builder.setupOS2(
        sTypoAscender=ASCENT,
        sTypoDescender=-DESCENT,
        sTypoLineGap=0,
        usWinAscent=ASCENT,
        usWinDescent=DESCENT,
        sCapHeight=CAP_HEIGHT,
        sxHeight=CAP_HEIGHT,
        fsType=0,  # No limits on embedding.
        fsSelection=0x40,  # The regular style of its family.
    )
    builder.setupPost()
    builder.font.recalcTimestamp = False
    builder.font.flavor = "woff2"
    builder.save(destination)


if __name__ == "__main__":
    build(OUTPUT)
    print(f"Wrote {OUTPUT} ({OUTPUT.stat().st_size} bytes)")

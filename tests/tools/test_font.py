"""The committed display font matches its sources and can set the arcade's text."""

import string
from pathlib import Path

import pytest
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont

from tools.font.__main__ import OUTPUT, build


@pytest.fixture(scope="module")
def font() -> TTFont:
    return TTFont(OUTPUT)


def outlines(font: TTFont) -> dict[str, object]:
    drawn: dict[str, object] = {}
    for name, glyph in font.getGlyphSet().items():
        pen = RecordingPen()
        glyph.draw(pen)
        drawn[name] = (glyph.width, pen.value)
    return drawn


def test_committed_font_equals_a_fresh_build(font: TTFont, tmp_path: Path) -> None:
    # Compared by content because the compressed bytes depend on the Brotli version.
    build(tmp_path / "fresh.woff2")
    fresh = TTFont(tmp_path / "fresh.woff2")
    hint = "run `python -m tools.font`"
    assert font.getBestCmap() == fresh.getBestCmap(), hint
    assert outlines(font) == outlines(fresh), hint
    assert font.getTableData("GPOS") == fresh.getTableData("GPOS"), hint


def test_portuguese_letters_are_covered_in_both_cases(font: TTFont) -> None:
    names = font.getBestCmap()
    for letter in string.ascii_uppercase + "ÁÀÂÃÉÊÍÓÔÕÚÜÇ":
        assert font["glyf"][names[ord(letter)]].numberOfContours > 0
        assert names[ord(letter.lower())] == names[ord(letter)]


def test_digits_share_one_width(font: TTFont) -> None:
    names = font.getBestCmap()
    assert len({font["hmtx"][names[ord(digit)]][0] for digit in string.digits}) == 1


def test_capitals_are_centred_and_accents_fit_the_line(font: TTFont) -> None:
    line, capital, extremes = font["hhea"], font["glyf"]["E"], font["head"]
    assert line.ascent - capital.yMax == capital.yMin - line.descent
    assert line.descent <= extremes.yMin
    assert extremes.yMax <= line.ascent

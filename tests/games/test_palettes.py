"""The other palettes, as colour-blind eyes see them."""

import re
from itertools import combinations

import numpy as np
import pytest

from fliperama.frontend import assets

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
IN_PLAY = ("ink", "magenta", "cyan", "amber")


def seen(palette, eye):
    """Each colour in XYZ, with white at 1."""
    stylesheet = assets.sources()["arcade/styles/themes.css"].read_text()
    rule = stylesheet.split(f':root[data-palette="{palette}"]')[1].split("}")[0]
    colours = {}
    for name, digits in re.findall(r"--(\w+): #(\w{6})", rule):
        rgb = np.array(list(bytes.fromhex(digits))) / 255
        linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        colours[name] = TO_XYZ @ np.dot(EYES[eye], linear).clip(0, 1) / TO_XYZ.sum(axis=1)
    return colours


def lab(xyz):
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize(("palette", "least_contrast"), [("colour-blind", 4.5), ("contrast", 6)])
def test_the_colours_of_play_stand_apart_and_off_the_backdrop(palette, least_contrast, eye):
    colours = seen(palette, eye)
    for one, other in combinations(IN_PLAY, 2):
        assert np.linalg.norm(lab(colours[one]) - lab(colours[other])) > 25, (one, other)
    for name in IN_PLAY:
        assert (colours[name][1] + 0.05) / (colours["night"][1] + 0.05) > least_contrast, name

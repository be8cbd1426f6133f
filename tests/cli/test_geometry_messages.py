"""What is said of a flawed model names the part and the remedy."""

import math
import re

import pytest

SHAFT = """\
domain: {min: [0, 0, 0], max: [2, 1, 1], cell_size: 0.05}
geometry: {shaft: {file: shaft.obj}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  exit: {type: outlet, at: x_max}
time: {steps: 1}
"""


def write_cup(file, open_end, closed_end, radius=0.3, sides=24):
    """A tube along x, with a lid on one end."""
    ring = [
        (radius * math.cos(2 * math.pi * i / sides), radius * math.sin(2 * math.pi * i / sides))
        for i in range(sides)
    ]
    lines = [f"v {x} {0.5 + y} {0.5 + z}" for x in (open_end, closed_end) for y, z in ring]
    lines += [
        f"f {i + 1} {(i + 1) % sides + 1} {(i + 1) % sides + 1 + sides} {i + 1 + sides}" for i in range(sides)
    ]
    lines.append("f " + " ".join(str(sides + 1 + i) for i in range(sides)))
    file.write_text("\n".join(lines))


def test_an_open_shaft_through_the_inlet_is_named_with_its_remedy(lbm):
    write_cup(lbm.folder / "shaft.obj", -0.2, 1)
    message = lbm.run(case=SHAFT, code=2).stderr
    assert "part shaft" in message and "`holes: close`" in message
    lbm.run(case=SHAFT, settings=["geometry.shaft.holes=close"])


def test_an_open_mesh_is_given_the_volume_that_it_displaces(lbm):
    write_cup(lbm.folder / "shaft.obj", 2.2, 1)
    volume = re.search(r"displacing (\S+) m3", lbm.run(case=SHAFT).stdout)
    assert float(volume[1]) == pytest.approx(math.pi * 0.3**2, rel=0.03)


def test_a_narrow_gap_is_told_by_its_parts(lbm):
    parts = "left: {box: {min: [0.5, 0.2, 0.2], max: [1, 0.45, 0.8]}}, "
    parts += "right: {box: {min: [0.5, 0.5, 0.2], max: [1, 0.8, 0.8]}}"
    assert "at parts left, right," in lbm.run(case=SHAFT, settings=[f"geometry={{{parts}}}"]).stderr


def test_a_name_that_ends_in_a_backslash_swallows_no_line(lbm):
    write_cup(lbm.folder / "shaft.obj", 2.2, 1)
    plain = re.search("Part shaft.*", lbm.run(case=SHAFT).stdout)[0]
    (lbm.folder / "shaft.obj").write_text("mtllib C:\\textures\\\n" + (lbm.folder / "shaft.obj").read_text())
    assert plain in lbm.run(case=SHAFT).stdout

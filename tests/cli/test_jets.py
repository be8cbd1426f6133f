"""Air that leaves a small inlet."""

import pytest

ROOM = """\
domain: {min: [0, 0, 0], max: [3, 1.8, 1.8], cell_size: 10 cm}
boundaries:
  supply:
    type: inlet
    at: x_min
    within: {box: {min: [-0.1, 0.6, 0.8], max: [0.1, 1.2, 1]}}
    flow_rate: 0.12
  exhaust: {type: outlet, at: x_max}
probes: {core: {point: [0.8, 0.9, 0.9]}}
time: {end: 8, average_from: 5}
"""


def on_part(depth):
    return [f"geometry.lining.box={{min: [-1, -1, -1], max: [{depth}, 3, 3]}}", "boundaries.supply.at=lining"]


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["boundaries.supply.within.box={min: [-1, 0.59, 0.79], max: [1, 1.21, 1.01]}"],
        on_part(0.03),
        on_part(0.07),
    ],
)
def test_a_jet_two_cells_thick_keeps_its_core_wherever_its_rim_falls(lbm, settings):
    """The core of a slot's jet keeps the inlet's speed for about five times its thickness."""
    lbm.run(case=ROOM, settings=settings)
    speed = 0.12 / (0.62 * 0.22) if "0.59" in "".join(settings) else 1
    assert lbm.summary()["mean"]["core.velocity_x"] == pytest.approx(speed, rel=0.13)

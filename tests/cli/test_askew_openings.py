"""Openings that do not lie along the grid."""

import math

import pytest

PIPE = """\
domain: {min: [-0.16, -0.16, -0.13], max: [0.16, 0.16, 0.13], cell_size: 1 cm, air_at: [0, 0, 0]}
heat: {}
geometry:
  pipe: {cylinder: {from: [-0.12, 0, 0], to: [0.12, 0, 0], radius: 0.05}, rotate: &turn TURN}
boundaries:
  intake: {type: opening, at: pipe, within: {box: {min: [-1, -1, -1], max: [-0.1199, 1, 1]}, rotate: *turn}}
  exit:
    type: outlet
    at: pipe
    within: {box: {min: [0.1199, -1, -1], max: [1, 1, 1]}, rotate: *turn}
    pressure: -3
time: {end: 1, average_from: 0.7, step: 4e-4}
"""

STIRRED_BOX = """\
domain: {min: [-0.09, -0.09, -0.09], max: [0.09, 0.09, 0.09], cell_size: 1 cm, air_at: [0, 0, 0]}
heat: {}
geometry:
  shell:
    box: {min: [-0.05, -0.05, -0.05], max: [0.05, 0.05, 0.05]}
    rotate: {axis: [1, 2, 3], angle: 40 deg}
boundaries: {all: {type: opening, at: shell}}
initial: {velocity: [3*sin(70*y+40*z), 3*sin(80*z+50*x+1), 3*sin(60*x+30*y+2)]}
time: {end: 0.6, step: 1e-4}
"""


@pytest.mark.parametrize("heat", ["{}", "null"])
@pytest.mark.parametrize("turn", ["{axis: [0, 0, 1], angle: 45 deg}", "{axis: [0, 1, 1], angle: 25 deg}"])
def test_a_short_pipe_draws_bernoullis_flow(lbm, turn, heat):
    lbm.run(case=PIPE.replace("TURN", turn), settings=[f"heat={heat}"])
    # Friction takes a little off.
    frictionless = math.pi * 0.05**2 * math.sqrt(2 * 3 / 1.204)
    assert 0.83 < lbm.summary()["mean"]["intake.flow_rate"] / frictionless < 1


@pytest.mark.parametrize("heat", ["{}", "null"])
def test_openings_drive_no_flow_of_their_own(lbm, heat):
    lbm.run(case=STIRRED_BOX, settings=[f"heat={heat}"])
    speeds = lbm.table()["max_speed"]
    assert speeds[-1] < speeds[0] / 4

"""Ducts whose walls are a part, and fall anywhere in the cells."""

import math

import pytest

DUCT = """\
domain: {min: [0, -0.06, -0.06], max: [0.2, 0.06, 0.06], cell_size: 1 cm, air_at: [0.1, 0, 0]}
boundaries:
  intake: {type: inlet, at: x_min, velocity: [2, 0, 0]}
  exit: {type: outlet, at: x_max}
probes:
  first: {box: {min: [0, -1, -1], max: [0.01, 1, 1]}}
  early: {box: {min: [0.04, -1, -1], max: [0.05, 1, 1]}}
  late: {box: {min: [0.15, -1, -1], max: [0.16, 1, 1]}}
time: {end: 0.4, average_from: 0.3, step: 1e-4}
"""
DYNAMIC_PRESSURE = 1.204 * 2**2 / 2
CAP = "boundaries.exit={type: outlet, at: duct, within: {box: {min: [0.1969, -1, -1], max: [1, 1, 1]}}}"
SPIN = "boundaries.duct={type: wall, at: duct, rotation: {center: [0, 0, 0], axis: [1, 0, 0], speed: 9 rpm}}"


def pipe(radius, end):
    return f"geometry.duct={{cylinder: {{from: [0, 0, 0], to: [{end}, 0, 0], radius: {radius}}}}}"


def square(half, end):
    return f"geometry.duct={{box: {{min: [0, -{half}, -{half}], max: [{end}, {half}, {half}]}}}}"


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param([pipe(0.055, 0.2)], id="round"),
        pytest.param([square(0.0549, 0.2)], id="square"),
        pytest.param([pipe(0.055, 0.197), CAP], id="round with a cap"),
        pytest.param([square(0.0549, 0.197), CAP], id="square with a cap"),
        pytest.param([pipe(0.055, 0.2), SPIN], id="spinning"),
    ],
)
def test_the_ends_add_no_air_and_cost_no_pressure_where_the_wall_almost_touches_the_next_cells(lbm, settings):
    lbm.run(case=DUCT, settings=settings)
    mean = lbm.summary()["mean"]
    assert mean["late.velocity_x"] == pytest.approx(mean["early.velocity_x"], rel=0.005)
    # Links that leave through the outlet in place of the wall cost 1 to 3 dynamic pressures here.
    assert abs(mean["late.pressure"]) < 0.4 * DYNAMIC_PRESSURE


def test_an_inlet_reports_its_true_flow_and_the_pressure_of_the_cells_next_to_it(lbm):
    lbm.run(case=DUCT, settings=[pipe(0.052, 0.2)])
    final = lbm.summary()["final"]
    assert final["intake.flow_rate"] == pytest.approx(2 * math.pi * 0.052**2, rel=0.003)
    assert final["intake.pressure"] == pytest.approx(final["first.pressure"], abs=1e-3)


@pytest.mark.parametrize("top", [-0.043, -0.038])
def test_a_belt_that_runs_with_the_air_leaves_it_even(lbm, top):
    belt = [
        f"geometry.belt={{box: {{min: [-1, -1, -1], max: [1, 1, {top}]}}}}",
        "boundaries.belt={type: wall, at: belt, velocity: [2, 0, 0]}",
        "boundaries.sides={type: slip, at: [y_min, y_max, z_max]}",
        "initial.velocity=[2, 0, 0]",
    ]
    lbm.run(case=DUCT, settings=belt)
    # Ten cells carry the true flow, and the belt drags in a sixth of a cell's.
    speed = 2 * ((0.06 - top) / 0.01 + 1 / 6) / 10
    assert lbm.summary()["final"]["max_speed"] == pytest.approx(speed, rel=3e-3)

"""`stop_when` ends a run only once it is steady."""

import pytest

ROOM = """\
fluid: {kinematic_viscosity: 2e-3}
domain: {min: [0, 0, 0], max: [3, 0.2, 1.2], cell_size: 0.2, periodic: [y]}
scalars: {co2: {diffusivity: 2e-3}}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.0024, scalars: {co2: 420}}
  exhaust: {type: outlet, at: x_max}
zones:
  person: {box: {min: [0.4, 0, 0.4], max: [0.8, 0.2, 0.8]}, sources: {co2: 0.6}}
initial: {velocity: [0.01, 0, 0], scalars: {co2: 420}}
time: {end: 20 h, step: 0.1, average_from: 20, stop_when: {steady: exhaust.co2}}
"""


def test_a_run_goes_on_until_a_source_has_reached_the_exhaust(lbm):
    assert "is known to within 1%" in lbm.run(case=ROOM).stdout
    assert lbm.summary()["steady"]
    assert lbm.summary()["mean"]["exhaust.co2"] == pytest.approx(420 + 0.6 / 0.0024, rel=0.01)


def test_a_run_that_ends_first_says_what_is_still_open(lbm):
    settings = [
        "time.end=60",
        "time.stop_when.steady=supply.co2",
        "boundaries.sides={type: slip, at: [z_min, z_max]}",
    ]
    assert "the balance of co2 is still open" in lbm.run(case=ROOM, settings=settings).stderr
    assert not lbm.summary()["steady"]


def test_a_slow_approach_is_not_taken_for_steadiness(lbm):
    case = """\
fluid: {kinematic_viscosity: 1e-3}
domain: {min: [0, 0, 0], max: [0.1, 0.1, 1], cell_size: 0.1, periodic: [x, y], acceleration: [1e-4, 0, 0]}
probes: {middle: {point: [0.05, 0.05, 0.45]}}
time: {end: 3 h, step: 0.02, average_from: 150, stop_when: {steady: middle.velocity_x, tolerance: 0.02}}
output: {history: none}
"""
    lbm.run(case=case)
    assert lbm.summary()["steady"]
    poiseuille = 1e-4 / 2e-3 * 0.45 * 0.55
    assert lbm.summary()["mean"]["middle.velocity_x"] == pytest.approx(poiseuille, rel=0.03)


def test_an_offset_does_not_widen_the_tolerance_on_a_pressure(lbm):
    settings = ["time={end: 100, average_from: 0.5, stop_when: {steady: wind.pressure, tolerance: 0.02}}"]
    lbm.run(settings=settings)
    steps = lbm.summary()["steps"]
    lbm.run(settings=[*settings, "boundaries.exit.pressure=1 bar"])
    assert lbm.summary()["steady"] and lbm.summary()["steps"] == steps


def test_a_run_waits_for_a_change_that_is_still_to_come(lbm):
    settings = ["time={end: 12, average_from: 3, stop_when: {steady: ball.cd, tolerance: 0.02}}"]
    lbm.run(settings=settings)
    assert lbm.summary()["time"] < 9
    lbm.run(settings=[*settings, 'boundaries.wind.velocity.0="t < 10 ? 1 : 1.5"'])
    assert lbm.summary()["time"] > 10

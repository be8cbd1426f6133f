"""Only differences of pressure and of temperature drive the air."""

import numpy as np
import pytest
from conftest import assert_same_results, fields

GROUNDED = [
    "geometry.ball={box: {min: [0.3, 0.15, 0], max: [0.5, 0.35, 0.2]}, coefficients: {speed: 1, area: 0.04}}",
    "probes.p={point: [0.8, 0.2, 0.2]}",
    "time={steps: 60, ramp: 0, average_from: 0}",
]
BETWEEN_OPENINGS = ["boundaries.wind={type: opening, at: x_min}", "boundaries.exit.type=opening"]


def assert_offset_alone(raised, plain, offset):
    assert raised["warnings"] == plain["warnings"]
    assert raised["time_step"] == pytest.approx(plain["time_step"], rel=1e-9)
    for kind in ("final", "mean"):
        for column, value in plain[kind].items():
            shift = offset if column.endswith(".pressure") else 0
            assert raised[kind][column] - shift == pytest.approx(value, rel=1e-5, abs=1e-8), column


@pytest.mark.parametrize("offset", [101325, -500])
@pytest.mark.parametrize(
    "pressures",
    [
        {"boundaries.exit.pressure": "0"},
        {"boundaries.exit.pressure": "0.1*sin(9*t) + 0.2*z"},
        {"boundaries.exit.pressure": "0", "initial.pressure": "0.1*x"},
        {"boundaries.exit.pressure": "-0.5", "boundaries.wind.pressure": "0.5"},
    ],
)
def test_an_offset_changes_only_the_pressures_that_are_reported(lbm, pressures, offset):
    settings = GROUNDED + (BETWEEN_OPENINGS if "boundaries.wind.pressure" in pressures else [])

    def run(by):
        lbm.run(settings=[*settings, *(f"{k}={v} + ({by})" for k, v in pressures.items())])
        return lbm.summary(), fields(lbm.results / "mean.hdf")

    plain, plain_means = run(0)
    raised, raised_means = run(offset)
    assert_offset_alone(raised, plain, offset)
    np.testing.assert_allclose(raised_means["pressure"], plain_means["pressure"] + offset, rtol=2e-7)


def test_a_sealed_box_counts_from_its_initial_pressure(lbm):
    settings = [*GROUNDED, "boundaries={lid: {type: wall, at: z_max, velocity: [1, 0, 0]}}"]
    lbm.run(settings=settings)
    plain = lbm.summary()
    lbm.run(settings=[*settings, "initial.pressure=1 bar"])
    assert_offset_alone(lbm.summary(), plain, 1e5)


def test_an_offset_survives_a_resume_and_ranks(lbm):
    settings = [*GROUNDED, "boundaries.exit.pressure=101325 + t", "output.history.every=10 steps"]
    settings += ["time.step=2 ms"]
    reference = lbm.reference(settings=settings)
    lbm.run(settings=[*settings, "time.steps=30", "output.snapshots=none"], ranks=2)
    lbm.run("--resume", settings=settings)
    assert_same_results(lbm.results, reference)


@pytest.mark.parametrize("source", ["checkpoints", "hdf5", "vtk"])
def test_a_run_starts_from_one_at_another_offset(lbm, source):
    kept = (
        ["output.snapshots=none"]
        if source == "checkpoints"
        else ["output.checkpoints=none", f"output.snapshots.format={source}"]
    )
    lbm.run(settings=[*GROUNDED, *kept, "boundaries.exit.pressure=1000"], ranks=2)
    first = lbm.summary()
    lbm.results.rename(lbm.folder / "first")
    lbm.run(settings=[*GROUNDED, "boundaries.exit.pressure=-300", "initial.from=first", "time.steps=0"])
    assert lbm.summary()["final"]["p.pressure"] + 300 == pytest.approx(
        first["final"]["p.pressure"] - 1000, abs=0.01
    )
    assert "`initial.pressure`" not in (lbm.results / "log.txt").read_text()


YARD = """\
domain: {min: [0, 0, 0], max: [3.2, 3.2, 4], cell_size: 0.4}
heat: {}
boundaries:
  air: {type: opening, at: [x_min, x_max, y_min, y_max, z_max], temperature: 37 degC}
initial: {temperature: 37 degC}
time: {end: 30, step: 0.02}
"""


def test_air_as_warm_as_that_outside_stays_still(lbm):
    lbm.run(case=YARD)
    assert max(lbm.table()["max_speed"]) == 0


def test_layered_air_stays_nearly_still_in_air_that_is_layered_alike(lbm):
    layers = "(30 + z) degC"
    lbm.run(case=YARD, settings=[f"boundaries.air.temperature={layers}", f"initial.temperature={layers}"])
    # Its weight alone would drive sqrt(g beta dT H) = 0.7 m/s.
    assert lbm.summary()["final"]["max_speed"] < 0.055


def test_a_warm_wind_leaves_an_outlet_level(lbm):
    wind = "{type: inlet, at: x_min, velocity: [0.5, 0, 0], temperature: 37 degC}"
    rest = "exit: {type: outlet, at: x_max}, sides: {type: slip, at: [y_min, y_max, z_min, z_max]}"
    lbm.run(case=YARD, settings=[f"boundaries={{wind: {wind}, {rest}}}"])
    assert lbm.summary()["final"]["max_speed"] == pytest.approx(0.5, rel=0.01)
    lbm.results.rename(lbm.folder / "first")
    lbm.run(case=YARD, settings=[f"boundaries={{wind: {wind}, {rest}}}", "initial={from: first}"])
    assert lbm.summary()["final"]["max_speed"] == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize("top", ["5 degC", "15 degC"])
def test_the_stack_effect_does_not_depend_on_the_reference_temperature(lbm, top):
    case = f"""\
fluid: {{expansion: 3.4e-3, kinematic_viscosity: 0.01}}
domain: {{min: [0, 0, 0], max: [2, 0.25, 4], cell_size: 0.25, periodic: [y]}}
heat: {{}}
boundaries:
  low:
    {{type: opening, at: x_min, within: {{box: {{min: [-1, -1, 0], max: [1, 1, 1]}}}}, temperature: 5 degC}}
  high: {{type: opening, at: x_max, within: {{box: {{min: [1, -1, 3], max: [3, 1, 4]}}}}, temperature: {top}}}
initial: {{temperature: 25 degC}}
time: {{end: 4}}
"""
    flows = []
    for reference in (5, 40):
        lbm.run(case=case, settings=[f"heat.reference_temperature={reference} degC"])
        flows.append(lbm.summary()["final"]["low.flow_rate"])
    assert flows[0] > 0.05
    assert flows[1] == pytest.approx(flows[0], rel=1e-3)

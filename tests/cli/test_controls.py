"""Thermostats, PI controllers, thresholds that end a run, and spectra."""

import math

import numpy as np
import pytest
from conftest import assert_same_results

# Its air is as good as mixed, and holds 9.69 J/K.
BOX = """\
domain: {min: [0, 0, 0], max: [0.2, 0.2, 0.2], cell_size: 5 cm}
heat: {gravity: [0, 0, 0]}
zones:
  all: {box: {min: [0, 0, 0], max: [0.2, 0.2, 0.2]}, power: 0.1 - 0.3*cooling}
controls:
  cooling: {sensor: temperature.mean, on_above: 22 degC, off_below: 21 degC}
time: {end: 800, step: 0.01}
"""
CAPACITY = 1.204 * 1006 * 0.008

VENTED = """\
domain: {min: [0, 0, 0], max: [0.8, 0.2, 0.2], cell_size: 5 cm}
scalars: {co2: {}}
zones:
  people: {box: {min: [0.1, 0, 0], max: [0.2, 0.2, 0.2]}, sources: {co2: 8}}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.002 + 0.018*opening}
  exit: {type: outlet, at: x_max}
controls:
  opening: {sensor: exit.co2, target: 800, gain: 0.0001, integral_time: 4 s}
time: {end: 150, average_from: 120}
"""

PULSED = """\
fluid: {kinematic_viscosity: 0.01}
domain: {min: [0, 0, 0], max: [0.4, 0.1, 0.1], cell_size: 5 cm}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.002 + 0.001*sin(2*pi*0.73*t)}
  exit: {type: outlet, at: x_max}
columns: {tone: 5 + 0.1*t + 2*sin(2*pi*3.17*t) + 0.5*sin(2*pi*9*t), rise: t^2, flat: 3}
time: {end: 20, average_from: 5}
"""


def switchings(history, name):
    output = np.array(history[name]) > 0.5
    return np.array(history["time"][1:])[output[1:] != output[:-1]]


@pytest.mark.parametrize(
    "settings",
    [
        [],
        [
            "controls.cooling={sensor: temperature.mean, on_below: 294.15 K, off_above: 22 degC}",
            "zones.all.power=(0.3*cooling - 0.2) * (x < 1) W",
        ],
    ],
    ids=["cools", "heats"],
)
def test_a_thermostat_cycles_as_the_heat_balance_says(lbm, settings):
    lbm.run(case=BOX, settings=settings)
    history = lbm.table()
    times = switchings(history, "cooling")
    # The lag of about a second at each end adds 4 %.
    assert times[-1] - times[-3] == pytest.approx(CAPACITY / 0.1 + CAPACITY / 0.2, rel=0.06)
    late = history["temperature.mean"][400:]
    assert (min(late), max(late)) == pytest.approx((21, 22), abs=0.05)


def test_the_automatic_step_allows_for_the_lag(lbm):
    lbm.run(case=BOX, settings=["time={end: 400}"])
    assert 22 < max(lbm.table()["temperature.mean"]) < 22.1


def test_the_step_allows_for_any_combination_of_controls(lbm):
    never, always = "{sensor: mass, on_above: 9, off_below: 8}", "{sensor: mass, on_below: 8, off_above: 9}"
    settings = [
        f"controls={{a: {always}, b: {never}, c: {never}}}",
        "boundaries.supply.flow_rate=0.04*a*(1 - c)",
        "boundaries.exit.pressure=50*c",
        "time={end: 5}",
    ]
    lbm.run(case=VENTED, settings=settings)
    history = lbm.table()
    assert history["exit.pressure"][0] == pytest.approx(0, abs=1e-3)
    assert history["exit.flow_rate"][-1] == pytest.approx(-0.04, rel=0.02)


def test_a_pi_controller_finds_the_flow_that_holds_its_target(lbm):
    lbm.run(case=VENTED)
    mean = lbm.summary()["mean"]
    assert mean["exit.co2"] == pytest.approx(800, rel=0.01)
    assert mean["supply.flow_rate"] == pytest.approx(8 / 800, rel=0.02)
    assert mean["opening"] == pytest.approx(4 / 9, rel=0.03)


def test_a_pi_controller_does_not_wind_up(lbm):
    settings = [
        "controls.cooling={sensor: temperature.mean, target: 21 degC, gain: 1, integral_time: 1 min}",
        "initial.temperature=35 degC",
        "time.end=1200",
    ]
    lbm.run(case=BOX, settings=settings)
    temperatures = lbm.table()["temperature.mean"]
    assert min(temperatures) > 20.7 and temperatures[-1] == pytest.approx(21, abs=0.02)


def test_ranks_and_a_resume_change_no_bit(lbm):
    settings = [
        "boundaries.supply.turbulence={intensity: 0.1, length: 0.1}",
        "refine.tail={box: {min: [0.4, 0, 0], max: [0.6, 0.2, 0.2]}, cell_size: 2.5 cm}",
        "controls.opening={sensor: co2.mean, target: 1, gain: 0.001, integral_time: 4 s}",
        "output={history: {every: 10 steps}, snapshots: {cell_size: 5 cm}}",
    ]
    reference = lbm.reference(case=VENTED, settings=[*settings, "time={steps: 800}"])
    lbm.run(case=VENTED, settings=[*settings, "time={steps: 480}", "output.snapshots=none"], ranks=2)
    lbm.run("--resume", case=VENTED, settings=[*settings, "time={steps: 650}", "output.snapshots=none"])
    lbm.run("--resume", case=VENTED, settings=[*settings, "time={steps: 800}"], ranks=3)
    assert_same_results(lbm.results, reference)
    assert len(set(lbm.table()["opening"])) > 10


@pytest.mark.parametrize(
    ("rule", "power"),
    [("above: {temperature.mean: 21.5 degC}", 0.1), ("below: {temperature.mean: 18.5 degC}", -0.1)],
)
def test_a_run_finishes_at_a_threshold(lbm, rule, power):
    settings = [f"time.stop_when={{{rule}}}", f"zones.all.power={power}", "output.history=none"]
    lbm.run(case=BOX, settings=settings)
    summary = lbm.summary()
    assert (summary["status"], summary["stopped_by"]) == ("finished", "temperature.mean")
    assert summary["time"] == pytest.approx(1.5 * CAPACITY / 0.1, abs=1)
    assert "Nothing is left to do" in lbm.run("--resume", case=BOX, settings=settings).stdout


def test_a_threshold_that_is_never_met_is_warned_of(lbm):
    done = lbm.run(case=BOX, settings=["time.stop_when.above={temperature.max: 30 degC}", "time.end=5"])
    assert "no threshold" in done.stderr and "stopped_by" not in lbm.summary()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("controls.cooling.sensor=temperature.mea", "`temperature.mea` is no column"),
        ("controls.cooling.on_above=26", "needs a unit"),
        ("controls.cooling.on_above=26 Pa", "must be a temperature"),
        ("controls.cooling.off_below=23 degC", "Swap the two"),
        ("controls.cooling.off_above=23 degC", "off_above"),
        ("controls.air-con={sensor: mass, target: 1, gain: 1}", "Rename it"),
        ("controls.h={sensor: mass, target: 1, gain: 1}", "something else"),
        ("zones.all.power=0.1*coolng", "'coolng' is unknown"),
        ("fluid.density=1 + cooling", "cannot vary"),
        ("time.stop_when={below: {speed: 1}}", "`speed` is no column"),
        ("time.stop_when={}", "nothing to watch"),
    ],
)
def test_a_control_that_makes_no_sense_is_refused(lbm, setting, words):
    assert words in lbm.run(case=BOX, settings=[setting], code=2).stderr


def test_spectra_find_the_tones_and_keep_the_variance(lbm):
    lbm.run(case=PULSED)
    peaks = lbm.summary()["main_frequency"]
    assert peaks["supply.flow_rate"] == pytest.approx(0.73, rel=0.003)
    assert peaks["tone"] == pytest.approx(3.17, rel=0.003)
    assert "rise" not in peaks and "flat" not in peaks
    spectra = lbm.table("spectra.csv")
    variance = sum(spectra["supply.flow_rate"]) * spectra["frequency"][1]
    assert math.sqrt(2 * variance) == pytest.approx(0.001, rel=0.02)
    assert "supply.flow_rate: 0.7" in (lbm.results / "report.html").read_text()


def test_a_tone_that_is_too_fast_for_the_rows_gets_no_false_frequency(lbm):
    done = lbm.run(case=PULSED, settings=["time={end: 100, average_from: 5}", "output.history.every=1"])
    assert "supply.flow_rate" not in lbm.summary()["main_frequency"]
    assert "too fast for the history's rows" in done.stderr


def test_a_resumed_run_has_the_spectra_of_a_whole_one(lbm):
    settings = ["output.history.every=0.05", "time.step=0.005"]
    reference = lbm.reference(case=PULSED, settings=settings)
    lbm.run(case=PULSED, settings=[*settings, "time.end=10"])
    lbm.run("--resume", case=PULSED, settings=settings, ranks=2)
    assert (lbm.results / "spectra.csv").read_text() == (reference / "spectra.csv").read_text()

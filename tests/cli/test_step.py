"""A step that follows the flow, and values that are integrated over it."""

import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, assert_same_results, series

DUCT = """\
domain: {min: [0, 0, 0], max: [4, 0.2, 0.2], cell_size: 0.1, periodic: [y, z]}
boundaries:
  in: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  out: {type: outlet, at: x_max}
time: {end: 12}
"""

# All air passes a hole of 3 x 3 cells between two bends.
BENDS = """\
domain: {min: [0, 0, 0], max: [1.6, 1.2, 0.8], cell_size: 0.1}
geometry:
  a: {box: {min: [0, 0.6, 0], max: [1.3, 0.6, 0.8]}}
  b: {box: {min: [1.3, 0.6, 0.3], max: [1.6, 0.6, 0.8]}}
boundaries:
  in: {type: inlet, at: x_min, within: {box: {min: [-1, 0, 0], max: [0.01, 0.6, 0.8]}}, velocity: [1, 0, 0]}
  out: {type: outlet, at: x_min, within: {box: {min: [-1, 0.6, 0], max: [0.01, 1.2, 0.8]}}}
time: {end: 3, average_from: 2}
"""

STIRRED = """\
domain: {min: [0, 0, 0], max: [0.8, 0.8, 0.8], cell_size: 0.1}
scalars: {c: {}}
boundaries:
  lid: {type: wall, at: z_max, velocity: [0.5, 0, 0]}
zones:
  cough: {box: {min: [0.3, 0.3, 0.3], max: [0.5, 0.5, 0.5]}, sources: {c: 0}}
time: {end: 4}
"""


def cells_per_step(lbm):
    history = lbm.table()
    steps = np.diff(history["time"]) / np.diff(history["step"])
    return np.array(history["max_speed"][1:]) * steps / lbm.summary()["cell_size"]


def test_the_step_shortens_for_a_jet_that_nothing_foretold(lbm):
    lbm.run(case=BENDS)
    assert 0.1 < cells_per_step(lbm).max() < 0.25
    summary = lbm.summary()
    assert summary["mean"]["out.flow_rate"] == pytest.approx(-0.48, rel=0.01)
    assert summary["time_step"] * summary["steps"] == pytest.approx(summary["time"])
    assert not [warning for warning in summary["warnings"] if "mass" in warning]


def test_a_stream_strikes_a_body_at_half_the_step_and_then_passes_it_at_the_whole(lbm):
    case = """\
domain: {min: [-3, 0, 0], max: [4, 0.1, 7], cell_size: 0.1, periodic: [y]}
geometry: {fin: {cylinder: {from: [0, -1, 0], to: [0, 1, 0], radius: 0.7}}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [20, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [z_min, z_max]}
initial: {velocity: [20, 0, 0]}
time: {end: 0.6}
"""
    lbm.run(case=case)
    assert [leg["time_step"] for leg in lbm.summary()["time_steps"]] == pytest.approx([2.5e-4, 5e-4])
    # Air that was so fast in bulk would have shortened it.
    assert 0.2 < cells_per_step(lbm).max() < 0.3


def test_a_step_that_is_set_stays(lbm):
    lbm.run(case=BENDS, settings=["time={end: 1, step: 1.0e-3}"])
    assert [leg["time_step"] for leg in lbm.summary()["time_steps"]] == [1e-3]


def test_the_true_speed_of_sound_sets_the_step(lbm):
    probe = "probes.far.point=[3.45, 0.1, 0.1]"
    lbm.run(
        case=DUCT,
        settings=[
            "fluid.sound_speed=343",
            "time={end: 0.0115, ramp: 0}",
            probe,
            "boundaries.in.velocity.0=min(1, 1e6*t)",
        ],
    )
    history = lbm.table()
    arrival = np.array(history["time"])[np.array(history["far.velocity_x"]) > 0.5][0]
    assert arrival == pytest.approx(3.45 / 343, rel=0.03)
    assert (
        "Remove one" in lbm.run(case=DUCT, settings=["fluid.sound_speed=343", "time.step=1"], code=2).stderr
    )


def test_a_pulsing_flow_leaves_as_it_enters(lbm):
    lbm.run(case=DUCT, settings=["boundaries.in.velocity.0=0.2*(1 - cos(pi*t/2))"])
    history = {name: np.array(values[500:]) for name, values in lbm.table().items()}
    assert np.abs(history["in.flow_rate"] + history["out.flow_rate"]).max() < 0.03 * 0.4 * 0.04
    assert np.abs(history["out.pressure"]).max() < 0.15 * np.abs(history["in.pressure"]).max()


def test_a_gust_gets_short_steps_only_while_it_blows(lbm):
    gust = "boundaries.in.velocity.0=2 + 18*exp(-((t - 41.3)/0.1)^2)"
    lbm.run(case=DUCT, settings=[gust, "time.end=100", "output.history.every=20 ms"])
    assert min(lbm.table()["out.flow_rate"]) == pytest.approx(-20 * 0.04, rel=0.06)
    assert lbm.summary()["steps"] < 100 * 20 / 0.01 / 4


def test_a_hedge_in_a_gateway_costs_few_steps(lbm):
    site = """\
domain: {min: [0, 0, 0], max: [60, 40, 24], cell_size: 2}
geometry:
  left: {box: {min: [20, 12, 0], max: [28, 18, 8]}}
  right: {box: {min: [20, 22, 0], max: [28, 28, 8]}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [5, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
time: {end: 15}
"""
    lbm.run(case=site)
    without = lbm.summary()["steps"]
    lbm.run(
        case=site, settings=["zones.hedge={box: {min: [22, 18, 0], max: [24, 22, 6]}, porous: {inertial: 1}}"]
    )
    assert lbm.summary()["steps"] < 1.5 * without


def test_means_weigh_time_and_not_steps(lbm):
    """The steps crowd into the gust."""
    gust = "boundaries.in.velocity.0=1 + 4*exp(-((t - 20)/2)^2)"
    settings = [gust, "time={end: 40, average_from: 10}", "output.history.every=7 steps"]
    lbm.run(
        case=DUCT, settings=[*settings, "probes.l.line={from: [1, 0.1, 0.1], to: [2, 0.1, 0.1], points: 2}"]
    )
    mean = 1 + 4 * 2 * np.sqrt(np.pi) / 30
    square = 1 + (2 * 4 * 2 + 16 * np.sqrt(2)) * np.sqrt(np.pi) / 30
    assert len(lbm.summary()["time_steps"]) > 3
    assert lbm.summary()["mean"]["in.flow_rate"] == pytest.approx(0.04 * mean, rel=0.005)
    line = lbm.table("probes/l.csv")
    assert line["mean_velocity_x"][0] == pytest.approx(mean, rel=0.01)
    assert line["rms_velocity_x"][0] == pytest.approx(np.sqrt(square - mean**2), rel=0.02)


@pytest.mark.parametrize("refine", ["null", "{near: {near: unit, cell_size: 0.05, distance: 0.1}}"])
def test_changes_of_step_give_the_same_bits_on_other_ranks_and_after_a_resume(lbm, refine):
    settings = [
        "heat={}",
        "boundaries.in.temperature=(25 + sin(9*t + z)) degC",
        "boundaries.in.velocity.0=1 + 0.1*sin(t)",
        "zones.unit={box: {min: [0.4, 0.7, 0.2], max: [0.5, 1.1, 0.6]}, power: 90 + 9*t}",
        "zones.unit.fan={curve: [[0, 2], [0.5, 0]], direction: [-1, 0, 0]}",
        f"refine={refine}",
        "time={end: 0.36, average_from: 0.02, ramp: 0.1}",
        "output={snapshots: {cell_size: 0.1, every: 0.12}, checkpoints: {every: 0.06, keep: 99}}",
    ]
    reference = lbm.reference(case=BENDS, settings=settings)
    lbm.run(case=BENDS, settings=settings, ranks=3)
    change = lbm.summary()["time_steps"][1]["step"]
    resumed_at = []
    for kept in (5, 3):
        for later in [*lbm.checkpoints()[kept:], lbm.results / "summary.json"]:
            later.unlink()
        lbm.run("--resume", case=BENDS, settings=settings, ranks=2)
        assert_same_results(lbm.results, reference)
        resumed_at.append(lbm.summary()["first_step"])
    assert 0 < resumed_at[1] < change < resumed_at[0]
    assert [time for time, _ in series(lbm.results)] == pytest.approx([0, 0.12, 0.24, 0.36], abs=0.01)
    assert abs(lbm.summary()["balances"]["heat"]["imbalance"]) < 2e-3


@pytest.mark.parametrize(
    "source",
    [
        "t > 2 && t < 2.1 ? 10 : 0",
        "(t > 2.35 && t < 2.45 ? 10 : 0)*(1 + 0*x)",
        "t > 2.0031 && t < 2.0032 ? 1e4 : 0",
        "exp(-((t - 2.3)/0.002)^2)/(0.002*sqrt(pi))*x/0.4",
    ],
)
def test_a_puff_delivers_its_whole_amount(lbm, source):
    lbm.run(case=STIRRED, settings=[f"zones.cough.sources.c='{source}'"])
    assert lbm.summary()["final"]["c.mean"] * 0.8**3 == pytest.approx(1, rel=0.003)


def test_a_small_puff_in_a_large_zone_delivers_its_whole_amount(lbm):
    puff = "(t > 2.35)*(t < 2.45)*(abs(x - 0.35) < 0.05)*(abs(y - 0.45) < 0.05)*(abs(z - 0.35) < 0.05)*80"
    zone = f"zones.cough={{box: {{min: [0, 0, 0], max: [0.8, 0.8, 0.8]}}, sources: {{c: '{puff}'}}}}"
    lbm.run(case=STIRRED, settings=[zone])
    assert lbm.summary()["final"]["c.mean"] * 0.8**3 == pytest.approx(80 * 0.1 / 8**3, rel=0.003)


def test_a_fan_that_has_no_way_round_stops_the_run(lbm):
    fan = "zones.fan={box: {min: [2, -1, -1], max: [2.2, 1, 1]}, fan: {flow_rate: 0.2, direction: [1, 0, 0]}}"
    assert "a way out" in lbm.run(case=DUCT, settings=["boundaries=null", fan], code=4).stderr


def test_random_cases_keep_to_their_steps(lbm):
    done = lbm.call(
        [sys.executable, ROOT / "scripts" / "random-cases", "--count=3", "--first=1", "--lbm", PROGRAM]
    )
    assert "3 of 3 passed" in done.stdout

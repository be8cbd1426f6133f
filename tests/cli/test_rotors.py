"""Rotors as forces, against the theories of momentum and of blade elements."""

import math

import numpy as np
import pytest
from conftest import assert_same_results

DENSITY = 1.204
RADIUS = 0.08
SPIN = 500

TUNNEL = """\
domain: {min: [-0.24, -0.24, -0.24], max: [0.4, 0.24, 0.24], cell_size: 2 cm}
zones:
  screw:
    cylinder: {from: [-0.005, 0, 0], to: [0.005, 0, 0], radius: 0.08}
    rotor:
      speed: 500 rad/s
      blades: 3
      sections: [[2 cm, 2 cm, 55 deg], [5 cm, 2 cm, 29 deg], [8 cm, 1 cm, 20 deg]]
      polar: [[-12 deg, -1.2, 0.02], [12 deg, 1.2, 0.02]]
refine:
  near: {cylinder: {from: [-0.04, 0, 0], to: [0.16, 0, 0], radius: 0.1}, cell_size: 1 cm}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [10, 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_min, z_max]}
initial: {velocity: [10, 0, 0]}
time: {end: 0.1, average_from: 0.06}
"""

BOX = """\
domain: {min: [-0.12, -0.12, -0.12], max: [0.12, 0.12, 0.12], cell_size: 1 cm, periodic: [x, y, z]}
probes: {all: {box: {min: [-1, -1, -1], max: [1, 1, 1]}}}
time: {steps: 60, step: 0.1 ms, ramp: 0}
output: {history: {every: 1 steps}}
"""
BLADES = (
    "speed: 300 rad/s, blades: 2, sections: [[0.02, 0.02, 30 deg], [0.06, 0.02, 15 deg]], polar: polar.csv"
)
POLAR = "Alpha [deg],Cl [-],Cd [-]\n-10,-1,0.02\n10,1,0.02\n"


def tilted(rotor):
    shape = "cylinder: {from: [0, 0, 0], to: [0.006, 0.003, 0.002], radius: 0.06}"
    return f"zones.screw={{{shape}, rotor: {{{rotor}}}}}"


def by_blade_elements(wind):
    """Thrust and torque by Glauert's (1935) theory, with Prandtl's loss at both ends of a blade."""
    r = np.linspace(0.02, RADIUS, 201)[1::2]
    chord = np.interp(r, [0.02, 0.05, 0.08], [0.02, 0.02, 0.01])
    twist = np.radians(np.interp(r, [0.02, 0.05, 0.08], [55, 29, 20]))
    axial = swirl = np.zeros_like(r)
    for _ in range(500):
        through, against = wind + axial, SPIN * r - swirl
        inflow = np.arctan2(through, against)
        lift = np.degrees(twist - inflow) / 10
        load = 3 * DENSITY / 2 * (through**2 + against**2) * chord
        thrust = load * (lift * np.cos(inflow) - 0.02 * np.sin(inflow))
        pull = load * (lift * np.sin(inflow) + 0.02 * np.cos(inflow))
        ends = np.array([(RADIUS - r) / r, (r - 0.02) / 0.02])
        kept = np.prod(2 / np.pi * np.arccos(np.exp(-1.5 * ends / np.sin(inflow))), axis=0)
        flow = 4 * np.pi * r * DENSITY * through * kept
        axial, swirl = axial + 0.05 * (thrust / flow - axial), swirl + 0.05 * (pull / flow - swirl)
    return np.mean(thrust) * 0.06, np.mean(pull * r) * 0.06


@pytest.mark.parametrize("hand", [1, -1])
def test_blades_give_what_their_elements_say_whichever_way_they_turn(lbm, hand):
    lbm.run(
        case=TUNNEL,
        settings=[f"zones.screw.rotor.speed={hand * SPIN} rad/s", "probes.above={point: [0.06, 0, 0.05]}"],
    )
    mean = lbm.summary()["mean"]
    thrust, torque = by_blade_elements(10)
    assert mean["screw.thrust"] == pytest.approx(thrust, rel=0.1)
    assert mean["screw.torque"] == pytest.approx(hand * torque, rel=0.1)
    assert mean["screw.shaft_power"] == pytest.approx(SPIN * torque, rel=0.1)
    assert "only 16 cells across" in " ".join(lbm.summary()["warnings"])
    assert mean["above.velocity_x"] > 10.5 and -hand * mean["above.velocity_y"] > 0.5


def test_a_disc_speeds_the_air_up_and_turns_it_as_its_momentum_says(lbm):
    settings = [
        "zones.screw.rotor={thrust: 0.6 N, torque: 6 mNm}",
        "probes.through={cylinder: {from: [-0.005, 0, 0], to: [0.005, 0, 0], radius: 0.05}}",
        "probes.above={point: [0.1, 0, 0.05]}",
    ]
    lbm.run(case=TUNNEL, settings=settings)
    mean = lbm.summary()["mean"]
    area = math.pi * RADIUS**2
    # Froude's theory. Each kilogram gets nearly the same angular momentum.
    gain = math.sqrt(25 + 0.6 / (2 * DENSITY * area)) - 5
    assert mean["through.velocity_x"] - 10 == pytest.approx(gain, rel=0.15)
    assert -mean["above.velocity_y"] == pytest.approx(0.006 / (DENSITY * area * (10 + gain)) / 0.05, rel=0.15)
    assert (mean["screw.thrust"], mean["screw.torque"]) == pytest.approx((0.6, 0.006), rel=1e-5)
    assert "screw.shaft_power" not in mean


def test_half_a_disc_in_a_half_model_has_half_its_thrust(lbm):
    lbm.run(case=TUNNEL, settings=["zones.screw.rotor={thrust: 0.6}", "domain.min.1=0", "time={steps: 6}"])
    assert lbm.summary()["final"]["screw.thrust"] == pytest.approx(0.3, rel=1e-3)


@pytest.mark.parametrize("rotor", [BLADES, "thrust: 0.2 + 30*t, torque: 0.002"])
def test_the_air_takes_up_all_of_a_tilted_rotors_thrust(lbm, rotor):
    (lbm.folder / "polar.csv").write_text(POLAR)
    lbm.run(case=BOX, settings=[tilted(rotor)])
    table = lbm.table()
    velocity = np.array([table[f"all.velocity_{axis}"][-1] for axis in "xyz"])
    thrusts = np.array(table["screw.thrust"])
    impulse = (thrusts[1:] + thrusts[:-1]) @ np.diff(table["time"]) / 2 * np.array([6, 3, 2]) / 7
    assert impulse[0] > 1e-4
    assert DENSITY * 0.24**3 * velocity == pytest.approx(impulse, rel=0.02)


def test_ranks_and_a_resume_change_no_bit(lbm):
    settings = [
        "heat={}",
        "zones.guard={box: {min: [0.02, -0.1, -0.1], max: [0.02, 0.1, 0.1]}, porous: {open_area: 0.8}}",
        "zones.guard.power=50",
        "zones.screw.rotor.speed=(500 - 2000*t) rad/s",
        "zones.disc={cylinder: {from: [0.26, 0, 0], to: [0.27, 0, 0], radius: 0.09}, rotor: {thrust: -0.2}}",
        "time={steps: 60}",
        "output={history: {every: 5 steps}, snapshots: {every: 30 steps, cell_size: 1 cm}}",
    ]
    reference = lbm.reference(case=TUNNEL, settings=settings)
    lbm.run(case=TUNNEL, settings=[*settings, "time.steps=30"], ranks=4)
    lbm.run("--resume", case=TUNNEL, settings=settings, ranks=3)
    assert_same_results(lbm.results, reference)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("zones.screw.rotor.sections=[[20, 20, 30 deg], [60, 20, 15 deg]]", "Give the table its units"),
        ("zones.screw.rotor.polar=bare.csv", "lpha [deg]`"),
        ("zones.screw.rotor.blades=null", "also need `blades`"),
        ("zones.screw.translate=[5, 0, 0]", "no air where this rotor turns"),
        ("domain.cell_size=2 cm", "`screw_cells: {near: screw, cell_size: 0.003"),
        ("zones.screw={sphere: {center: [0, 0, 0], radius: 0.05}, rotor: {thrust: 1}}", "a `cylinder`"),
    ],
)
def test_a_rotor_that_cannot_work_is_refused_with_the_remedy(lbm, setting, words):
    (lbm.folder / "polar.csv").write_text(POLAR)
    (lbm.folder / "bare.csv").write_text(POLAR.replace(" [deg]", ""))
    assert words in lbm.run(case=BOX, settings=[tilted(BLADES), setting], code=2).stderr

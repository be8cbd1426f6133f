"""Scalars that settle, are deposited and decay."""

import math

import numpy as np
import pytest
from conftest import assert_same_results, fields, series

STILL = """\
domain: {min: [0, 0, 0], max: [0.2, 0.2, 0.4], cell_size: 2 cm}
scalars: {dust: {diameter: 10 um, density: 1000}}
initial: {scalars: {dust: 1}}
boundaries: {floor: {type: wall, at: z_min}}
time: {end: 60}
output: {snapshots: {format: hdf5}}
"""
# Hinds, Aerosol Technology (1999), appendix 11: spheres of 1000 kg/m3 in standard air.
SETTLING = {"1 um": 3.48e-5, "10 um": 3.06e-3, "100 um": 0.249}
FALL = SETTLING["10 um"]

STIRRED = """\
domain: {min: [0, 0, 0], max: [0.64, 0.32, 0.32], cell_size: 2 cm}
heat: {}
scalars: {dust: {diameter: 30 um}, virus: {half_life: 1 s}}
initial: {scalars: {dust: 1, virus: 1}}
geometry: {ball: {sphere: {center: [0.4, 0.16, 0.1], radius: 0.05}}}
refine: {fine: {near: ball, cell_size: 1 cm, distance: 3 cm}}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.03, recirculates: intake, removes: {dust: 0.5}}
  intake: {type: outlet, at: x_max}
time: {steps: 120}
output: {history: {every: 6 steps}, snapshots: {every: 60 steps, cell_size: 1 cm}}
"""


def balance(lbm, name):
    return lbm.summary()["balances"][name]


@pytest.mark.parametrize(("diameter", "speed"), SETTLING.items())
def test_particles_reach_the_floor_at_their_terminal_speed(lbm, diameter, speed):
    end = min(60, 0.2 / speed)
    lbm.run(
        case=STILL, settings=[f"scalars.dust.diameter={diameter}", f"time={{end: {end}, step: {end / 300}}}"]
    )
    summary = lbm.summary()
    assert summary["final"]["floor.dust_deposition"] == pytest.approx(speed * 0.04, rel=0.03)
    assert 1 - summary["final"]["dust.mean"] == pytest.approx(speed * summary["time"] / 0.4, rel=0.03)
    assert abs(balance(lbm, "dust")["imbalance"]) < 1e-3


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["boundaries.floor.type=slip"],
        ["boundaries.floor.type=opening"],
        ["refine.slab={box: {min: [0, 0, 0.24], max: [0.1, 0.2, 0.32]}, cell_size: 1 cm}"],
    ],
    ids=["wall", "slip", "opening", "levels"],
)
def test_clean_air_follows_the_cloud_down(lbm, settings):
    lbm.run(case=STILL, settings=[*settings, "output.snapshots.cell_size=2 cm"])
    dust = fields(series(lbm.results)[-1][1])["dust"].mean(axis=(1, 2))
    heights = np.arange(0.01, 0.4, 0.02)
    front = 0.4 - FALL * 60
    assert dust[heights < front - 0.08] == pytest.approx(1, abs=0.01)
    assert dust[heights > front + 0.08] == pytest.approx(0, abs=0.02)
    history = lbm.table()
    assert min(history["dust.min"]) > -1e-6 and max(history["dust.max"]) < 1 + 1e-5
    assert abs(balance(lbm, "dust")["imbalance"]) < 1e-3


@pytest.mark.parametrize("gravity", ["[0, 0, -9.81]", "[2.803, 4.204, -8.409]"])
def test_a_ball_collects_what_falls_on_its_shadow(lbm, gravity):
    settings = [
        "domain.cell_size=1 cm",
        "geometry.ball={sphere: {center: [0.1, 0.1, 0.1], radius: 0.06}}",
        f"heat.gravity={gravity}",
        "time.end=3",
    ]
    lbm.run(case=STILL, settings=settings)
    assert lbm.summary()["final"]["ball.dust_deposition"] == pytest.approx(FALL * math.pi * 0.06**2, rel=0.05)
    assert max(lbm.table()["dust.max"]) < 1.001


def test_nothing_piles_up_where_a_level_ends_on_a_ball(lbm):
    settings = [
        "geometry.ball={sphere: {center: [0.103, 0.098, 0.117], radius: 0.07}}",
        "refine.half={box: {min: [0.06, 0.06, 0.04], max: [0.2, 0.14, 0.16]}, cell_size: 1 cm}",
        "scalars.dust.diameter=30 um",
        "time.end=4",
    ]
    lbm.run(case=STILL, settings=settings)
    assert max(lbm.table()["dust.max"]) < 1.001
    assert abs(balance(lbm, "dust")["imbalance"]) < 1e-3


def test_particles_fall_straight_through_a_turning_grid(lbm):
    settings = [
        "domain={min: [0, 0, 0], max: [0.4, 0.01, 0.5], cell_size: 1 cm, periodic: [y]}",
        "geometry.speck={sphere: {center: [0.258, 0.005, 0.3065], radius: 1e-4},"
        " spin: {center: [0.2, 0, 0.3], axis: [0, 1, 0], speed: 1 rad/s}}",
        "scalars.dust={diameter: 50 um, half_life: 4 s}",
        "time.end=5.5",
    ]
    lbm.run(case=STILL, settings=settings)
    dust = fields(series(lbm.results)[-1][1])["dust"][:, 0]
    left = 0.5 ** (5.5 / 4)
    # The cloud's top has fallen by 0.4 m.
    assert dust[18:].max() < 0.03 * left
    assert dust[:3] == pytest.approx(left, rel=0.05)
    assert abs(balance(lbm, "dust")["imbalance"]) < 0.005


def test_half_is_left_after_each_half_life(lbm):
    lbm.run(case=STILL, settings=["scalars.dust={half_life: 0.5 min}", "time.step=0.1"])
    assert lbm.summary()["final"]["dust.mean"] == pytest.approx(0.25, rel=1e-3)
    assert balance(lbm, "dust")["by_name"] == {
        "decay in the air": pytest.approx(-0.75 * 0.016 / 60, rel=1e-3)
    }


def test_a_source_and_a_quick_decay_find_their_level(lbm):
    source = "zones.all={box: {min: [0, 0, 0], max: [0.2, 0.2, 0.4]}, sources: {dust: 0.016}}"
    lbm.run(case=STILL, settings=["scalars.dust={half_life: 1 s}", source, "time.end=10"])
    assert lbm.summary()["final"]["dust.mean"] == pytest.approx(1 / math.log(2), rel=0.01)


def test_eddies_carry_particles_to_the_walls_of_a_duct(lbm):
    """Liu and Agarwal (1974) measured 0.1 to 0.15 friction speeds, for 20 to 400 viscous times."""
    settings = [
        "domain={min: [0, 0, 0], max: [0.02, 0.05, 0.005], cell_size: 5 mm, periodic: [x, z]}",
        "boundaries={side: {type: wall, at: [y_min, y_max]}}",
        "initial.velocity=[30, 0, 0]",
        "scalars.dust.diameter=14 um",
        "probes.near.point=[0.01, 0.0025, 0.0025]",
        "time={steps: 240}",
    ]
    lbm.run(case=STILL, settings=settings)
    final = lbm.summary()["final"]
    area = 2 * 0.02 * 0.005
    friction = math.sqrt(final["side.force_x"] / area / 1.204)
    assert 20 < 6.1e-4 * friction**2 / 1.516e-5 < 400
    assert 0.1 < final["side.dust_deposition"] / final["near.dust"] / area / friction < 0.15


def test_a_purifier_delivers_its_flow_times_its_efficiency(lbm):
    lbm.run(case=STIRRED, settings=["time={end: 0.2, ramp: 0.1}", "scalars.dust.diameter=1 um"])
    final = lbm.summary()["final"]
    # Clean air has not reached the intake yet.
    assert final["supply.dust_cadr"] * final["dust.mean"] == pytest.approx(0.03 * 0.5, rel=0.02)


def test_a_filter_in_a_duct_delivers_the_same(lbm):
    settings = [
        "domain={min: [0, 0, 0], max: [0.4, 0.02, 0.02], cell_size: 2 cm, periodic: [x, y, z]}",
        "boundaries={}",
        "initial.velocity=[1, 0, 0]",
        "zones.pad={box: {min: [0.18, -1, -1], max: [0.22, 1, 1]}, removes: {dust: 0.05}}",
        "time={end: 4, average_from: 2}",
    ]
    lbm.run(case=STILL, settings=settings)
    assert lbm.summary()["mean"]["pad.dust_cadr"] == pytest.approx(4e-4 * 0.05, rel=0.04)


def test_ranks_and_a_resume_change_no_bit(lbm):
    reference = lbm.reference(case=STIRRED)
    lbm.run(case=STIRRED, settings=["time.steps=60"], ranks=3)
    lbm.run("--resume", case=STIRRED, ranks=2)
    assert_same_results(lbm.results, reference)
    assert max(abs(balance(lbm, name)["imbalance"]) for name in ("dust", "virus")) < 1e-3


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("scalars.dust.diameter=10", "must lie between"),
        ("scalars.dust={density: 2000}", "Add its `diameter`"),
        ("scalars.dust.age_of_air=true", "neither settles nor decays"),
    ],
)
def test_a_particle_that_makes_no_sense_is_refused(lbm, setting, words):
    assert words in lbm.run(case=STILL, settings=[setting], code=2).stderr


@pytest.mark.parametrize("heat", ["temperature: 40 degC", "power: 1 W"])
def test_dust_does_not_change_the_heat_where_a_level_ends_on_a_ball(lbm, heat):
    settings = [
        "geometry.ball={sphere: {center: [0.103, 0.098, 0.117], radius: 0.07}}",
        "refine.half={box: {min: [0.06, 0.06, 0.04], max: [0.2, 0.14, 0.16]}, cell_size: 1 cm}",
        f"boundaries.skin={{type: wall, at: ball, {heat}}}",
        "heat={}",
        "time={end: 0.1, step: 0.002}",
    ]
    flows = []
    for dust in ("{}", "{diameter: 30 um}"):
        lbm.run("--overwrite", case=STILL, settings=[*settings, f"scalars.dust={dust}"])
        flows.append(lbm.summary()["final"]["skin.heat_flow"])
    assert flows[1] == pytest.approx(flows[0], rel=1e-4)

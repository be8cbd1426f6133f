"""Terrain, profiles over it, and the flow at points in the cells next to a wall."""

import math

import numpy as np
import pytest
from conftest import assert_same_results, fields

from lbm import Results

RAISED = """\
domain: {min: [0, 0, 0], max: [48, 16, 100], cell_size: 4, periodic: [y]}
geometry:
  terrain: {box: {min: [-10, -30, 40], max: [90, 50, 40]}}
boundaries:
  wind: {type: inlet, at: x_min, profile: {log: {speed: 5, height: 10, roughness_length: 0.3}}}
  exit: {type: outlet, at: x_max}
  top: {type: slip, at: z_max}
  ground: {type: wall, at: terrain, roughness_length: 0.3}
probes:
  mast: {point: [2, 8, 50]}
  cellar: {point: [20, 8, 20]}
time: {end: 20, average_from: 15}
"""
TILT = "geometry.terrain.rotate={axis: [1, 0, 0], angle: 30 deg, about: [0, 8, 40]}"


def log_law(height, roughness):
    return 5 * math.log1p(height / roughness) / math.log1p(10 / roughness)


@pytest.mark.parametrize(("bottom", "top"), [(40, 40), (41.3, 41.3), (42, 42), (30, 39), (-5, 41)])
def test_a_profile_counts_from_the_terrain_and_nothing_blows_under_that(lbm, bottom, top):
    box = f"geometry.terrain.box={{min: [-10, -30, {bottom}], max: [90, 50, {top}]}}"
    lbm.run(case=RAISED, settings=[box, f"probes.mast.point.2={top + 10}"])
    summary = lbm.summary()
    assert summary["mean"]["mast.velocity_x"] == pytest.approx(5, rel=0.03)
    assert summary["final"]["cellar.speed"] is None


def test_a_profile_follows_ground_that_slopes_across_the_wind(lbm):
    masts = [f"probes.at{y}={{point: [2, {y}, {50 + (y - 8) * math.tan(math.pi / 6)}]}}" for y in (2, 14)]
    sides = ["domain.periodic=null", "boundaries.top.at=[y_min, y_max, z_max]"]
    lbm.run(case=RAISED, settings=[TILT, *sides, *masts])
    for y in (2, 14):
        assert lbm.summary()["mean"][f"at{y}.velocity_x"] == pytest.approx(5, rel=0.04)


@pytest.mark.parametrize(
    "drive",
    [
        [],
        ["boundaries.wind={type: inlet, at: x_min, velocity: [5, 0, 0]}"],
        ["boundaries={}", "domain.periodic=[x, y]", "domain.acceleration=[0.1, 0, 0]"],
        ["boundaries={}", "domain.air_at=[20, 8, 80]"],
    ],
)
def test_the_ground_holds_where_it_does_not_meet_across_a_periodic_side(lbm, drive):
    lbm.run(case=RAISED, settings=[TILT, "time={steps: 3}", *drive])
    assert lbm.summary()["air_volume"] == pytest.approx(48 * 16 * 60, rel=0.02)


def test_a_partition_in_a_duct_and_a_vented_cellar_are_no_terrain(lbm):
    plain = ["boundaries.wind={type: inlet, at: x_min, velocity: [5, 0, 0]}", "time={steps: 3}"]
    for no_sign_of_a_site in ("boundaries.top=null", "boundaries.ground=null"):
        lbm.run(case=RAISED, settings=[*plain, no_sign_of_a_site])
        assert lbm.summary()["air_volume"] == 48 * 16 * 100
    vent = "boundaries.vent={type: opening, at: z_min, within: {box: {min: [8, -1, -1], max: [24, 17, 1]}}}"
    lbm.run(case=RAISED, settings=[*plain, vent])
    assert lbm.summary()["air_volume"] == 48 * 16 * 100


def test_terrain_that_leaks_is_named(lbm):
    short = ["geometry.terrain.box.max.0=30", "time={steps: 3}"]
    assert "also blows under part terrain" in lbm.run(case=RAISED, settings=short).stderr


def test_terrain_and_points_at_it_give_the_same_bits_on_any_ranks_and_across_a_resume(lbm):
    settings = [
        TILT,
        "probes.mast.point=[9, 8, 41]",
        "boundaries.wind.turbulence={intensity: 0.1, length: 5}",
    ]
    settings += ["time={steps: 60, step: 0.02, ramp: 0.2}", "output.history.every=10 steps"]
    reference = lbm.reference(case=RAISED, settings=settings)
    lbm.run(case=RAISED, settings=[*settings, "time.steps=30", "output.snapshots=none"], ranks=4)
    lbm.run("--resume", case=RAISED, settings=settings, ranks=3)
    assert_same_results(lbm.results, reference)


@pytest.mark.parametrize("ground", ["terrain", "z_min"])
def test_probes_and_planes_in_the_first_cell_follow_the_log_law(lbm, ground):
    heights = (0.5, 1.5, 2, 3.5)
    settings = [f"probes.p{i}={{point: [2, 8, {40 + z}]}}" for i, z in enumerate(heights)]
    settings += [f"output.planes.street={{above: {ground}, height: 1.5}}", "probes.cellar=null"]
    if ground == "z_min":
        settings += ["geometry=null", "domain.min.2=40", "boundaries.ground.at=z_min"]
    lbm.run(case=RAISED, settings=settings)
    speeds = [lbm.summary()["mean"][f"p{i}.velocity_x"] for i in range(len(heights))]
    # The first cell carries five sixths of its velocity, so right behind the inlet it is a little fast.
    factor = speeds[2] / log_law(2, 0.3)
    assert factor == pytest.approx(1, rel=0.07)
    assert speeds == pytest.approx([factor * log_law(z, 0.3) for z in heights], rel=0.03)
    assert lbm.summary()["final"]["p2.velocity_x"] == pytest.approx(
        first_air(fields(next(lbm.results.glob("flow/*.hdf")))), rel=1e-3
    )

    [planes] = Results(lbm.results).planes.values()
    for name in ("mean_speed", "mean_velocity", "velocity"):
        assert np.ravel(planes[-1][name])[0] == pytest.approx(speeds[1], rel=0.01)


def first_air(snapshot):
    return snapshot["velocity"][np.argmin(snapshot["solid"][:, 1, 0]), 1, 0, 0]


def test_points_at_resolved_walls_lie_on_the_couette_profile(lbm):
    case = """\
fluid: {kinematic_viscosity: 0.5}
domain: {min: [0, 0, 0], max: [0.25, 0.25, 1], cell_size: 0.25, periodic: [x, y]}
boundaries: {lid: {type: wall, at: z_max, velocity: [1, 0, 0]}}
probes: {across: {line: {from: [0.1, 0.1, 0], to: [0.1, 0.1, 1], points: 21}}}
time: {end: 8, average_from: 7}
"""
    lbm.run(case=case)
    table = lbm.table("probes/across.csv")
    for column in ("velocity_x", "mean_velocity_x", "mean_speed"):
        assert table[column] == pytest.approx(table["z"], abs=1e-3)


def test_points_at_a_smooth_wall_follow_its_log_law(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [0.1, 0.1, 1], cell_size: 0.1, periodic: [x, y]}
initial: {velocity: [10, 0, 0]}
probes: {low: {point: [0.05, 0.05, 0.005]}}
time: {steps: 0}
"""
    lbm.run(case=case)
    friction = 0.4
    for _ in range(20):
        friction = 10 / (math.log(0.05 * friction / 1.516e-5) / 0.41 + 5.2)
    expected = 10 - friction * math.log(10) / 0.41
    assert lbm.summary()["final"]["low.velocity_x"] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("level", [40.8, 41.5, 41.99, 42.01, 43])
def test_the_log_law_holds_wherever_the_ground_lies_in_the_cells(lbm, level):
    heights = (0.5, 1.5, 3)
    settings = [f"probes.p{i}={{point: [10, 8, {level + z}]}}" for i, z in enumerate(heights)]
    lbm.run(case=RAISED, settings=[*settings, f"geometry.terrain.translate=[0, 0, {level - 40}]"])
    speeds = [lbm.summary()["mean"][f"p{i}.velocity_x"] for i in range(len(heights))]
    assert speeds == pytest.approx([log_law(z, 0.3) for z in heights], rel=0.08)


@pytest.mark.parametrize(
    "settings",
    [
        ["boundaries.top.at=[z_min, z_max]"],
        ["boundaries.exit.within={box: {min: [40, -1, 0], max: [50, 17, 90]}}"],
        [TILT, "geometry.terrain.box.min.2=38", "boundaries={}", "domain.periodic=[x, y]"],
    ],
)
def test_the_ground_holds_whatever_bounds_the_space_under_it(lbm, settings):
    lbm.run(case=RAISED, settings=[*settings, "time={steps: 3}"])
    assert lbm.summary()["final"]["cellar.speed"] is None

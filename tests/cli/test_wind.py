"""The wall model, inflow profiles and turbulence, and domains that turn with the wind."""

import math

import numpy as np
import pytest
from conftest import assert_same_results, fields

from lbm import Results

SITE = """\
domain: {min: [-20, -16, 0], max: [40, 16, 24], cell_size: 2}
boundaries:
  wind:
    type: inlet
    at: x_min
    profile: {log: {speed: 5, height: 10, roughness_length: 0.1}}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
  ground: {type: wall, at: z_min, roughness_length: 0.1}
time: {steps: 120, ramp: 0.5}
"""
GUSTS = "boundaries.wind.turbulence={intensity: 0.1, length: 8}"
HILL = "geometry.hill={sphere: {center: [1, 2, -2], radius: 9.3}, coefficients: {speed: 5, area: 90}}"


@pytest.mark.parametrize(
    ("profile", "integral"),
    [
        ("log: {speed: 5, height: 10, roughness_length: 1}", 5 / math.log(11) * (25 * math.log(25) - 24)),
        ("power: {speed: 5, height: 10, exponent: 0.5}", 5 * 10 / 1.5 * 2.4**1.5),
        ("table: wind.csv", 2 * 4 + 3 * 10 + 4 * 10),
    ],
)
def test_a_profile_brings_its_integral_whatever_the_gusts(lbm, profile, integral):
    (lbm.folder / "wind.csv").write_text("z,U\n14,4\n4,2\n")
    lbm.run(case=SITE, settings=[f"boundaries.wind.profile={{{profile}}}", GUSTS])
    flows = lbm.table()["wind.flow_rate"][-50:]
    assert flows[0] == pytest.approx(32 * integral, rel=0.003)
    assert flows == pytest.approx([flows[0]] * 50, rel=1e-6)


def test_gusts_drift_with_an_inlet_that_starts_from_rest(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [0.72, 0.48, 0.48], cell_size: 2 cm}
boundaries:
  wind:
    {type: inlet, at: x_min, velocity: ["5*min(1,t/0.1)", 0, 0], turbulence: {intensity: 0.1, length: 0.1}}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_min, z_max]}
probes: {across: {line: {from: [0.5, 0.12, 0.12], to: [0.5, 0.36, 0.36], points: 12}}}
time: {end: 1.2, average_from: 0.4}
"""
    assert lbm.run(case=case).stderr == ""
    for axis in "xyz":
        assert np.mean(lbm.table("probes/across.csv")[f"rms_velocity_{axis}"]) == pytest.approx(0.5, rel=0.2)


def test_inlets_that_will_not_do_as_asked_are_warned_of(lbm):
    assert "weaker than asked" in lbm.run(case=SITE, settings=[GUSTS.replace("8", "20")]).stderr
    turned = ["domain.wind_from=0 deg", "boundaries.wind.profile=null"]
    assert (
        "along the wind"
        in lbm.run(case=SITE, settings=[*turned, "boundaries.wind.velocity=[5, 0, 0]"]).stderr
    )
    assert lbm.run(case=SITE, settings=[*turned, "boundaries.wind.velocity=[0, -5, 0]"]).stderr == ""


@pytest.mark.parametrize(
    "inlet", [[], ["boundaries.wind.profile=null", "boundaries.wind.flow_rate=2000 + 99*t"]]
)
def test_gusts_and_walls_give_the_same_bits_on_any_ranks_and_across_a_resume(lbm, inlet):
    settings = [
        GUSTS,
        HILL,
        "output.history.every=10 steps",
        "time={steps: 200, step: 0.015, ramp: 0.5}",
        *inlet,
    ]
    reference = lbm.reference(case=SITE, settings=settings)
    first = ["time.steps=150", "output.checkpoints.every=end", "output.snapshots=none"]
    lbm.run(case=SITE, settings=[*settings, *first], ranks=3)
    lbm.run("--resume", case=SITE, settings=settings, ranks=2)
    assert_same_results(lbm.results, reference)
    history = lbm.table()
    lbm.run(case=SITE, settings=[*settings, "boundaries.wind.turbulence.seed=2"])
    assert lbm.table()["hill.cd"] != history["hill.cd"]


def test_a_run_that_only_its_start_drives_resumes_to_the_bit(lbm):
    coasting = [
        "boundaries={ground: {type: wall, at: z_min}}",
        "domain.periodic=[x]",
        "output.history.every=10 steps",
    ]
    lbm.run(
        "--output", "start", case=SITE, settings=[*coasting, "initial.velocity=[5, 0, 0]", "time.steps=0"]
    )
    settings = [*coasting, "initial.from=start"]
    reference = lbm.reference(case=SITE, settings=settings)
    lbm.run(
        case=SITE,
        settings=[*settings, "time.steps=50", "output.checkpoints.every=end", "output.snapshots=none"],
    )
    lbm.run("--resume", case=SITE, settings=settings)
    assert_same_results(lbm.results, reference)


def test_a_turned_site_in_a_turned_wind_gives_turned_results(lbm):
    common = [HILL, "time.average_from=1", "probes.p={point: [12, 5, 3]}", "output.snapshots.stride=2"]
    common += ["initial.velocity=[0.1 * z, 0, 0]"]
    lbm.run(case=SITE, settings=common)
    plain, means = lbm.summary()["final"], fields(lbm.results / "mean.hdf")

    # From 30 degrees east of north, the wind blows towards 240 degrees from the x axis.
    cosine, sine = math.cos(math.radians(240)), math.sin(math.radians(240))
    turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    origin = np.array([691000, 5334000, 34])
    turned = ["domain.wind_from=30 deg", f"domain.origin={origin.tolist()}"]
    turned += [
        f"geometry.hill.translate={origin.tolist()}",
        "geometry.hill.rotate={axis: [0, 0, 1], angle: 240 deg}",
    ]
    turned += [f"probes.p.point={(origin + turn @ [12, 5, 3]).tolist()}"]
    turned += [f"initial.velocity=[{0.1 * cosine} * (z - 34), {0.1 * sine} * (z - 34), 0]"]
    lbm.run(case=SITE, settings=[*common, *turned])
    final = lbm.summary()["final"]
    assert final["hill.cd"] == pytest.approx(plain["hill.cd"], rel=0.01)
    for column in ("p.velocity", "hill.force"):
        before, after = (np.array([row[f"{column}_{axis}"] for axis in "xyz"]) for row in (plain, final))
        assert np.linalg.norm(after - turn @ before) < 0.01 * np.linalg.norm(before)
    assert (fields(lbm.results / "mean.hdf")["velocity"] - means["velocity"] @ turn.T).std() < 0.01

    lbm.results.rename(lbm.folder / "first")
    lbm.run(case=SITE, settings=[*common, *turned, "initial={from: first}", "time.steps=0"])
    for axis in "xy":
        assert lbm.summary()["final"][f"p.velocity_{axis}"] == pytest.approx(
            final[f"p.velocity_{axis}"], abs=1
        )


def test_a_plane_follows_the_ground(lbm):
    lbm.run(case=SITE, settings=[HILL, "output.planes.street={above: hill, height: 1.5}"])
    street = Results(lbm.results).planes["street"][-1]
    x, y, z = street.x, street.y, street.z
    ground = np.maximum(0, np.sqrt(np.maximum(0, 9.3**2 - (x - 1) ** 2 - (y - 2) ** 2)) - 2)
    np.testing.assert_allclose(z, ground + 1.5, atol=0.03)
    assert street["velocity"][..., 0].mean() > 0.5


SHEAR = """\
domain:
  {min: [0, 0, 0], max: [0.02, 0.02, 0.12], cell_size: 1 cm, periodic: [x, y], acceleration: [0.1, 0, 0]}
boundaries:
  top: {type: slip, at: z_max}
  floor: {type: wall, at: z_min}
probes: {second: {point: [0.01, 0.01, 0.015]}}
time: {end: 40, step: 0.25 ms, average_from: 35}
"""


@pytest.mark.parametrize(("roughness", "floor_speed"), [(0, 0), (1e-3, 0), (0, 1)])
def test_friction_follows_the_law_of_the_wall(lbm, roughness, floor_speed):
    settings = [
        f"boundaries.floor.roughness_length={roughness}",
        f"boundaries.floor.velocity=[{floor_speed}, 0, 0]",
    ]
    lbm.run(case=SHEAR, settings=settings)
    mean = lbm.summary()["mean"]
    friction = math.sqrt(mean["floor.force_x"] / 0.02**2 / 1.204)
    smooth = math.log(0.015 * friction / 1.516e-5) / 0.41 + 5.2
    law = math.log(1 + 0.015 / roughness) / 0.41 if roughness else smooth
    # This flow has no eddies to carry their share of the stress, which makes it up to a tenth faster.
    assert 1 < (mean["second.velocity_x"] - floor_speed) / friction / law < 1.11


def test_a_wall_beyond_the_models_range_is_warned_of(lbm):
    assert "on hill" in lbm.run(case=SITE, settings=[HILL]).stderr
    assert lbm.summary()["y_plus"].keys() == {"hill"}
    assert "does nothing" in lbm.run(case=SITE, settings=["turbulence.wall_model=none"]).stderr
    assert "quarter of a cell" in lbm.run(case=SITE, settings=["boundaries.ground.roughness_length=1"]).stderr


def test_air_that_slips_round_a_ball_keeps_its_mass(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1, 0.6, 0.6], cell_size: 5 cm, periodic: [x]}
geometry: {ball: {sphere: {center: [0.4, 0.27, 0.32], radius: 0.17}}}
initial: {velocity: [2, 0, 0]}
time: {steps: 2000}
"""
    lbm.run(case=case)
    mass = lbm.table()["mass"]
    # The leak of two steps is always on its way back; that of all steps would be fifty times this.
    assert mass == pytest.approx([mass[0]] * len(mass), rel=2e-4)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("boundaries.wind.velocity=[1, 0, 0]", "cannot stand beside"),
        ("boundaries.wind.turbulence={length: 3}", "`intensity` is missing"),
        ("boundaries.wind.profile={table: case.yaml}", "columns z and U"),
        ("domain.wind_from=30", "needs a unit"),
        ("output.planes.street={above: terain, height: 2}", "z_min"),
    ],
)
def test_mistakes_are_named(lbm, setting, message):
    assert message in lbm.run(case=SITE, settings=[setting], code=2).stderr

"""Refined grids as users meet them: their keys, their forecast, and their results."""

import json
import math

import numpy as np
import pytest
from conftest import PROGRAM, TUNNEL, assert_same_results, series

from lbm.hdf_files import read_hdf

REFINED = TUNNEL + "refine:\n  skin: {near: ball, cell_size: 1.25 cm, distance: 2 cm}\n"

# Its velocity is linear in x, y and z, so that every interpolation must give it back.
SHEAR = """\
fluid: {kinematic_viscosity: 1.0e-2}
domain: {min: [0, 0, 0], max: [1.6, 1.2, 1], cell_size: 0.1}
refine:
  spot: {sphere: {center: [0.8, 0.6, 0.5], radius: 0.12}, cell_size: 0.025}
scalars: {dye: {}}
initial: {velocity: ["y + 2*z", "x - z", "0.5*x"], scalars: {dye: "x + y"}}
time: {steps: 0}
"""

ROOM = """\
domain: {min: [0, 0, 0], max: [3.2, 2.4, 2], cell_size: 0.2}
geometry:
  desk: {box: {min: [2, 0.7, 0.7], max: [2.6, 1.5, 0.74]}}
heat: {}
boundaries:
  supply:
    type: inlet
    at: x_min
    within: {box: {min: [-1, 1, 1.4], max: [1, 1.4, 1.8]}}
    flow_rate: 0.08
    temperature: 16 degC
  exhaust: {type: outlet, at: x_max, within: {box: {min: [3, 0.4, 0.2], max: [4, 1.2, 0.8]}}}
  desk: {type: wall, at: desk, power: 60 W}
refine:
  half: {box: {min: [-1, 0.8, -1], max: [2.3, 1.2, 3]}, cell_size: 0.1}
  drain: {box: {min: [3, 0.8, 0], max: [4, 1.4, 1]}, cell_size: 0.1}
probes:
  all: {box: {min: [0, 0, 0], max: [3.2, 2.4, 2]}}
time: {steps: 30, ramp: 0, average_from: 0.1}
"""


def shear(points):
    x, y, z = np.moveaxis(points, -1, 0)
    return np.stack([y + 2 * z, x - z, 0.5 * x], axis=-1)


def check(lbm, case, *settings, code=0):
    (lbm.folder / "case.yaml").write_text(case)
    done = lbm.call([PROGRAM, "check", "case.yaml", "--json", *(f"--set={s}" for s in settings)], code)
    return done.stderr if code else json.loads(done.stdout)


def cells_of(snapshot):
    """Their centres and sizes, and their arrays by name."""
    cells = read_hdf(snapshot)
    return cells.points, cells.cell_size, cells.arrays


def size_at(results, point):
    centres, sizes, _ = cells_of(series(results)[-1][1])
    return sizes[np.abs(centres - point).max(axis=1) <= sizes / 2].item()


def image_of(snapshot):
    image = read_hdf(snapshot)
    return image.points, image["velocity"]


def test_levels_between_are_added_and_check_foresees_them(lbm):
    forecast = check(lbm, REFINED)
    lbm.run(case=REFINED)
    summary = lbm.summary()
    assert [level["cell_size"] for level in summary["levels"]] == [0.05, 0.025, 0.0125]
    assert [level["cells"] for level in forecast["levels"]] == [level["cells"] for level in summary["levels"]]
    assert sum(level["time_share"] for level in forecast["levels"]) == pytest.approx(1)
    assert sum(level["memory_bytes"] for level in forecast["levels"]) == pytest.approx(
        forecast["memory_bytes"], rel=1e-3
    )
    assert forecast["bytes_per_cell"] == pytest.approx(summary["bytes_per_cell"], rel=0.1)
    assert summary["air_volume"] == pytest.approx(0.24 - 4 / 3 * math.pi * 0.1**3, rel=1e-3)
    assert summary["cell_updates"] == sum(
        20 * 2**n * level["cells"] for n, level in enumerate(summary["levels"])
    )


def test_cells_fill_the_domain_once_and_hold_their_own_values(lbm):
    lbm.run(case=SHEAR)
    centres, sizes, arrays = cells_of(series(lbm.results)[-1][1])
    assert (sizes.astype(float) ** 3).sum() == pytest.approx(1.6 * 1.2, rel=1e-5)
    np.testing.assert_allclose(sizes, 0.1 / 2.0 ** arrays["grid level"], rtol=1e-4)
    np.testing.assert_allclose(arrays["velocity"], shear(centres), atol=1e-5)
    np.testing.assert_allclose(arrays["dye"], centres[:, 0] + centres[:, 1], atol=1e-5)


def test_points_and_resampled_snapshots_are_exact_across_interfaces(lbm):
    line = "probes.cut={line: {from: [0.11, 0.13, 0.17], to: [1.47, 1.07, 0.83], points: 200}}"
    lbm.run(case=SHEAR, settings=[line, "output.snapshots.cell_size=0.04"])
    table = lbm.table("probes/cut.csv")
    points, velocity = (
        np.transpose([table[prefix + axis] for axis in "xyz"]) for prefix in ("", "velocity_")
    )
    np.testing.assert_allclose(velocity, shear(points), atol=1e-5)
    points, velocity = image_of(series(lbm.results)[-1][1])
    assert velocity.shape == (25, 30, 40, 3)
    clear_of_walls = np.s_[2:-2, 2:-2, 2:-2]
    np.testing.assert_allclose(velocity[clear_of_walls], shear(points)[clear_of_walls], atol=1e-5)


@pytest.mark.parametrize(
    "output", ["{snapshots: none}", "{checkpoints: none}", "{checkpoints: none, snapshots: {format: vtk}}"]
)
def test_a_run_starts_from_one_on_other_levels(lbm, output):
    lbm.run(
        "--output",
        "earlier",
        case=SHEAR,
        settings=[f"output={output}", "time={steps: 1, step: 1.0e-7}"],
        ranks=2,
    )
    lbm.run(case=SHEAR, settings=["initial={from: earlier}", "refine.spot.sphere.center=[0.5, 0.5, 0.6]"])
    centres, _, arrays = cells_of(series(lbm.results)[-1][1])
    inside = (np.abs(centres - [0.8, 0.6, 0.5]) < [0.6, 0.4, 0.3]).all(axis=1)
    np.testing.assert_allclose(arrays["velocity"][inside], shear(centres)[inside], atol=0.06)
    np.testing.assert_allclose(arrays["dye"][inside], centres[inside, :2].sum(axis=1), atol=0.06)


@pytest.mark.parametrize("kind", ["hdf5", "vtk"])
def test_beyond_a_snapshots_box_its_outermost_values_hold_on(lbm, kind):
    box = "{min: [0, 0, 0], max: [0.8, 1.2, 1]}"
    output = f"output={{checkpoints: none, snapshots: {{format: {kind}, box: {box}}}}}"
    lbm.run("--output", "earlier", case=SHEAR, settings=[output, "initial.velocity=[1, 0, 0]"])
    assert "covers only" in lbm.run(case=SHEAR, settings=["initial={from: earlier}"]).stderr
    np.testing.assert_allclose(cells_of(series(lbm.results)[-1][1])[2]["velocity"][:, 0], 1, atol=1e-5)


@pytest.mark.parametrize("top", [0.39, 0.47, 0.53])
def test_a_level_that_ends_along_a_wall_leaves_its_friction_right(lbm, top):
    case = f"""\
fluid: {{kinematic_viscosity: 0.1, density: 1}}
domain: {{min: [0, 0, 0], max: [0.8, 0.1, 1.3], cell_size: 0.1, periodic: [x, y]}}
geometry:
  lid: {{box: {{min: [-1, -1, {top}], max: [2, 1, 2]}}}}
boundaries:
  belt: {{type: wall, at: z_min, velocity: [1, 0, 0]}}
refine:
  low: {{box: {{min: [-1, -1, -1], max: [2, 1, 0.4]}}, cell_size: 0.05}}
time: {{end: 6, ramp: 0}}
"""
    lbm.run(case=case)
    assert lbm.summary()["final"]["lid.force_x"] == pytest.approx(0.1 / top * 0.08, rel=0.01)


@pytest.mark.parametrize("top", [0.28, 0.32, 0.22])
def test_levels_share_a_thin_shape_by_its_volume(lbm, top):
    case = f"""\
domain: {{min: [0, 0, 0], max: [2, 0.6, 0.6], cell_size: 0.1}}
refine:
  half: {{box: {{min: [-1, -1, -1], max: [1, 1, 1]}}, cell_size: 0.05}}
scalars: {{smoke: {{diffusivity: 1.0e-9}}, dye: {{diffusivity: 1.0e-9}}}}
initial: {{scalars: {{dye: x}}}}
zones:
  fire: {{box: {{min: [0, 0, 0.21], max: [2, 0.6, {top}]}}, sources: {{smoke: 1}}}}
probes:
  slab: {{box: {{min: [0, 0, 0.21], max: [2, 0.6, {top + 0.02}]}}}}
  fine: {{box: {{min: [0, 0, 0], max: [1, 0.6, 0.6]}}}}
time: {{steps: 6, step: 0.01, ramp: 0}}
"""
    lbm.run(case=case)
    final = lbm.summary()["final"]
    assert final["fine.smoke"] == pytest.approx(final["smoke.mean"], rel=0.01)
    assert final["slab.dye"] == pytest.approx(1, rel=0.01)


def test_a_room_keeps_its_balances_across_levels(lbm):
    lbm.run(case=ROOM, settings=["time={end: 40, average_from: 25}"])
    summary = lbm.summary()
    assert summary["mean"]["supply.flow_rate"] == pytest.approx(0.08, rel=1e-5)
    assert summary["mean"]["exhaust.flow_rate"] == pytest.approx(-0.08, rel=0.01)
    assert summary["mean"]["desk.heat_flow"] == pytest.approx(60, rel=1e-4)
    assert abs(summary["balances"]["heat"]["imbalance"]) < 1e-4
    assert summary["final"]["all.temperature"] == pytest.approx(
        summary["final"]["temperature.mean"], abs=1e-3
    )
    assert summary["final"]["temperature.min"] >= 16


def test_a_resume_on_other_ranks_gives_the_same_bits(lbm):
    settings = ["output={history: {every: 1 steps}, snapshots: {cell_size: 0.1, every: 13 steps}}"]
    reference = lbm.reference(case=ROOM, settings=settings)
    lbm.run(case=ROOM, settings=[*settings, "time.steps=13"], ranks=3)
    lbm.run("--resume", case=ROOM, settings=settings, ranks=2)
    assert lbm.summary()["first_step"] == 13
    assert_same_results(lbm.results, reference)


def test_a_resume_on_other_levels_is_refused(lbm):
    lbm.run(case=REFINED, settings=["time.steps=2"])
    assert "refine" in lbm.run("--resume", case=REFINED, settings=["refine.skin.distance=5cm"], code=2).stderr


def test_auto_refines_a_body_and_its_wake_within_a_count_of_cells(lbm):
    wide = ["domain={min: [-1, -1, -1], max: [3, 1.5, 1.5], cell_size: 0.1}", "time.steps=0"]
    lbm.run(case=TUNNEL, settings=[*wide, "refine.auto.cells=150e3"])
    levels = lbm.summary()["levels"]
    assert 120e3 < sum(level["cells"] for level in levels) <= 150e3
    assert size_at(lbm.results, [0.291, 0.251, 0.201]) == pytest.approx(levels[-1]["cell_size"], rel=1e-3)
    assert size_at(lbm.results, [0.951, 0.251, 0.201]) < size_at(lbm.results, [-0.151, 0.251, 0.201])


def test_auto_refines_a_vent_and_its_jet(lbm):
    lbm.run(
        case=ROOM,
        settings=[
            "refine={auto: {cell_size: 5 cm}}",
            "geometry=null",
            "boundaries.desk=null",
            "time={steps: 0}",
        ],
    )
    assert size_at(lbm.results, [0.81, 1.21, 1.61]) == pytest.approx(0.05, rel=1e-3)
    assert size_at(lbm.results, [0.11, 2.31, 0.11]) == pytest.approx(0.2, rel=1e-3)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("refine.skin.near=bal", "ball"),
        ("refine.skin.cell_size=1 um", "halvings"),
        ("refine.auto={}", "needs a `cell_size`"),
        ("refine.auto.cells=100", "Allow more"),
        ("refine.far={sphere: {center: [9, 9, 9], radius: 1}, cell_size: 1 cm}", "outside the domain"),
    ],
)
def test_bad_refinements_are_refused_with_the_remedy(lbm, setting, words):
    assert words in check(lbm, REFINED, setting, code=2)


@pytest.mark.parametrize(
    "refine",
    [
        "{auto: {cells: 1.0e12}}",
        "{auto: {cell_size: 0.02 mm}}",
        "{all: {box: {min: [0, 0, 0], max: [1, 1, 1]}, cell_size: 0.02 mm}}",
        "{far: {sphere: {center: [0.5, 0.2, 0.2], radius: 1 mm}, distance: 4, cell_size: 0.02 mm}}",
    ],
)
def test_absurd_levels_are_refused_before_they_are_made(lbm, refine):
    assert "Check the units" in check(lbm, TUNNEL, f"refine={refine}", code=3)
    assert "Check the units" in lbm.run(case=TUNNEL, settings=[f"refine={refine}"], code=3).stderr


def test_a_wall_just_beyond_a_level_carries_all_the_weight_of_the_air(lbm):
    """The level leaves slivers of coarse cells along the pipe, and between them ports that none serves."""
    case = """\
fluid: {kinematic_viscosity: 0.01}
domain: {min: [-0.26, -0.26, 0], max: [0.26, 0.26, 0.02], cell_size: 2 cm, periodic: [z]}
geometry:
  rod: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.12}}
  pipe: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 1, inner_radius: 0.24}}
refine: {skin: {near: rod, cell_size: 1 cm, distance: 0.1}}
time: {end: 2}
"""
    lbm.run(case=case, settings=["domain.acceleration=[0, 0, 1]"])
    final = lbm.summary()["final"]
    assert final["rod.force_z"] + final["pipe.force_z"] == pytest.approx(final["mass"], rel=0.002)

"""Conduction in parts, along sheets and through layered walls, against theory."""

import math

import h5py
import numpy as np
import pytest
from conftest import last_of

# Still air that conducts well, in a box whose walls are at 20 degC. Its conductivity is 1 W/(m K).
STILL = """\
fluid: {density: 1, specific_heat: 1000, kinematic_viscosity: 1.0e-3, prandtl: 1}
domain: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5], cell_size: 5 cm}
heat: {gravity: [0, 0, 0], solids: steady}
boundaries:
  box: {type: wall, at: [x_min, x_max, y_min, y_max, z_min, z_max], temperature: 20 degC}
time: {end: 600, step: 0.1}
output: {snapshots: none, checkpoints: none, history: {every: 48 steps}}
"""

TURNS = ["{axis: [0, 0, 1], angle: 0 deg}", "{axis: [1, 2, 3], angle: 37 deg}"]


def final(lbm, *settings, case=STILL, **options):
    lbm.run("--overwrite", case=case, settings=settings, **options)
    summary = lbm.summary()
    assert abs(summary["balances"]["heat"]["imbalance"]) < 1e-3
    return summary["final"]


def test_a_ball_that_makes_heat_is_hottest_in_its_middle(lbm):
    ball = "sphere: {center: [0.01, 0.02, 0], radius: 0.2}, material: {conductivity: 2}, power: 100"
    row = final(lbm, f"geometry.ball={{{ball}}}", "probes.core.point=[0.11, 0.02, 0]")
    rise = 100 / (8 * math.pi * 2 * 0.2)
    surface = row["ball.surface_temperature"]
    assert row["ball.max_temperature"] - surface == pytest.approx(rise, rel=0.03)
    assert row["ball.temperature"] - surface == pytest.approx(0.4 * rise, rel=0.03)
    assert row["core.temperature"] - surface == pytest.approx(0.75 * rise, rel=0.03)
    assert row["ball.heat_flow"] == pytest.approx(100, rel=0.005)
    assert row["core.speed"] is None


LAYERS = "layers: [{thickness: 2 cm, material: plaster}, {thickness: 20 cm, material: concrete}]"
RESISTANCE = 0.02 / 0.57 + 0.2 / 2 + 1 / 25


def test_layers_and_the_air_resist_in_series(lbm):
    row = final(
        lbm,
        "domain={min: [0, 0, 0], max: [0.5, 0.1, 0.1], cell_size: 5 cm, periodic: [y, z]}",
        "boundaries.box.at=x_max",
        f"boundaries.facade={{type: wall, at: x_min, {LAYERS}, outside_temperature: 35 degC}}",
        "time.end=1500",
    )
    flux = 15 / (RESISTANCE + 0.5 / 1)
    assert row["facade.heat_flow"] == pytest.approx(0.01 * flux, rel=0.005)
    assert row["facade.surface_temperature"] == pytest.approx(20 + 0.5 * flux, abs=0.05)
    assert row["facade.max_temperature"] == pytest.approx(35 - flux / 25, abs=0.02)


@pytest.mark.parametrize("turn", TURNS)
def test_layers_have_their_true_area_at_any_angle(lbm, turn):
    row = final(
        lbm,
        f"geometry.hut={{box: {{min: [-0.21, -0.16, -0.12], max: [0.21, 0.16, 0.12]}}, rotate: {turn}}}",
        f"boundaries.hut={{type: wall, at: hut, {LAYERS}, outside_temperature: 35 degC}}",
    )
    area = 2 * (0.42 * 0.32 + 0.42 * 0.24 + 0.32 * 0.24)
    expected = area * (35 - row["hut.surface_temperature"]) / RESISTANCE
    assert row["hut.heat_flow"] == pytest.approx(expected, rel=0.01)


def test_a_layer_warms_through_as_a_slab_does(lbm):
    """From outside, at Bi = 1, with next to no air within: Carslaw and Jaeger's first term."""
    layer = "{thickness: 0.1, material: {conductivity: 100, density: 1000, specific_heat: 1000}}"
    row = final(
        lbm,
        "domain={min: [0, 0, 0], max: [0.1, 0.1, 0.1], cell_size: 5 cm, periodic: [y, z]}",
        "heat.solids=transient",
        f"boundaries.box={{type: wall, at: x_min, layers: [{layer}], outside_temperature: 30 degC}}",
        "boundaries.box.outside_coefficient=1000",
        "time={end: 96, step: 0.02}",
    )
    root, first = 0.8603, 1.1191
    left = 10 * first * math.exp(-(root**2) * 0.96)
    assert 30 - row["box.surface_temperature"] == pytest.approx(left, rel=0.01)
    assert 30 - row["box.temperature"] == pytest.approx(left * math.sin(root) / root, rel=0.01)


# Fins are cooled by a u_value, so that their film is known. The air all but insulates.
FIN = STILL.replace("prandtl: 1}", "prandtl: 1.0e+4}").replace("end: 600", "end: 30")


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("thickness", [0, 0.012, 0.06])
def test_a_fin_has_its_efficiency_at_any_angle(lbm, turn, thickness):
    """A sheet, a plate thinner than a cell, and a thick one, each held by a hot block."""
    length, width, wall = 0.4, 0.3, thickness or 0.002
    conductivity = 2 / wall
    shape = f"box: {{min: [-0.2, -0.15, {-thickness / 2}], max: [0.2, 0.15, {thickness / 2}]}}"
    own = "" if thickness else ", thickness: 2 mm"
    lbm.run(
        case=FIN,
        settings=[
            f"geometry.fin={{{shape}, rotate: {turn}, material: {{conductivity: {conductivity}}}{own}}}",
            f"geometry.base={{box: {{min: [-0.3, -0.2, -0.1], max: [-0.2, 0.2, 0.1]}}, rotate: {turn}}}",
            "boundaries.base={type: wall, at: base, temperature: 45 degC}",
            "boundaries.film={type: wall, at: fin, u_value: 4, outside_temperature: 20 degC}",
            f"boundaries.film.within={{box: {{min: [-0.1999, -1, -1], max: [1, 1, 1]}}, rotate: {turn}}}",
        ],
    )
    film = 1 / (1 / 4 - 0.13)
    perimeter, section = 2 * (width + thickness), width * wall
    m = math.sqrt(film * perimeter / (conductivity * section))
    # Its tip loses heat too.
    tip = thickness * width / perimeter
    slope = math.tanh(m * length)
    efficiency = (slope + m * tip) / (1 + m * tip * slope) / (m * (length + tip))
    assert efficiency < 0.75
    assert (lbm.summary()["final"]["fin.surface_temperature"] - 20) / 25 == pytest.approx(
        efficiency, rel=0.02
    )


@pytest.mark.parametrize("turn", TURNS)
def test_a_block_cools_down_as_a_lump(lbm, turn):
    """Its conductance to the box comes from a run in which it is held warm."""
    block = f"box: {{min: [-0.15, -0.1, -0.1], max: [0.15, 0.1, 0.1]}}, rotate: {turn}"
    held = final(lbm, f"geometry.block={{{block}, material: copper, power: 10}}")
    conductance = 10 / (held["block.temperature"] - 20)
    material = "{conductivity: 400, density: 400, specific_heat: 1000}"
    final(
        lbm,
        f"geometry.block={{{block}, material: {material}, initial_temperature: 40 degC}}",
        "heat.solids=transient",
        "fluid={density: 0.25, specific_heat: 1000, kinematic_viscosity: 1.0e-3, prandtl: 0.25}",
        "time={end: 240, step: 0.025}",
    )
    history = lbm.table()
    time, excess = np.array(history["time"]), np.array(history["block.temperature"]) - 20
    rate = -np.polyfit(time[time > 60], np.log(excess[time > 60]), 1)[0]
    assert excess[0] == pytest.approx(20)
    assert rate == pytest.approx(conductance / (4e5 * 0.012), rel=0.02)


def test_heat_crosses_from_part_to_part_and_into_a_wall(lbm):
    """A chip on a thin pad on a block, on a floor of set temperature. The pad is sunk half into the block."""

    def slab(name, bottom, top, material):
        return f"geometry.{name}={{box: {{min: [-0.1, -0.1, {bottom}], max: [0.1, 0.1, {top}]}}, {material}}}"

    row = final(
        lbm,
        slab("block", -0.6, -0.309, "material: steel"),
        slab("pad", -0.31, -0.308, "material: {conductivity: 0.5}"),
        slab("chip", -0.308, -0.2, "material: copper, power: 80"),
        case=FIN,
    )
    flux = 80 / 0.04
    rise = flux * (0.19 / 50 + 0.002 / 0.5 + 0.108 / 390 / 2)
    assert row["chip.max_temperature"] - 20 == pytest.approx(rise, rel=0.01)


@pytest.mark.parametrize("radius", [0.002, 0.005])
def test_a_wire_that_passes_through_a_wall_is_cooled_by_it(lbm, radius):
    ends = "from: [-0.55, -0.33, -0.22], to: [0.4, 0.3, 0.35]"
    wire = f"cylinder: {{{ends}, radius: {radius}}}, material: copper, power: 0.04"
    row = final(lbm, f"geometry.wire={{{wire}}}", "fluid.prandtl=1e8", case=FIN)
    length = math.hypot(0.95, 0.63, 0.57) * 0.9 / 0.95
    # Its section is a polygon that is true to a thousandth of a cell.
    rise = 0.04 * length / (2 * 390 * math.pi * (radius - 3e-5) ** 2)
    assert row["wire.max_temperature"] - 20 == pytest.approx(rise, rel=0.05)


def test_sheets_that_cross_touch_along_a_line(lbm):
    def sheet(name, low, high, more=""):
        shape = f"box: {{min: {low}, max: {high}}}"
        return f"geometry.{name}={{{shape}, material: aluminium, thickness: 2 mm{more}}}"

    row = final(
        lbm,
        sheet("shelf", [-0.5, -0.1, 0], [0.2, 0.1, 0]),
        sheet("blade", [0.013, -0.1, -0.033], [0.013, 0.1, 0.3], ", power: 2"),
        "geometry.pad={box: {min: [0.3, 0.3, -0.5], max: [0.4, 0.4, -0.4995]}, material: plastic}",
        "fluid.prandtl=1e8",
        case=FIN,
    )
    assert row["shelf.max_temperature"] - 20 == pytest.approx(2 * 0.513 / (200 * 0.2 * 0.002), rel=0.03)


@pytest.mark.parametrize(
    "cover",
    [
        "box: {min: [-1, -1, 0.1], max: [1, 1, 0.1]}, material: wood, thickness: 52 mm",
        "box: {min: [-1, -1, 0.1], max: [1, 1, 0.105]}, material: {conductivity: 0.005/0.405}",
    ],
)
def test_a_thin_cover_hides_what_lies_under_it(lbm, cover):
    row = final(
        lbm,
        "domain={min: [0, 0, 0], max: [0.1, 0.1, 0.5], cell_size: 5 cm, periodic: [x, y]}",
        "boundaries.box.at=z_max",
        "boundaries.floor={type: wall, at: z_min, temperature: 30 degC}",
        "geometry.block={box: {min: [-1, -1, -1], max: [1, 1, 0.1]}, material: copper}",
        f"geometry.cover={{{cover}}}",
        "time.end=1500",
    )
    assert row["cover.heat_flow"] == pytest.approx(0.01 * 10 / 0.8, rel=0.03)


@pytest.mark.parametrize(
    ("height", "keys", "area"),
    [
        (0.001, "", 0.3216),
        (0, ", material: wood, thickness: 1 cm", 0.32),
        (0.2, ", material: steel, thickness: 1 mm", 0.64),
    ],
)
def test_a_flux_counts_once_on_each_side_that_has_air(lbm, height, keys, area):
    part = f"geometry.a={{box: {{min: [-0.2, -0.2, 0], max: [0.2, 0.2, {height}]}}{keys}}}"
    final(lbm, part, "boundaries.a={type: wall, at: a, heat_flux: 100}", "time.end=10")
    assert lbm.summary()["balances"]["heat"]["by_name"]["a"] == pytest.approx(100 * area, rel=0.01)


def test_a_sheet_resists_through_its_thickness(lbm):
    row = final(
        lbm,
        "domain={min: [0, 0, 0], max: [0.5, 0.1, 0.1], cell_size: 5 cm, periodic: [y, z]}",
        "boundaries={hot: {type: wall, at: x_min, temperature: 30 degC}}",
        "boundaries.cold={type: wall, at: x_max, temperature: 20 degC}",
        "geometry.pane={box: {min: [0.26, -1, -1], max: [0.26, 1, 1]}, material: wood, thickness: 26 mm}",
        "time.end=1000",
    )
    assert row["hot.heat_flow"] == pytest.approx(0.01 * 10 / (0.5 + 0.026 / 0.13), rel=0.005)


@pytest.mark.parametrize("heat", ["heat_flux: 10", "u_value: 1, outside_temperature: 35 degC"])
def test_any_wall_has_a_surface_temperature(lbm, heat):
    row = final(
        lbm,
        "domain={min: [0, 0, 0], max: [0.5, 0.1, 0.1], cell_size: 5 cm, periodic: z}",
        "boundaries.box.at=x_max",
        f"boundaries.heated={{type: wall, at: x_min, {heat}}}",
        "boundaries.side={type: wall, at: y_min}",
        "time.end=1000",
    )
    rise = row["heated.heat_flow"] / 0.01 * 0.5
    assert row["heated.surface_temperature"] == pytest.approx(20 + rise, abs=0.01)
    assert row["side.surface_temperature"] == pytest.approx(20 + rise / 2, abs=0.01)
    assert row["box.surface_temperature"] == pytest.approx(20)


# All of it at once, in moving air.
APPLIANCE = """\
fluid: {kinematic_viscosity: 1.0e-3}
domain: {min: [0, 0, 0], max: [1.2, 0.6, 0.6], cell_size: 5 cm}
heat: {radiation: true, sun: {direction: [0.3, 1, -1], irradiance: 50 + 10*t}}
geometry:
  block:
    box: {min: [0.3, 0.2, 0], max: [0.5, 0.4, 0.22]}
    material: {conductivity: 5, density: 30, specific_heat: 1000}
    power: 20
  fin:
    box: {min: [0.3, 0.3, 0.22], max: [0.5, 0.3, 0.4]}
    material: {conductivity: 50, density: 30, specific_heat: 1000}
    thickness: 15 mm
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  exit: {type: outlet, at: x_max}
  window: {type: wall, at: y_min, u_value: 2, outside_temperature: 30 degC, transmittance: 0.6}
  roof:
    type: wall
    at: z_max
    layers: [{thickness: 1 cm, material: {conductivity: 0.2, density: 50, specific_heat: 1000}}]
    outside_temperature: 35 degC
comfort: {}
probes: {wake: {box: {min: [0.6, 0.2, 0.1], max: [0.9, 0.4, 0.4]}}}
time: {steps: 200, average_from: 0.2}
output: {history: {every: 7 steps}, surfaces: {}, planes: {middle: {y: 0.25}}}
"""
REFINED = ["refine.near={near: block, cell_size: 2.5 cm, distance: 0.1}", "time.steps=100"]


@pytest.mark.parametrize("settings", [[], REFINED, ["solver.layout=distributions", "heat.solids=steady"]])
def test_ranks_and_a_resume_change_no_bit(lbm, settings):
    reference = lbm.reference(case=APPLIANCE, settings=settings)
    lbm.run(case=APPLIANCE, settings=[*settings, "time.steps=77"], ranks=3)
    lbm.run("--resume", case=APPLIANCE, settings=settings, ranks=2)
    rows = (lbm.results / "history.csv").read_text()
    assert rows == (reference / "history.csv").read_text()
    assert abs(lbm.summary()["balances"]["heat"]["imbalance"]) < 1e-3
    with h5py.File(lbm.results / "mean.hdf") as own, h5py.File(reference / "mean.hdf") as other:
        for name in ("temperature", "pmv", "radiant_temperature"):
            where = next(
                f"VTKHDF/{kind}/{name}"
                for kind in ("PointData", "CellData")
                if f"VTKHDF/{kind}/{name}" in own
            )
            np.testing.assert_equal(np.sort(own[where][()], None), np.sort(other[where][()], None))


def test_steady_solids_go_straight_to_the_end_of_a_transient_run(lbm):
    material = "{conductivity: 2, density: 1000, specific_heat: 600}"
    settings = [
        "domain.cell_size=0.1",
        "heat.radiation=true",
        f"geometry.ball={{sphere: {{center: [0, 0, 0], radius: 0.25}}, material: {material}, power: 100}}",
        "boundaries.box.at=[x_max, y_min, y_max, z_min, z_max]",
        f"boundaries.facade={{type: wall, at: x_min, layers: {{thickness: 5 cm, material: {material}}}}}",
        "boundaries.facade.outside_temperature=35 degC",
        "output.history.every=500",
    ]
    steady = final(lbm, *settings, "time={end: 1000, step: 0.4}")
    late = final(lbm, *settings, "heat.solids=transient", "time={end: 30000, step: 0.4}")
    for column in ("ball.max_temperature", "facade.surface_temperature", "temperature.mean"):
        assert steady[column] - 20 == pytest.approx(late[column] - 20, rel=0.02)
    history = lbm.table()
    assert np.interp(10000, history["time"], history["ball.max_temperature"]) - 20 < 0.98 * (
        late["ball.max_temperature"] - 20
    )


def test_pictures_show_the_temperature_of_solids(lbm):
    row = final(lbm, case=APPLIANCE)
    plane = last_of(lbm.results / "planes" / "middle.pvd")
    x, _, z = plane["points"].T
    inside = plane["temperature"][(abs(x - 0.4) < 0.09) & (z < 0.2)]
    rise = row["block.temperature"] - 20
    assert inside.mean() - 20 == pytest.approx(rise, rel=0.1)
    surface = last_of(lbm.results / "surfaces" / "block.pvd")
    mean = np.average(surface["temperature"], weights=np.linalg.norm(surface["area"], axis=1))
    assert mean - 20 == pytest.approx(row["block.surface_temperature"] - 20, rel=0.05)


BALL = "sphere: {center: [0, 0, 0], radius: 0.2}"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ([f"geometry.a={{{BALL}, material: aluminum}}"], "aluminium"),
        ([f"geometry.a={{{BALL}, material: cheese}}"], "`copper`"),
        ([f"geometry.a={{{BALL}, power: 5}}"], "Add its `material`"),
        (
            [f"geometry.a={{{BALL}, material: {{conductivity: 1}}}}", "heat.solids=transient"],
            "`density` is missing",
        ),
        (
            [f"geometry.a={{{BALL}, material: wood, spin: {{axis: [0, 0, 1], speed: 1 rpm}}}}"],
            "cannot conduct",
        ),
        ([f"geometry.a={{{BALL}, material: wood, translate: [9, 0, 0]}}"], "none of this part's material"),
        ([f"geometry.a={{{BALL}, material: wood}}", "domain.air_at=[0, 0, 0]"], "give the `thickness`"),
        (
            ["geometry.a={box: {min: [0, 0, 0], max: [0, 0.2, 0.2]}, material: wood}"],
            "only with a `thickness`",
        ),
        (
            [f"geometry.a={{{BALL}, material: wood}}", f"boundaries.b={{type: wall, at: a, {LAYERS}}}"],
            "conducts already",
        ),
        ([f"boundaries.box={{type: wall, at: x_min, temperature: 1 degC, {LAYERS}}}"], "cannot stand beside"),
        (["boundaries.box.outside_coefficient=3"], "only a wall with `layers`"),
        ([f"geometry.a={{{BALL}, material: wood}}", "heat=null"], "Add `heat: {}`"),
    ],
)
def test_mistakes_are_named(lbm, settings, words):
    assert words in lbm.run(case=STILL, settings=settings, code=2).stderr

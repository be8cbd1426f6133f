"""What walls do to the air, wherever they lie in the cells."""

import math

import numpy as np
import pytest
from conftest import last_of

VISCOSITY = 1.516e-5
CONDUCTIVITY = 1.204 * 1006 * VISCOSITY / 0.71

STREAM = """\
domain: {min: [-0.3, -0.01, -0.3], max: [1.4, 0.01, 0.3], cell_size: 2 cm, periodic: [y]}
boundaries:
  wind: {type: inlet, at: [x_min, z_min, z_max], velocity: [15.16, 0, 0]}
  exit: {type: outlet, at: x_max}
initial: {velocity: [15.16, 0, 0]}
time: {end: 0.25, average_from: 0.17}
output: {snapshots: none}
"""


@pytest.mark.parametrize("angle", [0, 3])
def test_a_flat_plate_has_its_friction_and_no_lift(lbm, angle):
    wind = [15.16 * math.cos(math.radians(angle)), 0, 15.16 * math.sin(math.radians(angle))]
    settings = [
        "domain={min: [-0.2, -0.005, -0.2], max: [1.3, 0.005, 0.2], cell_size: 1 cm, periodic: [y]}",
        "geometry.plate={box: {min: [0, -1, 0], max: [1, 1, 0]}, coefficients: {speed: 15.16, area: 0.02}}",
        f"geometry.plate.rotate={{axis: [0, 1, 0], angle: {-angle} deg, about: [0.5, 0, 0]}}",
        f"boundaries.wind.velocity={wind}",
        f"initial.velocity={wind}",
        "output.surfaces={}",
    ]
    lbm.run(case=STREAM, settings=settings)
    mean = lbm.summary()["mean"]
    friction = 0.074 / 1e6**0.2  # Prandtl's, for a layer that is turbulent from the start
    assert mean["plate.cd"] == pytest.approx(friction, rel=0.2)
    assert mean["plate.cd_friction"] == pytest.approx(friction, rel=0.15)
    assert abs(mean["plate.cl"]) < 0.01
    plate = last_of(lbm.results / "surfaces/plate.pvd")
    in_file = np.linalg.norm(plate["area"], axis=1) @ plate["mean_wall_shear"][:, 0]
    assert in_file / (0.602 * 15.16**2 * 0.02) == pytest.approx(friction, rel=0.15)


def test_a_symmetric_wing_has_no_lift(lbm):
    x = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
    half = 0.6 * (0.2969 * x**0.5 - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)  # NACA 0012
    outline = [*zip(x, half, strict=True), *zip(x[-2:0:-1], -half[-2:0:-1], strict=True)]
    count = len(outline)
    lines = [f"v {x} {y} {z}" for y in (-1, 1) for x, z in outline]
    lines += [
        f"f {i + 1} {(i + 1) % count + 1} {(i + 1) % count + count + 1} {i + count + 1}" for i in range(count)
    ]
    lines += ["f " + " ".join(str(first + i) for i in range(count)) for first in (1, count + 1)]
    (lbm.folder / "wing.obj").write_text("\n".join(lines))
    settings = [
        "domain={min: [-0.8, -0.01, -0.8], max: [2, 0.01, 0.8], cell_size: 2 cm, periodic: [y]}",
        "geometry.wing={file: wing.obj, coefficients: {speed: 15.16, area: 0.02}}",
        "boundaries.wind.at=x_min",
        "boundaries.sides={type: slip, at: [z_min, z_max]}",
        "initial=null",
        "time={end: 0.35, average_from: 0.27}",
    ]
    drags = []
    for shift in (0, 0.003, 0.006, 0.01):
        lbm.run(case=STREAM, settings=[*settings, f"geometry.wing.translate=[0, 0, {shift}]"])
        assert abs(lbm.summary()["mean"]["wing.cl"]) < 0.03
        drags.append(lbm.summary()["mean"]["wing.cd"])
        # Prandtl's friction on both sides, and Hoerner's 2 t/c for the faster air.
        assert lbm.summary()["mean"]["wing.cd_friction"] == pytest.approx(
            2 * 0.074 / 1e6**0.2 * 1.24, rel=0.25
        )
    assert drags == pytest.approx([np.mean(drags)] * 4, rel=0.2)


LIP = """\
fluid: {density: 1.2}
domain: {min: [-0.36, -0.005, 0], max: [0.12, 0.005, 0.4], cell_size: 1 cm, periodic: [y]}
geometry:
  lip: {box: {min: [0, -1, 0], max: [1, 1, 1]}}
boundaries:
  supply: {type: opening, at: x_min, pressure: 60}
  exit: {type: opening, at: x_max}
  middle: {type: slip, at: z_min}
time: {end: 0.45, average_from: 0.3}
output: {snapshots: none}
"""


# Von Mises (1917), for the jet from a slot between walls at 90, 67.5 and 45 degrees to it.
@pytest.mark.parametrize(("angle", "contraction"), [(0, 0.611), (22.5, 0.666), (45, 0.746)])
def test_air_leaves_a_sharp_edge_wherever_that_lies(lbm, angle, contraction):
    found = []
    for x, z in [(0, 0.08), (0.003, 0.083), (0.0049, 0.081), (0.0025, 0.079)]:
        turn = f"geometry.lip.rotate={{axis: [0, 1, 0], angle: {-angle} deg, about: [0, 0, 0]}}"
        lbm.run(case=LIP, settings=[turn, f"geometry.lip.translate=[{x}, 0, {z}]"])
        found.append(lbm.summary()["mean"]["supply.flow_rate"] / (10 * 0.01 * z))
    assert found == pytest.approx([contraction] * 4, rel=0.2)
    assert max(found) < 1.1 * min(found)


@pytest.mark.parametrize("origin", [[0, 0, 0], [0.003, 0, 0]])
def test_a_duct_discharges_at_the_pressure_of_the_room(lbm, origin):
    case = f"""\
domain: {{min: [0, -0.005, -0.13], max: [0.36, 0.005, 0.13], cell_size: 1 cm, periodic: [y],
         origin: {origin}}}
geometry:
  below: {{box: {{min: [-1, -1, -1], max: [0.14, 1, -0.05]}}}}
  above: {{box: {{min: [-1, -1, 0.05], max: [0.14, 1, 1]}}}}
boundaries:
  supply: {{type: inlet, at: x_min, velocity: [10, 0, 0]}}
  room: {{type: opening, at: [x_max, z_min, z_max]}}
probes: {{duct: {{box: {{min: [0.08, -1, -1], max: [0.1, 1, 1]}}}}}}
time: {{end: 0.4, average_from: 0.2}}
"""
    lbm.run(case=case)
    assert abs(lbm.summary()["mean"]["duct.pressure"]) < 0.05 * 0.602 * 10**2


def test_a_laminar_channel_stays_laminar(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [0.05, 0.004, 0.0005], cell_size: 0.5 mm, periodic: [z]}
heat: {gravity: [0, 0, 0]}
boundaries:
  supply: {type: inlet, at: x_min, velocity: [3, 0, 0], temperature: 20 degC}
  exit: {type: outlet, at: x_max}
  fins: {type: wall, at: [y_min, y_max], temperature: 60 degC}
time: {end: 0.12, average_from: 0.08}
"""
    lbm.run(case=case)
    mean = lbm.summary()["mean"]
    # Shah and London (1978) and Stephan (1959), for flow that develops between plates.
    length = 0.05 / 0.008 / (3 * 0.008 / VISCOSITY)
    entry = 3.44 / length**0.5
    drop = 4 * length * (entry + (24 + 0.674 / (4 * length) - entry) / (1 + 2.9e-5 / length**2))
    graetz = 0.71 / length
    nusselt = 7.55 + 0.024 * graetz**1.14 / (1 + 0.0358 * graetz**0.64 * 0.71**0.17)
    assert mean["supply.pressure"] == pytest.approx(drop * 0.602 * 3**2, rel=0.2)
    assert mean["exit.temperature"] - 20 == pytest.approx(40 * (1 - math.exp(-4 * nusselt / graetz)), rel=0.2)


@pytest.mark.parametrize(
    ("face", "excess", "is_stable"), [("z_max", 10, True), ("z_min", -10, True), ("z_min", 10, False)]
)
def test_free_convection_knows_a_ceiling_from_a_floor(lbm, face, excess, is_stable):
    case = "domain: {min: [0, 0, 0], max: [3, 3, 2.4], cell_size: 0.3}\nheat: {}\ntime: {end: 1}\n"
    lbm.run(
        case=case, settings=[f"boundaries.panel={{type: wall, at: {face}, temperature: {20 + excess} degC}}"]
    )
    # McAdams (1954) and Lloyd and Moran (1974), with the area over the perimeter as the length.
    rayleigh = 9.81 / 293.15 * 10 * 0.75**3 * 0.71 / VISCOSITY**2
    nusselt = 0.27 * rayleigh**0.25 if is_stable else 0.15 * rayleigh ** (1 / 3)
    expected = nusselt * CONDUCTIVITY / 0.75 * 9 * excess
    assert lbm.summary()["final"]["panel.heat_flow"] == pytest.approx(expected, rel=0.05)


def test_a_flat_ceiling_is_a_strip_however_its_sides_are_closed(lbm):
    case = "domain: {min: [0, 0, 0], max: [3.2, 0.2, 1.6], cell_size: 0.2}\nheat: {}\ntime: {end: 1}\n"
    flows = []
    for sides in ("domain.periodic=[y]", "boundaries.sides={type: slip, at: [y_min, y_max]}"):
        lbm.run(case=case, settings=[sides, "boundaries.top={type: wall, at: z_max, temperature: 40 degC}"])
        flows.append(lbm.summary()["final"]["top.heat_flow"])
    assert flows[0] == pytest.approx(flows[1], rel=0.01)


def test_a_wall_gives_the_same_heat_wherever_it_lies_in_its_cell(lbm):
    settings = [
        "heat={gravity: [0, 0, 0]}",
        "boundaries.wind.at=x_min",
        "boundaries.sides={type: slip, at: [z_min, z_max]}",
        "boundaries.warm={type: wall, at: plate, temperature: 30 degC}",
    ]
    # Colburn's analogy, for both sides.
    expected = 0.037 * 1e6**0.8 * 0.71 ** (1 / 3) * CONDUCTIVITY * 10 * 0.04
    for z in (0, 0.009):
        plate = f"geometry.plate={{box: {{min: [0, -1, {z}], max: [1, 1, {z}]}}}}"
        lbm.run(case=STREAM, settings=[*settings, plate])
        assert lbm.summary()["mean"]["plate.heat_flow"] == pytest.approx(expected, rel=0.2)


def test_the_front_of_a_warm_rod_is_cooled_though_its_film_is_far_thinner_than_a_cell(lbm):
    front = "within: {box: {min: [-1, -1, -0.04], max: [0, 1, 0.04]}}"
    settings = [
        "domain={min: [-1.2, -0.01, -1.2], max: [1.2, 0.01, 1.2], cell_size: 2 cm, periodic: [y]}",
        "heat={gravity: [0, 0, 0]}",
        "geometry.rod={cylinder: {from: [0, -1, 0], to: [0, 1, 0], radius: 0.2}}",
        f"boundaries.front={{type: wall, at: rod, {front}, temperature: 30 degC}}",
        "boundaries.wind.velocity=[1.516, 0, 0]",
        "initial=null",
        "time={end: 1.6, average_from: 1.2}",
    ]
    lbm.run(case=STREAM, settings=settings)
    # Froessling's, for the line where the air parts.
    # The rod has 20 cells, and two cells out the air is slowed a quarter less quickly than at the wall.
    nusselt = 0.945 * 4e4**0.5
    expected = nusselt * CONDUCTIVITY / 0.4 * 10 * 0.08 * 0.02
    assert lbm.summary()["mean"]["front.heat_flow"] == pytest.approx(expected, rel=0.25)


def test_still_air_round_parts_does_not_stir_itself(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1.2, 1.2, 1.2], cell_size: 0.1}
geometry: {ball: {sphere: {center: [0.53, 0.61, 0.57], radius: 0.33}}}
initial: {velocity: ["1e-5*sin(731*x*y+91*z)", "1e-5*sin(517*z*y+37*x)", 0]}
time: {steps: 20000, step: 5 ms}
output: {snapshots: none, history: {every: 2500 steps}}
"""
    lbm.run(case=case)
    energies = lbm.table()["kinetic_energy"]
    assert energies[0] > 0 and energies == sorted(energies, reverse=True)


def test_wind_through_narrow_gaps_and_past_a_wheel_stays_calm(lbm):
    case = """\
domain: {min: [0, -0.8, 0], max: [3, 0.8, 1.4], cell_size: 0.1}
geometry:
  wheel: {cylinder: {from: [1.2, -0.13, 0.31], to: [1.2, 0.12, 0.31], radius: 0.32}}
  guard: {cylinder: {from: [1.22, -0.22, 0.33], to: [1.22, 0.24, 0.33], radius: 0.53, inner_radius: 0.46}}
  body: {box: {min: [0.6, 0.27, 0.13], max: [2, 0.55, 0.8]}, rotate: {axis: [1, 2, 3], angle: 9 deg}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [30, 0, 0]}
  exit: {type: outlet, at: x_max}
  road: {type: wall, at: z_min, velocity: [30, 0, 0]}
  wheel: {type: wall, at: wheel, rotation: {center: [1.2, 0, 0.31], axis: [0, -1, 0], speed: 94 rad/s}}
time: {end: 0.4}
"""
    lbm.run(case=case)
    assert max(lbm.table()["max_speed"]) < 2.5 * 30


def test_a_tyre_with_a_groove_of_two_cells_rolls_calmly_and_at_the_full_step(lbm):
    case = """\
domain: {min: [-0.3, -0.06, 0], max: [0.3, 0.06, 0.08], cell_size: 1 cm}
geometry:
  left: {cylinder: {from: [0, -0.04, 0.318], to: [0, -0.008, 0.318], radius: 0.318}}
  hub: {cylinder: {from: [0, -0.02, 0.318], to: [0, 0.02, 0.318], radius: 0.31}}
  right: {cylinder: {from: [0, 0.008, 0.318], to: [0, 0.04, 0.318], radius: 0.318}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [30, 0, 0]}
  exit: {type: outlet, at: [x_max, z_max, y_min, y_max]}
  road: {type: wall, at: z_min, velocity: [30, 0, 0]}
  tyre:
    type: wall
    at: [left, hub, right]
    rotation: {center: [0, 0, 0.318], axis: [0, -1, 0], speed: 94.34 rad/s}
time: {end: 0.05}
output: {snapshots: none, history: {every: 0.001}}
"""
    lbm.run(case=case)
    assert max(lbm.table()["max_speed"]) < 2 * 30
    assert lbm.summary()["time_steps"][-1]["time_step"] == pytest.approx(0.1 * 0.01 / 30, rel=0.01)


def test_drag_is_split_and_surfaces_have_cp(lbm):
    settings = [
        "fluid.kinematic_viscosity=0.01",
        "domain={min: [-2, -0.0125, 0], max: [3, 0.0125, 2], cell_size: 0.025, periodic: [y]}",
        "geometry.rod={cylinder: {from: [0, -1, 0], to: [0, 1, 0], radius: 0.2}}",
        "geometry.rod.coefficients={speed: 1, area: 0.005}",
        "boundaries.wind={type: inlet, at: x_min, velocity: [1, 0, 0]}",
        "boundaries.exit.pressure=100",
        "boundaries.sides={type: slip, at: [z_min, z_max]}",
        "initial=null",
        "time={end: 10, average_from: 8}",
        "output.surfaces={}",
    ]
    lbm.run(case=STREAM, settings=settings)
    mean = lbm.summary()["mean"]
    assert mean["rod.cd_pressure"] + mean["rod.cd_friction"] == pytest.approx(mean["rod.cd"])
    # Dennis and Chang (1970), at Re 40. The split is of first order, and the rod has 16 cells.
    assert mean["rod.cd_friction"] / mean["rod.cd"] == pytest.approx(0.524 / 1.522, rel=0.2)
    rod = last_of(lbm.results / "surfaces/rod.pvd")
    for prefix in ("", "mean_"):
        np.testing.assert_allclose(rod[prefix + "cp"], (rod[prefix + "pressure"] - 100) / 0.602, atol=1e-4)


def test_check_names_a_rounding_that_the_grid_misses_and_the_line_that_mends_it(lbm):
    case = STREAM + "geometry: {rod: {cylinder: {from: [0, -1, 0], to: [0, 1, 0], radius: 0.03}}}\n"
    command = lbm.command(case=case)
    command[1] = "check"
    assert "`rod_roundings: {near: rod, cell_size: 0.005}`" in lbm.call(command).stdout
    assert (
        "too large for its"
        not in lbm.call([*command, "--set=refine.rod={near: rod, cell_size: 0.005}"]).stdout
    )

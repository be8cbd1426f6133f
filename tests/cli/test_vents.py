"""Flow rates, momentum and pressure drops that do not depend on how the cells fall."""

import json
import math

import numpy as np
import pytest
from conftest import PROGRAM, fields

DENSITY = 1.204

ROOM = """\
domain: {min: [0, 0, 0], max: [1.6, 1.4, 1.4], cell_size: 0.1}
boundaries:
  supply: {type: inlet, at: x_max, within: {box: {min: [1, 0.2, 0.2], max: [2, 1.2, 1.2]}}, flow_rate: 0.225}
  exhaust: {type: outlet, at: x_min, within: {box: {min: [-0.1, 0.4, 0.4], max: [0.1, 0.7, 0.7]}}}
probes:
  room: {box: {min: [0.8, 0, 0], max: [1.4, 1.4, 1.4]}}
time: {end: 4, average_from: 3}
"""

JET = """\
domain: {min: [0, -0.625, -0.625], max: [1.5, 0.625, 0.625], cell_size: 0.125}
boundaries:
  supply:
    type: inlet
    at: x_min
    within: {box: {min: [-1, -0.125, -0.125], max: [1, 0.125, 0.125]}}
    flow_rate: 0.125
  air: {type: opening, at: [x_max, y_min, y_max, z_min, z_max]}
time: {end: 3, average_from: 2}
"""

PIPE = """\
domain: {min: [0, -0.06, -0.06], max: [0.36, 0.06, 0.06], cell_size: 1 cm, air_at: [0.1, 0, 0]}
geometry:
  pipe: {cylinder: {from: [-0.1, 0, 0], to: [5, 0, 0], radius: 0.05}}
boundaries:
  in: {type: opening, at: x_min}
  out: {type: outlet, at: x_max}
zones:
  filter: {cylinder: {from: [0.1, 0, 0], to: [0.13, 0, 0], radius: 0.06}, porous: {curve: [[3.537, 50]]}}
  fan: {cylinder: {from: [0.22, 0, 0], to: [0.25, 0, 0], radius: 0.06}, fan: {flow_rate: 100 m3/h}}
probes:
  back: {cylinder: {from: [0.18, 0, 0], to: [0.16, 0, 0], radius: 0.05}}
time: {end: 0.4, average_from: 0.3}
"""

# Its air is uniform.
CHANNEL = """\
domain: {min: [0, 0, 0], max: [0.3, 0.02, 0.02], cell_size: 1 cm, periodic: [y, z]}
boundaries:
  in: {type: inlet, at: x_min, velocity: [2, 0, 0]}
  out: {type: outlet, at: x_max}
probes:
  a: {box: {min: [0.05, 0, 0], max: [0.05, 0.02, 0.02]}}
  b-side: {box: {min: [0.24, 0, 0], max: [0.26, 0.02, 0.02]}}
time: {end: 1.5, average_from: 1.2}
"""


def refusal(lbm, case, *settings):
    (lbm.folder / "case.yaml").write_text(case)
    return lbm.call([PROGRAM, "check", "case.yaml", *(f"--set={each}" for each in settings)], 2).stderr


def turned(angle, low, high):
    return f"box: {{min: {low}, max: {high}}}, rotate: {{axis: [0, 0, 1], angle: {angle} deg}}"


def test_a_small_exhaust_takes_its_dynamic_pressure(lbm):
    lbm.run(case=ROOM, settings=["time={end: 8, average_from: 6}"])
    mean = lbm.summary()["mean"]
    assert mean["exhaust.pressure"] == pytest.approx(0, abs=0.1)
    # With no loss, and with that of a sharp entry (Idelchik).
    assert 1 < mean["room.pressure"] / (DENSITY / 2 * 2.5**2) < 1.5


@pytest.mark.parametrize("kind", ["inlet", "outlet"])
@pytest.mark.parametrize("top", [0.9, 0.94])
def test_a_discharge_coefficient_gives_an_orifices_flow_either_way(lbm, kind, top):
    hole = f"within: {{box: {{min: [-1, 0.4, 0.4], max: [0.1, 0.9, {top}]}}}}"
    window = f"boundaries.exhaust={{type: opening, at: x_min, {hole}, discharge_coefficient: 0.61}}"
    lbm.run(case=ROOM, settings=[window, f"boundaries.supply.type={kind}", "time={end: 8, average_from: 6}"])
    drop = abs(lbm.summary()["mean"]["room.pressure"])
    assert 0.61 * 0.5 * (top - 0.4) * math.sqrt(2 * drop / DENSITY) == pytest.approx(0.225, rel=0.06)


def test_a_door_passes_as_much_heat_at_any_angle(lbm):
    def cooling(angle):
        case = f"""\
domain: {{min: [-1.5, -1.5, -0.1], max: [1.5, 1.5, 2.1], cell_size: 0.125, air_at: [0, 0, 1]}}
geometry:
  room: {{{turned(angle, [-1, -1, 0], [1, 1, 2])}}}
heat: {{reference_temperature: 10 degC}}
initial: {{temperature: 20 degC}}
boundaries:
  door: {{type: opening, at: room, within: {{{turned(angle, [0.95, -0.5, 0.01], [1.05, 0.5, 1.6])}}}}}
time: {{end: 10, average_from: 4}}
"""
        lbm.run(case=case)
        return lbm.summary()["balances"]["heat"]["out"]

    assert cooling(45) == pytest.approx(cooling(0), rel=0.2)


def test_heat_that_does_nothing_changes_nothing(lbm):
    settings = [
        "boundaries={lid: {type: wall, at: z_max, velocity: [1, 0, 0]}, door: {type: opening, at: x_max}}"
    ]
    lbm.run(case=ROOM, settings=settings)
    without = lbm.summary()["mean"]["kinetic_energy"]
    lbm.run(case=ROOM, settings=[*settings, "heat={}"])
    assert lbm.summary()["mean"]["kinetic_energy"] == pytest.approx(without, rel=1e-3)


@pytest.mark.parametrize(
    ("cell_size", "shift"), [(0.125, 0), (0.125, 0.03), (0.1, 0), (0.1, 0.025), (0.0625, 0.03)]
)
def test_a_small_jet_carries_its_momentum(lbm, cell_size, shift):
    lbm.run(
        case=JET,
        settings=[
            f"domain.cell_size={cell_size}",
            f"boundaries.supply.within.translate=[0, {shift}, {shift}]",
        ],
    )
    mean = fields(lbm.results / "mean.hdf")
    flux = mean["velocity"][:, :, 3, 0] ** 2 + mean["pressure"][:, :, 3] / DENSITY
    assert flux.sum() * cell_size**2 == pytest.approx(0.125 * 2, rel=0.12)


def test_all_grilles_of_one_inlet_blow_alike(lbm):
    """The second covers no cell's centre, and the third one."""
    corners = [(0.1, 0.3), (0.56, 0.34), (1.01, 0.31)]
    sizes = [(0.2, 0.1), (0.08, 0.25), (0.125, 0.16)]
    lines = []
    for number, ((y, z), (width, height)) in enumerate(zip(corners, sizes, strict=True)):
        lines += [f"v 1.6 {y + dy} {z + dz}" for dy, dz in [(0, 0), (width, 0), (width, height), (0, height)]]
        lines.append("f " + " ".join(str(4 * number + corner) for corner in (1, 2, 3, 4)))
    (lbm.folder / "grilles.obj").write_text("\n".join(lines) + "\n")
    walls = {f"w{n}": {"box": {"min": [1.2, y, 0], "max": [1.6, y, 1.4]}} for n, y in enumerate([0.4, 0.8])}
    cuts = {
        f"c{n}": {"box": {"min": [1.3, low, 0], "max": [1.3, high, 1.4]}}
        for n, (low, high) in enumerate([(0, 0.4), (0.4, 0.8), (0.8, 1.4)])
    }
    vents = "boundaries.supply={type: inlet, at: x_max, within: {file: grilles.obj}, velocity: [-1, 0, 0]}"
    lbm.run(case=ROOM, settings=[vents, f"geometry={json.dumps(walls)}", f"probes={json.dumps(cuts)}"])
    mean = lbm.summary()["mean"]
    assert mean["supply.flow_rate"] == pytest.approx(0.06, rel=1e-3)
    assert [mean[f"c{n}.flow_rate"] for n in range(3)] == pytest.approx([-0.02] * 3, rel=0.09)


def test_a_covered_vent_is_named_with_its_speed(lbm):
    cupboard = "geometry.cupboard.box={min: [1.3, 0.3, 0], max: [1.6, 1.3, 1.3]}"
    lbm.run(case=ROOM, settings=[cupboard, "time={steps: 0}"])
    (warning,) = (each for each in lbm.summary()["warnings"] if "covered" in each)
    assert "90% covered by part cupboard" in warning
    assert "2.25 m/s" in warning


def test_a_slanted_inlet_has_the_pressure_of_a_straight_one(lbm):
    def pressure(angle):
        case = f"""\
domain: {{min: [-0.06, -0.06, -0.06], max: [0.22, 0.2, 0.06], cell_size: 0.01, air_at: [0.03, 0.02, 0]}}
geometry:
  duct: {{{turned(angle, [0, -0.05, -0.05], [0.2, 0.05, 0.05])}}}
boundaries:
  in: {{type: inlet, at: duct, within: {{{turned(angle, [-1, -1, -1], [0.001, 1, 1])}}}, flow_rate: 0.02}}
  out: {{type: outlet, at: duct, within: {{{turned(angle, [0.199, -1, -1], [1, 1, 1])}}}}}
probes:
  near: {{{turned(angle, [0.02, -1, -1], [0.04, 1, 1])}}}
time: {{end: 0.35, average_from: 0.2}}
"""
        lbm.run(case=case)
        return lbm.summary()["mean"]["in.pressure"] - lbm.summary()["mean"]["near.pressure"]

    assert pressure(44) == pytest.approx(pressure(0), abs=0.1 * DENSITY / 2 * 2**2)


def test_a_round_duct_carries_what_its_fan_and_filter_say(lbm):
    lbm.run(case=PIPE)
    mean = lbm.summary()["mean"]
    flows = [mean[f"{name}.flow_rate"] for name in ("in", "out", "filter", "fan", "back")]
    assert np.array(flows) * 3600 == pytest.approx([100, -100, 100, 100, -100], rel=0.012)
    assert mean["filter.pressure_change"] == pytest.approx(-50, rel=0.02)


def test_a_section_reads_the_flow_over_its_true_area(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [4, 2, 2], cell_size: 0.125}
geometry:
  house: {box: {min: [2, 0.5, 0], max: [3, 1.5, 0.75]}}
boundaries:
  in: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  out: {type: outlet, at: x_max}
probes:
  thin: {box: {min: [2.45, 0, 0], max: [2.55, 2, 2]}}
  empty: {box: {min: [1, 0, 0], max: [1, 2, 2]}}
  first: {box: {min: [0, 0, 0], max: [0, 2, 2]}}
  tilted:
    box: {min: [0, -2, -1], max: [0, 2, 3]}
    rotate: {axis: [0, 0, 1], angle: 25 deg}
    translate: [1, 1, 0]
time: {end: 8, average_from: 5}
"""
    lbm.run(case=case)
    mean = lbm.summary()["mean"]
    assert mean["thin.velocity_x"] == pytest.approx(4 / 3.25, rel=0.01)
    assert mean["empty.velocity_x"] == pytest.approx(1, rel=0.01)
    assert [mean[f"{name}.flow_rate"] for name in ("empty", "first", "tilted")] == pytest.approx(
        [4] * 3, rel=0.015
    )


def test_a_sheet_that_closes_a_duct_carries_its_pressure(lbm):
    settings = ["geometry.lid.box={min: [0.83, 0, 0], max: [0.83, 1.4, 1.4]}", "probes=null"]
    lbm.run(
        case=ROOM,
        settings=[*settings, "boundaries=null", "initial.pressure='x < 0.83 ? 2 : 0'", "time={steps: 20}"],
    )
    assert lbm.summary()["final"]["lid.force_x"] == pytest.approx(2 * 1.4**2, rel=0.01)


def test_a_louvre_swings_in_a_sealed_room(lbm):
    settings = [
        "heat={}",
        "boundaries.exhaust.flow_rate=0.0561",
        "boundaries.supply={type: inlet, at: x_max, recirculates: exhaust, power: -300 W}",
        "boundaries.supply.within.box={min: [1.5, 0.35, 1.11], max: [1.7, 1.05, 1.19]}",
        "probes.jet.point=[1.55, 0.7, 1.15]",
        "time={end: 8, average_from: 4}",
    ]
    lbm.run(case=ROOM, settings=[*settings, "boundaries.supply.direction=[-1, 0.8*sin(pi*t/2), 0]"])
    history = {name: np.array(values[-300:]) for name, values in lbm.table().items()}
    assert history["supply.flow_rate"] == pytest.approx(0.0561, rel=1e-4)
    assert history["jet.velocity_y"] / -history["jet.velocity_x"] == pytest.approx(
        0.8 * np.sin(np.pi * history["time"] / 2), abs=0.25
    )
    assert lbm.summary()["balances"]["heat"]["stored"] == pytest.approx(-300, rel=0.03)

    # Its flow is 0.056.
    swing = [
        "boundaries.supply.power=null",
        "boundaries.supply.velocity=[-1, 0, 0.5*sin(t)]",
        "time={end: 3}",
    ]
    lbm.run(case=ROOM, settings=[*settings, *swing])
    masses = lbm.table()["mass"]
    assert masses[-1] == pytest.approx(masses[0], rel=2e-5)


@pytest.mark.parametrize(("pressure", "speed"), [("static", 1), ("total", 1), ("static", 0.75)])
def test_a_fans_curve_is_read_as_a_data_sheet_gives_it(lbm, pressure, speed):
    (lbm.folder / "fan.csv").write_text("flow_rate [L/s];pressure [mbar]\n0;0,1\n1,2;0\n")
    fan = f"{{curve: fan.csv, pressure: {pressure}, speed: {100 * speed} %, direction: [1, 0, 0]}}"
    zone = f"zones.fan={{box: {{min: [0.14, -1, -1], max: [0.16, 1, 1]}}, fan: {fan}}}"
    lbm.run(case=CHANNEL, settings=[zone, "boundaries.in={type: opening, at: x_min}"])
    # Only the air that leaves takes pressure. At full speed, 10 (1 - u / 3) Pa is that or nothing.
    free = 3 if pressure == "static" else max(np.roots([DENSITY / 2, 10 / 3, -10]))
    assert lbm.summary()["mean"]["fan.flow_rate"] == pytest.approx(speed * free * 4e-4, rel=0.01)


def test_a_fan_in_a_panel_delivers_its_free_flow_less_the_loss_of_its_entry(lbm):
    case = """\
domain: {min: [-0.08, -0.1, -0.1], max: [0.1, 0.1, 0.1], cell_size: 1 cm}
geometry:
  panel: {cylinder: {from: [0, 0, 0], to: [0.03, 0, 0], radius: 0.5, inner_radius: 0.05}}
boundaries:
  back: {type: opening, at: x_min}
  front: {type: opening, at: x_max}
zones:
  fan: {cylinder: {from: [0, 0, 0], to: [0.03, 0, 0], radius: 0.05}, fan: {curve: [[0, 20], [0.024, 0]]}}
time: {end: 0.4, average_from: 0.3}
"""
    lbm.run(case=case)
    area = math.pi * 0.05**2
    # A sharp entry loses half a dynamic pressure (Idelchik).
    speed = max(np.roots([0.5 * DENSITY / 2, 20 * area / 0.024, -20]))
    assert lbm.summary()["mean"]["fan.flow_rate"] == pytest.approx(speed * area, rel=0.08)


def test_columns_give_a_grilles_loss_coefficient(lbm):
    grille = "zones.grille={box: {min: [0.15, -1, -1], max: [0.15, 1, 1]}, porous: {open_area: 50 %}}"
    columns = "columns={k: loss/(0.602*a.speed^2), loss: a.total_pressure-b-side.total_pressure}"
    lbm.run(case=CHANNEL, settings=[grille, columns])
    summary = lbm.summary()
    # Idelchik, diagram 8-1.
    assert summary["mean"]["k"] == pytest.approx(4, rel=0.04)
    assert summary["mean_error"]["loss"] < 0.01
    assert summary["mean"]["a.total_pressure"] - summary["mean"]["a.pressure"] == pytest.approx(
        2.408, rel=0.05
    )


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ("{k: a.presure}", "a.pressure"),
        ("{k: 2*m, m: k}", "circle"),
        ("{mass: 1}", "Pick another"),
        ("{k: 1 +}", "formula"),
        ("{k: x*mass}", "no x, y or z"),
    ],
)
def test_bad_columns_are_refused(lbm, columns, words):
    assert words in refusal(lbm, CHANNEL, f"columns={columns}")


def test_a_gap_under_a_door_is_refused_with_the_line_that_opens_it(lbm):
    settings = [
        "geometry.door.box={min: [0.6, 0, 0.03], max: [0.64, 1.4, 1.4]}",
        "boundaries.relief={type: outlet, at: z_max, within: {box: {min: [1, 0.2, 1], max: [1.4, 0.8, 2]}}}",
    ]
    for reached in (["boundaries.exhaust.type=opening"], []):
        message = refusal(lbm, ROOM, *settings, *reached)
        assert "open_area: 29 %" in message
    line = message.split("`")[1].replace(": ", "=", 1)
    lbm.run(case=ROOM, settings=[*settings, line, "refine.gaps.cell_size=0.025", "time={steps: 0}"])


def test_a_wall_up_to_a_face_that_moved_leaves_no_gap(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [2, 1, 1.07], cell_size: 0.1}
geometry:
  wall: {box: {min: [0.9, 0, 0], max: [1.1, 1, 1.07]}}
boundaries:
  belt: {type: wall, at: z_min, velocity: [0, 1, 0]}
time: {steps: 0}
"""
    assert "gaps" not in lbm.run(case=case).stderr


@pytest.mark.parametrize(("cell_size", "is_refused"), [(0.004, True), (0.002, True), (0.0015, False)])
def test_a_grille_whose_cells_miss_its_open_area_is_refused(lbm, cell_size, is_refused):
    bars = {
        f"b{n}": {"box": {"min": [0.04, 0.006 * n - 0.0015, -1], "max": [0.0412, 0.006 * n + 0.0015, 1]}}
        for n in range(3)
    }
    domain = (
        f"domain={{min: [0, 0, 0], max: [0.144, 0.012, 0.012], cell_size: {cell_size}, periodic: [y, z]}}"
    )
    done = lbm.run(
        case=CHANNEL,
        settings=[domain, f"geometry={json.dumps(bars)}", "probes=null", "time={steps: 0}"],
        code=2 * is_refused,
    )
    assert ("open_area: 50 %" in done.stderr) == is_refused

"""Fans, porous media and filters, against their data sheets."""

import math

import pytest

DUCT = """\
domain: {min: [0, 0, 0], max: [0.4, 0.08, 0.08], cell_size: 1 cm}
scalars: {dust: {}}
boundaries:
  intake: {type: inlet, at: x_min, velocity: [2, 0, 0], scalars: {dust: 1}}
  exit: {type: outlet, at: x_max}
  duct: {type: slip, at: [y_min, y_max, z_min, z_max]}
probes:
  before: {box: {min: [0.03, 0, 0], max: [0.05, 1, 1]}}
  behind: {box: {min: [0.33, 0, 0], max: [0.35, 1, 1]}}
time: {end: 0.5, average_from: 0.4}
"""
AREA = 0.08**2
OPEN = "boundaries.intake={type: opening, at: x_min}"
FAN = "cylinder: {from: [0.1, 0.04, 0.04], to: [0.101, 0.04, 0.04], radius: 1}"
SHEET = "axis: [1, 0, 0], curve: [[1, 15], [2, 40], [3, 75]]"


def slab(start, end):
    return f"box: {{min: [{start}, -1, -1], max: [{end}, 1, 1]}}"


def drop(mean):
    return mean["before.pressure"] - mean["behind.pressure"]


@pytest.mark.parametrize(
    ("start", "end"), [(0.2, 0.2), (0.205, 0.205), (0.201, 0.203), (0.17, 0.243), (0.4, 0.4)]
)
def test_a_filter_of_any_thickness_takes_its_whole_loss_and_share(lbm, start, end):
    lbm.run(
        case=DUCT,
        settings=[f"zones.filter={{{slab(start, end)}, porous: {{{SHEET}}}, removes: {{dust: 0.999}}}}"],
    )
    mean = lbm.summary()["mean"]
    assert mean["filter.flow_rate"] == pytest.approx(2 * AREA, rel=0.005)
    assert mean["filter.pressure_change"] == pytest.approx(-40, rel=0.02)
    assert mean["before.pressure"] - mean["exit.pressure"] == pytest.approx(40, rel=0.02)
    assert mean["exit.dust"] == pytest.approx(0.001, rel=0.02)


@pytest.mark.parametrize("axis", ["", "axis: [-1, 0, 0],"])
def test_coefficients_hold_for_each_metre(lbm, axis):
    lbm.run(
        case=DUCT,
        settings=[f"zones.foam={{{slab(0.17, 0.213)}, porous: {{{axis} viscous: 1e7, inertial: 200 1/m}}}}"],
    )
    expected = 0.043 * 1.204 * (1.516e-5 * 1e7 * 2 + 200 * 2**2 / 2)
    assert drop(lbm.summary()["mean"]) == pytest.approx(expected, rel=0.02)


def test_a_zone_with_no_axis_finds_the_way_through_its_duct(lbm):
    bed = "box: {min: [0.1, 0, 0], max: [0.3, 0.08, 0.08]}, porous: {curve: [[2, 20]]}, removes: {dust: 0.9}"
    lbm.run(case=DUCT, settings=[f"zones.bed={{{bed}}}"])
    mean = lbm.summary()["mean"]
    assert (drop(mean), mean["exit.dust"], mean["bed.flow_rate"]) == pytest.approx(
        (20, 0.1, 2 * AREA), rel=0.02
    )


def test_a_thin_filter_on_a_periodic_face_keeps_its_loss(lbm):
    zones = (
        f"zones={{fan: {{{FAN}, fan: {{flow_rate: 0.0128}}}}, filter: {{{slab(0, 0)}, porous: {{{SHEET}}}}}}}"
    )
    lbm.run(
        case=DUCT, settings=["domain.periodic=[x]", "boundaries.intake=null", "boundaries.exit=null", zones]
    )
    assert lbm.summary()["mean"]["fan.pressure_change"] == pytest.approx(40, rel=0.02)


def test_a_tilted_filter_takes_the_loss_of_its_face_speed(lbm):
    turn = "rotate: {axis: [0, 0, 1], angle: 35 deg, about: [0.2, 0.12, 0]}"
    porous = (
        f"axis: [{math.cos(math.radians(35))}, {math.sin(math.radians(35))}, 0], curve: [[1, 100], [2, 200]]"
    )
    lbm.run(
        case=DUCT,
        settings=[
            f"zones.filter={{{slab(0.2, 0.204)}, {turn}, porous: {{{porous}}}, removes: {{dust: 0.9}}}}",
            "domain.max=[0.4, 0.24, 0.02]",
        ],
    )
    mean = lbm.summary()["mean"]
    assert drop(mean) == pytest.approx(200 * math.cos(math.radians(35)), rel=0.04)
    assert mean["filter.flow_rate"] == pytest.approx(2 * 0.24 * 0.02, rel=0.03)
    assert mean["exit.dust"] == pytest.approx(0.1, rel=0.05)


def test_a_filter_counts_its_true_area_in_a_round_duct(lbm):
    settings = ["geometry.pipe={cylinder: {from: [-1, 0.04, 0.04], to: [1, 0.04, 0.04], radius: 0.0385}}"]
    settings += [
        "domain.air_at=[0.1, 0.04, 0.04]",
        "boundaries.intake={type: inlet, at: x_min, flow_rate: 0.005}",
    ]
    porous = "axis: [1, 0, 0], curve: [[1, 100]]"
    lbm.run(case=DUCT, settings=[*settings, f"zones.filter={{{slab(0.2, 0.23)}, porous: {{{porous}}}}}"])
    # The 52 cells of its cross-section are 12 % more than that, which would give a fifth less.
    assert drop(lbm.summary()["mean"]) == pytest.approx(100 * (0.005 / (math.pi * 0.0385**2)) ** 2, rel=0.1)


def test_a_radial_filter_works_on_its_middle_surface(lbm):
    case = """\
domain: {min: [-0.15, -0.15, 0], max: [0.15, 0.15, 0.01], cell_size: 1 cm, periodic: [z]}
scalars: {dust: {}}
geometry: {core: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.04}}}
boundaries:
  blower: {type: inlet, at: core, flow_rate: 0.003, scalars: {dust: 1}}
  room: {type: outlet, at: [x_min, x_max, y_min, y_max]}
zones:
  drum:
    cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.11, inner_radius: 0.085}
    porous: {axis: radial, curve: [[0.5, 40], [1, 80]]}
    removes: {dust: 0.8}
probes: {inside: {point: [0.07, 0.02, 0.005]}}
time: {end: 1.2, average_from: 1}
"""
    lbm.run(case=case)
    mean = lbm.summary()["mean"]
    assert mean["inside.pressure"] == pytest.approx(80 * 0.003 / (2 * math.pi * 0.0975 * 0.01), rel=0.03)
    assert mean["drum.flow_rate"] == pytest.approx(0.003, rel=0.02)
    assert mean["room.dust"] == pytest.approx(0.2, rel=0.05)


@pytest.mark.parametrize(
    "duty", ["flow_rate: 12.8 L/s", "curve: [[0.0127, 150], [0.0129, 0], [0, 160], [0.0128, 42.4]]"]
)
def test_a_fan_finds_its_duty_even_on_a_steep_curve(lbm, duty):
    zones = f"zones={{fan: {{{FAN}, fan: {{{duty}}}}}, filter: {{{slab(0.2, 0.22)}, porous: {{{SHEET}}}}}}}"
    done = lbm.run(case=DUCT, settings=[OPEN, zones])
    mean = lbm.summary()["mean"]
    assert mean["exit.flow_rate"] == pytest.approx(-0.0128, rel=0.005)
    assert mean["fan.pressure_change"] == pytest.approx(40 + 0.602 * 2**2, rel=0.02)
    assert lbm.table()["before.velocity_x"][-100:] == pytest.approx([2] * 100, rel=0.03)
    assert "Fan" not in done.stderr


def test_a_fan_that_is_blown_past_its_curve_brakes_and_is_warned_of(lbm):
    done = lbm.run(
        case=DUCT, settings=[f"zones.fan={{{FAN}, fan: {{curve: [[0, 10], [0.0064, 0]], pressure: total}}}}"]
    )
    assert drop(lbm.summary()["mean"]) == pytest.approx(10, rel=0.02)
    assert "extended as a straight line" in done.stderr


@pytest.mark.parametrize(("most", "is_warned"), [("45", True), ("45 m3/h", False)])
def test_a_fan_curve_that_lacks_its_unit_is_warned_of(lbm, most, is_warned):
    fan = f"zones.fan={{{FAN}, fan: {{curve: [[0, 10], [{most}, 0]]}}}}"
    done = lbm.run(case=DUCT, settings=[OPEN, fan, "time={steps: 1}"])
    assert ("give them their unit" in done.stderr) == is_warned


def test_a_thick_fan_bears_the_strongest_swirl(lbm):
    fan = "cylinder: {from: [0.1, 0.04, 0.04], to: [0.2, 0.04, 0.04], radius: 1}, "
    fan += "fan: {flow_rate: 0.0128, swirl: 70 deg}"
    lbm.run(case=DUCT, settings=[OPEN, f"zones.fan={{{fan}}}", "time={end: 0.25, average_from: 0.2}"])
    assert lbm.summary()["mean"]["fan.flow_rate"] == pytest.approx(0.0128, rel=0.02)


def test_a_fan_keeps_to_its_curve_in_the_cells_of_a_filter(lbm):
    curve = f"curve: [[0, 200], [{2 * AREA}, 0]], pressure: total"
    fan = f"{slab(0.14, 0.16)}, fan: {{{curve}, direction: [1, 0, 0]}}"
    bed = f"{slab(0.14, 0.16)}, porous: {{axis: [1, 0, 0], curve: [[1, 100], [2, 200]]}}"
    lbm.run(case=DUCT, settings=[OPEN, f"zones={{fan: {{{fan}}}, filter: {{{bed}}}}}"])
    # 200 - 100 u = 100 u + 0.602 u^2
    assert lbm.summary()["mean"]["fan.flow_rate"] == pytest.approx(0.997 * AREA, rel=0.01)


def test_wind_blows_through_a_free_fan_in_a_flat_case(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [0.6, 0.4, 0.01], cell_size: 1 cm, periodic: [z]}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [2, 0, 0]}
  round: {type: opening, at: [x_max, y_min, y_max]}
zones:
  fan:
    box: &disc {min: [0.2, 0.185, -1], max: [0.3, 0.205, 1]}
    fan: {curve: [[0, 1], [1, 0]], direction: [0.577, 1, 0]}
probes: {inside: {box: *disc}}
time: {end: 0.8, average_from: 0.5}
"""
    lbm.run(case=case)
    mean = lbm.summary()["mean"]
    across = 0.866 * mean["inside.velocity_x"] - 0.5 * mean["inside.velocity_y"]
    assert across > 0.85 * 0.866 * 2  # Vanes would leave none of it.


def test_swirl_turns_the_air_by_its_angle(lbm):
    fan = "cylinder: {from: [0.1, 0.04, 0.04], to: [0.13, 0.04, 0.04], radius: 1}, "
    fan += "fan: {flow_rate: 0.0128, swirl: 20 deg}"
    lbm.run(case=DUCT, settings=[OPEN, f"zones.fan={{{fan}}}", "probes.blade={point: [0.125, 0.065, 0.04]}"])
    mean = lbm.summary()["mean"]
    assert math.degrees(math.atan2(mean["blade.velocity_z"], 0.0128 / AREA)) == pytest.approx(20, abs=2)

"""Temperature and scalars: their bounds, their balances, and what walls and buoyancy do."""

import math

import numpy as np
import pytest
from conftest import assert_same_results, fields, series

HEAT_CAPACITY = 1.204 * 1006
CONDUCTIVITY = HEAT_CAPACITY * 1.516e-5 / 0.71

DUCT = """\
domain: {min: [0, 0, 0], max: [1.6, 0.4, 0.4], cell_size: 5 cm}
heat: {}
scalars: {tracer: {}, age: {age_of_air: true}}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 0.08}
  exit: {type: outlet, at: x_max}
time: {end: 24, average_from: 12}
"""

ROOM = """\
domain: {min: [0, 0, 0], max: [1.6, 1, 1.2], cell_size: 10 cm}
heat: {}
time: {steps: 3000}
"""

EVERYTHING = """\
domain: {min: [0, 0, 0], max: [2.1, 1.3, 1.1], cell_size: 10 cm}
heat: {}
scalars: {dust: {}, age: {age_of_air: true}}
comfort: {}
geometry:
  unit: {box: {min: [0.12, 0.3, 0.62], max: [0.52, 0.9, 0.93]}}
  ball: {sphere: {center: [1.5, 0.6, 0.4], radius: 0.25}}
boundaries:
  supply: {type: inlet, at: x_min, velocity: [0.3, 0, 0], temperature: (18 + y * t) degC, scalars: {dust: 2}}
  door: {type: opening, at: x_max, temperature: 15 degC}
  intake: {type: outlet, at: unit, flow_rate: 0.05, within: {box: {min: [0.2, 0.4, 0.9], max: [0.5, 0.8, 1]}}}
  cooler:
    type: inlet
    at: unit
    within: {box: {min: [0.5, 0.4, 0.7], max: [0.6, 0.8, 0.9]}}
    recirculates: intake
    power: -200 W
    removes: {dust: 0.5}
  ball: {type: wall, at: ball, temperature: 30 degC}
  window: {type: wall, at: y_min, u_value: 3, outside_temperature: (5 - t) degC}
zones:
  person: {box: {min: [0.8, 0.2, 0], max: [1.1, 0.5, 0.6]}, power: 75 * (1 + sin(t)), sources: {dust: 0.01}}
  blower:
    cylinder: {from: [0.9, 0.9, 0.5], to: [1, 0.95, 0.55], radius: 0.3}
    fan: {curve: [[0, 2], [0.3, 0]], swirl: 15 deg}
  grille:
    box: {min: [1.9, 0, 0], max: [1.9, 2, 2]}
    porous: {axis: [1, 0, 0], curve: [[1, 3]]}
    removes: {dust: 0.4}
probes:
  head: {point: [1, 0.6, 0.55]}
  column: {line: {from: [1.5, 0.6, 0], to: [1.5, 0.6, 1], points: 5}}
  seats: {box: {min: [0.6, 0.2, 0.1], max: [1.8, 1, 0.8]}}
time: {steps: 200, step: 0.004, ramp: 0.2, average_from: 0.2}
output: {history: {every: 20 steps}, snapshots: {every: 100 steps}, planes: {mid: {y: 0.6}}}
"""


def last_fields(lbm):
    return fields(series(lbm.results)[-1][1])


def test_a_cold_jet_stays_within_its_bounds(lbm):
    jet = "{type: inlet, at: x_min, within: {box: {min: [-1, 0.4, 0.7], max: [1, 0.7, 1]}}, "
    jet += "velocity: [2.2, 0, 0], temperature: 16 degC}"
    exit = "{type: outlet, at: x_max, within: {box: {min: [1, 0.2, 0], max: [2, 0.8, 0.4]}}}"
    settings = [f"boundaries={{jet: {jet}, exit: {exit}}}", "initial.temperature=26 degC"]
    lbm.run(case=ROOM, settings=settings)
    history = lbm.table()
    assert min(history["temperature.min"]) >= 16 - 1e-5
    assert max(history["temperature.max"]) <= 26 + 1e-5
    assert history["temperature.mean"][-1] < 24
    assert abs(lbm.summary()["balances"]["heat"]["imbalance"]) < 1e-4


def test_what_enters_a_duct_leaves_it(lbm):
    source = "{sphere: {center: [0.2, 0.2, 0.2], radius: 0.1}, power: 10 W, sources: {tracer: 2e-13}}"
    # Its wake must close before the outlet, whose columns count backflow as outflow.
    pillar = "{cylinder: {from: [0.4, -0.1, 0], to: [0.6, 0.5, 0.3], radius: 0.06}}"
    probe = "probes.tail={box: {min: [1.55, 0, 0], max: [1.6, 1, 1]}}"
    lbm.run(
        case=DUCT,
        settings=[
            f"zones.source={source}",
            f"geometry.pillar={pillar}",
            probe,
            "time={end: 50, average_from: 20}",
        ],
    )
    summary = lbm.summary()
    mean, balances = summary["mean"], summary["balances"]
    assert (mean["exit.temperature"] - 20) * HEAT_CAPACITY * 0.08 == pytest.approx(10, rel=0.005)
    assert mean["exit.tracer"] * 0.08 == pytest.approx(2e-13, rel=0.005, abs=0)
    assert mean["exit.age"] == pytest.approx(summary["air_volume"] / 0.08, rel=0.03)
    assert mean["tail.air_change_effectiveness"] == pytest.approx(
        summary["air_volume"] / 0.08 / mean["tail.age"], rel=0.01
    )
    assert balances["heat"]["by_name"]["source"] == pytest.approx(10)
    assert balances["mass"]["in"] == pytest.approx(0.08 * 1.204)
    assert all(abs(balance["imbalance"]) < 1e-3 for balance in balances.values())
    assert not [warning for warning in summary["warnings"] if "alance" in warning]


def test_means_of_a_state_that_has_not_settled_are_warned_of(lbm):
    assert (
        "balance of age has not settled"
        in lbm.run(case=DUCT, settings=["time={end: 2, average_from: 1}"]).stderr
    )
    # In 20 steps no sound reaches the outlet, so the air keeps all that enters.
    filling = lbm.run("--overwrite", settings=["time.average_from=0"]).stderr
    assert "balance of mass has not settled" in filling


@pytest.mark.parametrize("angle", [0, 30, 45])
@pytest.mark.parametrize("shift", [0, 0.025, 0.05])
def test_nothing_passes_a_sheet(lbm, angle, shift):
    x = 0.8 + shift
    sheet = f"{{box: {{min: [{x}, -2, -2], max: [{x}, 3, 3]}}, "
    sheet += f"rotate: {{axis: [0, 0.3, 1], angle: {angle} deg, about: [{x}, 0.5, 0.6]}}}}"
    heater = "{box: {min: [0, 0.3, 0], max: [0.2, 0.7, 0.3]}, power: 300 W, sources: {smoke: 1}}"
    settings = [f"geometry.sheet={sheet}", f"zones.heater={heater}", "scalars.smoke={diffusivity: 0.02}"]
    settings += ["probes.near={point: [0.3, 0.5, 1]}", "probes.far={point: [1.4, 0.5, 1]}", "time.steps=600"]
    lbm.run(case=ROOM, settings=settings)
    final = lbm.summary()["final"]
    assert final["near.smoke"] > 0.1
    assert final["near.temperature"] > 20.1
    assert (final["far.smoke"], final["far.temperature"]) == (0, 20)


@pytest.mark.parametrize("layout", ["compact", "distributions"])
def test_a_layered_room_stays_at_rest(lbm, layout):
    pillar = "{cylinder: {from: [0.7, 0.5, -1], to: [0.7, 0.5, 2], radius: 0.23}}"
    settings = [
        "initial.temperature=(22 + 4 * z) degC",
        f"geometry.pillar={pillar}",
        f"solver.layout={layout}",
    ]
    lbm.run(case=ROOM, settings=[*settings, "time.steps=10000"])
    assert max(lbm.table()["max_speed"]) < 1e-3 * math.sqrt(9.81 / 293 * 4.8 * 1.2)


def test_a_sealed_room_warms_steadily_for_a_million_steps(lbm):
    settings = ["domain.max=[0.4, 0.4, 0.4]", "time.steps=1000000", "initial.temperature=30 degC"]
    settings += ["zones.lamp={box: {min: [0, 0, 0], max: [0.2, 0.1, 0.1]}, power: 0.002 W}"]
    lbm.run(case=ROOM, settings=settings)
    final = lbm.summary()["final"]
    assert final["temperature.mean"] - 30 == pytest.approx(
        0.002 * final["time"] / HEAT_CAPACITY / 0.064, rel=0.005
    )


def test_a_wave_moves_and_diffuses_as_theory_says(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1, 1, 0.03125], cells: [32, 32, 1], periodic: [x, y, z]}
scalars: {dye: {diffusivity: 2e-3}}
initial: {velocity: [1, -0.5, 0], scalars: {dye: sin(2*pi*x) + sin(2*pi*y)}}
time: {steps: 900, step: 1.5 ms}
"""
    lbm.run(case=case)
    y, x = (np.mgrid[:32, :32] + 0.5) / 32
    waves = np.sin(2 * np.pi * (x - 1.35)) + np.sin(2 * np.pi * (y + 0.675))
    error = last_fields(lbm)["dye"][0] - waves * math.exp(-2e-3 * 4 * np.pi**2 * 1.35)
    assert error.std() < 0.02


def test_heat_crosses_still_air_and_a_window_in_series(lbm):
    walls = "{hot: {type: wall, at: slab, temperature: 30 degC}, "
    walls += "window: {type: wall, at: x_max, u_value: 2, outside_temperature: 0 degC}}"
    settings = [
        "domain={min: [0, 0, 0], max: [0.02, 0.002, 0.002], cell_size: 1 mm}",
        "heat.gravity=[0, 0, 0]",
    ]
    settings += ["geometry.slab={box: {min: [-1, -1, -1], max: [0.0032, 1, 1]}}", f"boundaries={walls}"]
    lbm.run(case=ROOM, settings=[*settings, "time={end: 40}"])
    final = lbm.summary()["final"]
    # The window takes the temperature of the cells beside it.
    expected = 30 * 4e-6 / ((0.0195 - 0.0032) / CONDUCTIVITY + 1 / 2)
    assert final["hot.heat_flow"] == final["slab.heat_flow"] == pytest.approx(expected, rel=0.002)
    assert final["window.heat_flow"] == pytest.approx(-expected, rel=0.002)


def test_a_heat_flux_acts_on_the_true_area_and_may_vary_in_time(lbm):
    ball = "geometry.ball={sphere: {center: [0.8, 0.5, 0.6], radius: 0.27}}"
    wall = "boundaries.ball={type: wall, at: ball, heat_flux: 10 * t W/m2}"
    lbm.run(case=ROOM, settings=[ball, wall, "time={end: 3, step: 0.01}"])
    assert lbm.summary()["balances"]["heat"]["stored"] == pytest.approx(15 * 4 * math.pi * 0.27**2, rel=0.005)


@pytest.mark.parametrize(("gap", "covered"), [(0, 0.53 * 0.44), (0.02, 0.53 * 0.44), (0.06, 0)])
def test_a_part_within_half_a_cell_of_a_heated_floor_covers_its_footprint(lbm, gap, covered):
    chest = f"geometry.chest={{box: {{min: [0.5, 0.28, {gap}], max: [1.03, 0.72, 0.5]}}}}"
    floor = "boundaries.floor={type: wall, at: z_min, heat_flux: 10 W/m2}"
    lbm.run(case=ROOM, settings=[chest, floor, "time={steps: 10}"])
    assert lbm.summary()["final"]["floor.heat_flow"] == pytest.approx(10 * (1.6 - covered), rel=0.001)


def test_a_warm_wall_on_a_coarse_grid_gives_the_heat_of_free_convection(lbm):
    settings = [
        "domain={min: [0, 0, 0], max: [4, 2, 2.6], cell_size: 20 cm}",
        "time={end: 60, average_from: 20}",
    ]
    settings += ["boundaries.warm={type: wall, at: x_min, temperature: 30 degC}"]
    lbm.run(case=ROOM, settings=[*settings, "boundaries.cool={type: wall, at: x_max, temperature: 10 degC}"])
    # Churchill and Chu (1975), for a vertical plate.
    rayleigh = 9.81 / 293.15 * 10 * 2.6**3 * 0.71 / 1.516e-5**2
    nusselt = (0.825 + 0.387 * rayleigh ** (1 / 6) / (1 + (0.492 / 0.71) ** (9 / 16)) ** (8 / 27)) ** 2
    assert lbm.summary()["mean"]["warm.heat_flow"] == pytest.approx(nusselt * CONDUCTIVITY * 10 * 2, rel=0.2)


def test_a_release_of_a_few_steps_is_counted_whole(lbm):
    cough = "{box: {min: [0, 0, 0], max: [1, 1, 1]}, sources: {germs: 't < 0.52 ? 0 : t < 0.57 ? 2 : 0'}}"
    lbm.run(case=ROOM, settings=["scalars.germs={}", f"zones.cough={cough}", "time={end: 1.5, step: 0.01}"])
    assert lbm.summary()["final"]["germs.mean"] * 1.92 == pytest.approx(0.1)


@pytest.mark.parametrize("step", ["", ", step: 4 ms"])
def test_air_passes_a_doorway_both_ways(lbm, step):
    door = "{type: opening, at: x_min, within: {box: {min: [-1, 0.5, 0], max: [1, 1.5, 2]}}}"
    settings = ["domain={min: [0, 0, 0], max: [4, 2, 2.5], cell_size: 0.125}", f"boundaries.door={door}"]
    settings += ["initial.temperature=30 degC", f"time={{end: 14, average_from: 6{step}}}"]
    lbm.run(case=ROOM, settings=settings)
    # Brown and Solvason (1962), with a discharge coefficient of 0.6.
    excess = lbm.summary()["mean"]["temperature.mean"] - 20
    flow = 0.6 / 3 * math.sqrt(9.81 / 293.15 * excess * 2**3)
    assert excess > 8
    assert lbm.summary()["balances"]["heat"]["out"] == pytest.approx(flow * HEAT_CAPACITY * excess, rel=0.15)
    # No air is faster than the whole head of the room, 2.5 m at 10 K, can make it.
    assert lbm.summary()["mean"]["max_speed"] < math.sqrt(2 * 9.81 / 293.15 * 10 * 2.5)


@pytest.mark.parametrize("heat", ["{}", "null"])
def test_air_is_drawn_evenly_through_an_opening_however_short_the_step(lbm, heat):
    case = """\
domain: {min: [0, 0, 0], max: [0.1, 0.12, 0.12], cell_size: 1 cm}
heat: {}
boundaries:
  intake: {type: opening, at: x_min}
  exit: {type: outlet, at: x_max, flow_rate: 0.0288}
time: {end: 0.6, average_from: 0.5, step: 7e-5}
"""
    lbm.run(case=case, settings=[f"heat={heat}"])
    mean = fields(lbm.results / "mean.hdf")
    assert mean["velocity"][2:-2, 2:-2, 0, 0] == pytest.approx(2, rel=0.2)
    assert mean["pressure"][2:-2, 2:-2, 5].mean() == pytest.approx(-1.204 * 2**2 / 2, rel=0.4)


def test_a_resume_refuses_a_new_scalar(lbm):
    lbm.run(case=ROOM, settings=["time.steps=6", "output.checkpoints.every=end"])
    assert "scalars.new is new" in lbm.run("--resume", case=ROOM, settings=["scalars.new={}"], code=2).stderr


def test_a_unit_cools_and_cleans_the_air_that_it_recirculates(lbm):
    unit = "{intake: {type: outlet, at: x_max, flow_rate: 0.08}, "
    unit += "cooler: {type: inlet, at: x_min, recirculates: intake, power: -0.2 kW, removes: {tracer: 25 %}}}"
    lamp = "{box: {min: [0.6, 0, 0], max: [1, 1, 1]}, power: 200 W, sources: {tracer: 0.02}}"
    settings = [
        f"boundaries={unit}",
        f"zones.lamp={lamp}",
        "initial.scalars.tracer=0.9",
        "heat.gravity=[0, 0, 0]",
    ]
    lbm.run(case=DUCT, settings=[*settings, "time={end: 60, average_from: 50}"])
    mean = lbm.summary()["mean"]
    assert mean["cooler.flow_rate"] == pytest.approx(0.08)
    assert mean["intake.temperature"] - mean["cooler.temperature"] == pytest.approx(
        200 / HEAT_CAPACITY / 0.08, rel=0.002
    )
    assert (mean["intake.tracer"], mean["cooler.tracer"]) == pytest.approx((1, 0.75), rel=0.005)
    assert mean["cooler.age"] == pytest.approx(55, rel=0.01)


def test_comfort_is_that_of_the_mean_air(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.25, periodic: [x, y, z]}
heat: {reference_temperature: 27 degC}
comfort: {clothing: 0.5, metabolism: 1.2, humidity: 60 %}
initial: {velocity: [0.24, 0, 0]}
probes: {seat: {box: {min: [0, 0, 0], max: [1, 1, 0.5]}}}
time: {steps: 50, average_from: 0}
"""
    lbm.run(case=case)
    # ISO 7730, table D.1, for a relative speed of 0.3 m/s; moving at 1.2 met makes 0.06 of that.
    expected = {"pmv": 0.44, "ppd": 9, "draught_rate": 7 * 0.19**0.62 * 3.14}
    for name, value in expected.items():
        assert lbm.summary()["mean"][f"seat.{name}"] == pytest.approx(value, rel=0.03)
        np.testing.assert_allclose(fields(lbm.results / "mean.hdf")[name], value, rtol=0.03)
    assert "Comfort is judged from means" in lbm.run(case=case, settings=["time.average_from=null"]).stderr


def test_ranks_and_a_resume_change_no_bit(lbm):
    reference = lbm.reference(case=EVERYTHING)
    lbm.run(case=EVERYTHING, settings=["time.steps=100", "output.checkpoints.every=end"], ranks=3)
    lbm.run("--resume", case=EVERYTHING, ranks=2)
    assert_same_results(lbm.results, reference)
    np.testing.assert_equal(fields(lbm.results / "mean.hdf"), fields(reference / "mean.hdf"))
    assert (lbm.results / "probes/column.csv").read_text() == (reference / "probes/column.csv").read_text()
    summary = lbm.summary()
    lbm.results = reference
    assert (summary["balances"], summary["mean"]) == (lbm.summary()["balances"], lbm.summary()["mean"])
    assert abs(summary["balances"]["dust"]["imbalance"]) < 1e-4
    assert lbm.table("probes/column.csv")["mean_temperature"][1] is None


@pytest.mark.parametrize("kept", ["checkpoints.every=end", "snapshots.format=hdf5", "snapshots.format=vtk"])
def test_a_run_starts_from_the_scalars_of_another(lbm, kept):
    first = [
        "scalars={a: {}, b: {}}",
        "initial={temperature: (21 + z) degC, scalars: {a: x, b: 3}}",
        "time.steps=3",
    ]
    lbm.run(
        "--output",
        "first",
        case=ROOM,
        settings=[*first, f"output.{kept}"] + ["output.checkpoints=none"] * ("snapshots" in kept),
    )
    second = [
        "domain.cell_size=0.2",
        "initial={from: first, scalars: {b: 7}}",
        "probes.p={point: [0.5, 0.5, 0.7]}",
    ]
    lbm.run(case=ROOM, settings=[*first, *second])
    history = lbm.table()
    assert [history[f"p.{name}"][0] for name in ("temperature", "a", "b")] == pytest.approx(
        [21.7, 0.5, 7], rel=1e-4
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("heat=null", "Add `heat: {}`"),
        ("boundaries.supply.temperature=18", "needs a unit"),
        ("initial.temperature=-3 K", "absolute zero"),
        ("boundaries.supply.scalars={dast: 1}", "Did you mean `dust`?"),
        ("boundaries.cooler.recirculates=intaek", "Did you mean `intake`?"),
        ("boundaries.cooler.temperature=12 degC", "cannot stand beside"),
        ("boundaries.intake.flow_rate=null", "needs a `flow_rate`"),
        ("boundaries.cooler.flow_rate=0.06", "which is more"),
        ("boundaries.cooler.velocity=[t, 0, 0]", "Give this as a `flow_rate`"),
        ("boundaries.supply.power=5", "`recirculates`"),
        ("boundaries.window.outside_temperature=null", "`outside_temperature` is missing"),
        ("boundaries.ball.power=5", "cannot stand beside"),
        ("geometry.ball.sphere.center=[0.3, 0.6, 7]", "no air touches this wall"),
        ("zones.person.translate=[0, 0, 9]", "no air in this zone"),
        ("zones.grille.translate=[9, 0, 0]", "no air can pass"),
        ("zones.grille.removes.dust=97", "between 0 and 1"),
        ("zones.grille.porous={inertial: 3}", "no thickness"),
        ("zones.blower.fan.curve=[[0, 0], [1, 5]]", "falls from above zero"),
        ("zones.person.fan={flow_rate: 1}", "which way to blow"),
        ("zones.person.power=sqrt(-1 - t)", "no finite value"),
        ("scalars.ball={}", "name is taken"),
        ("scalars.dust.diffusivity=1", "diffusivity of dust"),
    ],
)
def test_mistakes_are_named(lbm, setting, message):
    assert message in lbm.run(case=EVERYTHING, settings=[setting], code=2).stderr


@pytest.mark.parametrize(("supply", "is_warned"), [(75, False), (90, True), (-50, True)])
def test_air_far_from_the_reference_temperature_is_warned_of(lbm, supply, is_warned):
    settings = [f"boundaries.supply.temperature={supply} degC", "heat.gravity=[0, 0, 0]", "time={end: 3}"]
    assert ("takes its density as constant" in lbm.run(case=DUCT, settings=settings).stderr) == is_warned

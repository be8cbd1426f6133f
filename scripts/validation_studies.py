"""The validation cases, and the published values that each is held to."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import validation_bodies as bodies
import validation_edges as edges
import validation_solids as solids
import validation_turbulence as turbulence
import validation_turning as turning
from validation_results import Check, Curve, Finding, Plot, Results, approach, interpolate, within

# Kinetic energy at t = 0, 1, 2, ... from the 512^3 spectral simulation of van Rees, Leonard, Pullin and
# Koumoutsakos (2011).
TAYLOR_GREEN = [
    0.125, 0.124515, 0.123917, 0.123024, 0.121508, 0.118436, 0.113581, 0.107025, 0.098290, 0.086404,
    0.074479, 0.063665, 0.054442, 0.047194, 0.041315, 0.036439, 0.032513, 0.029085, 0.026089, 0.023596,
]  # fmt: skip


def cylinder_shedding(results: Results) -> Iterator[Finding]:
    """Schaefer and Turek (1996), 2D-2, with FeatFlow's converged values, over the last two seconds."""
    start = next(i for i, time in enumerate(results.history("time")) if time >= results.final("time") - 2)
    times, drag, lift = (results.history(column)[start:] for column in ("time", "rod.cd", "rod.cs"))
    rises = [
        interpolate(lift[i : i + 2], times[i : i + 2], 0)
        for i in range(len(lift) - 1)
        if lift[i] < 0 <= lift[i + 1]
    ]
    yield within("peak drag", max(drag), 3.2274, 2)
    yield within("peak lift", max(lift), 0.9866, 4)
    yield within(
        "Strouhal number",
        0.1 * (len(rises) - 1) / (rises[-1] - rises[0]) if len(rises) > 1 else 0,
        0.30184,
        2,
    )
    peaks = [times[drag.index(max(drag))], times[lift.index(max(lift))]]
    yield Plot(
        "t, s",
        "coefficient",
        [
            Curve("drag", times, drag),
            Curve("lift", times, lift),
            Curve("published peaks", peaks, [3.2274, 0.9866], True),
        ],
    )


def cylinder_3d(results: Results) -> Iterator[Finding]:
    """Schaefer and Turek (1996), 3D-1Z, with the values of Braack and Richter (2006)."""
    yield within("cd", results.final("rod.cd"), 6.18533, 1.5)
    yield within(
        "front - back, Pa", results.final("front.pressure") - results.final("back.pressure"), 0.171007, 5
    )
    yield approach(results, "rod.cd", 6.18533)


def tilted_pipe(*grids: Results) -> Iterator[Finding]:
    """Each grid has cells half as large as the one before."""
    radius, peak = 0.35, 2 * 0.02 / (math.pi * 0.35**2)
    errors = []
    for results in grids:
        places = zip(results.probe("across", "x"), results.probe("across", "y"), strict=True)
        theory = [peak * (1 - (math.hypot(x - 1.2, y - 0.6) / radius) ** 2) for x, y in places]
        errors.append(math.dist(results.probe("across", "speed"), theory) / math.hypot(*theory))
    yield within("inflow, m3/s", grids[-1].final("feed.flow_rate"), 0.02, 0.001)
    yield within("outflow, m3/s", grids[-1].final("drain.flow_rate"), -0.02, 0.5)
    yield Check("error on the finest grid", errors[-1], 0, 0.04 / 4 ** (len(errors) - 1))
    if len(errors) < 3:
        return
    yield Check("order of convergence", math.log2(errors[0] / errors[-1]) / (len(errors) - 1), 2, 0.25)
    cells = [8.0 * 2**n for n in range(len(errors))]
    second_order = Curve("second order", cells, [errors[0] / 4**n for n in range(len(errors))], True)
    yield Plot(
        "cells across", "error in speed", [Curve("lbm", cells, errors), second_order], is_logarithmic=True
    )


def shear_wave(results: Results) -> Iterator[Finding]:
    wave = [energy - 0.3**2 / 2 for energy in results.history("kinetic_energy")]
    viscosity = math.log(wave[0] / wave[-1]) / (2 * (2 * math.pi) ** 2 * results.final("time"))
    yield within("viscosity", viscosity, 1.5e-4, 0.5)
    times = results.history("time")
    theory = [wave[0] * math.exp(-2 * (2 * math.pi) ** 2 * 1.5e-4 * time) for time in times]
    yield Plot(
        "t, s",
        "energy of the wave",
        [Curve("lbm", times, wave), Curve("theory", times[::50], theory[::50], True)],
    )


def taylor_green(percent: float) -> Callable[[Results], Iterator[Finding]]:
    def check(results: Results) -> Iterator[Finding]:
        times, energies = results.history("time"), results.history("kinetic_energy")
        table = results.published("tgv_re1600.csv") or {
            "t": [float(t) for t in range(len(TAYLOR_GREEN))],
            "Ek": TAYLOR_GREEN,
        }
        known = [(t, e) for t, e in zip(table["t"], table["Ek"], strict=True) if t <= times[-1]]
        errors = [interpolate(times, energies, t) - e for t, e in known]
        yield Plot(
            "t",
            "kinetic energy",
            [Curve("lbm", times, energies), Curve("van Rees et al.", table["t"], table["Ek"], True)],
        )
        yield Check("largest energy error / E(0)", max(map(abs, errors)) / 0.125, 0, percent / 100)

    return check


def cylinder(results: Results) -> Iterator[Finding]:
    """Schaefer and Turek (1996), 2D-1."""
    yield within("cd", results.final("rod.cd"), 5.5795, 2)
    yield within(
        "front - back, Pa", results.final("front.pressure") - results.final("back.pressure"), 0.11752, 5
    )
    yield within("inflow, m3/s", results.final("feed.flow_rate"), 4.1e-4, 0.5)
    yield within("outflow, m3/s", results.final("drain.flow_rate"), -4.1e-4, 0.5)
    yield approach(results, "rod.cd", 5.5795)


def cavity(results: Results) -> Iterator[Finding]:
    """Albensoeder and Kuhlmann (2005)."""
    yield within("least u", min(results.probe("vertical", "velocity_x")), -0.28038, 4)
    yield within("least w", min(results.probe("horizontal", "velocity_z")), -0.43502, 4)
    yield within("greatest w", max(results.probe("horizontal", "velocity_z")), 0.24665, 4)
    mass = results.history("mass")
    yield Check("change of mass", (max(mass) - min(mass)) / mass[0], 0, 1e-5)
    curves = [Curve("lbm", results.probe("vertical", "z"), results.probe("vertical", "velocity_x"))]
    if table := results.published("cavity3d_albensoeder_kuhlmann_re1000.csv"):
        curves.append(Curve("Albensoeder and Kuhlmann", table["z"], table["u"], True))
    yield Plot("z", "u on the vertical centre line", curves)


def sphere(results: Results) -> Iterator[Finding]:
    """Johnson and Patel (1999)."""
    yield within("cd", results.final("ball.cd"), 1.087, 3)
    yield Check("cs", results.final("ball.cs"), 0, 0.01)
    yield Check("cl", results.final("ball.cl"), 0, 0.01)
    yield approach(results, "ball.cd", 1.087)


def tunnel(results: Results) -> Iterator[Finding]:
    yield Check("greatest speed, m/s", max(results.history("max_speed")), 60, 30)


def heated_cavity(nusselt: float) -> Callable[[Results], Iterator[Finding]]:
    """De Vahl Davis (1983)."""

    def check(results: Results) -> Iterator[Finding]:
        conducted = solids.AIR * 10 * 0.000625
        yield within("Nusselt number", results.final("hot.heat_flow") / conducted, nusselt, 2)
        yield within("cold wall, W", results.final("cold.heat_flow"), -results.final("hot.heat_flow"), 0.5)
        yield Check("lowest temperature, degC", min(results.history("temperature.min")), 20, 5)
        yield Check("highest temperature, degC", max(results.history("temperature.max")), 20, 5)
        yield approach(results, "hot.heat_flow", nusselt * conducted)

    return check


def office(results: Results) -> Iterator[Finding]:
    """From conservation alone."""
    yield within("supply, m3/s", results.mean("supply.flow_rate"), 0.1, 0.2)
    yield Check("exhaust temperature, degC", results.mean("exhaust.temperature"), 20.48, 0.05)
    yield Check("exhaust CO2, ppm", results.mean("exhaust.co2"), 470, 1)
    yield within("exhaust age, s", results.mean("exhaust.age"), results.summary()["air_volume"] / 0.1, 3)
    # No cell may be colder or fresher than the supply. The margins are a float's rounding.
    yield Check("undershoot of 18 degC, K", max(18 - min(results.history("temperature.min")), 0), 0, 1e-5)
    yield Check("undershoot of 420 ppm", max(420 - min(results.history("co2.min")), 0), 0, 1e-4)
    yield approach(results, "exhaust.temperature", 20.48)


def fan_filter(results: Results) -> Iterator[Finding]:
    """Where the fan's curve meets the losses."""
    yield within("flow, m3/s", results.mean("blower.flow_rate"), 0.02, 2)
    yield within("filter, Pa", results.mean("filter.pressure_change"), -60, 2)
    yield Check("dust that passes", results.mean("exit.dust"), 0.1, 0.01)
    yield approach(results, "blower.flow_rate", 0.02)


def loss_coefficient(published: float) -> Callable[[Results], Iterator[Finding]]:
    """Idelchik's Handbook of Hydraulic Resistance."""

    def findings(results: Results) -> Iterator[Finding]:
        yield within("loss coefficient", results.mean("loss"), published, 15)
        yield approach(results, "loss", published)

    return findings


def like_uniform(column: str) -> Callable[[Results, Results], Iterator[Finding]]:
    """Against a grid that has the finest cells everywhere."""

    def check(uniform: Results, refined: Results) -> Iterator[Finding]:
        yield within(column, refined.final(column), uniform.final(column), 1)
        work = refined.summary()["cell_updates"] / uniform.summary()["cell_updates"]
        yield Check("share of the cell updates", work, 0, 0.2)
        yield approach(refined, column, uniform.final(column))

    return check


def channel_friction(results: Results) -> float:
    """The drive of 0.0025 m/s2 less what the air gains, over its speed squared, which need not settle."""
    rows = zip(results.history("time"), results.history("all.velocity_x"), strict=True)
    (start, first), *_, (end, last) = (row for row in rows if row[0] >= results.summary()["average_from"])
    return (0.0025 - (last - first) / (end - start)) / results.mean("all.velocity_x") ** 2


def channel_through_level(uniform: Results, refined: Results) -> Iterator[Finding]:
    yield within("friction over the uniform", channel_friction(refined) / channel_friction(uniform), 1, 5)
    yield approach(refined, "all.velocity_x", uniform.mean("all.velocity_x"))


@dataclass
class Study:
    case: str
    findings: Callable[..., Iterator[Finding]]
    # The --set options of each run.
    runs: list[list[str]] = field(default_factory=lambda: [[]])
    is_quick: bool = False
    # The keys of the case that name a published table or model, each with its file.
    tables: dict[str, str] = field(default_factory=dict)


PIPES = [[f"domain.cell_size={0.7 / cells}"] for cells in (8, 16, 32)]
COLUMN = "probes.column={line: {from: [3.225, 1.625, 0.025], to: [3.225, 1.625, 0.975], points: 20}}"
TURNED = ["geometry.cube.rotate={axis: [0, 0, 1], angle: 45 deg}", "geometry.cube.coefficients.area=0.0362"]
FLATTENED = "geometry.cube.box={min: [0, -0.08, -0.08], max: [0, 0.08, 0.08]}"
CYLINDERS = [
    ["domain.cell_size=2.5 mm", "domain.max.2=0.0025", "geometry.rod.coefficients.area=2.5e-4"],
    [
        "domain.cell_size=10 mm",
        "domain.max.2=0.01",
        "geometry.rod.coefficients.area=1e-3",
        "refine.skin={near: rod, cell_size: 2.5 mm}",
    ],
]
ROUND_BALL = [
    "domain.cell_size=50 mm",
    "refine.skin={near: ball, cell_size: 12.5 mm, distance: 0.25}",
    "refine.round={near: ball, cell_size: 25 mm, distance: 0.4}",
]
BRIEFLY = "time={end: 400, average_from: 150}"
BAND = [
    "refine.band={box: {min: [2.7, -3, -3], max: [3.7, 6, 5]}, cell_size: 0.025}",
    "refine.band.rotate={axis: [0, 1, 0], angle: 45 deg, about: [3.2, 0, 1]}",
]

STRAIGHT = ["boundaries.exit.at=x_max", "probes.after.box={min: [2.1, -1, -1], max: [2.1, 1, 1]}"]
# From 20 to 32 cells a side. The change of the dynamic pressure is no loss.
EXPANSION = [
    *STRAIGHT,
    "domain={min: [0, -0.06, -0.06], max: [2.2, 0.26, 0.26], cell_size: 1 cm}",
    "geometry={fitting: {box: {min: [-1, -1, -1], max: [0.4, 0, 1]}},"
    " left: {box: {min: [-1, 0.2, -1], max: [0.4, 1, 1]}},"
    " under: {box: {min: [-1, -1, -1], max: [0.4, 1, 0]}},"
    " over: {box: {min: [-1, -1, 0.2], max: [0.4, 1, 1]}}}",
    "columns.loss=(before.pressure - after.pressure)/(0.602*7.5^2) + 1 - (20/32)^4"
    " - 0.018*(0.5 + 5.3*(20/32)^4)",
    "time={end: 1.6, average_from: 1}",
]
# A round hole with 36 % of the section.
PLATE = [
    *STRAIGHT,
    "domain.max=[2.2, 0.2, 0.2]",
    "geometry.fitting={cylinder: {from: [0.599, 0.1, 0.1], to: [0.601, 0.1, 0.1],"
    " radius: 1, inner_radius: 0.0677}}",
    "time={end: 0.7, average_from: 0.45}",
]

STUDIES = {
    "shear_wave": Study("shear_wave", shear_wave, is_quick=True),
    "taylor_green": Study("taylor_green", taylor_green(3.5), is_quick=True),
    "taylor_green_128": Study(
        "taylor_green", taylor_green(1.6), [["domain.cells=[128, 128, 128]", "time.step=0.0024543692605"]]
    ),
    "cylinder": Study("cylinder", cylinder),
    "cylinder_shedding": Study("cylinder_shedding", cylinder_shedding),
    "cylinder_3d": Study("cylinder_3d", cylinder_3d),
    "cavity": Study("cavity", cavity),
    "sphere": Study("sphere", sphere),
    "cylinder_refined": Study("cylinder", like_uniform("rod.cd"), CYLINDERS),
    "sphere_refined": Study("sphere", like_uniform("ball.cd"), [[], ROUND_BALL]),
    "channel_refined": Study("channel", channel_through_level, [[BRIEFLY], [BRIEFLY, *BAND]]),
    "tilted_pipe_coarse": Study("tilted_pipe", tilted_pipe, PIPES[:2], is_quick=True),
    "tilted_pipe": Study("tilted_pipe", tilted_pipe, PIPES),
    "heated_cavity": Study("heated_cavity", heated_cavity(4.519)),
    "heated_cavity_1e6": Study("heated_cavity", heated_cavity(8.8), [["fluid.expansion=5.1557e-2"]]),
    "conjugate_cavity": Study("conjugate_cavity", solids.conjugate_cavity, solids.CONDUCTIVITIES),
    "radiating_cavity": Study("radiating_cavity", solids.radiating_cavity, solids.EMISSIVITIES),
    "fan_filter": Study("fan_filter", fan_filter, is_quick=True),
    "mitred_bend": Study("fitting", loss_coefficient(1.2)),
    "expansion": Study("fitting", loss_coefficient((1 - (20 / 32) ** 2) ** 2), [EXPANSION]),
    "orifice_plate": Study("fitting", loss_coefficient(11.2), [PLATE]),
    "office": Study("office", office),
    "office_fine": Study("office", office, [["domain.cell_size=5 cm"]]),
    "channel": Study("channel", turbulence.channel(1.087, "channel_hoyas_jimenez_retau2003.csv"), [[COLUMN]]),
    "channel_5186": Study(
        "channel",
        turbulence.channel(1.205, "channel_lee_moser_retau5200.csv"),
        [[COLUMN, "fluid.kinematic_viscosity=9.6415e-6"]],
    ),
    "turbulent_pipe": Study("turbulent_pipe", turbulence.pipe),
    "turbulent_pipe_tilted": Study("turbulent_pipe_tilted", turbulence.pipe),
    "cube": Study("cube", edges.drag(1.05, 0.0256), edges.on_shifted_grids()),
    "cube_turned": Study("cube", edges.drag(0.8, 0.0362), edges.on_shifted_grids(*TURNED)),
    "sheet": Study("cube", edges.drag(1.17, 0.0256), edges.on_shifted_grids(FLATTENED)),
    "orifice": Study("orifice", edges.at_every_shift("supply.flow_rate", 0.088), edges.on_shifted_grids()),
    "flat_plate": Study("flat_plate", turbulence.flat_plate),
    "impinging_jet": Study("impinging_jet", turbulence.impinging_jet),
    "square_cylinder": Study("square_cylinder", bodies.square_cylinder),
    "wing": Study("wing", bodies.wing, bodies.WINGS),
    "ahmed": Study(
        "ahmed",
        bodies.ahmed,
        bodies.SLANTS,
        tables={f"probes.at_{slant}.points": f"ahmed{slant}_points.csv" for slant in (25, 35)},
    ),
    "drivaer": Study("drivaer", bodies.drivaer, tables=bodies.DRIVAER_FILES),
    "propeller": Study("propeller", bodies.propeller, bodies.ADVANCES, tables=bodies.PROPELLER_FILES),
    "axial_fan": Study("axial_fan", turning.axial_fan, turning.FANS),
    "rushton": Study("rushton", turning.rushton),
    "grid_turbulence": Study("grid_turbulence", turbulence.grid),
    "rough_ground": Study("rough_ground", turbulence.rough_ground),
    "annex20_room": Study(
        "annex20_room", turbulence.annex20_room, tables={"probes.measured.points": "room_annex20_points.csv"}
    ),
    "aij_building": Study(
        "aij_building",
        turbulence.aij_building,
        tables={
            "probes.measured.points": "aij_a_points.csv",
            "boundaries.wind.profile.table": "aij_a_inflow.csv",
        },
    ),
    "tunnel_150": Study("tunnel_450", tunnel, [["domain.cells=[150, 150, 150]", "time={end: 0.75}"]]),
    "tunnel_450": Study("tunnel_450", tunnel),
}

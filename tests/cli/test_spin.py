"""Parts that really turn, each in a grid that turns with it."""

import math

import numpy as np
import pytest
from conftest import assert_same_results, fields, last_of, series

DENSITY = 1.204

# A speck that cuts no link gives the turning grid its radius, and leaves it empty.
EMPTY = """\
domain: {min: [0, 0, 0], max: [0.9, 0.7, 0.01], cell_size: 1 cm, periodic: [y, z]}
geometry:
  speck:
    sphere: {center: [0.558, 0.3565, 0.005], radius: 1e-4}
    spin: {center: [0.4, 0.35, 0], axis: [0, 0, 1], speed: 5 rad/s}
time: {end: 2}
output: {snapshots: {format: hdf5}}
"""
TILTED = [
    "domain={min: [0.2, 0.2, -0.15], max: [0.6, 0.5, 0.15], cell_size: 1 cm, periodic: [y, z]}",
    "geometry.speck.sphere.center=[0.408, 0.4065, 0.0023]",
    "geometry.speck.spin={center: [0.4, 0.35, 0], axis: [1, 0.2, 0.7], speed: 10 rad/s}",
    "time.end=0.6",
]

COUETTE = """\
fluid: {kinematic_viscosity: 0.01}
domain: {min: [-0.26, -0.26, 0], max: [0.26, 0.26, 0.01], cell_size: 1 cm, periodic: [z]}
geometry:
  rod: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.12}, spin: {axis: [0, 0, 1], speed: 5 rad/s}}
  shell: {cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 1, inner_radius: 0.24}}
time: {end: 1.5}
output: {snapshots: {format: hdf5}}
"""

# A flat paddle in a closed box.
PADDLE = """\
domain: {min: [-0.24, -0.24, 0], max: [0.24, 0.24, 0.01], cell_size: 1 cm, periodic: [z]}
geometry:
  paddle: {box: {min: [-0.1, -0.02, -1], max: [0.1, 0.02, 1]}, spin: {axis: [0, 0, 1], speed: 6 rad/s}}
time: {end: 4}
output: {snapshots: {format: hdf5}}
"""

# A propeller on a tilted axis and a stirrer through the floor, in a duct.
TWO = """\
domain: {min: [0, 0, 0], max: [0.72, 0.32, 0.32], cell_size: 2 cm}
heat: {}
scalars: {age: {age_of_air: true}}
geometry:
  screw:
    box: {min: [0.155, 0.12, 0.15], max: [0.165, 0.2, 0.17]}
    spin: {center: [0.16, 0.16, 0.16], axis: [1, 0.3, 0], speed: (40 - 100*t) rad/s}
  stirrer:
    box: {min: [0.5, 0.15, -1], max: [0.54, 0.17, 0.08]}
    spin: {center: [0.52, 0.16, 0], axis: [0, 0, -1], speed: 20 rad/s}
refine: {fine: {near: screw, cell_size: 1 cm}}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  exit: {type: outlet, at: x_max}
  motor: {type: wall, at: screw, power: 5}
  floor: {type: wall, at: z_min, temperature: 30 degC}
time: {steps: 60, average_from: 0.01}
output: {history: {every: 5 steps}, snapshots: {every: 30 steps, cell_size: 1 cm}}
"""


def velocity_of(lbm):
    return fields(series(lbm.results)[-1][1])["velocity"]


def couette_torque(inner, outer, length):
    return 4 * math.pi * DENSITY * 0.01 * 5 * length * inner**2 * outer**2 / (outer**2 - inner**2)


@pytest.mark.parametrize("shape", [[], TILTED], ids=["flat", "tilted"])
def test_an_empty_grid_leaves_a_stream_as_it_is(lbm, shape):
    ends = (
        "boundaries={wind: {type: inlet, at: x_min, velocity: [0.5, 0, 0]}, exit: {type: outlet, at: x_max}}"
    )
    lbm.run(case=EMPTY, settings=[*shape, ends, "initial.velocity=[0.5, 0, 0]"])
    assert np.linalg.norm(velocity_of(lbm) - [0.5, 0, 0], axis=-1).max() < 0.005 * 0.5


@pytest.mark.parametrize("shape", [[], TILTED], ids=["flat", "tilted"])
def test_an_empty_grid_leaves_still_air_still(lbm, shape):
    lbm.run(case=EMPTY, settings=shape)
    # Its rim moves at about 1 m/s.
    assert max(lbm.table()["max_speed"]) < 0.002


def test_an_empty_grid_leaves_layered_air_at_rest(lbm):
    lbm.run(
        case=EMPTY,
        settings=[
            "domain.periodic=[z]",
            "heat={gravity: [0, -9.81, 0]}",
            "initial.temperature=(20 + 10*y) degC",
        ],
    )
    # Gravity that turned with the grid would drive 0.3 m/s.
    assert max(lbm.table()["max_speed"]) < 0.005


@pytest.mark.parametrize(
    ("outer", "settings"),
    [
        (0.24, ["solver.layout=distributions"]),
        (0.24, ["solver.layout=compact"]),
        (0.24, ["solver.precision=double"]),
        (
            0.3,
            [
                "domain={min: [-0.32, -0.32, 0], max: [0.32, 0.32, 0.02], cell_size: 2 cm, periodic: [z]}",
                "refine.skin={near: rod, cell_size: 1 cm}",
                "time.end=3",
            ],
        ),
        # The shell lies in the turning grid, and then in the overlap.
        (0.145, []),
        (0.16, []),
    ],
)
def test_couettes_torque_acts_on_both_cylinders(lbm, outer, settings):
    lbm.run(case=COUETTE, settings=[f"geometry.shell.cylinder.inner_radius={outer}", *settings])
    final = lbm.summary()["final"]
    torque = couette_torque(0.12, outer, 0.02 if outer == 0.3 else 0.01)
    assert final["rod.torque"] == pytest.approx(torque, rel=0.02)
    assert final["shell.moment_z"] == pytest.approx(torque, rel=0.02)
    assert final["rod.shaft_power"] == pytest.approx(5 * final["rod.torque"], rel=1e-5)


def test_couettes_torque_holds_on_a_tilted_axis(lbm):
    """The rod is three parts, of which the middle one is clear of the ends."""

    def piece(start, end, more):
        ends = [[round(height * part / 7, 9) for part in (2, 3, 6)] for height in (start, end)]
        return f"{{cylinder: {{from: {ends[0]}, to: {ends[1]}, {more}"

    turning = "radius: 0.06}, spin: {axis: [2, 3, 6], speed: 5 rad/s}}"
    settings = [
        "domain={min: [-0.18, -0.2, -0.24], max: [0.18, 0.2, 0.24], cell_size: 1 cm}",
        "domain.air_at=[0, 0.08, -0.04]",
        f"geometry={{rod: {piece(-0.06, 0.06, turning)}, foot: {piece(-0.2, -0.06, turning)},"
        f" head: {piece(0.06, 0.2, turning)}, shell: {piece(-0.18, 0.18, 'radius: 0.13}}')}}}",
        "time.end=0.5",
    ]
    lbm.run(case=COUETTE, settings=settings)
    assert lbm.summary()["final"]["rod.torque"] == pytest.approx(couette_torque(0.06, 0.13, 0.12), rel=0.02)


def test_a_sheet_in_the_turning_grid_keeps_its_two_sides_apart(lbm):
    (lbm.folder / "ring.obj").write_text(
        "".join(
            f"v {0.16 * math.cos(n / 20 * math.pi)} {0.16 * math.sin(n / 20 * math.pi)} {z}\n"
            for n in range(40)
            for z in (-1, 1)
        )
        + "".join(
            f"f {2 * n + 1} {2 * n + 2} {(2 * n + 2) % 80 + 2} {(2 * n + 2) % 80 + 1}\n" for n in range(40)
        )
    )
    lbm.run(case=COUETTE, settings=["geometry.shell={file: ring.obj, holes: keep}"])
    y, x = np.meshgrid(*[np.arange(-25.5, 26) / 100] * 2, indexing="ij")
    assert np.linalg.norm(velocity_of(lbm)[0], axis=-1)[np.hypot(x, y) > 0.17].max() < 0.01 * 5 * 0.12


def test_a_round_wall_along_the_seam_takes_about_the_paddles_torque(lbm):
    shell = "geometry.shell={cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 1, inner_radius: 0.15}}"
    lbm.run(case=PADDLE, settings=[shell, "time={end: 20, average_from: 12}", "output.history.every=7 steps"])
    mean = lbm.summary()["mean"]
    assert 0.5 < mean["shell.moment_z"] / mean["paddle.torque"] < 2.5


def test_a_surface_in_the_turning_grid_has_couettes_shear(lbm):
    lbm.run(case=COUETTE, settings=["geometry.shell.cylinder.inner_radius=0.145", "output.surfaces={}"])
    shear = np.linalg.norm(last_of(lbm.results / "surfaces" / "shell.pvd")["wall_shear"], axis=-1)
    exact = couette_torque(0.12, 0.145, 1) / (2 * math.pi * 0.145**2)
    assert shear.mean() == pytest.approx(exact, rel=0.15)


def test_a_hollow_part_holds_no_air(lbm):
    settings = ["geometry.rod.cylinder.inner_radius=0.09", "domain.air_at=[0.2, 0, 0.005]", "time.end=0.05"]
    assert "Sealed pockets" in lbm.run(case=COUETTE, settings=settings).stderr
    ring = math.pi * (0.24**2 - 0.12**2) * 0.01
    assert lbm.table()["mass"][-1] == pytest.approx(DENSITY * ring, rel=0.02)


def test_a_drum_holds_the_air_once_a_part_fills_the_domain_round_it(lbm):
    settings = ["geometry.rod.cylinder.inner_radius=0.09", "domain.air_at=[0, 0, 0.005]", "time.end=0.05"]
    assert "a space that rod seals" in lbm.run(case=COUETTE, settings=settings, code=2).stderr
    lbm.run(case=COUETTE, settings=[*settings, "geometry.shell.cylinder.inner_radius=0.135"])
    assert lbm.table()["mass"][-1] == pytest.approx(DENSITY * math.pi * 0.09**2 * 0.01, rel=0.03)


def test_a_stirred_box_keeps_its_mass_and_its_heat(lbm):
    settings = [
        "heat={gravity: [0, 0, 0]}",
        "scalars={dye: {}}",
        "initial.scalars.dye='x > 0 ? 1 : 0'",
        "boundaries.heater={type: wall, at: paddle, power: 0.5}",
    ]
    lbm.run(case=PADDLE, settings=settings)
    history = lbm.table()
    volume = (0.48**2 - 0.2 * 0.04) * 0.01
    assert np.abs(np.array(history["mass"][500:]) / (DENSITY * volume) - 1).max() < 1e-4
    assert history["dye.mean"][-1] == pytest.approx(0.5, rel=0.002)
    assert min(history["dye.min"]) >= 0 and max(history["dye.max"]) <= 1 + 1e-6
    assert history["paddle.heat_flow"][-1] == pytest.approx(0.5, rel=1e-3)
    rise = 0.5 * history["time"][-1] / (DENSITY * 1006 * volume)
    assert history["temperature.mean"][-1] - 20 == pytest.approx(rise, rel=0.005)


def test_a_round_wall_that_both_grids_have_gives_its_power_once(lbm):
    settings = [
        "geometry.shell.cylinder.inner_radius=0.16",
        "heat={gravity: [0, 0, 0]}",
        "boundaries.shell={type: wall, at: shell, power: 0.5}",
    ]
    lbm.run(case=COUETTE, settings=settings)
    final = lbm.summary()["final"]
    rise = 0.5 * lbm.summary()["time"] / (1006 * final["mass"])
    assert final["temperature.mean"] - 20 == pytest.approx(rise, rel=0.04)
    assert final["shell.heat_flow"] == pytest.approx(0.5, rel=0.04)


def test_outputs_show_the_part_where_it_is_and_the_air_at_rest(lbm):
    settings = ["time={end: 0.15, ramp: 0}", "output.surfaces={}", "output.planes.cut={z: 0.005}"]
    lbm.run(case=PADDLE, settings=settings)
    angle = 6 * lbm.summary()["time"]
    along, across = (
        np.array([math.cos(angle), math.sin(angle), 0]),
        np.array([-math.sin(angle), math.cos(angle), 0]),
    )
    surface = last_of(lbm.results / "surfaces" / "paddle.pvd")
    assert np.abs(surface["points"] @ along).max() == pytest.approx(0.1, rel=1e-3)
    assert np.abs(surface["points"] @ across).max() == pytest.approx(0.02, rel=1e-2)

    plane = last_of(lbm.results / "planes" / "cut.pvd")
    snapshot = fields(series(lbm.results)[-1][1])
    depth = np.minimum(0.1 - np.abs(plane["points"] @ along), 0.02 - np.abs(plane["points"] @ across))
    for solid in (plane["solid"], snapshot["solid"][0].ravel()):
        assert solid[depth > 0.008].all() and not solid[depth < -0.008].any()
    # The air that the paddle pushes ahead moves with it.
    ahead = (np.abs(plane["points"] @ along - 0.06) < 0.01) & (
        np.abs(plane["points"] @ across - 0.03) < 0.005
    )
    assert (snapshot["velocity"][0].reshape(-1, 3)[ahead] @ across).mean() == pytest.approx(
        6 * 0.06, rel=0.25
    )


def test_ranks_and_a_resume_change_no_bit(lbm):
    reference = lbm.reference(case=TWO)
    lbm.run(case=TWO, settings=["time.steps=30"], ranks=4)
    lbm.run("--resume", case=TWO, ranks=3)
    assert_same_results(lbm.results, reference)
    np.testing.assert_equal(fields(lbm.results / "mean.hdf"), fields(reference / "mean.hdf"))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (
            "geometry.post={box: {min: [0.14, -0.01, -1], max: [0.16, 0.01, 1]}}",
            ["part post is in the way", "0.038 m from what paddle sweeps", "0.065 m", "cell_size: 0.005"],
        ),
        ("domain.max.0=0.15", ["the face x_max is in the way"]),
        ("geometry.paddle.spin.axis=[1, 0, 0]", ["is in the way"]),
        (
            "zones.mesh={box: {min: [0.13, -1, -1], max: [0.13, 1, 1]}, porous: {open_area: 0.5}}",
            ["zone mesh"],
        ),
        (
            "geometry.twin={sphere: {center: [0.2, 0, 0], radius: 0.02},"
            " spin: {center: [0.2, 0, 0], axis: [0, 0, 1], speed: 1 rpm}}",
            ["part twin, which turns otherwise"],
        ),
        ("boundaries.jet={type: inlet, at: paddle, flow_rate: 0.001}", ["it can only be a wall"]),
        (
            "boundaries.skin={type: wall, at: paddle, rotation: {axis: [0, 0, 1], speed: 6 rad/s}}",
            ["moves by its `spin` already"],
        ),
        (
            "geometry.twin={box: {min: [-0.02, -0.1, -1], max: [0.02, 0.1, 1]},"
            ' spin: {axis: [0, 0, 1], speed: "(1.1<t<2.5 ? 0 : 6) rad/s"}}',
            ["part twin, which turns otherwise", "spin.center"],
        ),
        ("geometry.paddle.translate=[0, 0, 5]", ["outside the domain"]),
    ],
)
def test_a_part_that_cannot_turn_is_refused_with_the_remedy(lbm, setting, words):
    message = lbm.run(case=PADDLE, settings=[setting], code=2).stderr
    assert [word for word in words if word not in message] == [], message

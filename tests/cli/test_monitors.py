"""Means, planes, surfaces and probes, against flows that are known."""

import h5py
import numpy as np
import pytest
from conftest import fields, last_of, series

# Between the plates, u = 2 z (1 - z), and the shear stress on each is 0.2 Pa.
CHANNEL = """\
fluid: {density: 2, kinematic_viscosity: 0.05}
domain: {min: [0, 0, -0.1], max: [0.25, 0.25, 1.15], cell_size: 0.0625,
         periodic: [x, y], acceleration: [0.2, 0, 0]}
geometry:
  floor: {box: {min: [-1, -1, -1], max: [2, 2, 0]}}
  roof: {box: {min: [-1, -1, 1], max: [2, 2, 2]}}
initial: {velocity: [2*z*(1-z), 0, 0]}
time: {end: 8, average_from: 6}
"""

PULSE = """\
fluid: {kinematic_viscosity: 0.01}
domain: {min: [0, 0, 0], max: [0.4, 0.2, 0.2], cell_size: 0.1}
boundaries:
  wind: {type: inlet, at: x_min, velocity: [1 + 0.2*sin(2*pi*t/5), 0, 0]}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_min, z_max]}
time: {end: 60, average_from: 10}
"""

ROOM = """\
o room
v 0 0 0\nv 1 0 0\nv 1 0.6 0\nv 0 0.6 0\nv 0 0 0.5\nv 1 0 0.5\nv 1 0.6 0.5\nv 0 0.6 0.5
g walls\nf 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 4 3 7 8
g window\nf 1 4 8 5
g door\nf 2 3 7 6
"""


def test_channel_shows_its_profile_shear_and_vorticity(lbm):
    (lbm.folder / "taps.csv").write_text(
        '# measured\nlabel,x,y,z,pressure\n"a, b",0.1,0.1,0.5,7\nout,9,0,0,8\n'
    )
    outputs = "output={planes: {cut: {y: 0.11}}, surfaces: {}, snapshots: {fields: [vorticity, q_criterion]}}"
    probes = "probes={taps: {points: taps.csv}, all: {box: {min: [-1, -1, -1], max: [2, 2, 2]}}}"
    assert "1 of its points outside" in lbm.run(case=CHANNEL, settings=[outputs, probes]).stderr

    plane = last_of(lbm.results / "planes/cut.pvd")
    z = plane["points"][:, 2]
    assert set(plane["points"][:, 1]) == {0.11}
    np.testing.assert_array_equal(plane["solid"], (z < 0) | (z > 1))
    for name in ("velocity", "mean_velocity"):
        np.testing.assert_allclose(plane[name][:, 0], np.maximum(0, 2 * z * (1 - z)), atol=0.006)

    floor = last_of(lbm.results / "surfaces/floor.pvd")
    assert floor["area"].sum(0) == pytest.approx([0, 0, 0.0625], rel=0.1)
    for name in ("wall_shear", "mean_wall_shear"):
        np.testing.assert_allclose(floor[name], [[0.2, 0, 0]] * len(floor[name]), atol=0.012)

    arrays = fields(series(lbm.results)[-1][1])
    z = -0.1 + (np.arange(3, 17) + 0.5) / 16
    np.testing.assert_allclose(arrays["vorticity"][3:17, 0, 0, 1], 2 - 4 * z, atol=0.01)
    assert np.abs(arrays["q_criterion"]).max() < 1e-4

    assert lbm.summary()["mean"]["all.velocity_x"] == pytest.approx(1 / 3, rel=0.02)
    header, inside, outside = (lbm.results / "probes/taps.csv").read_text().splitlines()
    assert header.endswith("rms_speed,rms_pressure,label,given_pressure")
    assert float(inside.split(",")[header.split(",").index("mean_velocity_x")]) == pytest.approx(
        0.5, rel=0.02
    )
    assert inside.endswith(',"a, b",7') and outside == "9,0,0" + "," * 16 + "out,8"


def test_q_criterion_of_a_solid_rotation_is_its_rate_squared(lbm):
    case = "domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.2}\n"
    case += "initial: {velocity: [-3*y, 3*x, 0]}\ntime: {steps: 0}\n"
    lbm.run(case=case, ranks=4, settings=["output.snapshots.fields=[vorticity, q_criterion]"])
    arrays = fields(series(lbm.results)[-1][1])
    np.testing.assert_allclose(arrays["q_criterion"], 9, rtol=1e-4)
    np.testing.assert_allclose(arrays["vorticity"][..., 2], 6, rtol=1e-4)


def test_pulsing_wind_has_the_mean_and_rms_of_its_formula(lbm):
    lbm.run(case=PULSE)
    history, summary, means = lbm.table(), lbm.summary(), fields(lbm.results / "mean.hdf")
    late = np.array(history["time"]) > 10
    wanted = 0.04 * (1 + 0.2 * np.sin(2 * np.pi * np.array(history["time"]) / 5))
    np.testing.assert_allclose(np.array(history["wind.flow_rate"])[late], wanted[late], rtol=1e-5)
    assert abs(summary["mean"]["wind.flow_rate"] - 0.04) < summary["mean_error"]["wind.flow_rate"] < 0.004
    np.testing.assert_allclose(means["velocity"][..., 0], 1, rtol=2e-3)
    np.testing.assert_allclose(means["speed"], 1, rtol=2e-3)
    np.testing.assert_allclose(means["rms_velocity"][..., 0], 0.2 / np.sqrt(2), rtol=0.01)


def test_means_do_not_alias_with_a_sparse_history(lbm):
    lbm.run(
        case=PULSE, settings=["output.history.every=5 s", "boundaries.wind.velocity.0=1 + 0.2*cos(2*pi*t/5)"]
    )
    assert lbm.table()["wind.flow_rate"][-2] == pytest.approx(0.048, rel=1e-3)
    assert lbm.summary()["mean"]["wind.flow_rate"] == pytest.approx(0.04, rel=2e-3)


def test_surface_pressure_and_shear_converge_to_the_force(lbm):
    settings = ["domain.max.0=0.8", "time={end: 0.6}", "fluid.kinematic_viscosity=0.01", "output.surfaces={}"]
    errors = []
    for cell_size in ("2 cm", "1 cm"):
        lbm.run("--overwrite", settings=[*settings, f"domain.cell_size={cell_size}"])
        ball = last_of(lbm.results / "surfaces/ball.pvd")
        size = np.linalg.norm(ball["area"], axis=1)
        assert size.sum() == pytest.approx(4 * np.pi * 0.1**2, rel=0.01)
        force = size @ ball["wall_shear"] - ball["pressure"] @ ball["area"]
        errors.append(abs(force[0] / lbm.summary()["final"]["ball.force_x"] - 1))
    assert errors[1] < min(0.1, 0.6 * errors[0])


def test_run_stops_once_its_mean_is_known(lbm):
    settings = ["time={end: 100, average_from: 3, stop_when: {steady: ball.cd, tolerance: 0.001}}"]
    assert "is known to within 0.1%" in lbm.run(settings=settings).stdout
    summary = lbm.summary()
    assert summary["status"] == "finished" and 3 < summary["time"] < 20
    assert summary["mean_error"]["ball.cd"] < 0.001 * summary["mean"]["ball.cd"]
    assert "Nothing is left to do" in lbm.run("--resume", settings=settings).stdout


def test_named_solids_in_map_coordinates_take_boundaries(lbm):
    def far(line):
        kind, *words = line.split()
        return f"v {691000 + float(words[0])} {5334000 + float(words[1])} {words[2]}" if kind == "v" else line

    (lbm.folder / "room.obj").write_text("\n".join(map(far, ROOM.splitlines())))
    case = """\
fluid: {kinematic_viscosity: 0.01}
domain: {min: [690999.87, 5333999.9, -0.1], max: [691001.17, 5334000.7, 0.6], cell_size: 0.05,
         air_at: [691000.5, 5334000.3, 0.2]}
geometry: {room: {file: room.obj}}
boundaries:
  draught: {type: inlet, at: room/window, velocity: [1, 0, 0]}
  exit: {type: outlet, at: room/door, pressure: 0.2}
  room: {type: wall, at: room}
time: {end: 4}
"""
    lbm.run(case=case)
    final = lbm.summary()["final"]
    assert final["draught.flow_rate"] == pytest.approx(0.3, rel=1e-3)
    assert final["exit.flow_rate"] == pytest.approx(-0.3, rel=5e-3)
    assert final["exit.pressure"] == pytest.approx(0.2, rel=0.02)
    assert list(final).count("room.force_x") == 1


def test_all_of_it_is_the_same_across_ranks_and_a_resume(lbm):
    settings = [
        "solver.layout=compact",
        "boundaries.wind.velocity=[1 + 0.3*sin(20*t + 9*y), 0, 0.1*t]",
        "boundaries.exit={type: opening, at: x_max}",
        "boundaries.exit.within={sphere: {center: [1.2, 0.25, 0.2], radius: 0.22}}",
        "boundaries.exit.pressure=0.1*t",
        "boundaries.ball={type: wall, at: ball}",
        "boundaries.ball.rotation={center: [0.4, 0.25, 0.2], axis: [0, 0, 1], speed: (60*t) rpm}",
        "boundaries.vent={type: inlet, at: z_min, velocity: [0, 0, 0.3]}",
        "boundaries.vent.within={box: {min: [0.63, 0.11, 0], max: [0.87, 0.33, 0]}}",
        "probes={rod: {line: {from: [0, 0, 0], to: [1.2, 0.5, 0.4], points: 30}}}",
        "probes.zone={sphere: {center: [0.6, 0.25, 0.2], radius: 0.2}}",
        "output={history: {every: 2 steps}, surfaces: {}, checkpoints: {every: end}}",
        "output.planes.mid={z: 0.2, every: 50 steps}",
        "output.snapshots.fields=[vorticity]",
        "time={steps: 150, step: 1 ms, average_from: 0.03}",
    ]
    lbm.run(ranks=4, settings=[*settings, "time.steps=77"])
    assert (
        "average_from is new"
        in lbm.run("--resume", code=2, settings=[*settings, "time.average_from=0.05"]).stderr
    )
    lbm.run("--resume", ranks=3, settings=settings)
    resumed = lbm.summary()
    expected = lbm.reference(settings=settings)
    for name in (
        "history.csv",
        "probes/rod.csv",
        "planes/mid/step_000000150.vti",
        "surfaces/ball/step_000000150.vtp",
    ):
        assert (lbm.results / name).read_bytes() == (expected / name).read_bytes(), name
    for name in ("mean.hdf", "flow/step_000000150.hdf"):
        np.testing.assert_equal(fields(lbm.results / name), fields(expected / name))
    lbm.results = expected
    assert [resumed[key] for key in ("mean", "mean_error")] == [
        lbm.summary()[key] for key in ("mean", "mean_error")
    ]


def test_averaging_may_begin_with_a_resume(lbm):
    settings = ["output.checkpoints.every=end", "time={steps: 60, step: 1 ms, average_from: 0.02}"]
    lbm.run(settings=[settings[0], "time={steps: 20, step: 1 ms}"])
    lbm.run("--resume", settings=settings)
    with h5py.File(lbm.results / "mean.hdf") as file:
        assert file["lbm"].attrs["step"] == 60
    np.testing.assert_equal(
        fields(lbm.results / "mean.hdf"), fields(lbm.reference(settings=settings) / "mean.hdf")
    )

"""Grey radiation, the sun and the mean radiant temperature, against theory."""

import math

import pytest

SIGMA = 5.670374e-8

# The air all but insulates.
BOX = """\
fluid: {kinematic_viscosity: 1.0e-3, prandtl: 1.0e+5}
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 6.25 cm}
heat: {gravity: [0, 0, 0], radiation: true}
time: {steps: 48, step: 0.1}
output: {snapshots: none, checkpoints: none}
"""
FACES = ["x_min", "x_max", "y_min", "y_max", "z_min", "z_max"]


def power(celsius):
    return SIGMA * (celsius + 273.15) ** 4


def wall(name, at, temperature=None, emissivity=1):
    held = "" if temperature is None else f", temperature: {temperature} degC"
    return f"boundaries.{name}={{type: wall, at: {at}, emissivity: {emissivity}{held}}}"


def final(lbm, *settings):
    lbm.run("--overwrite", case=BOX, settings=settings)
    summary = lbm.summary()
    assert abs(summary["balances"]["heat"]["imbalance"]) < 1e-3
    return summary["final"]


@pytest.mark.parametrize(
    "refinement", [[], ["refine.r={box: {min: [0, 0, 0], max: [0.4, 0.5, 0.3]}, cell_size: 4 cm}"]]
)
def test_the_faces_of_a_cube_have_their_view_factors(lbm, refinement):
    walls = [wall(f"at_{face}", face, 80 if face == "z_min" else 20) for face in FACES]
    row = final(lbm, *walls, *refinement)
    sent = power(80) - power(20)
    assert row["at_z_min.radiation"] == pytest.approx(-sent, rel=0.002)
    assert row["at_z_max.radiation"] == pytest.approx(0.19982 * sent, rel=0.01)
    for side in FACES[:4]:
        assert row[f"at_{side}.radiation"] == pytest.approx(0.20004 * sent, rel=0.01)


@pytest.mark.parametrize("angle", [0, 37])
def test_two_discs_have_their_view_factor_at_any_angle(lbm, angle):
    turn = f"rotate: {{axis: [1, 2, 3], angle: {angle} deg, about: [0.5, 0.5, 0.5]}}"
    discs = [
        f"geometry.{name}={{cylinder: {{from: [{a}, 0.5, 0.5], to: [{b}, 0.5, 0.5], radius: 0.3}}, {turn}}}"
        for name, a, b in (("first", 0.3, 0.35), ("second", 0.65, 0.7))
    ]
    row = final(lbm, *discs, wall("hot", "first", 80), wall("cold", "second", 20), wall("box", FACES, 20))
    s = 2 + (0.3 / 0.3) ** -2
    factor = (s - math.sqrt(s * s - 4)) / 2
    assert row["cold.radiation"] == pytest.approx(math.pi * 0.09 * factor * (power(80) - power(20)), rel=0.02)


def test_a_sheet_casts_a_shadow(lbm):
    row = final(
        lbm,
        "geometry.screen={box: {min: [0.47, 0, 0], max: [0.47, 1, 1]}}",
        wall("hot", "x_min", 80),
        wall("cold", "x_max", 20),
        wall("screen", "screen", 20),
        wall("sides", FACES[2:], 20),
    )
    assert abs(row["cold.radiation"]) < 1e-4 * abs(row["hot.radiation"])


@pytest.mark.parametrize(("inner", "outer"), [(0.8, 0.4), (0.05, 0.1)])
def test_grey_spheres_trade_what_theory_says(lbm, inner, outer):
    row = final(
        lbm,
        "geometry.ball={sphere: {center: [0.5, 0.5, 0.5], radius: 0.25}}",
        "geometry.shell={sphere: {center: [0.5, 0.5, 0.5], radius: 0.48}}",
        "domain.air_at=[0.5, 0.5, 0.87]",
        wall("ball", "ball", 80, inner),
        wall("shell", "shell", 20, outer),
    )
    resistance = 1 / inner + (0.25 / 0.48) ** 2 * (1 / outer - 1)
    expected = 4 * math.pi * 0.25**2 * (power(80) - power(20)) / resistance
    assert row["shell.radiation"] == pytest.approx(expected, rel=0.01)
    assert row["ball.radiation"] == pytest.approx(-row["shell.radiation"])


@pytest.mark.parametrize(
    "sides",
    [
        ["domain.periodic=[y, z]"],
        ["boundaries.sides={type: slip, at: [y_min, y_max, z_min, z_max]}"],
        ["domain.periodic=[y, z]", "domain.max=[1, 1, 0.0625]"],
    ],
)
def test_a_shield_between_endless_plates_settles_between_them(lbm, sides):
    row = final(
        lbm,
        *sides,
        "geometry.shield={box: {min: [0.47, -1, -1], max: [0.47, 2, 2]}, material: steel, thickness: 1 mm}",
        "heat.solids=steady",
        wall("hot", "x_min", 80, 0.8),
        wall("cold", "x_max", 20, 0.6),
        "time.steps=1000",
    )
    first, second = 1 / 0.8 + 1 / 0.3 - 1, 1 / 0.3 + 1 / 0.6 - 1
    flux = (power(80) - power(20)) / (first + second)
    area = 0.0625 if len(sides) == 2 else 1
    assert row["cold.radiation"] == pytest.approx(area * flux, rel=0.005)
    assert power(row["shield.temperature"]) == pytest.approx(power(20) + flux * second, rel=0.002)


def test_walls_without_heat_give_back_what_they_get(lbm):
    """Hottel's factor between the ends of a cube with such sides is 0.53."""
    row = final(
        lbm, wall("hot", "x_min", 80), wall("cold", "x_max", 20), wall("sides", FACES[2:]), "time.steps=2400"
    )
    assert row["cold.radiation"] / (power(80) - power(20)) == pytest.approx(0.53, rel=0.02)
    assert abs(row["sides.radiation"]) < 1e-3 * row["cold.radiation"]


def test_a_heater_radiates_its_power(lbm):
    row = final(
        lbm,
        "geometry.heater={sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}}",
        "boundaries.heater={type: wall, at: heater, power: 100, emissivity: 0.5}",
        wall("box", FACES, 20),
        "time.steps=600",
    )
    flux = 100 / (4 * math.pi * 0.04)
    assert power(row["heater.surface_temperature"]) - power(20) == pytest.approx(flux / 0.5, rel=0.01)


SUN = "heat.sun={direction: [0.2, 1, -1.5], irradiance: 600}"
OPENING = "within: {box: {min: [0.2, -1, 0.33], max: [0.6, 0.3, 0.7]}}"
SUNLIGHT = 600 * 0.4 * 0.37 / math.hypot(0.2, 1, 1.5)


@pytest.mark.parametrize("hollow", [False, True])
def test_the_sun_falls_through_a_window_onto_the_floor(lbm, hollow):
    room = [
        "geometry.room={box: {min: [0.03, 0.11, 0.04], max: [0.97, 0.97, 0.97]}}",
        "domain.air_at=[0.5, 0.5, 0.5]",
        wall("rest", "room", 20),
        "boundaries.floor={type: wall, at: room, emissivity: 1, temperature: 20 degC}",
        "boundaries.floor.within={box: {min: [0, 0, 0], max: [1, 1, 0.05]}}",
    ]
    faces = [wall("rest", FACES[:4] + FACES[5:], 20), wall("floor", "z_min", 20)]
    at = "room" if hollow else "y_min"
    window = f"{{type: wall, at: {at}, {OPENING}, transmittance: 0.6, temperature: 20 degC, emissivity: 1}}"
    row = final(lbm, SUN, *(room if hollow else faces), f"boundaries.window={window}")
    assert row["floor.radiation"] == pytest.approx(0.6 * SUNLIGHT, rel=0.01)
    assert abs(row["rest.radiation"]) < 1e-3


def test_a_ball_outdoors_takes_the_sun_on_its_outline(lbm):
    row = final(
        lbm,
        SUN,
        f"boundaries.outside={{type: opening, at: {FACES}}}",
        "geometry.ball={sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}}",
        wall("ball", "ball", 20, 0.7),
    )
    assert row["ball.radiation"] == pytest.approx(0.7 * 600 * math.pi * 0.04, rel=0.01)


def test_a_sun_that_reaches_nothing_is_warned_of(lbm):
    final(lbm, SUN)
    assert "The sun reaches no surface" in lbm.summary()["warnings"][0]


def test_comfort_feels_a_warm_wall_and_the_sun(lbm):
    spots = {"middle": (0.5, 0.5, 0.5), "in_beam": (0.44, 0.125, 0.31)}
    settings = [
        "comfort={}",
        "time.average_from=0",
        *(f"probes.{name}={{sphere: {{center: {list(at)}, radius: 0.06}}}}" for name, at in spots.items()),
        wall("rest", FACES[1:], 20),
    ]
    final(lbm, *settings, wall("warm", "x_min", 60))
    warm = lbm.summary()["mean"]
    assert power(warm["middle.radiant_temperature"]) - power(20) == pytest.approx(
        (power(60) - power(20)) / 6, rel=0.03
    )

    final(
        lbm,
        *settings,
        wall("warm", "x_min", 60),
        f"comfort.radiant_temperature={warm['middle.radiant_temperature']} degC",
    )
    assert lbm.summary()["mean"]["middle.pmv"] == pytest.approx(warm["middle.pmv"], abs=0.002)

    window = (
        f"boundaries.window={{type: wall, at: y_min, {OPENING}, transmittance: 0.6, temperature: 20 degC}}"
    )
    final(lbm, *settings, wall("warm", "x_min", 20), SUN, window)
    sunny = lbm.summary()["mean"]
    assert sunny["middle.radiant_temperature"] == pytest.approx(20, abs=0.01)
    assert power(sunny["in_beam.radiant_temperature"]) - power(20) == pytest.approx(
        0.25 * 0.7 / 0.97 * 0.6 * 600, rel=0.01
    )

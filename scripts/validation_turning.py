"""What parts that spin are held to."""

import math
from collections.abc import Iterator

from validation_results import Finding, Results, approach, numbers, within

DENSITY = 1.204
SPEED = 2400 * math.tau / 60

# Lines along the radius, at x = 50 mm behind the hub. The duct up to there is a wall of its own.
SPOKES = 12
RINGS = 50
SURVEY = [
    "boundaries.shroud={type: wall, at: duct, within: {box: {min: [-1, -1, -1], max: [0.05, 1, 1]}}}",
    *(
        f"probes.spoke_{n}.line={{points: {RINGS}, from: [0.05, {0.001 * cosine}, {0.001 * sine}],"
        f" to: [0.05, {0.099 * cosine}, {0.099 * sine}]}}"
        for n in range(SPOKES)
        for cosine, sine in [
            (math.cos(math.tau * (n + 0.3) / SPOKES), math.sin(math.tau * (n + 0.3) / SPOKES))
        ]
    ),
]
FANS = [
    [],
    ["geometry.fan.spin.speed=1200 rpm", "time={end: 0.8, average_from: 0.5}"],
    ["domain.cell_size=2 mm", *SURVEY],
]


def swirl_flux(results: Results) -> float:
    """The angular momentum that the air carries through the survey in a second."""
    total = 0.0
    for n in range(SPOKES):
        rows = results.probe_rows(f"spoke_{n}")
        columns = ("y", "z", *(f"mean_velocity_{axis}" for axis in "xyz"))
        for y, z, u, v, w in zip(*(numbers(rows, name) for name in columns), strict=True):
            total += DENSITY * u * (y * w - z * v) * math.hypot(y, z) * (0.1 / RINGS) * (math.tau / SPOKES)
    return total


def axial_fan(coarse: Results, slow: Results, fine: Results) -> Iterator[Finding]:
    flow, power = coarse.mean("room.flow_rate"), coarse.mean("fan.shaft_power")
    yield within("flow, against 2 mm", flow, fine.mean("room.flow_rate"), 7)
    yield within("flow at half the speed", slow.mean("room.flow_rate"), flow / 2, 3)
    yield within("power at half the speed", slow.mean("fan.shaft_power"), power / 8, 3)
    # Euler's equation: the work on the air is the speed times the angular momentum that it takes up.
    taken_up = SPEED * (swirl_flux(fine) + fine.mean("shroud.moment_x"))
    yield within("shaft power, against Euler's", fine.mean("fan.shaft_power"), taken_up, 5)
    yield approach(coarse, "room.flow_rate", fine.mean("room.flow_rate"))


def rushton(results: Results) -> Iterator[Finding]:
    yield within("power number", results.mean("power_number"), 5.25, 15)
    yield approach(results, "power_number", 5.25)

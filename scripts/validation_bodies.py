"""What cars, a wing, a bar and a propeller in a stream are held to."""

import cmath
import json
import math
from collections.abc import Iterator
from pathlib import Path

from validation_results import (
    Check,
    Curve,
    Finding,
    Plot,
    Results,
    approach,
    between,
    numbers,
    traverse,
    within,
)

# Ladson (1988), tripped with grit 80: the incidence in degrees, cl and cd.
POLAR = [(0.0, 0.0, 0.00809), (4.04, 0.4316, 0.00823), (10.12, 1.0707, 0.01201)]
WINGS = [[f"geometry.wing.rotate.angle={angle} deg"] for angle, _, _ in POLAR]

# Brandt and Selig (2011), between their points: the advance ratio, and the coefficients of thrust and power.
PERFORMANCE = [(0.2, 0.0834, 0.0389), (0.3, 0.0644, 0.0355), (0.4, 0.0452, 0.0292)]
TURNS, DIAMETER = 90, 0.254
ADVANCES = [[f"boundaries.wind.velocity.0={ratio * TURNS * DIAMETER}"] for ratio, _, _ in PERFORMANCE]
PROPELLER_FILES = {
    "zones.propeller.rotor.sections": "propeller_apc10x5_blade.csv",
    "zones.propeller.rotor.polar": "naca4412_polar_re50000.csv",
}

MODELS = Path(__file__).resolve().parent.parent / "configs" / "models"
SLANTS = [[f"geometry.body.file={json.dumps(str(MODELS / f'ahmed_{slant}.stl'))}"] for slant in (25, 35)]

DRIVAER_FILES = {
    "geometry.body.file": "drivaer/body.obj.gz",
    "geometry.front.file": "drivaer/frontWheels.obj.gz",
    "geometry.rear.file": "drivaer/rearWheels.obj.gz",
}


def wing(*runs: Results) -> Iterator[Finding]:
    angles, lifts, drags = map(list, zip(*POLAR, strict=True))
    for results, (angle, lift, drag) in zip(runs, POLAR, strict=True):
        yield Check(f"cl at {angle} deg", results.mean("wing.cl"), lift, 0.05)
        yield within(f"cd at {angle} deg", results.mean("wing.cd"), drag, 30)
    for name, measured in (("cl", lifts), ("cd", drags)):
        ours = Curve("lbm", angles, [results.mean(f"wing.{name}") for results in runs])
        yield Plot("incidence, deg", name, [ours, Curve("measured", angles, measured, True)])


def square_cylinder(results: Results) -> Iterator[Finding]:
    """Lyn, Einav, Rodi and Park (1995). The side and the speed are one, so St is the lift's frequency."""
    rows = zip(results.history("time"), results.history("bar.cl"), strict=True)
    lifts = [row for row in rows if row[0] >= results.summary()["average_from"]]
    frequencies = [n / 1000 for n in range(50, 300)]
    swings = [
        2 * abs(sum(lift * cmath.exp(2j * math.pi * frequency * time) for time, lift in lifts)) / len(lifts)
        for frequency in frequencies
    ]
    yield between("cd", results.mean("bar.cd"), 2, 2.25)
    yield within("Strouhal number", frequencies[swings.index(max(swings))], 0.132, 5)
    yield approach(results, "bar.cd", 2.1)
    yield Plot(
        "St", "amplitude of cl", [Curve("lbm", frequencies, swings), Curve("measured", [0.132], [0], True)]
    )


def ahmed(shallow: Results, steep: Results) -> Iterator[Finding]:
    """The drags span those of Ahmed, Ramm and Faltin (1984) and later tests. The speeds are Lienhart's."""
    yield between("cd at 25 deg", shallow.mean("body.cd"), 0.27, 0.33)
    yield between("cd at 35 deg", steep.mean("body.cd"), 0.23, shallow.mean("body.cd"))
    # Air that has left the slant hardly moves over it: 5 mm above its middle, it was measured at -2.5 m/s.
    yield between("U over the slant at 35 deg", steep.mean("over_slant.velocity_x"), -10, 4)
    for slant, results in ((25, shallow), (35, steep)):
        rows = [row for row in results.probe_rows(f"at_{slant}") if row["mean_velocity_x"]]
        error = math.dist(numbers(rows, "mean_velocity_x"), numbers(rows, "U")) / math.sqrt(len(rows))
        yield between(f"rms error of U at {slant} deg", error / 40, 0, 0.15)
        for x in (-0.163, -0.083, 0.038, 0.188):
            line = [row for row in rows if abs(float(row["x"]) - x) < 0.0015]
            yield traverse(line, "z", f"{slant} deg, x = {x} m")


def drivaer(results: Results) -> Iterator[Finding]:
    """Wind tunnels give 0.24 to 0.28, by the underbody."""
    yield between("cd", results.mean("cd"), 0.23, 0.3)
    yield approach(results, "cd", 0.26)


def propeller(*runs: Results) -> Iterator[Finding]:
    ratios, thrusts, powers = map(list, zip(*PERFORMANCE, strict=True))
    force = 1.204 * TURNS**2 * DIAMETER**4
    for name, column, scale, measured, percent in (
        ("CT", "thrust", force, thrusts, 12),
        ("CP", "shaft_power", force * TURNS * DIAMETER, powers, 15),
    ):
        found = [results.mean(f"propeller.{column}") / scale for results in runs]
        for ratio, ours, theirs in zip(ratios, found, measured, strict=True):
            yield within(f"{name} at J = {ratio}", ours, theirs, percent)
        yield Plot("J", name, [Curve("lbm", ratios, found), Curve("measured", ratios, measured, True)])

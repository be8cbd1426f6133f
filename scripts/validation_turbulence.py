"""What the turbulent validation cases are held to."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from validation_results import (
    Check,
    Curve,
    Finding,
    Plot,
    Results,
    Rows,
    approach,
    between,
    interpolate,
    numbers,
    traverse,
    within,
)


def largest(values: list[float]) -> float:
    """In size. A point without a value wins, so that it fails its check."""
    return max(values, key=lambda value: math.inf if math.isnan(value) else abs(value))


def channel(bulk_speed: float, table_name: str) -> Callable[[Results], Iterator[Finding]]:
    """Hoyas and Jimenez (2006); Lee and Moser (2015). The friction speed is 0.05 m/s."""

    def check(results: Results) -> Iterator[Finding]:
        yield within("bulk speed, m/s", results.mean("all.velocity_x"), bulk_speed, 3)
        swirl = results.probe("column", "rms_velocity_z")
        yield within("largest rms of w, m/s", largest(swirl), 0.055, 30)
        yield approach(results, "all.velocity_x", bulk_speed)
        heights, table = results.probe("column", "z"), results.published(table_name)
        means = [Curve("lbm", heights, results.probe("column", "mean_velocity_x"))]
        if table:
            means.append(Curve("DNS", table["y_over_h"], [0.05 * u for u in table["U_plus"]], True))
        yield Plot("z, m", "U, m/s", means)

    return check


def pipe(results: Results) -> Iterator[Finding]:
    """Prandtl's law at Re 1e5. Both cases drive the air with 2 a D = 0.018 m2/s2, which is f U^2."""
    speed = math.hypot(results.mean("all.velocity_x"), results.mean("all.velocity_y"))
    yield within("friction factor", 0.018 / speed**2, 0.018, 10)
    yield approach(results, "all.speed", 1)


def grid(results: Results) -> Iterator[Finding]:
    for axis in "xyz":
        values = results.probe("across", f"rms_velocity_{axis}")
        yield within(f"intensity along {axis}", math.hypot(*values) / math.sqrt(len(values)) / 5, 0.1, 20)


def rough_ground(results: Results) -> Iterator[Finding]:
    heights, speeds = results.probe("site", "z"), results.probe("site", "mean_velocity_x")
    given = [5 * math.log1p(z / 0.1) / math.log1p(100) for z in heights]
    changes = [speed / inlet - 1 for speed, inlet in zip(speeds[2:], given[2:], strict=True)]
    yield Check("largest change of the profile", largest(changes), 0, 0.05)
    yield Plot("U, m/s", "z, m", [Curve("lbm", speeds, heights), Curve("inlet", given, heights, True)])


def flat_plate(results: Results) -> Iterator[Finding]:
    """Wieghardt and Tillmann (1951), as Coles evaluated them. Each strip is 0.4 m long and 0.12 m wide."""
    places = [0.487, 1.087, 1.987, 2.887, 3.787, 4.687]
    measured = [0.00345, 0.00308, 0.00278, 0.00260, 0.00253, 0.00246]
    found = [results.mean(f"strip_{n}.force_x") / (0.602 * 33**2 * 0.4 * 0.12) for n in range(len(places))]
    for x, ours, theirs in zip(places, found, measured, strict=True):
        yield within(f"cf at {x} m", ours, theirs, 10)
    yield Plot("x, m", "cf", [Curve("lbm", places, found), Curve("measured", places, measured, True)])


def impinging_jet(results: Results) -> Iterator[Finding]:
    """Baughn and Shimizu (1989). Lengths are in the pipe's diameters, and the plate is 10 K warmer."""
    radii = [0, 0.63, 0.89, 1.11, 1.48, 1.97, 2.39, 3.17, 4.06]
    measured = [139.8, 135.2, 117.5, 102.8, 94.4, 105.8, 102.4, 83.1, 64.2]
    conducted = 1.204 * 1006 * 1.516e-5 / 0.71 * 10 * 0.0265
    middles, found = [], []
    for n, (inner, outer) in enumerate(pairwise([0, 0.5, 1, 1.5, 2, 3, 4])):
        middles.append((inner + outer) / 2)
        found.append(results.mean(f"ring_{n}.heat_flow") / (conducted * math.pi * (outer**2 - inner**2)))
        yield within(f"Nu at {middles[-1]} D", found[-1], interpolate(radii, measured, middles[-1]), 25)
    yield Plot("r/D", "Nu", [Curve("lbm", middles, found), Curve("measured", radii, measured, True)])


def hit_rate(rows: Rows, reference_speed: float, least: float) -> Check:
    pairs = zip(numbers(rows, "mean_velocity_x"), numbers(rows, "U"), strict=True)
    hits = [abs(ours - theirs) <= max(0.25 * abs(theirs), 0.05 * reference_speed) for ours, theirs in pairs]
    return between("hit rate", sum(hits) / len(hits), least, 1)


def annex20_room(results: Results) -> Iterator[Finding]:
    """Nielsen (1990)."""
    rows = results.probe_rows("measured")
    yield hit_rate(rows, 0.455, 2 / 3)
    for name in ("x1H", "x2H"):
        line = [row for row in rows if row["line"] == name]
        yield within(
            f"the jet's peak at {name}, m/s",
            largest(numbers(line, "mean_velocity_x")),
            max(numbers(line, "U")),
            8,
        )
    for name in dict.fromkeys(row["line"] for row in rows):
        line = [row for row in rows if row["line"] == name]
        yield traverse(line, "z" if len(set(numbers(line, "x"))) == 1 else "x", name)


def aij_building(results: Results) -> Iterator[Finding]:
    """Meng and Hibi (1998)."""
    rows = results.probe_rows("measured")
    yield hit_rate(rows, 4.491, 0.85)
    low = [row for row in rows if row["plane"] == "z0.125b"]
    measured = numbers(low, "U")
    error = math.dist(numbers(low, "mean_velocity_x"), measured) / math.hypot(*measured)
    yield between("rms error near the ground", error, 0, 0.15)
    for plane in dict.fromkeys(row["plane"] for row in rows):
        for x in (-0.06, 0, 0.1, 0.26):
            line = [row for row in rows if row["plane"] == plane and float(row["x"]) == x]
            yield traverse(line, "z" if plane == "y0" else "y", f"{plane}, x = {x} m")

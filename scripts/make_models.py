#!/usr/bin/env python3
"""Writes the STL files in configs/models, in millimetres, with x downwind and z up."""

import math
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]


def loft(section: Callable[[float, float], Point], stations: int, around: int) -> Iterator[Triangle]:
    """A closed skin through the rings section(s, angle), for s from 0 to 1."""
    rings = [
        [section(i / stations, 2 * math.pi * j / around) for j in range(around)] for i in range(stations + 1)
    ]
    for ring, following in zip(rings, rings[1:], strict=False):
        for j in range(around):
            yield ring[j - 1], ring[j], following[j]
            yield ring[j - 1], following[j], following[j - 1]
    for ring in (rings[0][::-1], rings[-1]):
        x, y, z = (sum(values) / around for values in zip(*ring, strict=True))
        for j in range(around):
            yield ring[j - 1], ring[j], (x, y, z)


def blend(knots: list[tuple[float, float]], x: float) -> float:
    """Passes through the knots, level at each."""
    for (x0, y0), (x1, y1) in zip(knots, knots[1:], strict=False):
        if x <= x1:
            return y0 + (y1 - y0) * (1 - math.cos(math.pi * (x - x0) / (x1 - x0))) / 2
    return knots[-1][1]


def squared(value: float) -> float:
    """Turns the sine and cosine of a circle into those of a rounded rectangle."""
    return math.copysign(math.sqrt(abs(value)), value) if abs(value) > 1e-9 else 0.0


def car() -> Iterator[Triangle]:
    """A hatchback of 4.2 x 1.8 x 1.45 m, with its nose at x = 0 and its wheels on z = 0."""

    def body(s: float, angle: float) -> Point:
        x = 2100 * (1 - math.cos(math.pi * s))
        top = blend([(0, 760), (1000, 940), (2150, 1450), (3000, 1420), (4200, 980)], x)
        bottom = 260
        rounding = 0.7 + 0.3 * math.sqrt(1 - (1 - min(1.0, x / 500, (4200 - x) / 250)) ** 2)
        z = (top + bottom) / 2 + rounding * (top - bottom) / 2 * squared(math.sin(angle))
        tumblehome = 1 - 0.2 * max(0.0, z - 900) / 550
        return x, 880 * rounding * tumblehome * squared(math.cos(angle)), z

    def wheel(x: float, y: float) -> Iterator[Triangle]:
        return loft(lambda s, a: (x + 330 * math.sin(a), y + 240 * (s - 0.5), 320 + 330 * math.cos(a)), 1, 32)

    yield from loft(body, 40, 32)
    for axle in (800, 3400):
        for side in (-780, 780):
            yield from wheel(axle, side)


def naca_section(angle: float) -> tuple[float, float]:
    """Round a symmetric four-digit section of unit chord and thickness, from its closed trailing edge."""
    c = (1 + math.cos(angle)) / 2
    shape = 0.2969 * math.sqrt(c) - 0.126 * c - 0.3516 * c**2 + 0.2843 * c**3 - 0.1036 * c**4
    return c, -math.copysign(5 * shape, math.sin(angle))


def naca0012() -> Iterator[Triangle]:
    """1 m in chord and 2 m in span, with its nose on the y axis."""

    def section(s: float, angle: float) -> Point:
        x, z = naca_section(angle)
        return 1000 * x, 2000 * s - 1000, 120 * z

    return loft(section, 1, 400)


def flying_wing() -> Iterator[Triangle]:
    """1.5 m long and 2.3 m in span, with symmetric four-digit NACA sections and its nose at the origin."""

    def section(s: float, angle: float) -> Point:
        y = 1150 * (2 * s - 1)
        chord = blend([(0, 1500), (520, 480), (1150, 200)], abs(y))
        leading_edge = 1.05 * (math.hypot(y, 90) - 90)
        thickness = blend([(0, 0.2), (520, 0.12)], abs(y))
        x, z = naca_section(angle)
        return leading_edge + chord * x, y, thickness * chord * z

    return loft(section, 46, 48)


def ball() -> Iterator[Triangle]:
    """200 mm across, about the origin."""

    def ring(s: float, angle: float) -> Point:
        polar = math.pi * (0.5 + 38 * s) / 39
        radius = 100 * math.sin(polar)
        return -100 * math.cos(polar), radius * math.cos(angle), radius * math.sin(angle)

    return loft(ring, 38, 72)


def ahmed_hull(degrees: float) -> Iterator[Triangle]:
    """Ahmed, Ramm and Faltin (1984), with that slant. Its tail is at x = 0, and its floor at z = 50."""
    slant = math.radians(degrees)
    # Each station has its x, how far the nose draws it in, and how far the slant lowers its top.
    stations = [
        (-944 - 100 * math.cos(a), 100 - 100 * math.sin(a), 0.0)
        for a in (math.pi * i / 64 for i in range(33))
    ]
    stations += [(-222 * math.cos(slant), 0, 0), (0, 0, 222 * math.sin(slant))]

    def section(s: float, angle: float) -> Point:
        x, inset, drop = stations[round(s * (len(stations) - 1))]
        side, is_top = math.copysign(1, math.cos(angle + 0.1)), math.sin(angle + 0.1) > 0
        return x, side * (194.5 - inset), 338 - inset - drop if is_top else 50 + inset

    return loft(section, len(stations) - 1, 4)


def ahmed_body() -> Iterator[Triangle]:
    """At 25 degrees, on its stilts."""

    def stilt(x: float, y: float) -> Iterator[Triangle]:
        return loft(lambda s, a: (x + 15 * math.cos(a), y + 15 * math.sin(a), 70 * s - 10), 1, 32)

    yield from ahmed_hull(25)
    for x in (-842, -372):
        for y in (-163.5, 163.5):
            yield from stilt(x, y)


def prism(outline: list[tuple[float, float]], bottom: float, top: float) -> Iterator[Triangle]:
    """Along z. Its outline need not be convex if its ends lie outside the air."""
    count = len(outline)
    return loft(lambda s, a: (*outline[round(a * count / math.tau)], bottom + s * (top - bottom)), 1, count)


def polar(radius: float, angle: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)


def disc(radius: float, bottom: float, top: float) -> Iterator[Triangle]:
    return prism([polar(radius, math.tau * i / 64) for i in range(64)], bottom, top)


def axial_fan() -> Iterator[Triangle]:
    """Six cambered blades of 194 mm on a hub of 80. Turning right-handed about x, it blows along x."""

    def hub(s: float, angle: float) -> Point:
        x = -65 + 90 * s**2
        return x, *polar(40 * math.sqrt(1 - min(0.0, (x + 25) / 40.1) ** 2), angle)

    def blade(first: float) -> Iterator[Triangle]:
        def section(s: float, angle: float) -> Point:
            radius = 36 + 61 * s
            pitch = math.atan(44 / radius)
            along = math.cos(angle)
            ahead = 25 * along
            across = -3 * (1 - along**2) + 1.6 * math.sin(angle)
            x = -ahead * math.sin(pitch) + across * math.cos(pitch)
            return x, *polar(radius, first + (ahead * math.cos(pitch) + across * math.sin(pitch)) / radius)

        return loft(section, 8, 24)

    yield from loft(hub, 12, 48)
    for number in range(6):
        yield from blade(math.tau * number / 6)


def impeller() -> Iterator[Triangle]:
    """Nine blades of 160 mm on a plate, curved backwards as it turns right-handed about z."""

    def blade(first: float) -> Iterator[Triangle]:
        def section(s: float, angle: float) -> Point:
            radius = 48 + 32 * s
            side = math.copysign(1.5, math.cos(angle + 0.1)) / radius
            return *polar(radius, first + side - 1.4 * math.log(radius / 48)), 44 if math.sin(
                angle + 0.1
            ) > 0 else 1

        return loft(section, 8, 4)

    yield from disc(80, -2, 2)
    for number in range(9):
        yield from blade(math.tau * number / 9)


def volute() -> Iterator[Triangle]:
    """A block with a spiral round that impeller cut out of it, from z = -10 to 100. It opens along x."""
    spiral = [polar(98 * (150 / 98) ** (i / 60), math.radians(5 * i - 30)) for i in range(61)]
    return prism(
        [*spiral, (300, -150), (300, -200), (-200, -200), (-200, 200), (300, 200), (300, -70)], -10, 100
    )


def rushton() -> Iterator[Triangle]:
    """A turbine of 93 mm with six flat blades, in its usual proportions, on a shaft along z."""
    yield from disc(34.9, -0.75, 0.75)
    yield from disc(5, 0, 250)
    for number in range(6):
        cosine, sine = polar(1, math.tau * number / 6)
        corners = [(23.25, -0.75), (46.5, -0.75), (46.5, 0.75), (23.25, 0.75)]
        yield from prism([(x * cosine - y * sine, x * sine + y * cosine) for x, y in corners], -9.3, 9.3)


def heat_sink() -> Iterator[Triangle]:
    """A base of 60 x 62 x 5 mm on z = 0, with seven fins along x that are 2 mm thick and reach z = 30."""
    yield from prism([(-30, -31), (30, -31), (30, 31), (-30, 31)], 0, 5)
    for y in range(-30, 31, 10):
        yield from prism([(-29.9, y - 1), (29.9, y - 1), (29.9, y + 1), (-29.9, y + 1)], 4, 30)


def write_stl(path: Path, triangles: list[Triangle]) -> None:
    header = f"lbm example: {path.stem}, in mm".encode().ljust(80) + struct.pack("<I", len(triangles))
    records = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles)
    path.write_bytes(header + b"".join(records))


if __name__ == "__main__":
    makers = (car, flying_wing, naca0012, ball, ahmed_body, axial_fan, impeller, volute, rushton, heat_sink)
    models = {model.__name__: model() for model in makers}
    models |= {f"ahmed_{degrees}": ahmed_hull(degrees) for degrees in (25, 35)}
    for name, triangles in models.items():
        write_stl(Path(__file__).parent.parent / "configs" / "models" / f"{name}.stl", list(triangles))

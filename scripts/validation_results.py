"""What a validation study reads, and what it finds."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import lbm
from lbm.tables import read_rows


@dataclass
class Check:
    quantity: str
    value: float
    expected: float
    tolerance: float

    def holds(self) -> bool:
        return abs(self.value - self.expected) <= self.tolerance


def within(quantity: str, value: float, expected: float, percent: float) -> Check:
    return Check(quantity, value, expected, abs(expected) * percent / 100)


def between(quantity: str, value: float, least: float, most: float) -> Check:
    return Check(quantity, value, (least + most) / 2, (most - least) / 2 * (1 + 1e-9))


@dataclass
class Curve:
    label: str
    xs: list[float]
    ys: list[float]
    is_published: bool = False


@dataclass
class Plot:
    x_label: str
    y_label: str
    curves: list[Curve]
    is_logarithmic: bool = False
    title: str = ""


Finding = Check | Plot
Rows = list[dict[str, str]]


def numbers(rows: Rows, column: str) -> list[float]:
    return [float(row[column] or "nan") for row in rows]


def columns(rows: Rows) -> dict[str, list[float]]:
    return {name: numbers(rows, name) for name in rows[0]}


@dataclass
class Results:
    """A run's results as plain lists, beside the published tables."""

    run: lbm.Results
    reference: Path | None

    def published(self, name: str) -> dict[str, list[float]] | None:
        if not self.reference:
            return None
        lines = (self.reference / name).read_text().splitlines()
        return columns(list(csv.DictReader(line for line in lines if not line.startswith("#"))))

    @cached_property
    def history_columns(self) -> dict[str, list[float]]:
        return columns(read_rows(self.run.folder / "history.csv"))

    def history(self, column: str) -> list[float]:
        return self.history_columns[column]

    def final(self, column: str) -> float:
        return self.history(column)[-1]

    def summary(self) -> Any:
        return self.run.summary

    def mean(self, column: str) -> float:
        return float(self.summary()["mean"][column])

    def probe_rows(self, name: str) -> Rows:
        return read_rows(self.run.folder / "probes" / f"{name}.csv")

    def probe(self, name: str, column: str) -> list[float]:
        return numbers(self.probe_rows(name), column)


def interpolate(xs: list[float], ys: list[float], x: float) -> float:
    i = next((i for i in range(1, len(xs)) if xs[i] >= x), len(xs) - 1)
    return ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])


def approach(results: Results, column: str, published: float) -> Plot:
    times, values = results.history("time"), results.history(column)
    start = len(times) // 4
    return Plot(
        "t, s",
        column,
        [Curve("lbm", times[start:], values[start:]), Curve("published", [times[-1]], [published], True)],
    )


def traverse(rows: Rows, axis: str, title: str) -> Plot:
    rows = sorted(rows, key=lambda row: float(row[axis]))
    places = numbers(rows, axis)
    curves = [
        Curve("lbm", places, numbers(rows, "mean_velocity_x")),
        Curve("measured", places, numbers(rows, "U"), True),
    ]
    return Plot(f"{axis}, m", "U, m/s", curves, title=title)

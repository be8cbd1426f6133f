"""Reads the CSV files of a results folder."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# lbm puts this apostrophe before a text that a spreadsheet would run as a formula.
_APOSTROPHE = re.compile(r"^'(?=[=+\-@])")


def read_rows(file: Path) -> list[dict[str, str]]:
    """Each row's fields as text, by column. It needs no pandas."""
    return [
        {_APOSTROPHE.sub("", name): _APOSTROPHE.sub("", field) for name, field in row.items()}
        for row in csv.DictReader(_whole_lines(file))
    ]


def read_data_frame(file: Path) -> pd.DataFrame:
    """Numbers are floats, but for `step`, and an empty field is NaN."""
    import pandas as pd

    # By default pandas would take a label such as `NA` for a missing value.
    table = pd.read_csv(
        _whole_lines(file), keep_default_na=False, na_values=["", "nan", "-nan"], low_memory=False
    )
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].replace(_APOSTROPHE.pattern, "", regex=True)
    table = table.astype({name: float for name in table.select_dtypes("integer") if name != "step"})
    return table.rename(columns=lambda name: _APOSTROPHE.sub("", name))


def _whole_lines(file: Path) -> io.StringIO:
    """The history of a run that goes on, or was killed, may end within a number."""
    content = file.read_bytes()
    return io.StringIO(content[: content.rfind(b"\n") + 1].decode())

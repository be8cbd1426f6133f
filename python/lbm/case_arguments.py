"""Turns a case and its overrides into arguments of the program."""

import json
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lbm.errors import InputError

PathLike = str | os.PathLike[str]
Case = PathLike | Mapping[str, Any]
Overrides = Mapping[str, Any] | Sequence[str]

EMPTY_CASE = os.devnull


def case_arguments(case: Case, overrides: Overrides) -> list[str]:
    """A dictionary goes as `--set` options on an empty case.

    Its files then count from the working folder, a mistake is named by its key and not by a line that
    the user never saw, and ranks on other machines need no temporary file.
    """
    if isinstance(case, Mapping):
        file = EMPTY_CASE
        settings = [setting for item in {"name": "case", **case}.items() for setting in _leaves(*item)]
    else:
        file, settings = os.fspath(case), []
    if isinstance(overrides, Mapping):
        settings += [_setting(path, value) for path, value in overrides.items()]
    else:
        settings += [overrides] if isinstance(overrides, str) else overrides
    # The program would take such a name for an option.
    return [f"./{file}" if file.startswith("-") else file, *(f"--set={setting}" for setting in settings)]


def _leaves(path: str, value: object) -> Iterator[str]:
    # A key such as `head.temperature` cannot be part of a key path, so its map goes whole.
    if isinstance(value, Mapping) and value and all(re.fullmatch(r"[\w-]+", str(key)) for key in value):
        for key, member in value.items():
            yield from _leaves(f"{path}.{key}", member)
    else:
        # In a case null is an empty section, while `--set` would remove the key.
        yield _setting(path, {} if value is None else value)


def _setting(path: str, value: object) -> str:
    """JSON is YAML."""
    return f"{path}={json.dumps(_plain(value, path), ensure_ascii=False)}"


def _plain(value: object, path: str) -> object:
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Rational):
        return float(value)
    if isinstance(value, numbers.Real):
        # Through its digits, so that a float32 of 0.1 does not become 0.10000000149.
        return float(str(value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(member, f"{path}.{key}") for key, member in value.items()}
    dimensions = getattr(value, "ndim", None)
    if dimensions == 0 and hasattr(value, "item"):
        return _plain(value.item(), path)
    if dimensions and hasattr(value, "__array__"):
        return _items(value.__array__(), path)
    if isinstance(value, list | tuple | range):
        return _items(value, path)
    raise InputError(
        f"{path}: a case cannot hold a value of type {type(value).__name__}. "
        "Give a number, a string, a path, a list, an array or a dictionary; a formula is a string."
    )


def _items(values: Iterable[object], path: str) -> list[object]:
    return [_plain(item, f"{path}.{number}") for number, item in enumerate(values)]

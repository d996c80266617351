"""From Python's values to the JSON of a query."""

import json
import operator
import os
import pathlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError

_SQUARE_KEYS = {"blocked", "floor", "goal", "start"}
# These keys take text too, so a path in them is marked with "@".
_MARKED_PATHS = _SQUARE_KEYS | {"map"}
# The order of these keys' items means nothing.
_UNORDERED_KEYS = _SQUARE_KEYS | {"avoid", "avoid_between", "cost", "directions", "end_pose", "legend"}
_WHOLE_SQUARE = re.compile(r".*,.*|[A-Za-z]\d+")


def to_json(keys: Mapping[str, Any]) -> str:
    return json.dumps({key: _plain(key, value) for key, value in _without_route_paths(keys).items()})


def _without_route_paths(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A route as text never names a file. A path object comes from the program, so it may."""
    keys = dict(keys)
    if isinstance(keys.get("route"), os.PathLike) and keys.get("route_file") is None:
        keys["route_file"] = keys.pop("route")
    if isinstance(keys.get("played"), os.PathLike):
        if keys.get("no_files"):
            raise InputError("played: this names a file, and `no_files` is set; give the text itself", "file")
        try:
            data = pathlib.Path(keys["played"]).read_bytes()
            keys["played"] = data.decode(json.detect_encoding(data))
        except (OSError, UnicodeError) as error:
            raise InputError(f"played: cannot read the file: {error}; check the path", "file") from None
    return keys


def _plain(key: str, value: Any, is_inner: bool = False) -> Any:
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, float) and not abs(value) < 2**53:
        raise InputError(f"{key}: the float {value} may have been rounded; give an int, such as 10**18", "invalid")
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, os.PathLike):
        return ("@" if key in _MARKED_PATHS else "") + os.fsdecode(value)
    if isinstance(value, Mapping):
        return {_name(name): _plain(key, item, True) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        _check_set(key, value, is_inner)
    if hasattr(value, "columns"):
        value = _frame_rows(key, value)
    elif key in _SQUARE_KEYS and _is_labelled_row(value):
        square = [value[label] for label in _square_labels(key, list(value.index))]
        value = square if is_inner else [square]
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(key, item, True) for item in value]
    try:
        return operator.index(value)
    except TypeError:
        message = f"{key}: a {type(value).__name__} is no value for it; give a number, text or a list"
        raise InputError(message, "invalid") from None


def _name(name: Any) -> str:
    """A move may be named by a pair, as in {(1, 2): 3}."""
    return ",".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _check_set(key: str, items: set[Any] | frozenset[Any], is_inner: bool) -> None:
    def is_square(item: Any) -> bool:
        return bool(_WHOLE_SQUARE.fullmatch(item)) if isinstance(item, str) else isinstance(item, Iterable)

    is_one_square = is_inner or (key in _SQUARE_KEYS and not all(map(is_square, items)))
    if is_one_square or (key not in _UNORDERED_KEYS and len(items) > 1):
        raise InputError(f"{key}: a set has no order; give a tuple or a list, such as (3, 0)", "invalid")


def _is_labelled_row(value: Any) -> bool:
    """Whether it is one row of a DataFrame whose columns have names."""
    return hasattr(value, "to_frame") and hasattr(value, "index") and all(isinstance(at, str) for at in value.index)


def _frame_rows(key: str, frame: Any) -> list[Any]:
    """Going through a DataFrame gives its labels, and not its rows."""
    labels = list(frame.columns)
    is_named = labels != list(range(len(labels)))
    if len(set(labels)) < len(labels):
        raise InputError(f"{key}: two columns have one label; rename one", "invalid")
    if key == "at" and is_named:
        # The other columns may hold anything. Those of the variables are then taken by name.
        variables = [label for label in labels if isinstance(label, str) and len(label) == 1] or labels
        return [list(map(str, variables)), *zip(*(frame[label] for label in variables), strict=True)]
    if key not in {"at", "map"} and is_named:
        labels = _square_labels(key, labels)
    return list(zip(*(frame[label] for label in labels), strict=True))


def _square_labels(key: str, labels: list[Any]) -> list[Any]:
    rows = [label for label in labels if str(label).strip().lower() in {"row", "r"}]
    cols = [label for label in labels if str(label).strip().lower() in {"col", "column", "c"}]
    if len(rows) != 1 or len(cols) != 1:
        raise InputError(f"{key}: these labels do not say which is the row; name them `row` and `col`", "invalid")
    return rows + cols

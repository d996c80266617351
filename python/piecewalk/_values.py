"""From Python's values to the JSON of a query."""

import json
import operator
import os
import pathlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError
from ._labels import SQUARE_KEYS, without_labels

# These keys take text too, so a path in them is marked with "@".
_MARKED_PATHS = SQUARE_KEYS | {"map"}
# The order of these keys' items means nothing.
_UNORDERED_KEYS = SQUARE_KEYS | {"avoid", "avoid_between", "cost", "directions", "end_pose", "legend"}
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
    if type(value) is int:
        return value
    if not is_inner or key in SQUARE_KEYS:
        value = without_labels(key, value, is_inner)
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

    is_one_square = is_inner or (key in SQUARE_KEYS and not all(map(is_square, items)))
    if is_one_square or (key not in _UNORDERED_KEYS and len(items) > 1):
        raise InputError(f"{key}: a set has no order; give a tuple or a list, such as (3, 0)", "invalid")

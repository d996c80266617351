"""The keywords of each question, and their way into JSON."""

import json
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, SupportsIndex, TypedDict

from ._errors import InputError


class _Scalar(Protocol):
    """A numpy boolean, or an array of no dimensions."""

    def item(self) -> Any: ...


# Text may be anything that the command line takes, such as "1e18-1" or "2n+1".
Number = SupportsIndex | str
Flag = bool | _Scalar
Square = Iterable[Number] | str
Path = os.PathLike[str] | str
Squares = Iterable[Square] | Square | Path
Words = Iterable[str] | str
Nested = Literal["solve", "reach", "count", "farthest"]

# These keys take text too, so a path in them is marked with "@".
_MARKED_PATHS = {"blocked", "floor", "goal", "map", "played", "route", "start"}


class CommonKeys(TypedDict, total=False):
    piece: Path
    board: str
    wrap: Literal["rows", "cols", "both", "none"]
    blocked: Squares
    floor: Squares
    map: Iterable[Iterable[Number]] | Path
    periodic: Flag
    level: Path
    input_format: str
    legend: Mapping[Any, str] | str
    tiles_from: Path
    cell_width: Number
    skip_lines: Number
    pick: Number
    start: Squares
    goal: Squares
    origin: Number
    start_pose: str
    end_pose: Words
    avoid: Words
    avoid_between: Words
    directions: Iterable[Square] | str
    cost: Mapping[Any, Number] | str
    engine: Literal["auto", "reference", "flood", "quadtree"]
    timeout: float
    max_memory: Number
    no_files: Flag


class LengthKeys(CommonKeys, total=False):
    length: Number


class SolveKeys(LengthKeys, total=False):
    played: Words | Iterable[Square] | Path
    no_route: Flag
    squares: Flag


class WalkKeys(LengthKeys, total=False):
    modulus: Number


class ReachKeys(WalkKeys, total=False):
    within: Number
    distance: Number
    states: Flag


class CountKeys(WalkKeys, total=False):
    shortest: Flag
    list: Number


class FarthestKeys(CommonKeys, total=False):
    diameter: Flag


class VerifyKeys(CommonKeys, total=False):
    shortest: Flag
    squares: Flag


class InnerKeys(SolveKeys, ReachKeys, FarthestKeys, total=False):
    shortest: Flag
    variables: Words


class TableKeys(InnerKeys, total=False):
    expect: Path
    at: Iterable[Iterable[Number] | Number] | Path
    invalid: Number


class FormulaKeys(InnerKeys, total=False):
    emit: Literal["python", "cpp", "rust", "pari", "tests", "proof"]


class CheckKeys(CommonKeys, total=False):
    unique: Flag
    export: Path
    update: Flag


class TweakKeys(CommonKeys, total=False):
    unique: Flag
    par: Number


def to_json(keys: Mapping[str, Any]) -> str:
    return json.dumps({key: _plain(key, value) for key, value in keys.items()})


def _plain(key: str, value: Any) -> Any:
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, float) and not abs(value) < 2**53:
        raise InputError(f"{key}: the float {value} may have been rounded; give an int, such as 10**18", "invalid")
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, os.PathLike):
        return ("@" if key in _MARKED_PATHS else "") + os.fsdecode(value)
    if isinstance(value, Mapping):
        return {_name(name): _plain(key, item) for name, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(key, item) for item in value]
    try:
        return operator.index(value)
    except TypeError:
        message = f"{key}: a {type(value).__name__} is no value for it; give a number, text or a list"
        raise InputError(message, "invalid") from None


def _name(name: Any) -> str:
    """A move may be named by a pair, as in {(1, 2): 3}."""
    return ",".join(map(str, name)) if isinstance(name, tuple) else str(name)

"""The keywords of each question, and their way into JSON."""

import json
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._errors import InputError

# Text may be anything that the command line takes, such as "1e18-1" or "2n+1".
Number = int | str
Square = Sequence[Number] | str
Words = Iterable[str] | str
Path = os.PathLike[str] | str


class CommonKeys(TypedDict, total=False):
    piece: Path
    board: str
    blocked: Iterable[Square] | str
    map: Words
    periodic: bool
    level: Path
    input_format: str
    pick: int
    start: Square
    goal: Square
    origin: Literal[0, 1]
    start_pose: str
    end_pose: Words
    avoid: Words
    avoid_between: Words
    directions: Iterable[Square] | str
    engine: Literal["auto", "reference", "flood", "quadtree"]
    timeout: float
    max_memory: Number


class SolveKeys(CommonKeys, total=False):
    played: Words
    no_route: bool


class WalkKeys(CommonKeys, total=False):
    length: Number
    modulus: Number


class ReachKeys(WalkKeys, total=False):
    within: Number
    distance: Number
    states: bool


class CountKeys(WalkKeys, total=False):
    shortest: bool
    list: int


class VerifyKeys(CommonKeys, total=False):
    shortest: bool


class InnerKeys(SolveKeys, ReachKeys, total=False):
    shortest: bool


class TableKeys(InnerKeys, total=False):
    expect: Path


class FormulaKeys(InnerKeys, total=False):
    emit: Literal["python", "cpp", "rust"]


class CheckKeys(CommonKeys, total=False):
    unique: bool
    export: Path


def to_json(keys: Mapping[str, Any]) -> str:
    return json.dumps({key: _plain(key, value) for key, value in keys.items()})


def _plain(key: str, value: Any) -> Any:
    if isinstance(value, float) and not abs(value) < 2**53:
        raise InputError(f"{key}: the float {value} may have been rounded; give an int, such as 10**18")
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return [_plain(key, item) for item in value]
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{key}: a {type(value).__name__} is no value for it; give a number, text or a list") from None

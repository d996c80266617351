"""Exact answers about how a piece moves on a grid.

There is one function for each question. Its keywords are the keys of the command line.

>>> reach(piece="knight", within=2).value
41
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _keys, _native
from ._answers import Answer, Count, Distances, Formula, Reach, Report, Solution, Table, Verdict
from ._errors import Error, InputError, LimitError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = _native.VERSION
__all__ = [
    "Answer",
    "Count",
    "Distances",
    "Error",
    "Formula",
    "InputError",
    "LimitError",
    "Reach",
    "Report",
    "Solution",
    "Table",
    "Verdict",
    "check",
    "count",
    "distances",
    "formula",
    "reach",
    "solve",
    "table",
    "verify",
]


def _ask(ask: str, /, **keys: Any) -> _native.Reply:
    return _native.Reply(_keys.to_json({**keys, "ask": ask}))


def solve(**keys: Unpack[_keys.SolveKeys]) -> Solution:
    """The fewest moves to `goal`, with a route. The value is None only if there is proved to be none."""
    return Solution(_ask("solve", **keys))


def reach(**keys: Unpack[_keys.ReachKeys]) -> Reach:
    """The squares on which the piece can rest: `within` k moves, at `distance` k, after `length` k, or ever."""
    return Reach(_ask("reach", **keys))


def count(**keys: Unpack[_keys.CountKeys]) -> Count:
    """The routes to `goal`: the `shortest`, those of one `length`, or all those of a one-way piece."""
    return Count(_ask("count", **keys))


def distances(**keys: Unpack[_keys.CommonKeys]) -> Distances:
    """The fewest moves to every square of a finite board."""
    return Distances(_ask("distances", **keys))


def verify(route: _keys.Words, **keys: Unpack[_keys.VerifyKeys]) -> Verdict:
    """The number of moves of `route` if it is legal, else None with a reason."""
    return Verdict(_ask("verify", route=route, **keys))


def table(of: Literal["solve", "reach", "count"], over: _keys.Words, **keys: Unpack[_keys.TableKeys]) -> Table:
    """The answers to a question over ranges such as "n=0..15"."""
    return Table(_ask("table", of=of, over=over, **keys))


def formula(of: Literal["solve", "reach", "count"], **keys: Unpack[_keys.FormulaKeys]) -> Formula:
    """A closed form for a question whose keys use the variable n."""
    return Formula(_ask("formula", of=of, **keys))


def check(**keys: Unpack[_keys.CheckKeys]) -> Report:
    """A designer's report on a `level`, and a test of its claims."""
    return Report(_ask("check", **keys))

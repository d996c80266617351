"""Typed views of the JSON answers."""

import json
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from ._errors import Error
from ._native import Reply


def _whole(text: str) -> int:
    # `int` refuses text of more than 4,300 digits.
    return int(text) if len(text) < 600 else int(Decimal(text))


def _wholes(value: Any) -> Any:
    if isinstance(value, list):
        return [_wholes(item) for item in value]
    return None if value is None else _whole(value)


class Answer:
    """What every answer has. `str` gives the command line's text."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply

    @cached_property
    def json(self) -> dict[str, Any]:
        """The whole answer, as `--json` prints it."""
        return dict(json.loads(self._reply.json()))

    @property
    def engine(self) -> str:
        """The engine that answered, for information only."""
        return str(self.json["engine"])

    @property
    def holds(self) -> bool:
        """False if a claim failed: a refused route, a mismatch with `expect`, or a fault in a level."""
        return self._reply.holds()

    @property
    def reason(self) -> str | None:
        """Why there is no route, or why one was refused, where that is known."""
        return self.json.get("reason")

    def draw(self, kind: Literal["svg", "png", "html", "text"] = "svg") -> bytes:
        """A picture of the route, the squares reached or the distances."""
        return self._reply.draw(kind)

    def _number(self) -> int | None:
        value = self._reply.value()
        return None if value is None else int.from_bytes(value, "little")

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw().decode()
        except Error:
            return None

    def __str__(self) -> str:
        return self._reply.text()

    def __repr__(self) -> str:
        text = str(self)
        line = text.partition("\n")[0][:200]
        return f"<{type(self).__name__}: {line}{'' if line == text else ' …'}>"


class Verdict(Answer):
    """The answer to `verify`."""

    @property
    def value(self) -> int | None:
        """The number of moves, or None for no route or a refused one."""
        return self._number()


class Solution(Verdict):
    """The answer to `solve`."""

    @property
    def route(self) -> str | None:
        """One shortest route."""
        return self.json.get("route")


class Report(Solution):
    """The answer to `check`. Its value is the par, and `json` holds the designer's report."""

    @property
    def routes(self) -> int:
        """How many shortest routes there are."""
        return _whole(self.json["routes"])

    @property
    def faults(self) -> list[str]:
        """The claims that failed."""
        return list(self.json["faults"])


class Reach(Answer):
    """The answer to `reach`."""

    @property
    def value(self) -> int:
        """The number counted."""
        return self._number() or 0


class Count(Reach):
    """The answer to `count`."""

    @property
    def listed(self) -> list[str]:
        """The routes that `list` asked for."""
        return list(self.json.get("listed", []))


class Distances(Answer):
    """The answer to `distances`."""

    @property
    def value(self) -> list[list[int | None]]:
        """Rows of fewest moves, with None where there is no route."""
        rows: list[list[int | None]] = self.json["value"]
        return rows


class Table(Answer):
    """The answer to `table`."""

    @cached_property
    def value(self) -> list[Any]:
        """Lists of int or None, nested with the first variable outermost."""
        return list(_wholes(self.json["value"]))


class Formula(Answer):
    """The answer to `formula`."""

    @property
    def value(self) -> str:
        """The formula as text."""
        return str(self.json["value"])

    @property
    def kind(self) -> str:
        """`quasi-polynomial` or `recurrence`."""
        return str(self.json["kind"])

    @property
    def status(self) -> str:
        """`proved` or `checked`."""
        return str(self.json["status"])

    @property
    def generating_function(self) -> str:
        """The generating function as text."""
        return str(self.json["generating_function"])

    @property
    def valid_from(self) -> int:
        """The least n from which it holds."""
        return _whole(self.json["valid_from"])

    @property
    def period(self) -> int | None:
        """The least period of a quasi-polynomial."""
        return self.json.get("period")

    @property
    def polynomials(self) -> list[list[Fraction] | None]:
        """For each n modulo the period, coefficients rising from the constant; None for a class with no route."""
        return [terms and [Fraction(term) for term in terms] for terms in self.json.get("polynomials", [])]

    @property
    def exceptions(self) -> dict[int, int | None]:
        """The values below `valid_from` that the formula does not give."""
        return {int(n): _wholes(value) for n, value in self.json.get("exceptions", {}).items()}

    @property
    def code(self) -> str | None:
        """The function that `emit` asked for."""
        return self.json.get("code")

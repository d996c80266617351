"""A reply of the native half, in a form that can be pickled and copied."""

from dataclasses import dataclass

from . import _native


@dataclass(frozen=True)
class _Saved:
    """All that a native reply gives but its pictures."""

    _json: str
    _text: str
    _holds: bool
    _value: bytes | None

    def json(self) -> str:
        return self._json

    def text(self) -> str:
        return self._text

    def holds(self) -> bool:
        return self._holds

    def value(self) -> bytes | None:
        return self._value


class Reply:
    """A copy keeps the query and the rendered answer, and asks again only to draw."""

    def __init__(self, query: str, saved: _Saved | None = None) -> None:
        self._query = query
        self._source: _native.Reply | _Saved = saved or _native.Reply(query)

    def fresh_notes(self) -> list[str]:
        """The notes of a query that has just been asked."""
        return [] if isinstance(self._source, _Saved) else self._source.notes()

    def json(self) -> str:
        return self._source.json()

    def text(self) -> str:
        return self._source.text()

    def holds(self) -> bool:
        return self._source.holds()

    def value(self) -> bytes | None:
        return self._source.value()

    def draw(self, kind: str) -> bytes:
        native = _native.Reply(self._query) if isinstance(self._source, _Saved) else self._source
        return native.draw(kind)

    def __reduce__(self) -> tuple[type["Reply"], tuple[str, _Saved]]:
        return Reply, (self._query, _Saved(self.json(), self.text(), self.holds(), self.value()))

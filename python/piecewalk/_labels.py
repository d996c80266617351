"""Tables and rows whose columns have names, as in pandas and numpy. They are read by those names."""

from collections.abc import Iterator
from typing import Any

from ._errors import InputError

SQUARE_KEYS = {"blocked", "floor", "goal", "start"}
_ROW_NAMES = {"row", "r"}
_COLUMN_NAMES = {"col", "column", "c"}


def without_labels(key: str, value: Any, is_inner: bool) -> Any:
    """Plain rows in place of a table or a row that has labels. Any other value stays as it is."""
    if hasattr(value, "columns"):
        return _frame_rows(key, value)
    if key == "at":
        return _cases(list(value) if isinstance(value, Iterator) else value)
    if key not in SQUARE_KEYS:
        return value
    if _is_named_index(value):
        return _frame_rows(key, value.to_frame(index=False))
    cells = _cells(value)
    # A named tuple is still a tuple, which has its row first unless its names say otherwise.
    if cells is None or (not _is_series(value) and not _names_square(list(cells))):
        return value
    square = [cells[label] for label in _square_labels(key, list(cells))]
    return square if is_inner else [square]


def _is_series(value: Any) -> bool:
    return hasattr(value, "to_frame") and hasattr(value, "index")


def _is_named_index(value: Any) -> bool:
    return hasattr(value, "levels") and any(value.names)


def _cells(row: Any) -> dict[str, Any] | None:
    """The cells of one row by their labels, if it has any."""
    if _is_series(row):
        labels: Any = list(row.index)
    elif getattr(row, "shape", None) == ():
        labels = row.dtype.names
    else:
        labels = getattr(row, "_fields", None)
    if not labels or not all(isinstance(label, str) for label in labels):
        return None
    return dict(zip(labels, row, strict=True))


def _cases(value: Any) -> Any:
    """Rows with labels become a heading, and the cells under it."""
    if _is_named_index(value):
        return _frame_rows("at", value.to_frame(index=False))
    if not isinstance(value, list | tuple) and not getattr(getattr(value, "dtype", None), "names", None):
        return value
    variables = _variables(list(_cells(value[0]) or {})) if len(value) else []
    if not variables:
        return value
    rows = [_cells(row) or {} for row in value]
    if not all(name in row for row in rows for name in variables):
        raise InputError(f"at: some rows have no labels {', '.join(variables)}; label all alike", "invalid")
    return [variables, *([row[name] for name in variables] for row in rows)]


def _variables(labels: list[Any]) -> list[str]:
    """The other columns may hold anything."""
    return [label for label in labels if isinstance(label, str) and len(label) == 1]


def _frame_rows(key: str, frame: Any) -> list[Any]:
    """Going through a DataFrame gives its labels, and not its rows."""
    if key not in SQUARE_KEYS | {"at", "map"}:
        raise InputError(f"{key}: a DataFrame is no value for it; give text or the path of a file", "invalid")
    labels = list(frame.columns)
    is_named = labels != list(range(len(labels)))
    if len(set(labels)) < len(labels):
        raise InputError(f"{key}: two columns have one label; rename one", "invalid")
    if key == "at" and is_named:
        variables = _variables(labels) or labels
        return [list(map(str, variables)), *zip(*(frame[label] for label in variables), strict=True)]
    if key in SQUARE_KEYS and is_named:
        labels = _square_labels(key, labels)
    elif key in SQUARE_KEYS and len(frame) == 2 and _names_square(list(frame.index)):
        return _frame_rows(key, frame.T)
    return list(zip(*(frame[label] for label in labels), strict=True))


def _among(labels: list[Any], names: set[str]) -> list[Any]:
    return [label for label in labels if str(label).strip().lower() in names]


def _names_square(labels: list[Any]) -> bool:
    return bool(_among(labels, _ROW_NAMES) and _among(labels, _COLUMN_NAMES))


def _square_labels(key: str, labels: list[Any]) -> list[Any]:
    rows, cols = _among(labels, _ROW_NAMES), _among(labels, _COLUMN_NAMES)
    if len(rows) != 1 or len(cols) != 1:
        raise InputError(f"{key}: these labels do not say which is the row; name them `row` and `col`", "invalid")
    return rows + cols

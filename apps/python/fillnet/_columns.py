"""What the Imputer's parameters say about each column."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ._native import Role, Series

Columns = Iterable[Hashable] | None
Bounds = Mapping[Any, tuple[float | None, float | None]] | None
Markers = Iterable[object] | Mapping[Any, Iterable[object]] | None

NO_LIMIT = 1e140  # the largest number that fillnet takes


def listed(items: Any) -> list[Any]:
    """One name or marker may stand for a list of one."""
    if items is None:
        return []
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


class ColumnSettings:
    def __init__(self, labels: list[Hashable], series: list[Series]) -> None:
        self.labels = labels
        self.series = series
        self.typed: dict[Hashable, Role] = {}

    def find(self, label: Hashable, parameter: str) -> list[Series]:
        found = [s for name, s in zip(self.labels, self.series, strict=True) if name == label]
        if not found:
            raise ValueError(f"{parameter}: there is no column {label!r}")
        return found

    def set_role(self, columns: Columns, parameter: str, role: Role) -> None:
        for label in listed(columns):
            if self.typed.setdefault(label, role) != role:
                raise ValueError(f"the parameters give the column {label!r} two types")
            for series in self.find(label, parameter):
                if series.role in (Role.date, Role.text) and role != Role.ignored:
                    raise ValueError(f"{parameter}: the dtype of {label!r} cannot be filled")
                series.role = role

    def set_bounds(self, bounds: Bounds) -> None:
        for label, ends in (bounds or {}).items():
            self.set_role([label], "bounds", Role.number)
            if len(ends) != 2 or any(end is not None and math.isnan(end) for end in ends):
                raise ValueError(f"bounds: {ends!r} should be (low, high)")
            low, high = (end and float(min(max(end, -NO_LIMIT), NO_LIMIT)) for end in ends)
            for series in self.find(label, "bounds"):
                series.set_bounds(low, high)

    def set_markers(self, markers: Markers, parameter: str, field: str) -> None:
        if not isinstance(markers, Mapping):
            markers = dict.fromkeys(self.labels, listed(markers)) if markers is not None else {}
        for label, values in markers.items():
            for series in self.find(label, parameter):
                setattr(series, field, ["" if v is None else str(v) for v in listed(values)])

"""pandas frames on their way to the native module, and their fills on the way back."""

from collections.abc import Hashable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from ._arrays import Floats, as_dtype, float_size
from ._native import Role, Series

NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
WORDS = {"string", "boolean", "categorical", "bytes", "mixed", "mixed-integer"}
TIMES = {"datetime64", "datetime", "date", "timedelta64", "timedelta", "time", "period"}
MOST_CATEGORIES = 1000

# For each column's name, the value that each of its categories' spellings stands for.
Spellings = dict[str, dict[str, Any]]


def spell(value: object) -> str:
    """As a text file would hold it, and safe to encode."""
    return str(value).encode(errors="backslashreplace").decode()


def read_column(column: "pd.Series[Any]", series: Series) -> tuple[Floats, list[Any]]:
    """Its cells as numbers, and the values that they index. What its type says goes in `series`."""
    kind = types.infer_dtype(column, skipna=True)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        series.role = Role.ordered
        return as_cells(column.cat.codes.to_numpy()), list(column.cat.categories)
    if kind in NUMBERS:
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        series.float_size = float_size(getattr(column.dtype, "subtype", column.dtype))
        series.levels_are_numbers = kind == "integer" and bool((abs(numbers) >= 2**53).any())
        if not series.levels_are_numbers:
            return numbers, []
    if kind in WORDS or series.levels_are_numbers:
        try:
            codes, values = pd.factorize(column)
        except TypeError:  # lists and the like
            pass
        else:
            if kind in ("boolean", "categorical"):
                series.role = Role.category
            return as_cells(codes), values.tolist()
    series.role = Role.date if kind in TIMES else Role.text
    return np.where(column.isna(), np.nan, 0.0), []


def as_cells(codes: NDArray[Any]) -> Floats:
    return np.where(codes < 0, np.nan, codes.astype(np.float64))


def is_amount(dtype: Any) -> bool:
    return types.is_numeric_dtype(dtype) and not types.is_bool_dtype(dtype)


def parse(text: str, column: "pd.Series[Any]") -> Any:
    """A category of which only the spelling is known, as the column would hold it."""
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    kind = types.infer_dtype(column.cat.categories if is_categorical else column, skipna=True)
    if kind == "boolean" and text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return pd.to_numeric(text) if kind in NUMBERS - {"empty"} else text
    except ValueError:
        return text


def make_room(column: "pd.Series[Any]", fills: NDArray[Any]) -> Any:
    """A copy of the column's cells, of its own type unless that cannot hold the fills."""
    dtype = column.dtype
    if types.is_integer_dtype(dtype) and fills.dtype == np.float64:
        is_plain = isinstance(dtype, np.dtype)
        return column.astype(np.float64 if is_plain else pd.Float64Dtype()).array.copy()
    if isinstance(dtype, pd.CategoricalDtype):
        new = [value for value in pd.unique(fills) if value not in dtype.categories]
        if new and dtype.ordered:
            raise ValueError(f"the fill {new[0]!r} is not among the categories of {column.name!r}")
        return (column.cat.add_categories(new) if new else column).array.copy()
    kind = types.infer_dtype(fills)
    suits = (
        (is_amount(dtype) and kind in NUMBERS)
        or (types.is_bool_dtype(dtype) and kind == "boolean")
        or (types.is_string_dtype(dtype) and kind == "string")
    )
    return column.array.copy() if suits else column.to_numpy(dtype=object, copy=True)


def are_whole(fills: NDArray[Any]) -> bool:
    return bool((fills % 1 == 0).all())


def as_own_numbers(column: "pd.Series[Any]", fills: NDArray[Any]) -> NDArray[Any]:
    """Numbers of the column's type, unless that is too narrow for them."""
    if not is_amount(column.dtype):
        kind = types.infer_dtype(column, skipna=True)
        if kind == "decimal":  # which cannot be added to a float
            return np.array([Decimal(str(fill)) for fill in fills], dtype=object)
        if kind == "integer" and are_whole(fills):
            return np.array([int(fill) for fill in fills], dtype=object)
        return fills
    dtype: Any = getattr(column.dtype, "numpy_dtype", column.dtype)
    if dtype.kind not in "iu":
        return fills.astype(dtype)
    is_in_range = np.iinfo(dtype).min <= fills.min() and fills.max() <= np.iinfo(dtype).max
    if fills.dtype == object:  # categories, which must not be rounded
        return fills.astype(dtype if is_in_range and are_whole(fills) else np.float64)
    return as_dtype(fills, dtype) if is_in_range or dtype.itemsize == 8 else fills


def write_column(column: "pd.Series[Any]", rows: NDArray[np.bool_], fills: NDArray[Any]) -> Any:
    if isinstance(column.dtype, pd.SparseDtype):
        return write_column(pd.Series(column.to_numpy(), index=column.index), rows, fills).astype(
            column.dtype
        )
    if types.infer_dtype(fills) in NUMBERS:
        fills = as_own_numbers(column, fills)
    cells = make_room(column, fills)
    cells[rows] = fills
    return pd.Series(cells, index=column.index, dtype=cells.dtype, copy=False)


class FrameInput:
    def __init__(self, frame: pd.DataFrame, known: Spellings) -> None:
        self.frame = frame
        self.known = known
        self.labels: list[Hashable] = list(frame.columns)
        self.values: Floats = np.empty(frame.shape)
        self.series = [Series() for _ in self.labels]
        self.categories: list[list[Any]] = []

        # Columns that are only numbered are matched by position, like an array's.
        is_named = self.labels != list(range(len(self.labels)))
        for j, series in enumerate(self.series):
            self.values[:, j], categories = read_column(frame.iloc[:, j], series)
            series.name = spell(self.labels[j]) if is_named else ""
            series.levels = [spell(value) for value in categories]
            self.categories.append(categories)

    def spellings(self) -> Spellings:
        """Of the columns whose categories are not plain strings."""
        return {
            self.key(j): dict(zip(self.series[j].levels, values, strict=True))
            for j, values in enumerate(self.categories)
            if len(values) <= MOST_CATEGORIES
            and not all(isinstance(value, str) for value in values)
        }

    def numbering(self) -> list[Hashable] | None:
        """The columns' labels, if they are whole numbers."""
        return self.labels if types.is_integer_dtype(self.frame.columns) else None

    def key(self, j: int) -> str:
        return self.series[j].name or str(j)

    def values_of(self, j: int, levels: list[str]) -> NDArray[np.object_]:
        """The column's own categories, and then those that only the model has seen."""
        known = self.known.get(self.key(j), {})
        column = self.frame.iloc[:, j]
        others = levels[len(self.categories[j]) :]
        values = [known[text] if text in known else parse(text, column) for text in others]
        return np.fromiter(self.categories[j] + values, dtype=object)

    def with_fills(self, fills: Floats, levels: list[list[str]]) -> pd.DataFrame:
        filled = self.frame.copy()
        for j, cells in enumerate(fills.reshape(self.values.shape).T):
            rows = ~np.isnan(cells)
            if rows.any():
                new = (
                    self.values_of(j, levels[j])[cells[rows].astype(int)]
                    if levels[j]
                    else cells[rows]
                )
                filled.isetitem(j, write_column(self.frame.iloc[:, j], rows, new))
        return filled

"""NumPy arrays on their way to the native module, and their fills on the way back."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Series

Floats = NDArray[np.float64]
MOST_CHANNELS = 4


def as_dtype(numbers: Floats, dtype: np.dtype[Any]) -> NDArray[Any]:
    """The nearest values that the type can hold."""
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        numbers = np.clip(np.rint(numbers), limits.min, np.nextafter(float(limits.max), 0))
        numbers = np.rint(numbers)
    return numbers.astype(dtype)


def float_size(dtype: Any) -> int:
    """The bytes of the floats in which a marker must be looked for."""
    return min(getattr(dtype, "itemsize", 8), 8) if dtype.kind == "f" else 8


def channels_last(array: NDArray[Any]) -> NDArray[Any]:
    """A view of images as N x H x W x C, by the rule for .npy files. A table stays as it is."""
    if array.ndim == 3:
        return array[..., np.newaxis]
    if array.ndim == 4 and array.shape[1] <= MOST_CHANNELS < array.shape[3]:
        return np.moveaxis(array, 1, 3)
    return array


class ArrayInput:
    def __init__(self, array: NDArray[Any]) -> None:
        if array.ndim > 4:
            raise ValueError(f"X has {array.ndim} dimensions. A table has 2, and images 3 or 4")
        self.array = array
        self.values: Floats = np.ascontiguousarray(channels_last(array), dtype=np.float64)
        self.series = [Series() for _ in range(array.shape[1] if array.ndim == 2 else 1)]
        for series in self.series:
            series.float_size = float_size(array.dtype)
        self.labels: list[Hashable] = list(range(len(self.series)))
        if array.ndim > 2:
            self.series[0].name = "pixels"

    def numbering(self) -> list[Hashable] | None:
        return None

    def with_fills(self, fills: Floats, levels: list[list[str]]) -> NDArray[Any]:
        if any(levels):
            raise ValueError("the model fills categories with words, so X must be a DataFrame")
        filled = self.array.copy()
        fills = fills.reshape(self.values.shape)
        changes = ~np.isnan(fills)
        channels_last(filled)[changes] = as_dtype(fills[changes], filled.dtype)
        return filled

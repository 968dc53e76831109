"""The types of apps/python/module.cpp. Bad input raises RuntimeError."""

import enum

import numpy as np
from numpy.typing import NDArray

version: str

class Role(enum.Enum):
    number = 0
    integer = 1
    category = 2
    ordered = 3
    constant = 4
    empty = 5
    identifier = 6
    date = 7
    text = 8
    ignored = 9

class Series:
    name: str
    role: Role | None
    levels: list[str]
    levels_are_numbers: bool
    float_size: int
    hole_markers: list[str]
    kept_markers: list[str]
    def set_bounds(self, low: float | None, high: float | None) -> None: ...

class Options:
    method: str
    effort: str
    epochs: int
    steps: int
    batch: int
    hidden: list[int]
    learning_rate: float
    masks: str
    network: str
    draws: int
    also_draws: bool
    seed: int
    device: str
    precision: str
    threads: int
    round: bool

class Outcome:
    label: str
    role: Role
    holes: int
    extrapolated: int
    remark: str
    filled: int
    error: float | None
    baseline: float | None

class Model:
    names: list[str]
    method: str
    pixels: int
    def fill(
        self, series: list[Series], values: NDArray[np.float64], options: Options, draws: int | None
    ) -> tuple[list[Outcome], list[tuple[NDArray[np.float64], list[list[str]]]]]: ...
    def doubt_about_draws(self, count: int, /) -> str: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: bytes, /) -> None: ...

def train(
    series: list[Series], values: NDArray[np.float64], options: Options, verbose: bool, /
) -> Model: ...
def from_bytes(data: bytes, options: Options, /) -> Model: ...
def load(path: bytes, options: Options, /) -> Model: ...

"""The scikit-learn transformer."""

import os
import sys
import warnings
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._arrays import ArrayInput
from ._columns import Bounds, Columns, ColumnSettings, Markers, listed
from ._messages import ColumnReport, HolesLeftWarning, raising, report, reworded
from ._native import Role

if TYPE_CHECKING:
    from ._frames import FrameInput


class Imputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills the holes in a DataFrame, a matrix, or an array of images. Only holes change.

    The parameters are the command line's flags. Those left at None follow from the method and the
    data's shape. A column is named by its label or, in an array, by its position from 0.

    Parameters
    ----------
    method, effort, masks, network : str
        As `fillnet impute --help` lists them.
    epochs, steps, batch, hidden, learning_rate
        The length of the training, the rows in a step, the hidden layers' widths and Adam's rate.
    draws : int, optional
        Train for this many multiple imputations, and not for best guesses.
    also_draws : bool
        Train both for best guesses and for any number of draws, as `fillnet train` does.
    random_state : int, RandomState or None
        The same number gives the same fills.
    device, precision : str
    threads : int, optional
        The default is OpenMP's: every core, or joblib's share of them.
    round : bool
        Whether fills are rounded like their column.
    ignore, category, number : list of columns, optional
        Neither use nor fill these; read these as categories; read these as numbers.
    bounds : dict of column to (low, high), optional
        Keep fills in this range, and not in the observed one.
    na, keep : list of values, or dict of column to such a list, optional
        More markers of a hole; "not applicable" markers, which are neither learned nor filled.
    verbose : bool
        Show the training's progress on standard error.
    """

    def __init__(
        self,
        method: str = "mixture",
        *,
        effort: str = "normal",
        epochs: int | None = None,
        steps: int | None = None,
        batch: int | None = None,
        hidden: Sequence[int] | None = None,
        learning_rate: float | None = None,
        masks: str = "copy",
        network: str | None = None,
        draws: int | None = None,
        also_draws: bool = False,
        random_state: int | np.random.RandomState | None = 1,
        device: str = "auto",
        precision: str = "auto",
        threads: int | None = None,
        round: bool = True,
        ignore: Columns = None,
        category: Columns = None,
        number: Columns = None,
        bounds: Bounds = None,
        na: Markers = None,
        keep: Markers = None,
        verbose: bool = False,
    ) -> None:
        self.method = method
        self.effort = effort
        self.epochs = epochs
        self.steps = steps
        self.batch = batch
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.masks = masks
        self.network = network
        self.draws = draws
        self.also_draws = also_draws
        self.random_state = random_state
        self.device = device
        self.precision = precision
        self.threads = threads
        self.round = round
        self.ignore = ignore
        self.category = category
        self.number = number
        self.bounds = bounds
        self.na = na
        self.keep = keep
        self.verbose = verbose

    def fit(self, X: Any, y: object = None) -> "Imputer":
        """Learns from X, which may have holes. `y` is not used."""
        data = self._read(X, {})
        self._describe_columns(data)
        with raising(ValueError):
            model = _native.train(data.series, data.values, self._options(), bool(self.verbose))
        self._adopt(model, has_names=all(isinstance(label, str) for label in data.labels))
        self._spellings = {} if isinstance(data, ArrayInput) else data.spellings()
        self._numbering = data.numbering()
        self._is_from_file = False
        return self

    def transform(self, X: Any) -> Any:
        """A copy of X with the best single guess in each hole."""
        return self._fill(X, None)[0]

    def sample(self, X: Any, m: int) -> Any:
        """`m` random fills of X: a list of frames, or an array with a new first axis."""
        if not isinstance(m, Integral) or m < 1:
            raise ValueError(f"m is {m!r}, and must be a whole number from 1")
        draws = self._fill(X, int(m))
        if doubt := self._model.doubt_about_draws(len(draws)):
            warnings.warn(f"{doubt}, with draws={m} or also_draws=True", stacklevel=2)
        return np.stack(draws) if isinstance(draws[0], np.ndarray) else draws

    def explain(self, X: Any) -> list[ColumnReport]:
        """What `transform` does to each of X's columns, and how far to trust it."""
        data = self._read_new(X)
        with raising(ValueError):
            outcomes, _ = self._model.fill(data.series, data.values, self._options(), 0)
        return [report(*pair) for pair in zip(data.labels, outcomes, strict=True)]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, which `fillnet impute --model` reads too."""
        check_is_fitted(self)
        with raising(OSError):
            self._model.save(os.fsencode(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str], **parameters: Any) -> "Imputer":
        """Reads a model file, such as `fillnet train` writes.

        Parameters that describe columns apply to the new data, on top of the training's.
        """
        Path(path).stat()  # raises the usual errors
        imputer = cls(**parameters)
        with raising(ValueError):
            model = _native.load(os.fsencode(path), imputer._options())
        imputer.method = model.method
        imputer._adopt(model, has_names=all(model.names) and not model.pixels)
        imputer._spellings = {}
        imputer._numbering = None
        imputer._is_from_file = True
        return imputer

    def _adopt(self, model: _native.Model, has_names: bool) -> None:
        self._model = model
        self.n_features_in_ = model.pixels or len(model.names)
        if has_names:
            self.feature_names_in_ = np.array(model.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _describe_columns(self, data: "ArrayInput | FrameInput") -> None:
        columns = ColumnSettings(data.labels, data.series)
        columns.set_role(self.ignore, "ignore", Role.ignored)
        columns.set_role(self.category, "category", Role.category)
        columns.set_role(self.number, "number", Role.number)
        columns.set_bounds(self.bounds)
        columns.set_markers(self.na, "na", "hole_markers")
        columns.set_markers(self.keep, "keep", "kept_markers")

    def _options(self) -> _native.Options:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        options = _native.Options()
        for name, value in (self.get_params() | {"seed": seed, "round": bool(self.round)}).items():
            if value is None or not hasattr(options, name):
                continue
            try:
                setattr(options, name, listed(value) if name == "hidden" else value)
            except TypeError:
                raise ValueError(f"{name} cannot be {value!r}") from None
        return options

    def _read(self, X: Any, spellings: dict[str, dict[str, Any]]) -> "ArrayInput | FrameInput":
        pandas = sys.modules.get("pandas")  # which is optional
        if pandas is not None and isinstance(X, pandas.DataFrame):
            from ._frames import FrameInput

            return FrameInput(X, spellings)
        if isinstance(X, np.ma.MaskedArray):
            X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
        # An infinity is refused later, unless it is a marker.
        return ArrayInput(check_array(X, ensure_all_finite=False, allow_nd=True, estimator=self))

    def _read_new(self, X: Any) -> "ArrayInput | FrameInput":
        check_is_fitted(self)
        data = self._read(X, self._spellings)
        if data.values.ndim == 2 and not self._model.pixels:
            self._check_columns(data)
        if self._is_from_file:
            self._describe_columns(data)
        else:  # the model has the other parameters
            present = [label for label in listed(self.number) if label in data.labels]
            ColumnSettings(data.labels, data.series).set_role(present, "number", Role.number)
        return data

    def _check_columns(self, data: "ArrayInput | FrameInput") -> None:
        names = [series.name for series in data.series]
        if any(names) and any(self._model.names):
            # set_output would put the training's names on whatever columns come back.
            output = getattr(self, "_sklearn_output_config", {}).get("transform")
            is_relabelled = (output or get_config()["transform_output"]) != "default"
            if is_relabelled and names != self._model.names:
                raise ValueError(
                    "with set_output, X must have the training's columns in their order"
                )
        elif len(names) != self.n_features_in_:
            raise ValueError(
                f"X has {len(names)} features, but Imputer is expecting {self.n_features_in_} "
                "features as input. Without names, the columns cannot be matched"
            )
        elif self._numbering and data.numbering() not in (None, self._numbering):
            raise ValueError("numbered columns must be the training's, in their order")

    def _fill(self, X: Any, draws: int | None) -> list[Any]:
        data = self._read_new(X)
        with raising(ValueError):
            outcomes, sets = self._model.fill(data.series, data.values, self._options(), draws)
        ignored = listed(self.ignore)
        for label, outcome in zip(data.labels, outcomes, strict=True):
            if outcome.filled < outcome.holes and label not in ignored:
                message = f"{label!r}: {reworded(outcome.remark)}"
                warnings.warn(message, HolesLeftWarning, stacklevel=4 if draws is None else 3)
        return [data.with_fills(*fills) for fills in sets]

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_model" in state:
            state["_model"] = self._model.to_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_model" in state:
            with raising(ValueError):
                self._model = _native.from_bytes(state["_model"], self._options())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

"""Fills a coded table (see cases.py) with one Python peer, for run.py.

impute.py METHOD CODED.csv FILLED.csv SECONDS.txt CORES

Each function imports its library and returns the call that is timed.
"""

import importlib
import multiprocessing
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Table = Any  # a pandas.DataFrame
Imputer = Callable[[Table], Table]


def categories_of(table: Table) -> list[str]:
    return [name for name in table if name.startswith("c")]


def miceforest(cores: int) -> Imputer:
    """Without mean matching, which makes random draws where best guesses are wanted."""
    from miceforest import ImputationKernel

    def impute(table: Table) -> Table:
        table = table.astype(dict.fromkeys(categories_of(table), "category"))
        kernel = ImputationKernel(table, num_datasets=1, mean_match_candidates=0, random_state=1)
        kernel.mice(5, num_threads=cores)
        return kernel.complete_data()

    return impute


def hyperimpute(cores: int) -> Imputer:
    """It takes a column of fewer than ten values for a category, and any other for a number."""
    multiprocessing.cpu_count = lambda: 2 * cores  # its forests take half of what this says
    from hyperimpute.plugins.imputers import Imputers
    from threadpoolctl import threadpool_limits

    for library in ("catboost", "xgboost"):  # or it would import them while it is timed
        importlib.import_module(library)
    plugin = Imputers().get("hyperimpute", class_threshold=10)
    threadpool_limits(cores)  # importing it asks for two threads
    return plugin.fit_transform


def on_one_hot_columns(imputer: Any) -> Imputer:
    """scikit-learn's imputers take only numbers, and want them on one scale."""
    import pandas as pd

    def impute(table: Table) -> Table:
        categories = categories_of(table)
        numbers = table.drop(columns=categories)
        centre, spread = numbers.mean(), numbers.std().where(lambda spread: spread > 0, 1)
        parts = {"numbers": (numbers - centre) / spread}
        for name in categories:
            parts[name] = pd.get_dummies(table[name], dtype=float).mask(table[name].isna())
        wide = pd.concat(parts, axis=1)
        wide[:] = imputer.fit_transform(wide.to_numpy())
        filled = {name: wide["numbers", name] * spread[name] + centre[name] for name in numbers}
        filled |= {name: wide[name].idxmax(axis=1) for name in categories}
        return pd.DataFrame(filled)[table.columns]

    return impute


def sklearn_iterative(cores: int) -> Imputer:
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    return on_one_hot_columns(IterativeImputer(random_state=1, keep_empty_features=True))


def sklearn_knn(cores: int) -> Imputer:
    from sklearn.impute import KNNImputer

    return on_one_hot_columns(KNNImputer(keep_empty_features=True))


def main() -> None:
    method, coded, filled, seconds, cores = sys.argv[1:]
    peers = [miceforest, hyperimpute, sklearn_iterative, sklearn_knn]
    try:
        import pandas as pd

        impute = {peer.__name__: peer for peer in peers}[method.replace("-", "_")](int(cores))
    except ModuleNotFoundError as error:
        print(error, file=sys.stderr)
        sys.exit(3)  # not installed
    table = pd.read_csv(coded, dtype=float)
    start = time.perf_counter()
    result = impute(table)
    Path(seconds).write_text(str(time.perf_counter() - start))
    result.to_csv(filled, index=False)


if __name__ == "__main__":
    main()

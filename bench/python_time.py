#!/usr/bin/env python3
"""Times Python beside the command line on one CSV file: python_time.py FILE.csv [THREADS] [RUNS]

Both read the file, train and fill. The command line also writes its result, to /dev/null. The
imports are timed apart, since a program pays for them once. `fillnet` must be on the PATH.
"""

import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(file: str, threads: str = "1", runs: str = "3") -> None:
    print(f"imports: {seconds(lambda: __import__('pandas') and __import__('fillnet')):.2f} s")
    pandas, fillnet = map(importlib.import_module, ["pandas", "fillnet"])

    def command(*flags: str) -> None:
        words = ["fillnet", "impute", file, "-o", "-", "--quiet", "--threads", threads, *flags]
        subprocess.run(words, stdout=subprocess.DEVNULL, check=True)

    def compare(task: str, python: Callable[[], object], *flags: str) -> None:
        pairs = [(seconds(python), seconds(lambda: command(*flags))) for _ in range(int(runs))]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{task}: Python {ours:.2f} s, command line {theirs:.2f} s, {ours / theirs:.3f} times"
        )

    imputer = fillnet.Imputer(threads=int(threads))
    compare("train and fill", lambda: imputer.fit_transform(pandas.read_csv(file)))
    with tempfile.NamedTemporaryFile() as model:
        imputer.save(model.name)

        def apply() -> object:
            loaded = fillnet.Imputer.load(model.name, threads=int(threads))
            return loaded.transform(pandas.read_csv(file))

        compare("apply a model", apply, "--model", model.name)


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/usr/bin/env python3
"""Times the MAR simulator in fillnet and in NumPy, side by side, and prints a Markdown table.

Example: bench/mar.py --build build --device cpu
Both get fp32 data that is already transposed, and all their parameters uniform on (0, 1).
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

COLUMNS = 784
ROUNDS = 5


def mar(values: NDArray[np.float32], hidden: NDArray[np.bool_], rng: np.random.Generator) -> None:
    """The recursion of kernels/mar.hpp, one vectorised column at a time and with no temporaries."""
    rows = values.shape[1]
    psi, chance, uniform, term = np.zeros((4, rows), np.float32)
    for j, (rate, weight, bias) in enumerate(rng.random((len(values), 3), np.float32)):
        np.subtract(psi.min(), psi, out=chance)
        np.exp(chance, out=chance)
        chance *= rate * rows / chance.sum()
        rng.random(dtype=np.float32, out=uniform)
        np.less(uniform, chance, out=hidden[j])

        # Arithmetic on the mask is several times faster than np.where, which branches.
        np.multiply(values[j], weight, out=term)
        psi += term
        np.subtract(bias, term, out=term)
        term *= hidden[j]
        psi += term


def time_numpy(rows: int) -> tuple[float, float]:
    """Returns the median time in milliseconds, and the share of cells hidden."""
    values = np.random.default_rng(1).random((COLUMNS, rows), np.float32)
    hidden = np.ones(values.shape, np.bool_)
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        mar(values, hidden, np.random.default_rng(2))
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), float(hidden.mean())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rows", nargs="*", type=int, default=[28_000, 280_000])
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--threads", type=int, default=1, help="NumPy has one")
    args = parser.parse_args()

    print(
        "| Rows | fillnet, ms | NumPy, ms | Ratio | Hidden, fillnet / NumPy |\n" + "|---" * 5 + "|"
    )
    for rows in args.rows:
        command = [args.build / "bin" / "bench_mar", "--json", f"--device={args.device}"]
        command += [f"--rows={rows}", f"--columns={COLUMNS}", f"--threads={args.threads}"]
        ours = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        theirs, share = time_numpy(rows)
        print(
            f"| {rows:,} | {ours['ms']:.1f} | {theirs:.0f} | {theirs / ours['ms']:.1f}x "
            f"| {ours['hidden_share']:.2f} / {share:.2f} |"
        )
    print(f"\nfillnet on {ours['device']}; NumPy {np.__version__}.")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures fillnet on ten million rows, or on several ranks of this machine's CPU.

    bench/scale.py build/bin/fillnet rows
    bench/scale.py build/bin/fillnet ranks [--ranks 2 4 8]

The table is that of bench/files.py. Each process has one thread.
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from files import BLOCK_ROWS, measure, write_table

FLAGS = ["--device", "cpu", "--threads", "1", "--quiet"]


def table_of(folder: Path, rows: int) -> Path:
    path = folder / f"{rows}.csv"
    write_table(path, blocks=rows // BLOCK_ROWS)
    return path


def many_rows(fillnet: str, folder: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
    fifth, whole = table_of(folder, 2_000_000), table_of(folder, 10_000_000)
    model, out = str(folder / "model"), str(folder / "out.csv")
    for name, command, table, more in [
        ("train 10M", "train", whole, ["-o", model]),
        ("apply 2M", "impute", fifth, ["-o", out, "--model", model]),
        ("apply 10M", "impute", whole, ["-o", out, "--model", model]),
        ("impute 10M", "impute", whole, ["-o", out]),
    ]:
        measure(f"{name:10}", [fillnet, command, str(table), *more, *FLAGS], table.stat().st_size)


def seconds_of(command: list[str], ranks: int) -> float:
    """The best of three runs."""
    launcher = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([*launcher, *command, *FLAGS], check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def many_ranks(fillnet: str, folder: Path, counts: list[int]) -> None:
    def report(name: str, times: list[float], unit: str) -> None:
        gains = (f"{n} ranks {times[0] / t:.2f}x" for n, t in zip(counts, times[1:], strict=True))
        print(f"{name:18} one process {times[0]:6.2f} {unit:2}", *gains, sep="   ", flush=True)

    model = str(folder / "model")
    train = [fillnet, "train", str(table_of(folder, BLOCK_ROWS)), "-m", "0", "-o", model]
    # All that is not a step: starting, reading and saving.
    starts = {n: seconds_of([*train, "--steps", "1"], n) for n in [1, *counts]}
    for batch in (64, 128, 384, 4096):
        steps = 300_000 // (batch + 64)
        command = [*train, "--batch", str(batch), "--steps", str(steps + 1)]
        times = [(seconds_of(command, n) - start) * 1000 / steps for n, start in starts.items()]
        report(f"a step of {batch}", times, "ms")

    table = table_of(folder, 1_000_000)
    command = [fillnet, "impute", str(table), "--model", model, "-o", str(folder / "out.csv")]
    report("apply 1M", [seconds_of(command, n) for n in starts], "s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("fillnet")
    parser.add_argument("what", choices=["rows", "ranks"])
    parser.add_argument("--ranks", type=int, nargs="+", default=[2])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.what == "rows":
            many_rows(args.fillnet, Path(folder))
        else:
            many_ranks(args.fillnet, Path(folder), args.ranks)


if __name__ == "__main__":
    main()

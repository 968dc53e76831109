#!/usr/bin/env python3
"""Times reading, filling with the mean and writing a large CSV: fillnet beside pandas.

    bench/files.py build/bin/fillnet [--megabytes 1000] [--no-pandas]

The table has eight decimal columns, two of integers and two of categories; a tenth of the cells
are holes. Each program runs in a process of its own, and the time includes its start.
"""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BLOCK_ROWS = 50_000
PANDAS = """
import sys, pandas
table = pandas.read_csv(sys.argv[1])
means = table.mean(numeric_only=True).round(3)
fills = {name: means[name] if name in means else table[name].mode()[0] for name in table}
table.fillna(fills).to_csv(sys.argv[2], index=False)
"""


def random_row(rng: random.Random) -> str:
    cells = [f"{rng.gauss(50, 20):.3f}" for _ in range(8)]
    cells += [str(rng.randrange(100)), str(rng.randrange(100_000))]
    cells += [rng.choice(["north", "south", "east", "west"]), rng.choice(["yes", "no"])]
    return ",".join("" if rng.random() < 0.1 else cell for cell in cells) + "\n"


def write_table(path: Path, size: int = 0, blocks: int = 1) -> None:
    """Repeats a block of rows so many times, or more if that comes nearer to `size` bytes."""
    rng = random.Random(1)
    block = "".join(random_row(rng) for _ in range(BLOCK_ROWS))
    with path.open("w") as file:
        file.write(",".join(f"c{j}" for j in range(12)) + "\n")
        for _ in range(max(blocks, round(size / len(block)))):
            file.write(block)
        file.flush()
        os.fsync(file)


def measure(name: str, command: list[str], size: int) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{name} failed")
    speed, memory = size / seconds / 1e6, usage.ru_maxrss * 1024 / 1e9
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{name:8} {seconds:6.1f} s {speed:5.0f} MB/s  cpu {cpu:6.1f} s  peak {memory:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("fillnet")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--no-pandas", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table, out = Path(folder, "in.csv"), str(Path(folder, "out.csv"))
        write_table(table, args.megabytes * 10**6)
        size = table.stat().st_size
        flags = ["-o", out, "--method", "mean", "--quiet"]
        measure("fillnet", [args.fillnet, "impute", str(table), *flags], size)
        if not args.no_pandas:
            measure("pandas", [sys.executable, "-c", PANDAS, str(table), out], size)


if __name__ == "__main__":
    main()

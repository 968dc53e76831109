#!/usr/bin/env python3
"""Checks that each CUDA kernel loads its data in vectors, and spills no registers. Needs no GPU.

Example: scripts/ptx_check.py build
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Kernels that have no run of four elements to load, and why.
SCALAR = {
    "fill_random": "it only writes",
    "encode_cells": "each feature looks up a cell",
    "spread_mask_backward": "each cell sums its own features",
    "tick": "one counter",
    "verdict_loss": "one value for each row",
    "copy_columns": "the runs start at any column",
    "draw_code": "the second half of a row starts at any column",
    "draw_code_backward": "likewise",
    "pixel_loss": "likewise",
    "draw_cells": "only some cells are drawn",
    "table_loss": "cells have different numbers of outputs",
    "moments": "one value for each channel",
    "smooth_fill": "each value reads its neighbours",
    "interleave": "it reorders channels",
    "pixel_sums": "an image may have any number of channels",
    "gaussian_fill": "a thread owns a column of a small system",
}
VECTOR_ACCESS = re.compile(r"\b(ld|st)(\.global)?(\.nc|\.wb)?\.v[24]\.[bfsu](32|64)")


def kernels_of(entry: dict[str, str]) -> list[tuple[str, int, int, int, int]]:
    """Each kernel's name, vector loads, vector stores, registers and spilled bytes."""
    words = shlex.split(entry["command"])
    start = next(i for i, word in enumerate(words) if Path(word).name == "nvcc")
    flags = [word for word in words[start : words.index("-c")] if "generate-code" not in word]
    with tempfile.TemporaryDirectory() as folder:
        output = ["-cubin", "-o", f"{folder}/k.cubin", "--keep", "--keep-dir", folder]
        command = [*flags, "-arch=sm_90", "-Xptxas=-v", *output, entry["file"]]
        done = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        ptx = next(Path(folder).glob("*.ptx")).read_text()

    kernels = []
    for body in ptx.split(".entry ")[1:]:
        symbol = body[: body.index("(")]
        report = done.stderr[done.stderr.index(f"properties for {symbol}") :]
        spills, registers = re.findall(r"(\d+) (?:bytes spill stores|registers)", report)[:2]
        name = subprocess.check_output(["c++filt", "-p", symbol], text=True).strip()
        accesses = [match[0] for match in VECTOR_ACCESS.findall(body)]
        name = re.sub(r"fillnet::|cuda::|\(anonymous namespace\)::", "", name)
        kernels.append(
            (name, accesses.count("ld"), accesses.count("st"), int(registers), int(spills))
        )
    return kernels


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path, nargs="?", default=Path("build"))
    entries = json.loads((parser.parse_args().build / "compile_commands.json").read_text())

    # The sorts are Thrust's, and no step runs them.
    entries = [entry for entry in entries if "nvcc" in entry["command"]]
    entries = [entry for entry in entries if Path(entry["file"]).match("kernels/cuda/*.cu")]
    sources = [(entry, Path(entry["file"]).read_text()) for entry in entries]
    entries = [entry for entry, text in sources if "__global__" in text and "thrust" not in text]
    if not entries:
        sys.exit("ptx_check.py: this build has no CUDA kernels")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        kernels = sorted(kernel for some in pool.map(kernels_of, entries) for kernel in some)

    row = "{:<34}{:>13}{:>14}{:>10}{:>8}  {}"
    print(row.format("kernel", "vector loads", "vector stores", "registers", "spills", ""))
    failed = False
    for name, loads, stores, registers, spills in kernels:
        excuse = SCALAR.get(name.split("<")[0], "")
        wrong = spills > 0 or not (loads or excuse)
        print(row.format(name, loads, stores, registers, spills, "FAILED" if wrong else excuse))
        failed |= wrong
    sys.exit(failed)


if __name__ == "__main__":
    main()

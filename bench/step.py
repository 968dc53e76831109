#!/usr/bin/env python3
"""Times a training step in fillnet and in PyTorch, side by side, and prints a Markdown table.

Example: bench/step.py --build build --device cpu
It needs PyTorch in the Python that runs it.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ADAE = "784,2000,2000,2000,2000,2000,784"
SHAPES = [
    f"{ADAE}@64",
    f"{ADAE}@256",
    "784,784,784,784@50",
    "32,256,256,256,32@256",
    "211,333,97,333,211@100",
]


def measure(command: list[str]) -> tuple[Any, float]:
    """Returns what the command prints, as JSON, and its peak memory on the host in MB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"step.py: {command[0]} failed")
    return json.loads(output), usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("shapes", nargs="*", default=SHAPES, help="WIDTH,WIDTH,...@BATCH")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument(
        "--no-compile", action="store_true", help="leave out torch.compile, which is slow to start"
    )
    args = parser.parse_args()
    tuned_ways = (
        ["fused"] + ["graph"] * (args.device == "cuda") + ["compiled"] * (not args.no_compile)
    )
    twin = [sys.executable, str(Path(__file__).with_name("torch_step.py"))]

    heads = [
        "Widths",
        "Batch",
        "fillnet, ms",
        "eager",
        *tuned_ways,
        "Against eager",
        "Against the best",
        "Peak MB, fillnet / eager",
    ]
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for shape in args.shapes:
        widths, batch = shape.split("@")
        flags = ["--widths", widths, "--batch", batch, "--device", args.device]
        ours, our_memory = measure([str(args.build / "bin" / "bench_step"), "--json", *flags])
        eager, eager_memory = measure([*twin, "eager", *flags])
        tuned, _ = measure([*twin, *tuned_ways, *flags, *["--bf16"] * ("bf16" in ours["device"])])

        time = ours["steps"][0]["ms"]
        theirs = [*eager["ms"].values(), *tuned["ms"].values()]
        cells = [widths.replace(",", "-"), batch, *(f"{ms:.3g}" for ms in [time, *theirs])]
        cells += [
            f"{theirs[0] / time:.1f}x",
            f"{min(theirs) / time:.1f}x",
            f"{our_memory:.0f} / {eager_memory:.0f}",
        ]
        print("| " + " | ".join(cells) + " |", flush=True)
    print(f"\nfillnet on {ours['device']}; PyTorch {eager['version']}.")


if __name__ == "__main__":
    main()

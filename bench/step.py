#!/usr/bin/env python3
"""Times each method's training step in fillnet and in PyTorch, and prints a Markdown table.

Example: bench/step.py --build build --device cpu mixture 784,512,784@128
It needs PyTorch in the Python that runs it.
"""

import argparse
import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from twins.twin import Step
from twins.ways import Way, milliseconds, prepare


def our_steps(args: argparse.Namespace) -> tuple[str, list[Step]]:
    filters = [name for name in args.steps if "@" not in name]
    runs = [filters] if filters or not args.steps else []
    for widths, batch in (name.split("@") for name in args.steps if "@" in name):
        runs.append(["--widths", widths, "--batch", batch])
    command = [args.build / "bin" / "bench_step", "--json", "--device", args.device]
    steps = []
    for flags in runs:
        done = subprocess.run(
            [*command, "--seconds", str(args.seconds), *flags], stdout=subprocess.PIPE, check=False
        )
        if done.returncode != 0:
            sys.exit("step.py: bench_step failed")
        result = json.loads(done.stdout)
        steps += [Step(**step) for step in result["steps"]]
    return result["device"], steps


def their_times(
    step: Step, args: argparse.Namespace, bf16: bool, all_ready: Any, turn: Any
) -> dict[str, float]:
    """For one worker. Workers prepare side by side, and then have the machine one at a time."""
    torch.set_flush_denormal(True)

    def time_all(ways: list[Way]) -> dict[Way, float]:
        ready = {}
        for way in ways:
            try:
                ready[way] = prepare(step, way)
            except Exception as error:  # the other workers are waiting, and other ways may do
                print(f"step.py: {step.name} fails as {way}: {error!r:.300}", file=sys.stderr)
        all_ready.wait()
        with turn:
            times = {
                way: milliseconds(run, args.device, args.seconds) for way, run in ready.items()
            }
        all_ready.wait()
        return dict.fromkeys(ways, float("inf")) | times

    # Autocast converts every weight at every step, so TF32 or fp32 is sometimes the faster.
    on_gpu = args.device == "cuda"
    columns = {"Eager": [Way(args.device)]}
    columns["Fused"] = [Way(args.device, tuned=True, bf16=half) for half in {False, bf16}]
    if on_gpu:
        columns["Graph"] = [replace(way, graph=True) for way in columns["Fused"]]
    times = time_all([way for ways in columns.values() for way in ways])
    if not args.no_compile:
        best = min(columns["Graph" if on_gpu else "Fused"], key=times.__getitem__)
        columns["Compiled"] = [
            replace(best, compiled=True, compiled_adam=adam) for adam in {False, on_gpu}
        ]
        times |= time_all(columns["Compiled"])
    return {name: min(times[way] for way in ways) for name, ways in columns.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("steps", nargs="*", help="part of a name, or a DAE's WIDTH,WIDTH,...@BATCH")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=1, help="for each timing (1)")
    parser.add_argument("--jobs", type=int, default=1, help="how many twins to compile at once")
    parser.add_argument(
        "--no-compile", action="store_true", help="leave out torch.compile, which is slow to start"
    )
    args = parser.parse_args()
    device, steps = our_steps(args)

    def show(*cells: object) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    context = multiprocessing.get_context("spawn")  # a forked process cannot use CUDA
    for first in range(0, len(steps), args.jobs):
        group = steps[first : first + args.jobs]
        with context.Manager() as manager, ProcessPoolExecutor(len(group), context) as pool:
            shared = (args, "bf16" in device, manager.Barrier(len(group)), manager.Lock())
            results = [pool.submit(their_times, step, *shared) for step in group]
            for step, result in zip(group, results, strict=True):
                theirs = result.result()
                if step is steps[0]:
                    show("Step", "Batch", "fillnet", *theirs, "Against eager", "Against the best")
                    print("|---" * (len(theirs) + 5) + "|")
                times = (f"{ms:.3g}" for ms in [step.ms, *theirs.values()])
                ratios = (f"{ms / step.ms:.1f}x" for ms in [theirs["Eager"], min(theirs.values())])
                show(step.name, step.batch, *times, *ratios)
    print(f"\nMilliseconds. fillnet on {device}; PyTorch {torch.__version__}.")


if __name__ == "__main__":
    main()

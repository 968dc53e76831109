#!/usr/bin/env python3
"""Times each method's training step in fillnet and in PyTorch, and prints a Markdown table.

Example: bench/step.py --build build --device cpu mixture 784,512,784@128
It needs PyTorch in the Python that runs it.
"""

import argparse
import json
import math
import multiprocessing
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from twins.twin import Step
from twins.ways import Way, milliseconds, prepare


def run_bench_step(
    args: argparse.Namespace, flags: list[str], seconds: float
) -> tuple[str, list[Step]]:
    command = [args.build / "bin" / "bench_step", "--json", "--device", args.device]
    done = subprocess.run(
        [*command, "--seconds", str(seconds), *flags], stdout=subprocess.PIPE, check=False
    )
    if done.returncode != 0:
        sys.exit("step.py: bench_step failed")
    result = json.loads(done.stdout)
    return result["device"], [Step(**step) for step in result["steps"]]


def our_steps(args: argparse.Namespace) -> tuple[str, list[Step]]:
    filters = [name for name in args.steps if "@" not in name]
    runs = [filters] if filters or not args.steps else []
    for widths, batch in (name.split("@") for name in args.steps if "@" in name):
        runs.append(["--widths", widths, "--batch", batch])
    results = [run_bench_step(args, flags, 0) for flags in runs]  # only for their shapes
    return results[0][0], [step for _, steps in results for step in steps]


def our_time(step: Step, args: argparse.Namespace) -> float:
    flags = [step.name.removesuffix(f"/{step.stage}")]
    if step.method == "dae":
        widths = step.name.removeprefix("dae/").replace("-", ",")
        flags = ["--widths", widths, "--batch", str(step.batch)]
    _, stages = run_bench_step(args, flags, args.seconds)
    return next(again.ms for again in stages if again.name == step.name)


def all_times(
    step: Step, args: argparse.Namespace, bf16: bool, all_ready: Any, turn: Any
) -> dict[str, float]:
    """For one worker. Workers prepare side by side, and then have the machine one at a time."""
    torch.set_flush_denormal(True)
    ready: dict[Way, Callable[[], None]] = {}

    @contextmanager
    def alone_with(ways: list[Way]) -> Iterator[None]:
        for way in ways:
            try:
                ready[way] = prepare(step, way)
            except Exception as error:  # the other workers are waiting, and other ways may do
                print(f"step.py: {step.name} fails as {way}: {error!r:.300}", file=sys.stderr)
        all_ready.wait()
        try:
            with turn:
                yield
        except BaseException:
            all_ready.abort()  # or the other workers would wait for ever
            raise
        all_ready.wait()

    def time_of(way: Way) -> float:
        return milliseconds(ready[way], args.device, args.seconds) if way in ready else math.inf

    # Autocast converts every weight at every step, so TF32 or fp32 is sometimes the faster.
    on_gpu = args.device == "cuda"
    fused = [Way(args.device, tuned=True, bf16=half) for half in {False, bf16}]
    columns = {"Eager": [Way(args.device)], "Fused": fused}
    if on_gpu:
        columns["Graph"] = [replace(way, graph=True) for way in fused]
    with alone_with([way for ways in columns.values() for way in ways]):
        if not args.no_compile:
            best = min(columns["Graph" if on_gpu else "Fused"], key=time_of)
            columns["Compiled"] = [
                replace(best, compiled=True, compiled_adam=adam) for adam in {False, on_gpu}
            ]

    # A shared machine's speed drifts, so the two sides take turns.
    with alone_with(columns.get("Compiled", [])):
        rounds = [
            {"fillnet": our_time(step, args)}
            | {name: min(map(time_of, ways)) for name, ways in columns.items()}
            for _ in range(max(args.rounds, 1))
        ]
    return {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("steps", nargs="*", help="part of a name, or a DAE's WIDTH,WIDTH,...@BATCH")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=1, help="for each timing (1)")
    parser.add_argument("--rounds", type=int, default=3, help="of timings, for their median (3)")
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
            results = [pool.submit(all_times, step, *shared) for step in group]
            for step, result in zip(group, results, strict=True):
                theirs = result.result()
                ours = theirs.pop("fillnet")
                if step is steps[0]:
                    show("Step", "Batch", "fillnet", *theirs, "Against eager", "Against the best")
                    print("|---" * (len(theirs) + 5) + "|")
                times = (f"{ms:.3g}" for ms in [ours, *theirs.values()])
                ratios = (f"{ms / ours:.1f}x" for ms in [theirs["Eager"], min(theirs.values())])
                show(step.name, step.batch, *times, *ratios)
    print(f"\nMilliseconds. fillnet on {device}; PyTorch {torch.__version__}.")


if __name__ == "__main__":
    main()

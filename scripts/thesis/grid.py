#!/usr/bin/env python3
"""Runs the imputeLM thesis's experiments, or GAMIN's, and prints them beside the published ones.

Example: scripts/thesis/grid.py --mnist data/mnist --fashion data/fashion --out thesis

The most important runs go first. Each is kept as it ends, so the same command goes on after an
interruption. OUT gets tables.md and the figures. Flags after -- go to every run.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import figures
import gamin
import plan
from plan import Run
from results import Results
from tables import Tables


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="has the programs")
    parser.add_argument("--paper", choices=["imputelm", "gamin"], default="imputelm")
    for name, title in plan.DATA_SETS.items():
        parser.add_argument(f"--{name}", type=Path, metavar="DIR", help=f"the files of {title}")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--budget", type=float, default=float("inf"), help="seconds to start runs")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    parser.add_argument("--also", action="append", default=[], help="a further method to score")
    parser.add_argument("flags", nargs="*")
    return parser.parse_args()


def claim(folder: Path, flags: list[str]) -> None:
    """Keeps runs with different flags from being averaged together."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / "flags.txt"
    if record.exists() and record.read_text() != " ".join(flags):
        sys.exit(f"grid.py: the runs in {folder} had other flags: '{record.read_text()}'")
    record.write_text(" ".join(flags))


def execute(run: Run, args: argparse.Namespace, results: Results) -> bool:
    is_gamin = args.paper == "gamin"
    command = [args.bin / f"train_{args.paper}", "--json", "--quiet"]
    command += ["--data", vars(args)[run.data], f"--mechanism={run.mechanism}"]
    command += ["--rate" if is_gamin else "--level", str(run.level), f"--method={run.method}"]
    command += [f"--seed={run.seed}", *run.flags, *args.flags]
    if run.seed == 1 and is_gamin:
        command += ["--sheet", results.path(run, ".png")]
    elif run.seed == 1:
        command += ["--sheets", results.path(run, "")]
    start = time.monotonic()
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        print(f"{run.name} failed ({process.returncode}): {process.stderr}", file=sys.stderr)
        return False
    draft = results.path(run, ".part")
    draft.write_text(process.stdout)
    draft.replace(results.path(run))
    print(f"{run.name}: {time.monotonic() - start:.1f} s", file=sys.stderr)
    return True


def main() -> None:
    args = parse_arguments()
    if not (args.bin / f"train_{args.paper}").is_file():
        sys.exit(f"grid.py: there is no train_{args.paper} in {args.bin}; see --bin")
    deadline = time.monotonic() + args.budget
    methods = plan.METHODS + args.also
    is_gamin = args.paper == "gamin"
    results = Results(args.out / ("gamin-runs" if is_gamin else "runs"), args.seeds)
    claim(results.folder, args.flags)

    runs = dict.fromkeys(
        gamin.by_importance(args.seeds) if is_gamin else plan.by_importance(args.seeds, methods)
    )
    waiting = [run for run in runs if vars(args)[run.data] and not results.path(run).exists()]

    def attempt(run: Run) -> bool | None:
        return execute(run, args, results) if time.monotonic() < deadline else None

    with ThreadPoolExecutor(args.jobs) as pool:
        outcomes = list(pool.map(attempt, waiting))

    tables = gamin.text(results) if is_gamin else Tables(results, methods).text()
    (args.out / "tables.md").write_text(tables, encoding="utf-8")
    print(tables)
    if not is_gamin:
        figures.draw_all(results, methods, args.out)
    done, failed, left = (outcomes.count(outcome) for outcome in (True, False, None))
    print(f"{done} runs done, {failed} failed, {left} left", file=sys.stderr)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()

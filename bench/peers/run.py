#!/usr/bin/env python3
"""Runs fillnet and its peers on the same tables, and charts each one's error against its time.

    bench/peers/run.py OUT TABLE.csv...              hides cells with `fillnet ampute`
    bench/peers/run.py OUT HOLES.csv=TRUTH.csv...    takes the holes as they are

Tables are comma-separated with a header, and may be gzipped. OUT gets results.md and results.png.
It also keeps every result, so the same command goes on where it stopped; --again repeats runs.

Every method gets every core, and fillnet's types for the columns. A peer's time is that of its
imputation call alone, and fillnet's that of the whole command. The error is `fillnet score`'s
relative error, of unrounded fills. A peer that is not installed is skipped:

    R        install.packages(c("missForest", "mice"))
    Python   pip install matplotlib "pandas<3" "scikit-learn<1.7" miceforest hyperimpute
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from cases import Case, prepare_case
from summary import Result, write_chart, write_table

HERE = Path(__file__).resolve().parent
EFFORTS = ["fillnet-fast", "fillnet-normal", "fillnet-best"]
R_PEERS = ["missForest", "mice"]
PYTHON_PEERS = ["miceforest", "hyperimpute", "sklearn-iterative", "sklearn-knn"]
METHODS = EFFORTS + R_PEERS + PYTHON_PEERS
NOT_INSTALLED = 3  # the exit status with which impute.py and impute.R say so
CORES = len(os.sched_getaffinity(0))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_command(command: list[str | Path], log: Path, limit: float) -> None:
    """Ends the command and its children at the time limit, or if this script is interrupted."""
    threads = {f"{name}_NUM_THREADS": str(CORES) for name in ("OMP", "OPENBLAS", "MKL")}
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=os.environ | threads, start_new_session=True
        )
    watchdog = threading.Timer(limit, end_group, [process.pid])  # wait(timeout) polls too coarsely
    watchdog.start()
    try:
        status = process.wait()
        if status == -signal.SIGKILL and watchdog.finished.wait(0.1):
            raise subprocess.TimeoutExpired(command, limit)
    finally:
        watchdog.cancel()
        end_group(process.pid)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)


def end_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def run_fillnet(method: str, case: Case, filled: Path, args: argparse.Namespace) -> float:
    flags = ["--effort", method.removeprefix("fillnet-"), "--device", args.device, "--no-round"]
    command = [args.fillnet, "impute", case.holes, "-o", filled, "--header", *flags]
    start = time.perf_counter()
    run_command(command, filled.with_suffix(".log"), args.limit)
    return time.perf_counter() - start


def peer_command(method: str, args: argparse.Namespace) -> list[str | Path]:
    if method in R_PEERS:
        return [args.rscript, HERE / "impute.R", method]
    return [sys.executable, HERE / "impute.py", method]


def run_peer(method: str, case: Case, filled: Path, args: argparse.Namespace) -> float:
    coded, seconds = filled.with_suffix(".coded"), filled.with_suffix(".seconds")
    command = [*peer_command(method, args), case.write_coded(), coded, seconds, str(CORES)]
    run_command(command, filled.with_suffix(".log"), args.limit)
    case.decode(coded, filled)
    return float(seconds.read_text())


def measure(method: str, case: Case, args: argparse.Namespace) -> Result | None:
    """Returns None if the method is not installed."""
    filled = case.folder / f"{method}.csv"
    result = Result(case.name, case.shape, method)
    if method in R_PEERS and shutil.which(args.rscript) is None:
        return None
    try:
        seconds = (run_fillnet if method in EFFORTS else run_peer)(method, case, filled, args)
        result.error, result.seconds = case.score(filled)["relative_error"], seconds
    except subprocess.TimeoutExpired:
        result.seconds = args.limit
    except (subprocess.CalledProcessError, ValueError) as error:
        if getattr(error, "returncode", None) == NOT_INSTALLED:
            return None
        say(str(error) if isinstance(error, ValueError) else f"see {filled.with_suffix('.log')}")
    return result


def is_settled(result: Result | None, limit: float) -> bool:
    """A run that failed is tried again, and so is one that had less time than it has now."""
    if result is None or result.seconds is None:
        return False
    return result.error is not None or result.seconds >= limit


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("out", type=Path, metavar="OUT")
    add("tables", nargs="*", metavar="TABLE", help="with none, only the summary is written again")
    add(
        "--methods",
        nargs="+",
        choices=METHODS,
        default=METHODS,
        metavar="M",
        help=" ".join(METHODS),
    )
    add("--again", action="store_true", help="run these methods even if they have a result")
    add("--limit", type=float, default=1800, help="seconds for one run (default %(default)s)")
    add("--mechanism", default="mcar", help="for `fillnet ampute` (default %(default)s)")
    add("--rate", default="0.3", help="for `fillnet ampute` (default %(default)s)")
    add("--seed", default="1", help="for `fillnet ampute` (default %(default)s)")
    add("--device", default="cpu", help="fillnet's (default %(default)s)")
    add("--fillnet", default=str(HERE.parent.parent / "build/bin/fillnet"), help="the program")
    add("--rscript", default="Rscript", help="R's program")
    args = parser.parse_args()
    if args.tables and shutil.which(args.fillnet) is None:
        parser.error(f"there is no {args.fillnet}: build it, or name it with --fillnet")
    return args


def main() -> None:
    args = parse_arguments()
    args.out.mkdir(parents=True, exist_ok=True)
    journal = args.out / "results.jsonl"
    journal.touch()
    earlier = [Result(**json.loads(line)) for line in journal.read_text().splitlines()]
    results = {(result.case, result.method): result for result in earlier}
    methods = list(args.methods)

    for table in args.tables:
        try:
            case = prepare_case(table, args)
        except (subprocess.CalledProcessError, OSError, ValueError) as error:
            say(f"skipping {table}: {error}")
            continue
        for method in methods.copy():
            if not args.again and is_settled(results.get((case.name, method)), args.limit):
                continue
            result = measure(method, case, args)
            if result is None:
                say(f"skipping {method}: it is not installed")
                methods.remove(method)
                continue
            say(f"{case.name}, {method}: {result.text()}")
            results[case.name, method] = result
            with journal.open("a") as file:
                print(json.dumps(vars(result)), file=file)

    if not results:
        sys.exit("there are no results")
    ordered = sorted(results.values(), key=lambda result: METHODS.index(result.method))
    write_table(ordered, args.out / "results.md")
    write_chart(ordered, args.out / "results.png")
    print((args.out / "results.md").read_text(), end="")


if __name__ == "__main__":
    main()

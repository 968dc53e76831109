#!/usr/bin/env python3
"""Times every command from start to exit, on tiny, wide, tall and image inputs that it makes up.

Example: bench/commands.py --build build tiny tall -- --device cpu
Flags after --, which choose the device, go to the commands that train or fill.
It needs NumPy.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SHAPES = {"tiny": (150, 6), "wide": (300, 1000), "tall": (200_000, 12), "images": (2000, 28, 28)}

COMMANDS = {
    "ampute": "ampute {whole} -o {holes} --mechanism mcar --rate 0.2",
    "inspect": "inspect {holes}",
    "impute": "impute {holes} -o {filled}",
    "train": "train {holes} -o {model}",
    "impute --model": "impute {holes} --model {model} -o {filled}",
    "with --report": "impute {holes} --model {model} -o {filled} --report {report}",
    "with -m 5": "impute {holes} --model {model} -o {draws} -m 5",
    "score": "score {whole} {holes} {filled}",
}


def write_data(path: Path, shape: tuple[int, ...]) -> None:
    """Four hidden causes and some noise, so that there is something to learn."""
    random = np.random.default_rng(1)
    columns = int(np.prod(shape[1:]))
    values = np.tanh(random.normal(size=(shape[0], 4)) @ random.normal(size=(4, columns)))
    values += random.normal(scale=0.1, size=values.shape)
    if path.suffix == ".npy":
        np.save(path, values.reshape(shape).astype(np.float32))
    else:
        header = ",".join(f"x{column}" for column in range(columns))
        np.savetxt(path, values, "%.4f", ",", header=header, comments="")


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("inputs", nargs="*", help=f"any of {', '.join(SHAPES)} (all)")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--steps", help="cut the training short, to show all the rest")
    split = [*sys.argv, "--"].index("--")
    args, flags = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if unknown := set(args.inputs) - set(SHAPES):
        parser.error(f"there is no input called {unknown.pop()}")

    print("| Seconds | " + " | ".join(COMMANDS) + " |\n" + "|---" * (len(COMMANDS) + 1) + "|")
    for name in args.inputs or SHAPES:
        shape = SHAPES[name]
        with tempfile.TemporaryDirectory() as folder:
            suffix = ".npy" if len(shape) > 2 else ".csv"
            files = {
                key: Path(folder, key + suffix) for key in ["whole", "holes", "filled", "draws"]
            }
            files |= {"model": Path(folder, "m.safetensors"), "report": Path(folder, "r.html")}
            write_data(files["whole"], shape)
            print(f"| {name}, {' x '.join(map(str, shape))} |", end="")
            for template in COMMANDS.values():
                words = [word.format(**files) for word in template.split()]
                words += flags if words[0] in ("impute", "train") else []
                if args.steps and words[0] in ("impute", "train") and "--model" not in words:
                    words += ["--steps", args.steps]
                seconds = seconds_of([str(args.build / "bin" / "fillnet"), *words])
                print(f" {seconds:.2f} |", end="", flush=True)
            print()


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs clang-tidy for scripts/lint: tidy.py BUILD FILE...

Most of clang-tidy's time goes into library headers, so each folder is linted as one unit.
A .cu file is linted as C++, with the flags that the tests' emulator compiles it with.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources_of(file: Path) -> list[Path]:
    """A unity build's file stands for those that it includes."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(line.split('"')[1]) for line in file.read_text().splitlines() if '"' in line]


def flags_by_folder(build: Path) -> dict[Path, list[str]]:
    """The flags of all the files in each folder that the C++ compiler builds."""
    flags: dict[Path, list[str]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if "-std=c++20" not in words or "cu" in words:
            continue
        own = words[1 : words.index("-o")]
        for folder in {source.resolve().parent for source in sources_of(Path(entry["file"]))}:
            if not set(own) <= set(flags[folder]):
                flags[folder] += own
    return flags


def findings(build: Path, files: list[Path], flags: list[str]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"\n' for file in files)
        unit.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name]
        result = subprocess.run(
            [*command, "--", *flags, "-w"], cwd=build, capture_output=True, text=True, check=False
        )
    if result.returncode == 0:
        return ""

    # Files may use the same private name, and then cannot share a unit.
    if "clang-diagnostic-error" in result.stdout and len(files) > 1:
        return findings(build, files[::2], flags) + findings(build, files[1::2], flags)
    return result.stdout or result.stderr or f"clang-tidy failed on {files[0].parent}\n"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags = flags_by_folder(build)
    folders: dict[Path, list[Path]] = defaultdict(list)
    for file in (Path(name).resolve() for name in sys.argv[2:]):
        folders[file.parent].append(file)
    for folder in folders.keys() - flags.keys():
        print(f"tidy.py: skipping {folder}, which this build leaves out", file=sys.stderr)
        del folders[folder]

    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))
    with ThreadPoolExecutor(jobs) as pool:
        report = "".join(pool.map(lambda at: findings(build, folders[at], flags[at]), folders))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())

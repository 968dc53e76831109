"""A table with holes beside its truth, and the plain coded form in which the peers get it.

The coded table has the columns that fillnet can fill, but for constant ones. `n0` holds numbers,
and `c1` a category's codes from 0. So no peer has to parse text or to guess a type.
"""

import argparse
import csv
import gzip
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Rows = list[list[str]]


def read_rows(path: Path) -> Rows:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", newline="", encoding="utf-8-sig") as file:
        return [row for row in csv.reader(file) if row]


def write_rows(path: Path, rows: Rows) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def is_number(cell: str) -> bool:
    try:
        return math.isfinite(float(cell))
    except ValueError:
        return False


@dataclass
class Column:
    place: int
    codes: list[str]  # empty for a hole
    levels: list[str] | None = None  # None for numbers

    def text_of(self, code: str) -> str:
        if not is_number(code):
            raise ValueError("The method left a hole.")
        if self.levels is None:
            return code
        return self.levels[min(max(round(float(code)), 0), len(self.levels) - 1)]


def code_column(place: int, kind: str, rows: Rows, true_rows: Rows) -> Column:
    cells = [row[place] for row in rows]
    if kind in ("number", "integer"):
        return Column(place, [cell.strip() if is_number(cell) else "" for cell in cells])
    truths = [row[place] for row in true_rows]
    levels = sorted({cell for cell, truth in zip(cells, truths, strict=True) if cell == truth})
    code_of = {level: str(code) for code, level in enumerate(levels)}
    return Column(place, [code_of.get(cell, "") for cell in cells], levels)


class Case:
    def __init__(self, folder: Path, holes: Path, truth: Path, fillnet: str) -> None:
        self.folder, self.holes, self.truth, self.fillnet = folder, holes, truth, fillnet
        self.name = folder.name
        self.header, *self.rows = read_rows(holes)
        self.shape = f"{len(self.rows):,} x {len(self.header)}"
        true_rows = read_rows(truth)[1:]
        names = [name.strip() for name in self.header]
        if len(set(names)) < len(names):
            raise ValueError("its columns need distinct names")
        columns = [
            code_column(names.index(column["name"]), column["type"], self.rows, true_rows)
            for column in self.score(truth)["columns"]
        ]
        self.columns = []
        for column in columns:
            if column.levels is not None and len(column.levels) == 1:  # some peers fail on these
                for row in self.rows:
                    row[column.place] = column.levels[0]
            else:
                self.columns.append(column)

    def score(self, filled: Path) -> dict[str, Any]:
        files = [str(self.truth), str(self.holes), str(filled)]
        return json.loads(
            subprocess.check_output([self.fillnet, "score", *files, "--header", "--json"])
        )

    def write_coded(self) -> Path:
        path = self.folder / "coded.csv"
        names = [f"{'n' if c.levels is None else 'c'}{c.place}" for c in self.columns]
        rows = [[c.codes[i] or "NA" for c in self.columns] for i in range(len(self.rows))]
        write_rows(path, [names, *rows])
        return path

    def decode(self, coded: Path, filled: Path) -> None:
        """Puts a peer's fills into the holes of the table's own text."""
        rows = [row.copy() for row in self.rows]
        for i, codes in zip(range(len(rows)), read_rows(coded)[1:], strict=True):
            for column, code in zip(self.columns, codes, strict=True):
                if not column.codes[i]:
                    rows[i][column.place] = column.text_of(code)
        write_rows(filled, [self.header, *rows])


def prepare_case(table: str, args: argparse.Namespace) -> Case:
    """`table` is a complete table's path, or HOLES=TRUTH."""
    given, _, truth = table.rpartition("=")
    name = Path(Path(given or truth).name.removesuffix(".gz")).stem
    if not given:
        name += f"-{args.mechanism}-{args.rate}" + (f"-seed{args.seed}" if args.seed != "1" else "")
    folder = args.out / name
    folder.mkdir(exist_ok=True)
    holes = Path(given) if given else folder / "holes.csv"
    if not given:
        flags = [
            "--mechanism",
            args.mechanism,
            "--rate",
            args.rate,
            "--seed",
            args.seed,
            "--header",
        ]
        subprocess.run([args.fillnet, "ampute", truth, "-o", holes, *flags], check=True)
    return Case(folder, holes, Path(truth), args.fillnet)

"""The results of run.py, as Markdown tables and as a chart."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A colour and a marker each, so that the chart also reads in grey.
LOOKS = {
    "fillnet-fast": ("#0072b2", "v"),
    "fillnet-normal": ("#0072b2", "o"),
    "fillnet-best": ("#0072b2", "^"),
    "missForest": ("#d55e00", "s"),
    "mice": ("#e69f00", "D"),
    "miceforest": ("#009e73", "P"),
    "hyperimpute": ("#cc79a7", "X"),
    "sklearn-iterative": ("#555555", "<"),
    "sklearn-knn": ("#999999", ">"),
}


@dataclass
class Result:
    case: str
    shape: str
    method: str
    error: float | None = None  # None if the run did not finish
    seconds: float | None = None  # the limit if it ran out of time, and None if it failed

    def is_fillnet(self) -> bool:
        return self.method.startswith("fillnet")

    def time_text(self) -> str:
        if self.seconds is None:
            return "failed"
        text = f"{self.seconds:,.0f}" if self.seconds >= 100 else f"{self.seconds:.3g}"
        return f"> {text}" if self.error is None else text

    def text(self) -> str:
        if self.error is None:
            return "failed" if self.seconds is None else "out of time"
        return f"error {self.error:.3f} in {self.time_text()} s"


def by_case(results: list[Result]) -> dict[str, list[Result]]:
    """From the shortest table to the longest."""
    cases: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda r: (int(r.shape.split()[0].replace(",", "")), r.case)):
        cases.setdefault(result.case, []).append(result)
    return cases


def error_cell(result: Result, rivals: list[Result]) -> str:
    if result.error is None:
        return result.text()
    is_best = all(rival.error is None or rival.error >= result.error for rival in rivals)
    return f"**{result.error:.3f}**" if is_best else f"{result.error:.3f}"


def markdown(results: list[Result], cell: Callable[[Result, list[Result]], str]) -> str:
    methods = list(dict.fromkeys(result.method for result in results))
    rows = [["Table", "Shape", *methods], ["---"] * (len(methods) + 2)]
    for case, own in by_case(results).items():
        cells = {result.method: cell(result, own) for result in own}
        rows.append([case, own[0].shape, *(cells.get(method, "") for method in methods)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def write_table(results: list[Result], path: Path) -> None:
    errors = markdown(results, error_cell)
    times = markdown(results, lambda result, _: result.time_text())
    path.write_text(f"Relative error (the mean or mode has 1)\n\n{errors}\nSeconds\n\n{times}")


def draw_case(axes: Any, results: list[Result]) -> None:
    finished = [result for result in results if result.error is not None]
    ours = [result for result in finished if result.is_fillnet()]
    axes.plot(
        [r.seconds for r in ours], [r.error for r in ours], color=LOOKS["fillnet-fast"][0], lw=1
    )
    for result in finished:
        colour, marker = LOOKS[result.method]
        axes.plot(result.seconds, result.error, marker, color=colour, label=result.method)
    axes.set_title(f"{results[0].case} ({results[0].shape})", fontsize=9, loc="left")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(labelsize=8)
    axes.tick_params(which="minor", labelbottom=False)
    times = [result.seconds for result in finished if result.seconds] or [1]
    axes.set_xlim(
        10 ** math.floor(math.log10(min(times) / 1.3)),
        10 ** math.ceil(math.log10(max(times) * 1.3)),
    )
    axes.margins(y=0.1)
    axes.grid(color="#e5e5e5", lw=0.6)
    axes.spines[["top", "right"]].set_visible(False)


def write_chart(results: list[Result], path: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        print("skipping the chart: matplotlib is not installed", file=sys.stderr)
        return
    cases = by_case(results)
    across = min(len(cases), 4)
    down = math.ceil(len(cases) / across)
    figure = Figure(figsize=(max(3 * across, 7), 2.4 * down + 1.2), layout="constrained")
    marks: dict[str, Any] = {}
    for place, own in enumerate(cases.values(), start=1):
        axes = figure.add_subplot(down, across, place)
        draw_case(axes, own)
        marks |= {mark.get_label(): mark for mark in axes.get_legend_handles_labels()[0]}
    handles = [marks[method] for method in LOOKS if method in marks]
    figure.legend(handles=handles, loc="outside upper center", ncols=5, frameon=False, fontsize=9)
    figure.supxlabel("Seconds", fontsize=10)
    figure.supylabel("Relative error", fontsize=10)
    figure.savefig(path, dpi=130)

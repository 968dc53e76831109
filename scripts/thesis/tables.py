"""The results in Markdown, each figure beside the one that the thesis published."""

import csv
import statistics
from collections.abc import Iterator
from pathlib import Path

import plan
from plan import Run
from results import Results

LEGEND = """\
A cell is the mean over the seeds that ran, with their standard deviation if there are several.
The thesis's figure follows in brackets."""

MASK_MEASURES = {
    "mask_rmse": "RMSE of the averages",
    "mask_correlation": "correlation of the averages",
    "mask_accuracy": "accuracy",
}

with Path(__file__).with_name("published.csv").open(encoding="utf-8") as file:
    PUBLISHED = {tuple(row[:5]): row[5:] for row in csv.reader(file)}


def short(value: float) -> str:
    text = f"{value:.3f}"
    return text.replace("0.", ".") if abs(value) < 1 else f"{value:.1f}"


def markdown(title: str, heads: list[str], rows: list[list[str]]) -> str:
    """Empty if nothing in the table has been measured."""
    if not any(cell for row in rows for cell in row[1:]):
        return ""
    lines = ["| " + " | ".join(row) + " |" for row in [heads, ["---"] * len(heads), *rows]]
    return "\n".join([f"### {title}\n", *lines])


class Tables:
    def __init__(self, results: Results, methods: list[str]) -> None:
        self.results = results
        self.methods = methods

    def cell(self, run: Run, measure: str, published_as: str = "", model: str = "") -> str:
        values = self.results.values(run, measure)
        if not values:
            return ""
        text = short(statistics.fmean(values))
        if len(values) > 1:
            text += f" ±{short(statistics.stdev(values))}"
        key = (published_as, run.data, str(run.level), run.mechanism, model)
        if key in PUBLISHED:
            text += f" ({' ±'.join(filter(None, PUBLISHED[key]))})"
        return text

    def seeds(self, runs: list[Run]) -> str:
        counts = sorted({len(self.results.values(run, "rmse")) for run in runs} - {0})
        return " to ".join(map(str, dict.fromkeys(counts[:1] + counts[-1:])))

    def main(self, data: str, level: float, measure: str) -> str:
        columns = [
            [Run(data, how, method, level=level) for method in self.methods]
            for how in plan.MECHANISMS
        ]
        rows = [
            [method, *(self.cell(runs[i], measure, measure, method) for runs in columns)]
            for i, method in enumerate(self.methods)
        ]
        if measure == "rmse":
            rows.append(["share hidden", *(self.cell(runs[0], "hidden_share") for runs in columns)])
            rows.append(["seeds", *map(self.seeds, columns)])
        number = {"rmse": "4.2.1 and D.1", "accuracy": "4.2.2 and D.2"}[measure]
        title = f"{plan.DATA_SETS[data]} at level {level}: {measure} (Tables {number})"
        return markdown(title, ["", *plan.MECHANISMS], rows)

    def variants(self) -> str:
        columns = [plan.variants(how) for how in plan.FEW_MECHANISMS]
        rows = [
            [name, *(self.cell(runs[name], "rmse", "variant_rmse", name) for runs in columns)]
            for name in columns[0]
        ]
        rows.append(["seeds", *(self.seeds(list(runs.values())) for runs in columns)])
        title = "Variants on Fashion-MNIST: rmse (Table 4.5.1)"
        return markdown(title, ["", *plan.FEW_MECHANISMS], rows)

    def masks(self) -> str:
        columns = [plan.mask_runs(how) for how in plan.FEW_MECHANISMS]
        rows = [
            [f"{words}, {name}", *(self.cell(runs[name], key, key, name) for runs in columns)]
            for key, words in MASK_MEASURES.items()
            for name in columns[0]
        ]
        title = "Learned against simulated masks on Fashion-MNIST (Table 4.4.1)"
        return markdown(title, ["", *plan.FEW_MECHANISMS], rows)

    def predictors(self) -> str:
        measures = {
            "rmse": "RMSE of the fill",
            "learned_runs": "runs of holes",
            "learned_share": "share hidden",
            **MASK_MEASURES,
        }
        rows = [
            [name, *(self.cell(run, key) for key in measures), self.seeds([run])]
            for name, run in plan.predictors().items()
        ]
        title = "Missingness predictors on Fashion-MNIST patches (Appendix F)"
        return markdown(title, ["", *measures.values(), "seeds"], rows)

    def curve(self, quantity: str) -> str:
        curves = {method: plan.curves(method)[quantity] for method in plan.CURVE_METHODS}
        rows = [[name, *(self.cell(run, "rmse") for run in runs)] for name, runs in curves.items()]
        rows.append(["share hidden", *(self.cell(run, "hidden_share") for run in curves["mean"])])
        title = f"MNAR on Fashion-MNIST: rmse by {quantity} (Figure 4.5.1)"
        return markdown(title, ["", *map(str, plan.CURVE_POINTS)], rows)

    def each(self) -> Iterator[str]:
        for data in plan.DATA_SETS:
            for level in (0.2, 0.1):
                yield from (self.main(data, level, measure) for measure in ("rmse", "accuracy"))
        yield from (self.variants(), self.masks(), self.predictors())
        yield from map(self.curve, plan.curves("mean"))

    def text(self) -> str:
        return "\n\n".join([LEGEND, *filter(None, self.each())]) + "\n"

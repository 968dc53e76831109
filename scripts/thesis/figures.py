"""The thesis's figures: labelled rows from the runs' sheets, and the sensitivity curves."""

import statistics
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import plan
from plan import Run
from results import Results

# A row of tiles: the run, the kind of its sheet, and which of how many rows that sheet has.
Strip = tuple[Run, str, int, int]


def stack(results: Results, strips: dict[str, Strip], title: str, target: Path) -> None:
    """Leaves out the rows whose run has not finished."""
    pictures = {
        label: np.array_split(plt.imread(results.path(run, f".{kind}.png")), rows)[row]
        for label, (run, kind, row, rows) in strips.items()
        if results.path(run).exists()
    }
    if not pictures:
        return
    sheet = np.concatenate(list(pictures.values()))
    height, width = sheet.shape[:2]
    figure, axes = plt.subplots(figsize=(7, 7 * height / width))
    axes.imshow(sheet, interpolation="nearest")
    axes.set_yticks((np.arange(len(pictures)) + 0.5) * height / len(pictures), list(pictures))
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.set_title(title)
    figure.savefig(target, bbox_inches="tight", dpi=120)
    plt.close(figure)


def fills(runs: list[Run]) -> dict[str, Strip]:
    given = {"truth": (runs[0], "fills", 0, 3), "holes": (runs[0], "fills", 1, 3)}
    return given | {run.method: (run, "fills", 2, 3) for run in runs}


def masks(runs: dict[str, Run], prefix: str = "") -> dict[str, Strip]:
    simulated = {prefix + "simulated": (next(iter(runs.values())), "masks", 0, 2)}
    return simulated | {prefix + name: (run, "masks", 1, 2) for name, run in runs.items()}


def sensitivity(results: Results, target: Path) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
    for method in plan.CURVE_METHODS:
        for axes, (quantity, runs) in zip(panels, plan.curves(method).items(), strict=True):
            errors = [statistics.fmean(results.values(run, "rmse") or [np.nan]) for run in runs]
            axes.plot(plan.CURVE_POINTS, errors, "o-", label=method)
            axes.set(xlabel=quantity, xticks=plan.CURVE_POINTS)
    panels[0].set(ylabel="RMSE")
    panels[0].legend()
    figure.suptitle("MNAR on Fashion-MNIST")
    figure.savefig(target, dpi=120)
    plt.close(figure)


def draw_all(results: Results, methods: list[str], folder: Path) -> None:
    def draw(name: str, title: str, strips: dict[str, Strip]) -> None:
        stack(results, strips, title, folder / f"{name}.png")

    fixed = [plan.fixed_patch(method) for method in methods]
    draw("fills", "A fixed patch over 30% of each digit", fills(fixed))
    for data, how in [("mnist", "mar"), ("cifar", "patch")]:
        runs = [Run(data, how, method) for method in methods]
        draw(f"fills-{data}-{how}", f"{how.upper()} on {plan.DATA_SETS[data]}", fills(runs))

    title = "Single masks, and last their average; white is a hole"
    every = [masks(plan.mask_runs(how), f"{how}: ") for how in plan.FEW_MECHANISMS]
    draw("masks", title, {label: strip for some in every for label, strip in some.items()})
    draw("predictors", title, masks(plan.predictors()))

    dae = Run("mnist", "mcar", "dae")
    draw("weights", "First-layer weights of the DAE on MNIST", {"": (dae, "weights", 0, 1)})
    sensitivity(results, folder / "sensitivity.png")

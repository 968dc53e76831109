"""The experiments of GAMIN's paper, as runs of train_gamin, and their tables."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from plan import Run
from results import Results
from tables import markdown, short


def mnist(method: str, rate: float, *flags: str, mechanism: str = "mcar") -> Run:
    return Run("mnist", mechanism, method, flags, level=rate)


def square(method: str, side: int) -> Run:
    return mnist(method, round(1 - side**2 / 784, 4), mechanism="square")


def cifar(method: str, *flags: str) -> Run:
    return Run("cifar", "mcar", method, flags, level=0.9)


# For each run, in order of importance: its label, and the paper's RMSE and accuracy.
RUNS: dict[Run, tuple[str, str, str]] = {
    mnist("gamin", 0.9): ("GAMIN, 90%", ".272 (.252)", "42.4 / 57.9 / 66.9"),
    mnist("gain", 0.9): ("GAIN, 90%", ".281 (.269)", "19.6 / 28.8 / 34.2"),
    mnist("misgan", 0.9): ("MisGAN, 90%", ".324 (.290)", "29.1 / 46.1 / 56.9"),
    mnist("gamin", 0.5): ("GAMIN, 50%", ".140 (.130)", "95.5 / 97.5 / 98.2"),
    mnist("gamin", 0.8): ("GAMIN, 80%", ".224 (.209)", "70.7 / 82.6 / 87.8"),
    mnist("gamin", 0.95): ("GAMIN, 95%", ".306 (.287)", "23.6 / 36.7 / 46.4"),
    square("gamin", 9): ("GAMIN, 9 x 9 square", ".286 (.264)", "33.1 / 44.9 / 53.2"),
    mnist("gamin", 0.9, "--variant=no-subs"): ("w/o subs", ".280 (.271)", "47.7 / 62.8 / 70.6"),
    mnist("gamin", 0.9, "--variant=no-loss"): ("w/o loss", ".275 (.256)", "42.4 / 58.4 / 67.3"),
    mnist("gamin", 0.9, "--variant=cond"): ("w/ cond", ".270 (.251)", "46.1 / 62.6 / 71.6"),
    cifar("gamin", "--network=conv"): ("GAMIN, CIFAR-10", "", ""),
    cifar("misgan", "--network=conv"): ("MisGAN, CIFAR-10", "", ""),
    cifar("mixture"): ("mixture, CIFAR-10", "", ""),
    mnist("mixture", 0.9): ("mixture, 90%", "", ""),
    mnist("gamin", 0.85): ("GAMIN, 85%", ".251 (.234)", "57.3 / 72.5 / 80.0"),
    square("gamin", 11): ("GAMIN, 11 x 11 square", ".253 (.229)", "49.8 / 62.9 / 70.4"),
    mnist("gain", 0.5): ("GAIN, 50%", ".130 (.122)", "94.4 / 97.1 / 98.0"),
    mnist("gain", 0.8): ("GAIN, 80%", ".250 (.239)", "43.5 / 58.5 / 66.3"),
    mnist("gain", 0.85): ("GAIN, 85%", ".266 (.253)", "31.1 / 45.2 / 52.8"),
    mnist("gain", 0.95): ("GAIN, 95%", ".307 (.304)", "14.8 / 21.1 / 24.9"),
    mnist("misgan", 0.5): ("MisGAN, 50%", ".136 (.125)", "95.0 / 97.4 / 98.1"),
    mnist("misgan", 0.8): ("MisGAN, 80%", ".255 (.233)", "61.5 / 78.5 / 86.3"),
    mnist("misgan", 0.85): ("MisGAN, 85%", ".282 (.256)", "45.7 / 64.5 / 74.3"),
    mnist("misgan", 0.95): ("MisGAN, 95%", ".368 (.343)", "11.6 / 20.8 / 27.5"),
    square("misgan", 9): ("MisGAN, 9 x 9 square", ".307 (.294)", "25.9 / 34.3 / 38.3"),
    square("misgan", 11): ("MisGAN, 11 x 11 square", ".257 (.243)", "55.9 / 62.6 / 66.2"),
}
UNRANKED = ("w/o conf", ".304 (.274)", "22.6 / 37.8 / 48.9")


def by_importance(seeds: int) -> Iterator[Run]:
    for seed in range(1, seeds + 1):
        yield from (replace(run, seed=seed) for run in RUNS)


def row(results: Results, run: Run, published: tuple[str, str, str], prefix: str = "") -> list[str]:
    def mean(measure: str) -> str:
        return short(statistics.fmean(results.values(run, prefix + measure)))

    label, rmse, accuracy = published
    seeds = results.values(run, prefix + "top_k_accuracy")
    shares = " / ".join(f"{100 * statistics.fmean(top):.1f}" for top in zip(*seeds, strict=True))
    ours = f"{mean('rmse')} ({mean('top3_rmse')})"
    return [label, ours, rmse, shares, accuracy, mean("frechet"), str(len(seeds))]


def text(results: Results) -> str:
    finished = [run for run in RUNS if results.values(run, "rmse")]
    rows = [row(results, run, RUNS[run]) for run in finished]
    if (main := mnist("gamin", 0.9)) in finished:
        rows.append(row(results, main, UNRANKED, "unranked_"))
    heads = ["", "RMSE (top-3)", "Paper", "Top-1 / 2 / 3 accuracy", "Paper", "Fréchet", "Seeds"]
    return markdown("GAMIN's Tables 1 to 3, 5 and 6", heads, rows) + "\n"

"""The thesis's experiments, as runs of train_imputelm."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

DATA_SETS = {"mnist": "MNIST", "fashion": "Fashion-MNIST", "cifar": "CIFAR-10"}
MECHANISMS = ["patch", "patches", "mar", "mnar", "mcar", "qmnar"]
FEW_MECHANISMS = ["patch", "mnar", "mcar"]
METHODS = ["imputelm", "dae", "vae", "mean"]
CURVE_METHODS = ["imputelm", "dae", "mean"]
CURVE_POINTS = [0.1, 0.3, 0.5, 0.7]


@dataclass(frozen=True)
class Run:
    data: str
    mechanism: str
    method: str = "imputelm"
    flags: tuple[str, ...] = ()
    level: float = 0.2
    seed: int = 1

    @property
    def name(self) -> str:
        flags = [flag.removeprefix("--").replace("=", "") for flag in self.flags]
        words = [self.data, self.mechanism, str(self.level), self.method, *flags]
        return "_".join([*words, f"seed{self.seed}"])


def variants(mechanism: str) -> dict[str, Run]:
    """Table 4.5.1, which trains for ten epochs whatever the mechanism."""

    def run(method: str, *flags: str) -> Run:
        return Run("fashion", mechanism, method, ("--epochs=10", *flags))

    return {
        "imputelm": run("imputelm"),
        "no encoder": run("imputelm", "--code=0"),
        "zero placeholder": run("imputelm", "--zero-placeholder"),
        "dae": run("dae"),
        "dae on true masks": run("dae", "--true-masks"),
    }


def mask_runs(mechanism: str) -> dict[str, Run]:
    """Table 4.4.1. Only the masks count, so the ADAE gets a single epoch."""
    return {
        "code of 50": Run("fashion", mechanism, flags=("--epochs=1", "--code=50")),
        "no encoder": Run("fashion", mechanism, flags=("--epochs=1", "--code=0")),
    }


def predictors() -> dict[str, Run]:
    """Appendix F: each kind of missingness predictor on patches, behind two widths of code."""
    plain = variants("patch")["imputelm"]
    return {
        f"{kind}, code of {code}": replace(plain, flags=(*plain.flags, *code_flags, *kind_flags))
        for code, code_flags in [(700, []), (50, ["--code=50"])]
        for kind, kind_flags in [
            ("plain", []),
            ("VAE", ["--predictor=vae"]),
            ("GAN", ["--predictor=gan"]),
        ]
    }


def fixed_patch(method: str) -> Run:
    """Figure 4.2.1."""
    return Run("mnist", "fixed-patch", method, level=0.3)


def curves(method: str) -> dict[str, list[Run]]:
    """Figure 4.5.1: for each quantity that it varies, the runs at CURVE_POINTS."""
    base = Run("fashion", "mnar", method)
    return {
        "nominal level": [replace(base, level=level) for level in CURVE_POINTS],
        "share of incomplete rows": [
            replace(base, flags=(f"--incomplete={share}",)) for share in CURVE_POINTS
        ],
    }


def main_table(data: str, level: float, methods: list[str]) -> list[Run]:
    return [Run(data, how, method, level=level) for how in MECHANISMS for method in methods]


def by_importance(seeds: int, methods: list[str]) -> Iterator[Run]:
    """Every run, some more than once, in an order that is worth stopping anywhere."""

    def repeated(runs: list[Run], first: int, last: int) -> Iterator[Run]:
        for seed in range(first, min(last, seeds) + 1):
            yield from (replace(run, seed=seed) for run in runs)

    mnist = main_table("mnist", 0.2, methods)
    patches = [*variants("patch").values(), *predictors().values()]
    all_variants = [run for how in FEW_MECHANISMS for run in variants(how).values()]

    yield from mnist + patches
    yield from (Run("cifar", how, method) for how in ("patch", "mnar") for method in methods)
    yield from (run for how in FEW_MECHANISMS for run in mask_runs(how).values())
    yield from (fixed_patch(method) for method in methods)
    for method in CURVE_METHODS:
        yield from (run for curve in curves(method).values() for run in curve)
    yield from repeated(mnist, 2, 3)
    yield from repeated(patches, 2, 2)
    yield from all_variants
    yield from repeated(mnist, 4, seeds)
    everything = [
        run
        for data in DATA_SETS
        for level in (0.2, 0.1)
        for run in main_table(data, level, methods)
    ]
    yield from repeated(patches + all_variants + everything, 1, seeds)

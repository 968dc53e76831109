"""The steps that bench_step times, written in PyTorch as its users would write them."""

from twins.autoencoders import Dae, Predictor, Vae
from twins.gans import Gain, Gamin, GaminWarmUp, MisGan
from twins.mixture import ImageMixture, TableMixture
from twins.twin import Step, Twin


def twin_of(step: Step) -> Twin:
    if step.method == "mixture":
        return ImageMixture(step) if step.image else TableMixture(step)
    if step.method == "gamin":
        return GaminWarmUp(step) if step.stage == "generator" else Gamin(step)
    if step.method in ("gain", "misgan"):
        return Gain(step) if step.method == "gain" else MisGan(step)
    by_stage = {
        "DAE": Dae,
        "PDAE": Dae,
        "ADAE": Dae,
        "missingness predictor": Predictor,
        "VAE": Vae,
    }
    return by_stage[step.stage](step)

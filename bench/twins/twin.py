"""What every twin is made of."""

import itertools
from dataclasses import dataclass

import torch
from torch import Tensor, nn

ROWS = 4096


@dataclass
class Step:
    """One entry of `bench_step --json`. A twin takes its sizes from here, so they cannot drift."""

    name: str
    method: str
    stage: str
    batch: int
    ms: float
    levels: list[int]
    image: list[int]  # height, width and channels; empty for a table
    shapes: dict[str, list[int]]  # members x inputs x outputs
    recipe: dict[str, float]  # of a GAN

    def widths(self, network: str) -> list[int]:
        names = (f"{network}.{layer}.weights" for layer in itertools.count())
        layers = [self.shapes[name] for name in itertools.takewhile(self.shapes.get, names)]
        return [layers[0][1], *(shape[2] for shape in layers)]


class Twin:
    """A step in PyTorch. Twins are built with their device as the default one."""

    learners: list[nn.Module]
    compiled: tuple[str, ...] = ("loss",)  # the methods that torch.compile may be given

    def __init__(self, step: Step) -> None:
        self.batch = step.batch
        self.device = torch.empty(0).device
        self.bf16 = False
        self.optimisers: dict[nn.Module, torch.optim.Optimizer] = {}

    def loss(self) -> Tensor:
        raise NotImplementedError

    def step(self) -> None:
        self.learn(self.loss(), *self.learners)

    def learn(self, loss: Tensor, *learners: nn.Module) -> None:
        loss.backward()
        for learner in learners:
            self.optimisers[learner].step()
            self.optimisers[learner].zero_grad()

    def pick(self, *shape: int) -> Tensor:
        """Row numbers for a batch."""
        return torch.randint(ROWS, (*shape, self.batch), device=self.device)

    def run(self, network: nn.Module, *inputs: Tensor) -> Tensor:
        """As in fillnet, only the networks are ever in bf16."""
        with torch.autocast(self.device.type, torch.bfloat16, self.bf16, cache_enabled=False):
            return network(*inputs).float()


def mlp(widths: list[int], leak: float = 0, dropout: float = 0) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(widths):
        if layers:
            layers.append(nn.LeakyReLU(leak) if leak else nn.ReLU())
            layers += [nn.Dropout(dropout)] * (dropout > 0)
        layers.append(nn.Linear(inputs, outputs))
    return nn.Sequential(*layers)

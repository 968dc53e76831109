"""Writes pytorch_steps.inc: ten AdamW steps of a small network, for pytorch.cpp to repeat."""

import itertools
import textwrap
from pathlib import Path

import torch
from torch import nn

WIDTHS = (5, 11, 7, 3)
ROWS = 6
STEPS = 10


def entry(name: str, matrix: torch.Tensor) -> str:
    """One of fillnet's named tensors, with one member, as a C++ initialiser."""
    rows, cols = torch.atleast_2d(matrix).shape
    values = ", ".join(f"{value:.7f}" for value in matrix.flatten().tolist())
    text = f'{{"{name}", {{{{1, {rows}, {cols}}}, std::vector<float>{{{values}}}}}}},'
    return textwrap.fill(text, 100, subsequent_indent="  ")


def weights(name: str, layers: list[nn.Linear]) -> list[str]:
    return [
        entry(f"{name}.{index}.{part}", tensor)
        for index, layer in enumerate(layers)
        for part, tensor in (("weights", layer.weight.T), ("bias", layer.bias))
    ]


def train(
    name: str, activation: nn.Module, loss_of: nn.Module, x: torch.Tensor, y: torch.Tensor
) -> list[str]:
    torch.manual_seed(1)
    layers = [nn.Linear(*pair, dtype=torch.float64) for pair in itertools.pairwise(WIDTHS)]
    network = nn.Sequential(layers[0], activation, layers[1], activation, layers[2])
    before = weights(name, layers)
    adam = torch.optim.AdamW(network.parameters(), lr=0.01, weight_decay=0.1)
    losses = []
    for inputs, targets in zip(x.split(ROWS), y.split(ROWS), strict=True):
        adam.zero_grad()
        loss = loss_of(network(inputs), targets)
        loss.backward()
        adam.step()
        losses.append(loss.detach())
    after = weights(f"trained.{name}", layers)
    return [*before, *after, entry(f"{name}.losses", torch.stack(losses))]


def main() -> None:
    torch.manual_seed(0)
    x = torch.randn(STEPS * ROWS, WIDTHS[0], dtype=torch.float64)
    y = (x[:, : WIDTHS[-1]] > 0).double()
    lines = [
        f"// Made by pytorch_steps.py with PyTorch {torch.__version__}.",
        entry("inputs", x),
        entry("targets", y),
        *train("relu_mse", nn.ReLU(), nn.MSELoss(), x, y),
        *train("leaky_bce", nn.LeakyReLU(0.2), nn.BCEWithLogitsLoss(), x, y),
    ]
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

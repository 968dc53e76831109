"""The default method. The twins leave out its gradient clipping, its leverage correction, its
smooth fill and its running average of the weights, which is in their favour."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

from twins.twin import ROWS, Step, Twin

GAUSSIANS = 4


class Dense(nn.Module):  # type: ignore[misc]
    """A layer of each member of an ensemble, as one batched product."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(0.3 * torch.randn(members, inputs, outputs) / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weights)


class ResidualMlp(nn.Module):  # type: ignore[misc]
    def __init__(self, step: Step, dropout: float) -> None:
        super().__init__()

        def dense(name: str) -> nn.Module:
            shape = step.shapes[f"network.{name}.weights"]
            return Dense(*shape) if shape[0] > 1 else nn.Linear(*shape[1:])

        norm = nn.LayerNorm(step.shapes["network.first.weights"][2], elementwise_affine=False)
        self.first = dense("first")
        self.blocks = nn.ModuleList(
            nn.Sequential(
                norm, dense(f"{i}.up"), nn.ReLU(), nn.Dropout(dropout), dense(f"{i}.down")
            )
            for i in range(sum(name.endswith(".up.weights") for name in step.shapes))
        )
        self.last = nn.Sequential(norm, dense("last"))

    def forward(self, x: Tensor) -> Tensor:
        h = self.first(x)
        for block in self.blocks:
            h = h + block(h)
        return self.last(h)


class UNet(nn.Module):  # type: ignore[misc]
    """Takes and gives a row of two images, as the MLP does."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.image = step.image
        depth = len(step.shapes) // 4
        widths = [step.shapes[f"network.unet.{2 * level}.weights"][2] for level in range(depth)]
        self.down, self.up = nn.ModuleList(), nn.ModuleList()

        def normed(layer: nn.Module) -> list[nn.Module]:
            return [layer, nn.BatchNorm2d(layer.out_channels), nn.ReLU(inplace=True)]

        for level, (fine, width) in enumerate(itertools.pairwise([2 * step.image[2], *widths])):
            top, lowest = level == 0, level + 1 == depth
            halve = nn.Conv2d(fine, width, 4, 2, 1, bias=top or lowest)
            double = nn.ConvTranspose2d(width, fine, 4, 2, 1, bias=top)
            self.down.append(
                nn.Sequential(
                    *([halve, nn.LeakyReLU(0.2, inplace=True)] if top or lowest else normed(halve)),
                    *normed(nn.Conv2d(width, width, 3, 1, 1, bias=False)),
                )
            )
            self.up.append(
                nn.Sequential(
                    *normed(nn.Conv2d(width if lowest else 2 * width, width, 3, 1, 1, bias=False)),
                    *([double] if top else normed(double)),
                )
            )
        self.to(memory_format=torch.channels_last)

    def forward(self, rows: Tensor) -> Tensor:
        halves = [half.reshape(-1, *self.image) for half in rows.chunk(2, -1)]
        maps = [torch.cat(halves, -1).permute(0, 3, 1, 2)]
        for block in self.down:
            maps.append(block(maps[-1]))
        x = self.up[-1](maps.pop())
        for block in reversed(self.up[:-1]):
            x = block(torch.cat([maps.pop(), x], 1))
        return torch.cat([half.flatten(1) for half in x.permute(0, 2, 3, 1).chunk(2, -1)], 1)[None]


class Mixture(Twin):
    def __init__(self, step: Step, dropout: float) -> None:
        super().__init__(step)
        self.members = next(iter(step.shapes.values()))[0]
        self.network = (
            UNet(step) if "network.unet.0.weights" in step.shapes else ResidualMlp(step, dropout)
        )
        self.rows = torch.rand(ROWS, len(step.levels))
        self.observed = torch.rand_like(self.rows) < 0.9
        self.learners = [self.network]

    def hide_cells(self) -> tuple[Tensor, Tensor, Tensor]:
        """Returns a batch, which of its cells are shown, and which are to be predicted."""
        picked = self.pick(self.members)
        x, observed = self.rows[picked], self.observed[picked]
        kind, rate = torch.rand(2, self.members, self.batch, 1, device=self.device)
        donors = self.observed[self.pick(self.members)]
        kept = torch.where(kind < 0.5, donors, torch.rand_like(x) > 0.1 + 0.4 * rate)
        return x, observed & kept, observed & ~kept


class ImageMixture(Mixture):
    def __init__(self, step: Step) -> None:
        super().__init__(step, dropout=0)

    def loss(self) -> Tensor:
        x, shown, hidden = self.hide_cells()
        features = torch.cat([shown.float() - 0.7, (x - 0.5) * shown], -1)
        z, t = self.run(self.network, features).chunk(2, -1)
        mean = z.detach().sigmoid()
        entropy = functional.binary_cross_entropy_with_logits(z, x, reduction="none")
        spread = t.sigmoid() * mean * (1 - mean) + (x - mean).square() * functional.softplus(-t)
        return ((entropy + spread) * hidden).sum() / self.batch


class TableMixture(Mixture):
    def __init__(self, step: Step) -> None:
        super().__init__(step, dropout=0.03)
        self.levels = [count for count in step.levels if count > 0]
        self.numbers = len(step.levels) - len(self.levels)
        features = step.shapes["network.first.weights"][1]
        ramps = (features - self.numbers - len(step.levels) - sum(self.levels)) // self.numbers
        self.ramp_starts = torch.arange(ramps) / ramps
        self.identity = torch.eye(self.numbers)
        self.covariance = self.identity + 0.3

    def gaussian_fill(self, x: Tensor, shown: Tensor) -> Tensor:
        system = torch.where(shown[..., None] & shown[..., None, :], self.covariance, self.identity)
        weights = torch.linalg.solve_ex(system, x * shown).result
        return torch.where(shown, x, weights @ self.covariance)

    def loss(self) -> Tensor:
        x, shown, hidden = self.hide_cells()
        n = self.numbers
        y = x[..., :n, None]
        filled = self.gaussian_fill(x[..., :n], shown[..., :n])
        ramps = ((y - self.ramp_starts) * len(self.ramp_starts)).clamp(0, 1) - 0.5
        features = [filled * (1 + filled.square() / 16).rsqrt(), shown.float() - 0.7]
        features.append((ramps * shown[..., :n, None]).flatten(-2))
        one_hots = [
            (x[..., n + i, None] * count).long() == torch.arange(count, device=self.device)
            for i, count in enumerate(self.levels)
        ]
        features += [1.5 * (hot & shown[..., n + i, None]) for i, hot in enumerate(one_hots)]

        outputs = self.run(self.network, torch.cat(features, -1))
        numbers, *categories = outputs.split([3 * GAUSSIANS * n, *self.levels], -1)
        logits, centres, log_spreads = numbers.unflatten(-1, (n, 3, GAUSSIANS)).unbind(-2)
        log_weights = logits.log_softmax(-1)
        centres = centres + filled[..., None]
        spreads = 0.03 + log_spreads.exp()
        log_densities = log_weights - ((y - centres) / spreads).square() / 2 - spreads.log()
        error = (log_weights.exp() * centres).sum(-1) - x[..., :n]
        total = ((error.square() - log_densities.logsumexp(-1)) * hidden[..., :n]).sum()
        for i, (category, hot) in enumerate(zip(categories, one_hots, strict=True)):
            total = total - (category.log_softmax(-1) * (hot & hidden[..., n + i, None])).sum()
        return total / self.batch

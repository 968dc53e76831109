"""imputeLM's three stages, and its baselines."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from twins.twin import ROWS, Step, Twin, mlp


class Dae(Twin):
    """The DAE. The PDAE puts noise in the holes, and the ADAE has a chance for each cell."""

    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.stage = step.stage
        widths = step.widths("pdae" if step.stage == "PDAE" else "denoiser")
        self.network = mlp(widths)
        self.rows = torch.rand(ROWS, widths[0])
        self.chances = torch.rand(ROWS, widths[0])
        self.learners = [self.network]

    def loss(self) -> Tensor:
        picked = self.pick()
        clean = self.rows[picked]
        kept = torch.rand_like(clean) < (self.chances[picked] if self.stage == "ADAE" else 0.8)
        corrupted = torch.where(kept, clean, torch.randn_like(clean) if self.stage == "PDAE" else 0)
        return functional.mse_loss(self.run(self.network, corrupted), clean)


class Predictor(Twin):
    """Predicts a row's holes from the code that the PDAE's encoder gives it."""

    def __init__(self, step: Step) -> None:
        super().__init__(step)
        widths = step.widths("pdae")
        self.encoder = mlp(widths[: len(widths) // 2 + 1]).append(nn.ReLU()).requires_grad_(False)
        self.network = mlp(step.widths("predictor"), dropout=0.5)
        self.rows = torch.rand(ROWS, widths[0])
        self.masks = (torch.rand_like(self.rows) < 0.8).float()
        self.learners = [self.network]

    def loss(self) -> Tensor:
        picked = self.pick()
        rows, masks = self.rows[picked], self.masks[picked]
        codes = self.run(self.encoder, torch.where(masks > 0, rows, torch.randn_like(rows)))
        return functional.binary_cross_entropy_with_logits(self.run(self.network, codes), masks)


class Vae(Twin):
    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.encoder = mlp(step.widths("vae.encoder"), leak=1e-4)
        self.decoder = mlp(step.widths("vae.decoder"), leak=1e-4)
        if step.image:
            self.decoder.append(nn.Sigmoid())
        self.rows = torch.rand(ROWS, step.widths("vae.encoder")[0])
        self.learners = [nn.ModuleList([self.encoder, self.decoder])]

    def loss(self) -> Tensor:
        clean = self.rows[self.pick()]
        corrupted = clean * (torch.rand_like(clean) < 0.8)
        mean, log_variance = self.run(self.encoder, corrupted).chunk(2, 1)
        code = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        kl = (mean.square() + log_variance.exp() - log_variance - 1).sum() / 2
        return functional.mse_loss(self.run(self.decoder, code), clean) + 0.02 * kl / clean.numel()

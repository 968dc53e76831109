"""GAMIN, GAIN and MisGAN. Each forward pass serves as many updates as it does in fillnet."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional

from twins.twin import ROWS, Step, Twin, mlp

LATENT = 128


@contextmanager
def frozen(*critics: nn.Module) -> Iterator[None]:
    for critic in critics:
        critic.requires_grad_(False)
    yield
    for critic in critics:
        critic.requires_grad_(True)


class Gan(Twin):
    def __init__(self, step: Step, networks: list[str]) -> None:
        super().__init__(step)
        self.recipe = step.recipe
        self.nets = {name: mlp(step.widths(name)) for name in networks}
        for name, network in self.nets.items():
            if name.endswith(("generator", "imputer")):
                network.append(nn.Sigmoid())
        self.learners = list(self.nets.values())
        self.masks = (torch.rand(ROWS, len(step.levels)) < 0.8).float()
        self.rows = torch.rand_like(self.masks) * self.masks

    def gather(self) -> tuple[Tensor, Tensor]:
        picked = self.pick()
        return self.rows[picked], self.masks[picked]

    def generate(self, name: str, *shape: int) -> Tensor:
        return self.run(self.nets[name], torch.randn(*shape, LATENT, device=self.device))

    def verdict_loss(self, verdicts: Tensor, real: bool) -> Tensor:
        if self.recipe["is_wasserstein"]:
            return -verdicts if real else verdicts
        return (verdicts - float(real)).square()

    def advice(self, name: str, fake: Tensor) -> Tensor:
        return self.verdict_loss(self.run(self.nets[name], fake), True)

    def critic_loss(self, critic: nn.Module, real: Tensor, fake: Tensor) -> Tensor:
        real, fake = real.detach().flatten(0, -2), fake.detach().flatten(0, -2)
        verdicts = self.run(critic, torch.cat([real, fake]))
        loss = self.verdict_loss(verdicts[: len(real)], True).mean()
        loss = loss + self.verdict_loss(verdicts[len(real) :], False).mean()
        if self.recipe["penalty"] == 0:
            return loss

        between = self.recipe["is_wasserstein"]
        at = torch.lerp(real, fake, torch.rand_like(real[:, :1])) if between else real
        if torch.compiler.is_compiling():  # which cannot take a second backward pass
            slopes = torch.func.grad(lambda x: self.run(critic, x).sum())(at)
        else:
            at = at.detach().requires_grad_()
            (slopes,) = torch.autograd.grad(self.run(critic, at).sum(), at, create_graph=True)
        return loss + self.recipe["penalty"] * (slopes.norm(dim=1) - float(between)).square().mean()

    def criticise(self, name: str, real: Tensor, fake: Tensor) -> None:
        critic = self.nets[name]
        self.learn(self.critic_loss(critic, real.detach(), fake.detach()), critic)


class GaminWarmUp(Gan):
    compiled = ("exhibits", "critic_loss", "advice")

    def __init__(self, step: Step) -> None:
        super().__init__(step, ["generator", "generator_critic"])

    def exhibits(self) -> tuple[Tensor, Tensor]:
        x, mask = self.gather()
        return x, self.generate("generator", self.batch) * mask

    def step(self) -> None:
        real, fake = self.exhibits()
        self.criticise("generator_critic", real, fake)
        with frozen(self.nets["generator_critic"]):
            self.learn(self.advice("generator_critic", fake).mean(), self.nets["generator"])


class Gamin(Gan):
    """The generator and the imputer share one backward pass, where fillnet gives each its own loss.
    That is in the twin's favour."""

    compiled = ("exhibits", "critic_loss", "makers_loss")

    def __init__(self, step: Step) -> None:
        self.both = step.recipe["generator_learns"]
        names = ["imputer", "imputer_critic", "generator", *["generator_critic"] * int(self.both)]
        super().__init__(step, names)
        if not self.both:
            self.learners.pop().requires_grad_(False)

    def exhibits(self) -> tuple[Tensor, ...]:
        x, mask = self.gather()
        candidates = self.generate("generator", int(self.recipe["candidates"]), self.batch)
        prior = torch.where(mask > 0, x, candidates)
        refined = self.run(self.nets["imputer"], prior)
        work = ((1 + mask) * (refined - prior).square()).mean(-1, keepdim=True)
        return x, candidates, candidates * mask, torch.where(mask > 0, x, refined), work

    def makers_loss(self, seen: Tensor, imputed: Tensor, work: Tensor) -> Tensor:
        confidence = (-100 * work.detach()).softmax(0)
        loss = (confidence * (work + 0.2 * self.advice("imputer_critic", imputed))).mean()
        return loss + self.advice("generator_critic", seen).mean() if self.both else loss

    def step(self) -> None:
        x, candidates, seen, imputed, work = self.exhibits()
        if self.both:
            self.criticise("generator_critic", x, seen)
        self.criticise("imputer_critic", candidates, imputed)
        with frozen(*self.learners[1::2]):
            self.learn(self.makers_loss(seen, imputed, work), *self.learners[::2])


class Gain(Gan):
    compiled = ("exhibits", "discriminator_loss", "imputer_loss")

    def __init__(self, step: Step) -> None:
        super().__init__(step, ["imputer", "discriminator"])

    def exhibits(self) -> tuple[Tensor, ...]:
        x, mask = self.gather()
        noisy = torch.where(mask > 0, x, torch.rand_like(x))
        guesses = self.run(self.nets["imputer"], torch.cat([noisy, mask], 1))
        hint = mask * (torch.rand_like(mask) < 0.9)
        exhibit = torch.cat([torch.where(mask > 0, x, guesses), hint], 1)
        return mask, exhibit, functional.mse_loss(guesses * mask, x)

    def discriminator_loss(self, exhibit: Tensor, mask: Tensor) -> Tensor:
        logits = self.run(self.nets["discriminator"], exhibit)
        return functional.binary_cross_entropy_with_logits(logits, mask)

    def imputer_loss(self, exhibit: Tensor, mask: Tensor, error: Tensor) -> Tensor:
        logits = self.run(self.nets["discriminator"], exhibit)
        return 10 * error - ((1 - mask) * functional.logsigmoid(logits)).mean()

    def step(self) -> None:
        imputer, discriminator = self.learners
        mask, exhibit, error = self.exhibits()
        self.learn(self.discriminator_loss(exhibit.detach(), mask), discriminator)
        with frozen(discriminator):
            self.learn(self.imputer_loss(exhibit, mask, error), imputer)


class MisGan(Gan):
    compiled = ("exhibits", "critic_loss", "makers_loss")
    critics = ("generator_critic", "mask_critic", "imputer_critic")

    def __init__(self, step: Step) -> None:
        super().__init__(step, ["generator", "mask_generator", "imputer", *self.critics])

    def exhibits(self) -> tuple[list[Tensor], list[Tensor]]:
        """What is real and what is fake, to each critic."""
        x, mask = self.gather()
        rows = self.generate("generator", self.batch)
        fake_mask = self.generate("mask_generator", self.batch)
        guesses = self.run(self.nets["imputer"], torch.where(mask > 0, x, torch.rand_like(x)))
        return [x, mask, rows], [rows * fake_mask, fake_mask, torch.where(mask > 0, x, guesses)]

    def makers_loss(self, fakes: list[Tensor]) -> Tensor:
        return sum(self.advice(name, fakes[i]).mean() for i, name in enumerate(self.critics))

    def step(self) -> None:
        for left in reversed(range(int(self.recipe["critic_rounds"]))):
            with torch.set_grad_enabled(left == 0):
                reals, fakes = self.exhibits()
            for name, real, fake in zip(self.critics, reals, fakes, strict=True):
                self.criticise(name, real, fake)
        with frozen(*self.learners[3:]):
            self.learn(self.makers_loss(fakes), *self.learners[:3])

"""The ways in which PyTorch can run a twin, from its defaults to its fastest."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch

from twins import twin_of
from twins.twin import Step


@dataclass(frozen=True)
class Way:
    device: str
    tuned: bool = False  # fused Adam, and TF32 on a GPU
    bf16: bool = False
    graph: bool = False  # the whole step is replayed as a CUDA graph
    compiled: bool = False  # the forward and backward passes go through torch.compile
    compiled_adam: bool = False  # and so does Adam, in place of its fused kernel


def prepare(step: Step, way: Way) -> Callable[[], None]:
    """Returns a function that takes one step, warmed up."""
    with torch.device(way.device):
        twin = twin_of(step)
    twin.bf16 = way.bf16
    for learner in twin.learners:
        fused = way.tuned and not way.compiled_adam
        adam = torch.optim.Adam(
            learner.parameters(), 3e-4, fused=fused or None, capturable=way.graph
        )
        if way.compiled_adam:
            adam.step = torch.compile(adam.step)
        twin.optimisers[learner] = adam
    for name in twin.compiled if way.compiled else ():
        setattr(twin, name, torch.compile(getattr(twin, name), dynamic=False))

    def take_step() -> None:
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.benchmark = way.tuned
        twin.step()

    if not way.graph:
        take_step()
        return take_step

    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            take_step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        take_step()
    graph.twin = twin  # a graph does not keep its tensors alive
    return graph.replay


def milliseconds(take_step: Callable[[], None], device: str, seconds: float) -> float:
    """The median of five rounds, which take about so long in all."""

    def seconds_each(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            take_step()
        if device == "cuda":
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps

    seconds_each(1)
    steps = max(int(seconds / 5 / seconds_each(2)), 1)
    return 1e3 * statistics.median(seconds_each(steps) for _ in range(5))

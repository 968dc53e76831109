#!/usr/bin/env python3
"""bench_step's twin: the same training step in PyTorch, in one of four ways. Prints JSON.

eager     as the thesis runs it: fp32 and the default Adam
fused     fused Adam, and the faster of bf16 by autocast and TF32 or fp32
graph     fused, with the whole step replayed as a CUDA graph (GPU only)
compiled  fused, with the forward and backward passes through torch.compile (and a graph on a GPU)
"""

import argparse
import itertools
import json
import statistics
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

ROWS, ROUNDS = 4096, 9


def make_step(
    widths: list[int], batch: int, way: str, device: str, bf16: bool
) -> Callable[[], None]:
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    network = nn.Sequential(*layers[:-1]).to(device)
    rows = torch.rand(ROWS, widths[0], device=device)
    tuned = way != "eager"
    graphed = device == "cuda" and way in ("graph", "compiled")
    adam = torch.optim.Adam(network.parameters(), 3e-4, fused=tuned or None, capturable=graphed)

    def loss_of_a_batch() -> Tensor:
        clean = rows[torch.randint(ROWS, (batch,), device=device)]
        corrupted = clean * (torch.rand_like(clean) > 0.2)
        with torch.autocast(device, torch.bfloat16, enabled=tuned and bf16, cache_enabled=False):
            restored = network(corrupted)
        return nn.functional.mse_loss(restored.float(), clean)

    loss = torch.compile(loss_of_a_batch) if way == "compiled" else loss_of_a_batch

    def step() -> None:
        adam.zero_grad()
        loss().backward()
        adam.step()

    return as_graph(step) if graphed else step


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def milliseconds(step: Callable[[], None], device: str) -> float:
    def seconds_each(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            step()
        if device == "cuda":
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps

    seconds_each(3)
    steps = max(int(0.1 / seconds_each(5)), 2)
    return 1e3 * statistics.median(seconds_each(steps) for _ in range(ROUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("ways", nargs="+", choices=["eager", "fused", "graph", "compiled"])
    parser.add_argument("--widths", required=True)
    parser.add_argument("--batch", type=int, required=True)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--bf16", action="store_true")
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    widths = [int(width) for width in args.widths.split(",")]
    times = {}
    for way in args.ways:
        # Autocast converts every weight at every step, so TF32 or fp32 is sometimes the faster.
        precisions = [False, True] if args.bf16 and way != "eager" else [False]
        torch.backends.cuda.matmul.allow_tf32 = way != "eager"
        times[way] = min(
            milliseconds(make_step(widths, args.batch, way, args.device, bf16), args.device)
            for bf16 in precisions
        )
    print(json.dumps({"version": torch.__version__, "ms": times}))


if __name__ == "__main__":
    main()

"""A softmax over rows in Triton. Tune it with `kerngauge kernel softmax_triton.py`."""

import torch
import triton
import triton.language as tl

axes = {"columns": [4096], "warps": [1, 4, 32]}
ROWS = 16384


@triton.jit
def softmax_row(source: tl.tensor, target: tl.tensor, columns: tl.constexpr) -> None:
    places = tl.program_id(0) * columns + tl.arange(0, columns)
    row = tl.load(source + places)
    powers = tl.exp(row - tl.max(row))
    tl.store(target + places, powers / tl.sum(powers))


def kernel(x: torch.Tensor, warps: int = 4) -> torch.Tensor:
    y = torch.empty_like(x)
    softmax_row[(len(x),)](x, y, x.shape[1], num_warps=warps)
    return y


def reference(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


def inputs(seed: int, columns: int) -> tuple[torch.Tensor]:
    torch.manual_seed(seed)
    return (torch.randn(ROWS, columns, device="cuda"),)


def work(columns: int) -> dict[str, int]:
    return {"bytes": 2 * 4 * ROWS * columns}

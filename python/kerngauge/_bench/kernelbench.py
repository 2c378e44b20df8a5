"""A problem and a solution in KernelBench's form, as the definitions of an ordinary file."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from .files import load
from .trees import mapped


def _require(module: ModuleType, path: Path, names: Iterable[str]) -> None:
    for name in names:
        if not hasattr(module, name):
            raise ValueError(f"{path} defines no `{name}`, which KernelBench's form has there")


def _multiplies_in_tf32(torch: Any) -> bool:
    matmul = torch.backends.cuda.matmul
    # Once this newer setting has been used, torch refuses to tell the older one.
    if hasattr(matmul, "fp32_precision"):
        return bool(matmul.fp32_precision == "tf32")
    return bool(matmul.allow_tf32)


def _keep_precision(torch: Any, model: Any, in_tf32: bool) -> None:
    """A solution that turns TF32 on must not thereby lower the reference's standard."""
    theirs = []

    def before(*_: object) -> None:
        theirs.append(_multiplies_in_tf32(torch))
        torch.backends.cuda.matmul.allow_tf32 = in_tf32

    def after(*_: object) -> None:
        torch.backends.cuda.matmul.allow_tf32 = theirs.pop()

    model.register_forward_pre_hook(before)
    model.register_forward_hook(after, always_call=True)


def _share_weights(reference: Any, solution: Any) -> None:
    """One seed is not enough where the two make their layers in different orders."""
    theirs = solution.state_dict()
    shared = {
        name: weights
        for name, weights in reference.state_dict().items()
        if name in theirs and theirs[name].shape == weights.shape
    }
    solution.load_state_dict(shared, strict=False)


class KernelBench:
    def __init__(self, solution: Path, problem: Path, seed: int) -> None:
        self._torch: Any = import_module("torch")
        self._seed = seed
        self._problem = load(problem, "kerngauge_problem")
        _require(self._problem, problem, ("Model", "get_inputs", "get_init_inputs"))
        self._in_tf32 = _multiplies_in_tf32(self._torch)
        self._dtype = self._torch.get_default_dtype()
        nn = self._torch.nn
        self._with_dropout = (nn.modules.dropout._DropoutNd, nn.RNNBase, nn.MultiheadAttention)
        self._solution = load(solution, "kerngauge_file")
        _require(self._solution, solution, ("ModelNew",))
        self._torch.set_grad_enabled(False)

    def definitions(self, device: str) -> dict[str, object]:
        solution = self._model(self._solution.ModelNew, device)
        self._torch.set_default_dtype(self._dtype)  # The solution may have lowered it.
        reference = self._model(self._problem.Model, device)
        _share_weights(reference, solution)
        for part in (*reference.modules(), *solution.modules()):
            if isinstance(part, self._with_dropout):
                part.eval()
        _keep_precision(self._torch, reference, self._in_tf32)
        return {"kernel": solution, "reference": reference, "inputs": self._inputs}

    def _model(self, model_class: Any, device: str) -> Any:
        self._torch.manual_seed(self._seed)
        arguments = self._on(device, self._problem.get_init_inputs())
        self._torch.manual_seed(self._seed)
        return model_class(*arguments).to(device)

    def _inputs(self, seed: int, device: str) -> Any:
        self._torch.manual_seed(seed)
        with self._torch.device(device):  # The host would take seconds to make gigabytes.
            return self._on(device, self._problem.get_inputs())

    def _on(self, device: str, values: object) -> Any:
        return mapped(values, lambda x: x.to(device) if self._torch.is_tensor(x) else x)

"""What it takes to go on with a training run."""

import json

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from sctg.core.errors import TrainingError
from sctg.runtime.networks import loading
from sctg.runtime.workspace import Workspace


class Checkpoint:
    """The trainable weights and the optimizer's state, in one file that is replaced whole."""

    def __init__(
        self, workspace: Workspace, weights: dict[str, torch.Tensor], optimizer: torch.optim.Optimizer, identity: str
    ) -> None:
        self._path, self._weights, self._optimizer, self._identity = workspace.checkpoint, weights, optimizer, identity

    def save(self, step: int, tokens: int) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in self._weights.items()}
        for index, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{key}": value for key, value in state.items()}
        partial = self._path.with_name(f".{self._path.name}")
        progress = {"identity": self._identity, "progress": json.dumps([step, tokens])}
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, partial, progress)
        partial.replace(self._path)

    def restore(self) -> tuple[int, int]:
        """Return the steps and tokens done, which are 0 when there is no checkpoint yet."""
        if not self._path.exists():
            return 0, 0
        with loading(self._path), safe_open(self._path, "pt") as file:
            metadata = file.metadata()
        if metadata["identity"] != self._identity:
            raise TrainingError(
                f"the checkpoint in {self._path.parent} comes from other data or flags; "
                "repeat the first command with --resume, or start again with --overwrite"
            )
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in load_file(self._path).items():
            part, _, rest = name.partition("/")
            if part == "weight":
                self._weights[rest].data.copy_(tensor)
            else:
                index, key = rest.split("/")
                state.setdefault(int(index), {})[key] = tensor.clone()
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        step, tokens = json.loads(metadata["progress"])
        return step, tokens

"""The processes that share a training run: those that torchrun started, or this one alone."""

import os
from collections.abc import Iterable

import torch


class ProcessGroup:
    """Each process takes a share of every batch, so the update is the one that a lone process would make.

    Make it before anything is moved to `device`: it gives each process its own GPU.
    """

    def __init__(self, device: torch.device) -> None:
        self.rank, self.size, self._device = 0, int(os.environ.get("WORLD_SIZE", "1")), device
        if self.size > 1:
            from accelerate import PartialState
            from accelerate.utils import check_cuda_p2p_ib_support

            # `accelerate launch` sets these for RTX 4000 cards, and torchrun does not.
            if device.type == "cuda" and not check_cuda_p2p_ib_support():
                os.environ.setdefault("NCCL_P2P_DISABLE", "1")
                os.environ.setdefault("NCCL_IB_DISABLE", "1")
            self._state = PartialState(cpu=device.type != "cuda")
            self.rank, self.size = self._state.process_index, self._state.num_processes

    @property
    def is_main(self) -> bool:
        """Whether this is the process that reports and writes."""
        return self.rank == 0

    def all_reduce_gradients(self, weights: Iterable[torch.Tensor], loss: float) -> float:
        """Sum the gradients over all processes, in place, and return the summed loss."""
        if self.size == 1:
            return loss
        from accelerate.utils import reduce

        weights = list(weights)
        # A process whose share was empty has no gradients. A weight that no process used must keep none.
        own = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
        notes = torch.tensor([loss, *(weight.grad is not None for weight in weights)], device=self._device)
        pooled = reduce(torch.cat([notes, *(gradient.flatten() for gradient in own)]), "sum")
        notes, *gradients = pooled.split([len(notes), *(weight.numel() for weight in weights)])
        loss, *users = notes.tolist()
        for weight, gradient, used in zip(weights, gradients, users, strict=True):
            weight.grad = gradient.view_as(weight) if used else None
        return float(loss)

    def wait(self) -> None:
        if self.size > 1:
            self._state.wait_for_everyone()

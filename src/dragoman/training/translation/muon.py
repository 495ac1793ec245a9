"""The Muon update in 32-bit floats.

`torch.optim.Muon` works in bfloat16, which processors without AVX-512 only emulate.
"""

from torch import Tensor

_MOMENTUM = 0.95
WEIGHT_DECAY = 0.05
# Four steps with these coefficients (Amsel et al., "The Polar Express") do the work of Muon's five.
_STEPS = (
    (8.157, -22.483, 15.879),
    (4.043, -2.809, 0.5),
    (3.892, -2.772, 0.506),
    (3.286, -2.368, 0.464),
)


def muon_step(weights: Tensor, gradient: Tensor, momentum: Tensor, rate: float) -> None:
    momentum.lerp_(gradient, 1 - _MOMENTUM)
    update = _orthogonalised(gradient.lerp(momentum, _MOMENTUM))
    # Scaled to the size of an AdamW update, so that one learning rate serves both.
    weights.mul_(1 - rate * WEIGHT_DECAY).sub_(update, alpha=rate * 0.2 * max(weights.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x: Tensor = (matrix.T if tall else matrix) / (matrix.norm() * 1.02 + 1e-12)
    for linear, cubic, quintic in _STEPS:
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return x.T if tall else x

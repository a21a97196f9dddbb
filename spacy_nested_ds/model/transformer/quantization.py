"""Dynamic 8-bit quantization of a transformer's linear layers, for faster prediction on x86 processors."""

from copy import deepcopy
from typing import Any

import torch

# Weights use seven bits, because sums of 8-bit products overflow on processors without VNNI.
_MAX_QUANTIZED_WEIGHT = 63
_MAX_QUANTIZED_INPUT = 127
_INPUT_ZERO_POINT = 128
_MIN_MAGNITUDE = 1e-9
# oneDNN compiles a kernel for each shape, so the row count is rounded up to a multiple of this.
_ROW_MULTIPLE = 32


def has_int8_kernels(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and bool(torch.cpu.get_capabilities().get("avx2"))
        and torch.backends.mkldnn.is_available()
    )


def quantize_model(model: torch.nn.Module) -> torch.nn.Module:
    """Return a copy of `model` for prediction, which shares all parameters that are not quantized."""
    memo: dict[int, Any] = {id(parameter): parameter for parameter in model.parameters()}
    memo |= {
        id(layer): _QuantizedLinear(layer) for layer in model.modules() if isinstance(layer, torch.nn.Linear)
    }
    return deepcopy(model, memo).eval()


class _QuantizedLinear(torch.nn.Module):
    """Each input row has its own scale, so its output does not depend on the rest of the batch."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight.detach()
        self._weight_scales = _compute_row_scales(self.weight, _MAX_QUANTIZED_WEIGHT).flatten()
        quantized = (self.weight / self._weight_scales[:, None]).round().to(torch.int8)
        self._packed_weight = torch.ops.onednn.qlinear_prepack(quantized, None)
        self._weight_zero_points = torch.zeros_like(self._weight_scales, dtype=torch.long)
        self._bias = torch.zeros_like(self._weight_scales) if layer.bias is None else layer.bias.detach()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        rows = vectors.flatten(0, -2)
        scales = _compute_row_scales(rows, _MAX_QUANTIZED_INPUT)
        quantized = torch.empty(len(rows) + -len(rows) % _ROW_MULTIPLE, rows.shape[1], dtype=torch.uint8)
        quantized[: len(rows)] = (rows * scales.reciprocal()).add_(_INPUT_ZERO_POINT + 0.5)
        weights = self._packed_weight, self._weight_scales, self._weight_zero_points, None
        products = torch.ops.onednn.qlinear_pointwise(
            quantized, 1.0, _INPUT_ZERO_POINT, *weights, 1.0, 0, torch.float32, "none", [], ""
        )[: len(rows)]
        return torch.addcmul(self._bias, products, scales, out=products).unflatten(0, vectors.shape[:-1])


def _compute_row_scales(rows: torch.Tensor, max_quantized: int) -> torch.Tensor:
    magnitudes = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    return magnitudes.clamp_(min=_MIN_MAGNITUDE) / max_quantized

"""The default contextual layer: residual dilated convolutions.

It has a wider receptive field than spaCy's window encoder at a fraction of the cost, because it has no maxout
or normalization, and increases the dilation instead of the depth.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from spacy.util import registry
from thinc.api import Linear, Model
from thinc.types import Floats2d

_KERNEL_SIZE = 3
# For prediction, the input is processed in blocks that fit the CPU cache.
_TOKENS_PER_BLOCK = 1024


@registry.architectures("spacy_nested_ds.DilatedEncoder.v1")
def build_dilated_encoder(width: int, dilations: list[int]) -> Model[list[Floats2d], list[Floats2d]]:
    """Build one residual convolution over vectors of size `width` for each of `dilations`."""
    return Model(
        "dilated_encoder",
        _forward,
        init=_init,
        layers=[Linear(width, _KERNEL_SIZE * width) for _ in dilations],
        dims={"nO": width},
        attrs={"dilations": list(dilations), "dropout_rate": 0.0},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize()


def _forward(model: Model, sequences: list[Floats2d], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops: Any = model.ops
    dilations = model.attrs["dilations"]
    # The sequences are concatenated, with enough rows of zeros between them to keep them independent.
    padding, receptive_radius = max(dilations), sum(dilations)
    starts = list(accumulate((len(sequence) + padding for sequence in sequences), initial=padding))
    slices = [slice(start, start + len(sequence)) for start, sequence in zip(starts, sequences, strict=False)]

    def concatenate_padded(arrays: list[Floats2d]) -> Floats2d:
        rows = ops.alloc2f(starts[-1], model.get_dim("nO"))
        for row_slice, array in zip(slices, arrays, strict=True):
            rows[row_slice] = array
        return rows

    rows, is_padding = concatenate_padded(sequences), ops.xp.ones(starts[-1], dtype=bool)
    for row_slice in slices:
        is_padding[row_slice] = False
    block_size = len(rows) if is_train else _TOKENS_PER_BLOCK
    outputs = ops.xp.empty_like(rows)
    for start in range(0, len(rows), block_size):
        context = slice(max(0, start - receptive_radius), start + block_size + receptive_radius)
        block, backprop_block = _convolve(
            model, rows[context].copy(), ops.xp.flatnonzero(is_padding[context]), is_train
        )
        outputs[start : start + block_size] = block[start - context.start :][:block_size]

    def backprop(d_sequences: list[Floats2d]) -> list[Floats2d]:
        d_rows = backprop_block(concatenate_padded(d_sequences))
        return [d_rows[row_slice] for row_slice in slices]

    return [outputs[row_slice] for row_slice in slices], backprop


def _convolve(model: Model, rows: Any, padding_indices: Any, is_train: bool) -> tuple[Floats2d, Callable]:
    """Apply all layers to `rows` in place, keeping the rows at `padding_indices` zero."""
    ops: Any = model.ops
    width, dropout_rate = rows.shape[1], model.attrs["dropout_rate"]
    layer_states = []
    for layer, dilation in zip(model.layers, model.attrs["dilations"], strict=True):
        window = ops.xp.empty((len(rows), _KERNEL_SIZE, width), dtype="float32")
        window[:dilation, 0] = window[-dilation:, 2] = 0
        window[dilation:, 0], window[:, 1], window[:-dilation, 2] = rows[:-dilation], rows, rows[dilation:]
        residual, backprop_layer = layer(window.reshape(len(rows), -1), is_train)
        ops.xp.maximum(residual, 0, out=residual)
        residual[padding_indices] = 0
        if is_train:
            mask = ops.get_dropout_mask(residual.shape, dropout_rate) * (residual > 0)
            residual *= mask
            layer_states.append((dilation, mask, backprop_layer))
        rows += residual

    def backprop(d_rows: Any) -> Floats2d:
        for dilation, mask, backprop_layer in reversed(layer_states):
            d_window = backprop_layer(d_rows * mask).reshape(len(rows), _KERNEL_SIZE, width)
            d_rows += d_window[:, 1]
            d_rows[:-dilation] += d_window[dilation:, 0]
            d_rows[dilation:] += d_window[:-dilation, 2]
        return d_rows

    return rows, backprop

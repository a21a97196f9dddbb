"""The PyTorch side of the transformer encoder. spacy-transformers loads and serializes the model."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from math import ceil
from multiprocessing import parent_process
from typing import Any

import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Optimizer, torch2xp, xp2torch

from ...errors import InputError
from ...text.characters import normalize_unicode
from .quantization import has_int8_kernels, quantize_model

# The maximum number of wordpieces in a batch, and the maximum number of those that are padding.
_CPU_BATCH_LIMITS = (1024, 48)
_GPU_BATCH_LIMITS = (16384, 4096)
# On a CPU, the backward pass of the fused attention kernel and the sampling of dropout masks are slow.
_CONFIG_OVERRIDES = {"attn_implementation": "eager", "attention_probs_dropout_prob": 0.0}
# Two position embeddings are for the special tokens, and RoBERTa reserves two more.
_RESERVED_POSITION_COUNT = 4
_MAX_GRADIENT_NORM = 1.0
_UNPICKLED_ATTRIBUTES = ("tokenize_word", "_adam", "_quantized_model")


class TransformerShim(HFShim):
    def __init__(self, name: str | None, learn_rate_scale: float, depth: float) -> None:
        super().__init__(HFObjects(None, None, None))
        self.name = name
        self.depth = depth
        self.learn_rate_scale = learn_rate_scale

    def load_pretrained(self) -> int:
        """Load the pretrained model `name` unless weights are already loaded, and return the hidden size."""
        if self._model is None:
            if self.name is None:
                raise InputError(
                    "The transformer encoder's name is null. Set it, or --paths.encoder, to a model."
                )
            try:
                layer_count = ceil(self.depth * self.config_cls.from_pretrained(self.name).num_hidden_layers)
                overrides = _CONFIG_OVERRIDES | {"num_hidden_layers": layer_count}
                self._hfmodel = huggingface_from_pretrained(self.name, {}, overrides)
            except (OSError, ValueError) as error:
                raise InputError(
                    f"Cannot load the transformer {self.name!r}. Specify its name on the Hugging Face Hub, "
                    f"or its directory. {error}"
                ) from None
            self._model: Any = self._hfmodel.transformer
        # The embedding table is half of a small model's parameters, and a step would update few of its rows.
        self._model.get_input_embeddings().requires_grad_(False)
        return self._model.config.hidden_size

    @property
    def max_window_length(self) -> int:
        position_count = min(
            self._hfmodel.tokenizer.model_max_length, self._model.config.max_position_embeddings
        )
        return position_count - _RESERVED_POSITION_COUNT

    @cached_property
    def tokenize_word(self) -> Callable[[str], tuple[int, ...]]:
        """A cached function from a word to its wordpiece ids, or to the unknown id if it has none."""
        tokenizer = self._hfmodel.tokenizer

        @lru_cache(maxsize=1 << 16)
        def tokenize(word: str) -> tuple[int, ...]:
            ids = tokenizer.encode(normalize_unicode(word), add_special_tokens=False, verbose=False)
            return tuple(ids) or (tokenizer.unk_token_id,)

        return tokenize

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _UNPICKLED_ATTRIBUTES}

    def encode(
        self, windows: list[list[int]], wordpiece_counts: list[int], is_train: bool
    ) -> tuple[Any, Callable]:
        """Return the mean vector of each token, and the backward callback.

        `wordpiece_counts` has the number of wordpieces that each token has in the concatenated `windows`.
        """
        if parent_process():
            # Workers would oversubscribe the cores, and a forked one would deadlock on its parent's threads.
            torch.set_num_threads(1)
        device, tokenizer = self.device, self._hfmodel.tokenizer
        self._model.train(is_train)
        is_quantized = not is_train and has_int8_kernels(device)
        model = self._quantized_model if is_quantized else self._model
        batch_limits = _CPU_BATCH_LIMITS if device.type == "cpu" else _GPU_BATCH_LIMITS
        hidden_states: list[Any] = [None] * len(windows)
        with (
            torch.set_grad_enabled(is_train),
            torch.autocast(device.type, torch.bfloat16, not is_quantized and _has_bfloat16(device)),
        ):
            for batch in _batch_by_length(windows, *batch_limits):
                rows = [[tokenizer.cls_token_id, *windows[index], tokenizer.sep_token_id] for index in batch]
                max_length = len(rows[0])
                ids = torch.tensor([row + [tokenizer.pad_token_id] * (max_length - len(row)) for row in rows])
                mask = torch.arange(max_length) < torch.tensor([len(row) for row in rows])[:, None]
                output = model(input_ids=ids.to(device), attention_mask=mask.to(device))
                for index, states in zip(batch, output.last_hidden_state.unbind(), strict=True):
                    hidden_states[index] = states[1 : len(windows[index]) + 1]
            wordpiece_vectors = torch.cat(hidden_states).float()
            counts = torch.tensor(wordpiece_counts, device=device)
            sums = wordpiece_vectors.new_zeros(len(counts), wordpiece_vectors.shape[1])
            vectors = (
                sums.index_add(0, torch.repeat_interleave(counts), wordpiece_vectors)
                / counts.clamp(min=1)[:, None]
            )

        def backprop(d_vectors: Any) -> None:
            vectors.backward(xp2torch(d_vectors, device=device))

        return torch2xp(vectors.detach()), backprop

    def from_bytes(self, data: bytes) -> TransformerShim:
        self.__dict__.pop("_quantized_model", None)
        return super().from_bytes(data)

    @cached_property
    def _quantized_model(self) -> Any:
        return quantize_model(self._model)

    @cached_property
    def _adam(self) -> Any:
        return torch.optim.AdamW(self._model.parameters(), fused=True)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Update with PyTorch's AdamW at the rate of `optimizer`. thinc's Adam is much slower here."""
        self._adam.param_groups[0]["lr"] = optimizer.learn_rate * self.learn_rate_scale
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), _MAX_GRADIENT_NORM, foreach=True)
        self._adam.step()
        self._adam.zero_grad()
        self.__dict__.pop("_quantized_model", None)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def _batch_by_length(
    windows: list[list[int]], max_wordpiece_count: int, max_padding_count: int
) -> Iterator[list[int]]:
    """Yield the indices of `windows`, longest first, in batches of similar length."""
    batch: list[int] = []
    padding_count = 0
    for index in sorted(range(len(windows)), key=lambda index: -len(windows[index])):
        max_length = len(windows[batch[0] if batch else index])
        padding_count += max_length - len(windows[index])
        if batch and (
            padding_count > max_padding_count or max_length * (len(batch) + 1) > max_wordpiece_count
        ):
            yield batch
            batch, padding_count = [], 0
        batch.append(index)
    yield batch

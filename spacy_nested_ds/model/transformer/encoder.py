"""A pretrained transformer as a thinc encoder from Docs to token vectors."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from math import ceil
from typing import Any

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import InputError
from ...text.sentences import find_sentence_ranges


@registry.architectures("spacy_nested_ds.TransformerEncoder.v1")
def build_transformer_encoder(
    name: str | None, learn_rate_scale: float = 0.05, window: int = 254, depth: float = 1.0
) -> Model[list[Doc], list[Floats2d]]:
    """Build an encoder whose token vectors are the means of their wordpieces in the last layer.

    Each sentence is encoded separately, and one with more than `window` wordpieces in equal parts. The
    learning rate is `learn_rate_scale` times the optimizer's. `depth` is the share of the layers to keep,
    from the bottom. `name` and `depth` are read only on initialization. A saved pipeline contains the weights
    and the tokenizer, and `name` is None in a packaged one.
    """
    if not 0 < depth <= 1:
        raise InputError(f"depth must be in (0, 1], got {depth}.")
    try:
        from .shim import TransformerShim
    except ImportError as error:
        raise InputError(
            f'A transformer encoder requires an extra ({error}): pip install "spacy_nested_ds[transformers]"'
        ) from None
    return Model(
        "transformer_encoder",
        _forward,
        init=_init,
        shims=[TransformerShim(name, learn_rate_scale, depth)],
        dims={"nO": None},
        attrs={"window": window},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", model.shims[0].load_pretrained())


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim, ops = model.shims[0], model.ops
    max_window_length = min(model.attrs["window"], shim.max_window_length)
    windows: list[list[int]] = []
    wordpiece_counts: list[int] = []
    for doc in docs:
        wordpieces = _tokenize_doc(doc, shim.tokenize_word)
        wordpiece_counts += map(len, wordpieces)
        windows += _split_into_windows(doc, wordpieces, max_window_length)
    doc_lengths = [len(doc) for doc in docs]
    if not windows:
        return [ops.alloc2f(length, model.get_dim("nO")) for length in doc_lengths], lambda _: []
    vectors, backprop_shim = shim.encode(windows, wordpiece_counts, is_train)

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop_shim(ops.xp.concatenate(d_vectors))
        return []

    return ops.xp.split(ops.asarray(vectors), list(accumulate(doc_lengths[:-1]))), backprop


def _tokenize_doc(doc: Doc, tokenize_word: Callable[[str], tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Return the wordpiece ids of each token. Whitespace has none. Byte-level BPE needs the leading space."""
    strings = doc.vocab.strings
    wordpieces, leading_space = [], " "
    for orth, has_trailing_space in doc.to_array([ORTH, SPACY]).reshape(-1, 2).tolist():
        word = strings[orth]
        wordpieces.append(() if word.isspace() else tokenize_word(leading_space + word))
        leading_space = " " if has_trailing_space or word.isspace() else ""
    return wordpieces


def _split_into_windows(doc: Doc, wordpieces: list[tuple[int, ...]], max_length: int) -> list[list[int]]:
    windows = []
    for start_index, end_index in find_sentence_ranges(doc):
        if sentence := [wordpiece for token in wordpieces[start_index:end_index] for wordpiece in token]:
            window_count = ceil(len(sentence) / max_length)
            boundaries = (len(sentence) * index // window_count for index in range(window_count + 1))
            windows += [sentence[start:end] for start, end in pairwise(boundaries)]
    return windows

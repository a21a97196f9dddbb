"""The default encoder: hashed embeddings of each word's features, followed by a contextual layer."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
from spacy.lang.lex_attrs import word_shape
from spacy.strings import hash_string
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import LayerNorm, Linear, Model, chain, uniform_init
from thinc.types import Floats2d

from ..array_utils import split_rows
from ..text.characters import normalize_unicode
from .blas_ops import use_numpy_blas
from .token_batch import LexemeFeatureCache, TokenBatch

_DIGITS_PATTERN = re.compile(r"\d+")
# The first features of a word identify it, and word dropout replaces them. The others describe its spelling.
_IDENTITY_FEATURE_COUNT = 3
_UNKNOWN_WORD_FEATURE = 2
# The size of the bit set of the words that were seen in training.
_SEEN_BIT_COUNT = 1 << 20
# The dropout rate of the rarest words, and the relative frequency at which the rate is half of that.
_RARE_WORD_DROPOUT = 0.8
_HALF_DROPOUT_FREQUENCY = 5e-5


@registry.architectures("spacy_nested_ds.WordEncoder.v1")
def build_word_encoder(
    encode: Model[list[Floats2d], list[Floats2d]], rows: int, embed_width: int, word_dropout: float
) -> Model[list[Doc], list[Floats2d]]:
    """Build an encoder with a hash table of `rows` vectors of size `embed_width`, followed by `encode`.

    A word that was not seen in training keeps only its spelling features. In training, so do most rare words
    and a share `word_dropout` of the frequent ones, so the network learns to rely on spelling and context.
    Whitespace tokens are not passed to `encode`, so line wrapping does not affect the output.
    """
    width = encode.get_dim("nO")
    embedding_sum: Model = Model(
        "feature_sum",
        _sum_embeddings,
        init=partial(_init_embeddings, (rows, embed_width)),
        params={"E": None},
        dims={"nO": embed_width},
    )
    embed = chain(embedding_sum, Linear(width, embed_width), LayerNorm(width))
    model = Model(
        "word_encoder",
        _forward,
        init=_init,
        layers=[embed, encode],
        dims={"nO": width},
        attrs={"word_dropout": word_dropout, "seen": None, "counts": _WordFrequencies()},
    )
    return use_numpy_blas(model)


def _hash_word_features(word: str) -> tuple[int, ...]:
    """Return 30-bit hashes of the features of `word`, and a placeholder for its trailing-space feature."""
    word = normalize_unicode(word)
    lower = word.lower()
    features = (
        lower,
        lower,
        _DIGITS_PATTERN.sub("0", lower),
        lower[:3],
        lower[-2:],
        lower[-4:],
        word_shape(word),
    )
    return (*(hash_string(f"{index}{feature}") >> 34 for index, feature in enumerate(features)), 0)


_WORD_FEATURES = LexemeFeatureCache(_hash_word_features, "uint32")
_PERIOD_FEATURES = (*_hash_word_features(".")[:-1], 1)


def _init_embeddings(shape: tuple[int, int], model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_param("E", uniform_init(model.ops, shape))


def _sum_embeddings(model: Model, hashes: numpy.ndarray, is_train: bool) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    table = model.get_param("E")
    ids = ops.asarray(hashes % len(table), dtype="uint32")

    def backprop(d_sums: Floats2d) -> None:
        d_table = ops.alloc2f(*table.shape)
        for column in ids.T:
            ops.scatter_add(d_table, ops.as_contig(column, dtype="int32"), d_sums)
        model.inc_grad("E", d_table)

    return ops.gather_add(table, ids), backprop


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    embed, encode = model.layers
    model.attrs["seen"] = numpy.zeros(_SEEN_BIT_COUNT // 8, dtype="uint8")
    embed.initialize()
    encode.initialize(X=[model.ops.alloc2f(1, model.get_dim("nO"))])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops: Any = model.ops
    embed, encode = model.layers
    width, tokens = model.get_dim("nO"), TokenBatch(docs)
    word_indices = numpy.flatnonzero(~tokens.is_whitespace)
    if not len(word_indices):
        return [ops.alloc2f(len(doc), width) for doc in docs], lambda _: []
    # Each Doc is padded with a period at both ends, so that its boundaries look like those of a sentence.
    word_rows = numpy.arange(len(word_indices)) + 2 * tokens.get_doc_indices(word_indices) + 1
    doc_boundaries = numpy.searchsorted(word_indices, tokens.doc_offsets) + 2 * numpy.arange(len(docs) + 1)
    hashes = numpy.tile(numpy.array(_PERIOD_FEATURES, dtype="uint32"), (doc_boundaries[-1], 1))
    hashes[word_rows] = _hash_token_features(tokens)[word_indices]
    hashes[_sample_word_dropout_mask(model, hashes[:, 0], is_train), :_IDENTITY_FEATURE_COUNT] = (
        _UNKNOWN_WORD_FEATURE
    )
    vectors, backprop_embed = embed(hashes, is_train)
    encoded, backprop_encode = encode(split_rows(vectors, doc_boundaries), is_train)
    outputs = ops.alloc2f(len(tokens.orths), width)
    outputs[word_indices] = ops.xp.concatenate(encoded)[word_rows]

    def backprop(d_outputs: list[Floats2d]) -> list[Doc]:
        d_encoded = ops.alloc2f(len(hashes), width)
        d_encoded[word_rows] = ops.xp.concatenate(d_outputs)[word_indices]
        backprop_embed(ops.xp.concatenate(backprop_encode(split_rows(d_encoded, doc_boundaries))))
        return []

    return split_rows(outputs, tokens.doc_offsets), backprop


def _sample_word_dropout_mask(model: Model, word_hashes: numpy.ndarray, is_train: bool) -> numpy.ndarray:
    """Return which words lose their identity: unseen ones in prediction, and a random sample in training."""
    if model.attrs["seen"] is None:
        return numpy.zeros(len(word_hashes), dtype=bool)
    bit_indices = word_hashes % _SEEN_BIT_COUNT
    byte_indices, bit_masks = bit_indices >> 3, (1 << (bit_indices & 7)).astype("uint8")
    if not is_train:
        return model.attrs["seen"][byte_indices] & bit_masks == 0
    if not model.attrs["seen"].flags.writeable:
        model.attrs["seen"] = model.attrs["seen"].copy()
    numpy.bitwise_or.at(model.attrs["seen"], byte_indices, bit_masks)
    rarities = _HALF_DROPOUT_FREQUENCY / (_HALF_DROPOUT_FREQUENCY + model.attrs["counts"].update(bit_indices))
    dropout_rates = numpy.maximum(model.attrs["word_dropout"], _RARE_WORD_DROPOUT * rarities)
    return numpy.random.random(len(word_hashes)) < dropout_rates


class _WordFrequencies:
    """Running word counts during training. thinc does not serialize this attribute."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._total_count = 0

    def update(self, word_ids: numpy.ndarray) -> numpy.ndarray:
        """Count `word_ids`, and return the relative frequency of each so far."""
        self._counts.update(words := word_ids.tolist())
        self._total_count += len(words)
        return numpy.array(list(map(self._counts.__getitem__, words))) / self._total_count


def _hash_token_features(tokens: TokenBatch) -> numpy.ndarray:
    """Return the features of each token. The last is 1 if whitespace follows the token inside its Doc."""
    hashes = _WORD_FEATURES.get_features(tokens)
    hashes[:, -1] = tokens.has_trailing_space
    hashes[:-1, -1] |= tokens.is_whitespace[1:]
    hashes[tokens.doc_offsets[1:] - 1, -1] = 0
    return hashes

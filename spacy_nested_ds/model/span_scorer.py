"""The network that computes span logits from token vectors."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy
from spacy.attrs import IS_SPACE
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, zero_init
from thinc.types import Floats2d, Ints2d

from ..array_utils import split_rows
from .blas_ops import use_numpy_blas

# For each label: whether the span is a lexicon match, ends with one, and starts with one.
MATCH_FEATURES_PER_LABEL = 3
# Longer spans share the last one-hot length feature.
_LENGTH_FEATURE_COUNT = 12
# Nearly every candidate is a negative, so the logits start low.
_INITIAL_BIAS = -4.0
# For prediction, spans are scored in blocks that fit the CPU cache.
_SPANS_PER_BLOCK = 1024


class SpanBatch(NamedTuple):
    """The input of a span scorer. `spans` has sorted (start, end) rows over the concatenated `docs`.

    `features` has the match features of each span, and a last column that selects the annotation conventions:
    1 for those of gold data, 0 for those of pseudo labels.
    """

    docs: list[Doc]
    spans: Ints2d
    features: Floats2d


@registry.architectures("spacy_nested_ds.SpanScorer.v1")
def build_span_scorer(tok2vec: Model[list[Doc], list[Floats2d]], hidden_width: int) -> Model:
    """Build a model from a `SpanBatch` to logits. `tok2vec` is any spaCy encoder or listener.

    Each token is projected once to `hidden_width`, as a first, a last and an inner token. A span's hidden
    layer sums these three, the product of the first two, and a projection of its length and match features.
    """
    model = Model(
        "span_scorer",
        _forward,
        init=_init,
        layers=[tok2vec, Linear(3 * hidden_width), Linear(hidden_width), Linear(init_W=zero_init)],
        refs={"tok2vec": tok2vec},
        dims={"nO": None},
    )
    return use_numpy_blas(model)


def initialize_encoder(tok2vec: Model, sample: SpanBatch | None) -> int:
    """Initialize `tok2vec` on `sample`, and return its output width."""
    tok2vec.initialize(X=sample.docs if sample else None)
    return tok2vec.maybe_get_dim("nO") or tok2vec.predict(sample.docs if sample else [])[0].shape[1]


def _init(model: Model, X: SpanBatch | None = None, Y: Any = None) -> None:
    tok2vec, token_projection, feature_projection, output_layer = model.layers
    label_count, alloc = model.get_dim("nO"), model.ops.alloc2f
    token_projection.initialize(X=alloc(1, initialize_encoder(tok2vec, X)))
    feature_projection.initialize(
        X=alloc(1, _LENGTH_FEATURE_COUNT + MATCH_FEATURES_PER_LABEL * label_count + 1)
    )
    output_layer.initialize(X=alloc(1, feature_projection.get_dim("nO")), Y=alloc(1, label_count))
    output_layer.set_param("b", output_layer.get_param("b") + _INITIAL_BIAS)


def _forward(model: Model, batch: SpanBatch, is_train: bool) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    tok2vec, token_projection = model.layers[:2]
    vectors, backprop_tok2vec = tok2vec(batch.docs, is_train)
    projected, backprop_projection = token_projection(ops.xp.concatenate(vectors), is_train)
    # Whitespace tokens contribute nothing to a span, so line wrapping does not affect the output.
    is_word = ops.asarray(numpy.concatenate([doc.to_array(IS_SPACE) == 0 for doc in batch.docs]))
    block_size = len(batch.spans) if is_train else _SPANS_PER_BLOCK
    logits = []
    for start in range(0, len(batch.spans), block_size):
        spans, features = batch.spans[start : start + block_size], batch.features[start : start + block_size]
        tokens = slice(int(spans[0, 0]), int(spans[:, 1].max()))
        block_logits, backprop_block = _score_block(
            model, projected[tokens], is_word[tokens], spans - tokens.start, features, is_train
        )
        logits.append(block_logits)

    def backprop(d_logits: Floats2d) -> None:
        d_projected = ops.alloc2f(*projected.shape)
        d_projected[tokens] = backprop_block(d_logits)
        backprop_tok2vec(
            split_rows(backprop_projection(d_projected), accumulate(map(len, vectors), initial=0))
        )

    return ops.xp.concatenate(logits), backprop


def _score_block(
    model: Model, projected: Any, is_word: Any, spans: Any, features: Any, is_train: bool
) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    xp = ops.xp
    feature_projection, output_layer = model.layers[2:]
    as_first, as_last, as_inner = xp.split(projected, 3, axis=1)
    starts, ends = (ops.as_contig(column) for column in spans.T)
    word_counts = xp.cumsum(is_word)
    lengths = xp.maximum(word_counts[ends - 1] - word_counts[starts] + is_word[starts], 1)
    scale = (lengths**-0.5).astype("float32")[:, None]
    prefix_sums = ops.alloc2f(len(projected) + 1, as_inner.shape[1])
    xp.cumsum(as_inner * is_word[:, None], axis=0, out=prefix_sums[1:])

    length_features = xp.eye(_LENGTH_FEATURE_COUNT, dtype="float32")[
        xp.minimum(lengths, _LENGTH_FEATURE_COUNT) - 1
    ]
    hidden, backprop_features = feature_projection(xp.hstack([length_features, features]), is_train)
    # (first + 1) * (last + 1) - 1 is the sum of the two vectors and their product.
    first, last = (as_first + 1).take(starts, axis=0), (as_last + 1).take(ends - 1, axis=0)
    inner = prefix_sums.take(ends, axis=0)
    inner -= prefix_sums.take(starts, axis=0)
    inner *= scale
    hidden += inner
    hidden += xp.multiply(first, last, out=inner)
    hidden -= 1
    xp.maximum(hidden, 0, out=hidden)
    logits, backprop_output = output_layer(hidden, is_train)

    def backprop(d_logits: Floats2d) -> Floats2d:
        d_hidden = backprop_output(d_logits) * (hidden > 0)
        backprop_features(d_hidden)
        d_first, d_last, d_sums = (ops.alloc2f(*prefix_sums.shape) for _ in range(3))
        ops.scatter_add(d_first, starts, d_hidden * last)
        ops.scatter_add(d_last, ends - 1, d_hidden * first)
        d_hidden *= scale
        ops.scatter_add(d_sums, starts, d_hidden)
        ops.scatter_add(d_sums, ends, -d_hidden)
        return xp.hstack([d_first[:-1], d_last[:-1], xp.cumsum(d_sums, axis=0)[:-1] * is_word[:, None]])

    return logits, backprop

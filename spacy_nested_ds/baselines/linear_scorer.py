"""The span scorer of Shibahara et al.: the first and last token vectors, dropout and one linear layer."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Dropout, Linear, Model, chain
from thinc.types import Floats2d

from ..model.blas_ops import use_numpy_blas
from ..model.span_scorer import SpanBatch, initialize_encoder


@registry.architectures("spacy_nested_ds.LinearSpanScorer.v1")
def build_linear_scorer(tok2vec: Model[list[Doc], list[Floats2d]]) -> Model:
    """Build a model from a `SpanBatch` to logits, over the vectors of `tok2vec`.

    A linear layer over two concatenated vectors is the sum of one over each, so it is computed per token.
    """
    layers = [tok2vec, chain(Dropout(), Linear())]
    model = Model(
        "linear_scorer", _forward, init=_init, layers=layers, refs={"tok2vec": tok2vec}, dims={"nO": None}
    )
    return use_numpy_blas(model)


def _init(model: Model, X: SpanBatch | None = None, Y: Any = None) -> None:
    tok2vec, projection = model.layers
    alloc = model.ops.alloc2f
    projection.layers[1].initialize(
        X=alloc(1, initialize_encoder(tok2vec, X)), Y=alloc(1, 2 * model.get_dim("nO"))
    )


def _forward(model: Model, batch: SpanBatch, is_train: bool) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    tok2vec, projection = model.layers
    vectors, backprop_tok2vec = tok2vec(batch.docs, is_train)
    projected, backprop_projection = projection(ops.flatten(vectors), is_train)
    # Row 2i is the contribution of token i as a first token, and row 2i + 1 as a last token.
    token_logits = projected.reshape(2 * len(projected), -1)
    first_rows, last_rows = 2 * batch.spans[:, 0], 2 * batch.spans[:, 1] - 1

    def backprop(d_logits: Floats2d) -> None:
        d_token_logits = ops.alloc2f(*token_logits.shape)
        for rows in (first_rows, last_rows):
            ops.scatter_add(d_token_logits, rows, d_logits)
        d_vectors = backprop_projection(d_token_logits.reshape(projected.shape))
        backprop_tok2vec(ops.unflatten(d_vectors, ops.asarray1i([len(doc) for doc in batch.docs])))

    return token_logits[first_rows] + token_logits[last_rows], backprop

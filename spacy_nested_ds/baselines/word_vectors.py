"""The sources of word vectors for the conjunct alignment of Sawada et al."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, to_numpy

from ..errors import InputError
from ..model.transformer.encoder import build_transformer_encoder

# Returns a vector for each token of a Doc.
VectorFunction = Callable[[Language, Doc], numpy.ndarray]


@registry.misc("spacy_nested_ds.static_vectors.v1")
def build_static_vectors() -> VectorFunction:
    """Use the static vectors of the pipeline's vocabulary."""
    return _get_static_vectors


@registry.misc("spacy_nested_ds.encoder_vectors.v1")
def build_encoder_vectors(component: str = "span_classifier") -> VectorFunction:
    """Use the output of the encoder of `component`."""
    return partial(_compute_encoder_vectors, component)


@registry.misc("spacy_nested_ds.transformer_vectors.v1")
def build_transformer_vectors(name: str) -> VectorFunction:
    """Use the last layer of the pretrained transformer `name`, which is not saved with the pipeline."""
    return partial(_compute_transformer_vectors, name)


def _get_static_vectors(nlp: Language, doc: Doc) -> numpy.ndarray:
    if not doc.vocab.vectors.size:
        raise InputError(
            "The pipeline has no static vectors. Add some, or use spacy_nested_ds.encoder_vectors.v1."
        )
    return numpy.array([to_numpy(token.vector) for token in doc])


def _compute_encoder_vectors(component: str, nlp: Language, doc: Doc) -> numpy.ndarray:
    model: Any = getattr(dict(nlp.components).get(component), "model", None)
    if model is None:
        raise InputError(f"The pipeline has no trained component {component!r} to take word vectors from.")
    return to_numpy((model.get_ref("tok2vec") if model.has_ref("tok2vec") else model).predict([doc])[0])


@cache
def _load_transformer(name: str) -> Model:
    return build_transformer_encoder(name).initialize()


def _compute_transformer_vectors(name: str, nlp: Language, doc: Doc) -> numpy.ndarray:
    return to_numpy(_load_transformer(name).predict([doc])[0])

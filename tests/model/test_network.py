import numpy
import pytest
from thinc.api import fix_random_seed

from spacy_nested_ds.model.dilated_encoder import build_dilated_encoder
from spacy_nested_ds.model.span_scorer import MATCH_FEATURES_PER_LABEL, SpanBatch, build_span_scorer
from spacy_nested_ds.model.word_encoder import build_word_encoder
from spacy_nested_ds.pipeline.assembly import create_blank_pipeline


def test_word_encoder_output_is_independent_of_batch():
    fix_random_seed(0)
    docs = list(
        create_blank_pipeline().pipe(["anti-", "in T cells", "", "IL-2 and IL-4 genes " * 400, " ", "B"])
    )
    encoder = build_word_encoder(build_dilated_encoder(8, [1, 4]), 50, 6, 0.0).initialize()
    for doc, vectors in zip(docs, encoder.predict(docs), strict=True):
        assert vectors == pytest.approx(encoder.predict([doc])[0], abs=1e-4)


def test_span_scorer_gradient_matches_finite_differences():
    fix_random_seed(0)
    model = build_span_scorer(build_word_encoder(build_dilated_encoder(8, [1, 2]), 50, 6, 0.0), 8)
    model.set_dim("nO", 2)
    docs = list(create_blank_pipeline().pipe(["IL-2 \n gene", "", "human T cells"]))
    spans = numpy.array([[0, 1], [0, 3], [3, 6], [4, 6]], dtype="int32")
    batch = SpanBatch(docs, spans, numpy.random.rand(4, 2 * MATCH_FEATURES_PER_LABEL + 1).astype("float32"))
    model.initialize(X=batch)
    # Disable word dropout, which would make the forward passes differ.
    model.get_ref("tok2vec").attrs["seen"] = None
    model.layers[-1].get_param("W")[:] = numpy.random.randn(2, 8)
    d_logits = numpy.random.randn(4, 2).astype("float32")
    model.begin_update(batch)[1](d_logits)
    for layer in model.walk():
        for name in layer.param_names:
            weights, gradient = layer.get_param(name), layer.get_grad(name)
            index = numpy.unravel_index(abs(gradient).argmax(), gradient.shape)
            losses = []
            for step in (5e-4, -1e-3):
                weights[index] += step
                losses.append((model.predict(batch) * d_logits).sum())
            weights[index] += 5e-4
            assert (losses[0] - losses[1]) / 1e-3 == pytest.approx(gradient[index], rel=0.05), layer.name

import pytest
from spacy.tokens import Span
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_nested_ds import InputError, entities
from spacy_nested_ds.pipeline.assembly import create_blank_pipeline

TEXT = "the IL-2 receptor gene in T cells"
SPANS = [(1, 4, "DNA"), (1, 2, "protein"), (5, 7, "cell_type"), (5, 7, "cell_line")]
HASH_EMBED_CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def create_pipeline_and_examples(spans, key="sc", **config):
    fix_random_seed(0)
    nlp = create_blank_pipeline()
    nlp.add_pipe("span_classifier", config=config)
    reference = nlp.make_doc(TEXT)
    reference.spans[key] = [Span(reference, *span) for span in spans]
    return nlp, [Example(nlp.make_doc(TEXT), reference), Example(nlp.make_doc(""), nlp.make_doc(""))]


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"suggester": {"@misc": "spacy.ngram_suggester.v1", "sizes": [1, 2, 3]}},
        {"model": {"tok2vec": HASH_EMBED_CNN}},
    ],
    ids=["defaults", "spaCy suggester", "spaCy encoder"],
)
@pytest.mark.slow
def test_classifier_overfits_nested_multilabel_spans(config):
    nlp, examples = create_pipeline_and_examples(SPANS, **config)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.005
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    doc = nlp(TEXT)
    assert {(span.start, span.end, span.label_) for span in doc.spans["sc"]} == set(SPANS)
    assert nlp.evaluate(examples)["nested_f"] == 1
    assert entities(nlp("")) == []


@pytest.mark.parametrize(
    ("spans", "key", "message"),
    [
        ([], "sc", "no positive span"),
        (SPANS, "other", "no span group 'sc'; it has \\['other'\\]"),
        ([(0, 1, "DNA")], "sc", "No positive span of the training data is among"),
    ],
)
def test_initialize_rejects_data_without_learnable_positive(spans, key, message):
    nlp, examples = create_pipeline_and_examples(spans, key)
    with pytest.raises(InputError, match=message):
        nlp.initialize(lambda: examples)


@pytest.mark.parametrize(("is_match_positive", "expected"), [(True, ["IL-4"]), (False, [])])
def test_score_floor_keeps_matches_of_precise_label(write_term_table, is_match_positive, expected):
    nlp, examples = create_pipeline_and_examples(
        SPANS if is_match_positive else [SPANS[0], (6, 7, "protein")]
    )
    matcher = nlp.add_pipe(
        "umls_dict_matcher", config={"lexicon": str(write_term_table("IL-2", "IL-4"))}, first=True
    )
    matcher(examples[0].reference)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert [entity.text for entity in entities(nlp("We measured IL-4."))] == expected

"""The methods of Shibahara et al. and Sawada et al."""

import numpy
import pytest
import spacy
from spacy.tokens import Doc

from spacy_nested_ds import InputError, entities
from spacy_nested_ds.baselines.conjunct_alignment import find_conjuncts
from spacy_nested_ds.lexicon.lexicon import Lexicon
from spacy_nested_ds.lexicon.term_table import Term
from spacy_nested_ds.model.objectives import build_softmax


def create_tagged_doc(nlp, sentence):
    words, tags = zip(*(word.split("/") for word in sentence.split()), strict=True)
    return Doc(nlp.vocab, list(words), tags=list(tags))


def test_literal_lexicon_normalizes_only_case_and_plurals():
    rows = [("Beta1-Tubulin", "protein"), ("beta1-tubulin", "DNA"), ("WAS", "protein"), ("nucleus", "part")]
    lexicon = Lexicon.from_bytes(Lexicon.compile((Term(*row) for row in rows), literal=True).to_bytes())
    expected = {
        "Beta1-Tubulin": ["protein"],
        "beta1-tubulin": ["DNA"],
        "BETA1-TUBULIN": [],
        "beta1 tubulin": [],
        "was": ["protein"],
        "Nuclei": ["part"],
    }
    assert {text: [term.label for term in lexicon.lookup(text)] for text in expected} == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The/DT United/NNP States/NNPS is/VBZ", ["United States"]),
        ("of/IN human/JJ interleukin/NN 2/CD ./.", ["human interleukin 2"]),
        ("T/NN cells/NNS activation/NN was/VBD", ["T cells", "activation"]),
        ("the/DT gene/NN specific/JJ probes/NNS", ["gene", "gene specific probes"]),
        ("we/PRP gene/NN ./.", []),
    ],
)
def test_baseline_chunker_follows_published_pattern(sentence, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("pos_chunker", config={"pattern": "paper"})
    assert [chunk.text for chunk in entities(nlp(create_tagged_doc(nlp, sentence)), "ds_chunks")] == expected


def test_end_matcher_labels_chunk_by_final_term(write_term_table):
    nlp = spacy.blank("en")
    nlp.add_pipe("pos_chunker", config={"pattern": "paper"})
    nlp.add_pipe("umls_dict_matcher", config={"lexicon": str(write_term_table("HB24", ("mRNA", "RNA")))})
    nlp.add_pipe("end_matcher")
    doc = nlp(create_tagged_doc(nlp, "HB24/NN mRNA/NN in/IN HB24/NN assays/NNS"))
    assert [(entity.text, entity.label) for entity in entities(doc)] == [("HB24 mRNA", "RNA")]


def test_softmax_undersamples_negatives():
    targets = numpy.zeros((50, 2), dtype="float32")
    targets[:3, 1] = 1
    gradient = build_softmax(1.0).compute_gradient(numpy.zeros((50, 2)), targets, numpy.ones(50))
    assert (gradient[:3, 1] < 0).all()
    assert gradient.any(axis=1).sum() == 6


def test_softmax_scores_only_best_label_above_negative_class():
    scores = build_softmax(None).compute_scores(numpy.array([[-1.0, -2.0], [1.0, 2.0]]))
    assert (scores > 0).tolist() == [[False, False], [False, True]]


def test_alignment_window_stops_at_verb_and_skips_comma():
    tags = ["NN", "VBZ", "NN", "NN", ",", "CC", "NN", "NN", "NN"]
    vectors = numpy.eye(9)[[0, 1, 2, 3, 4, 5, 2, 3, 8]]
    assert find_conjuncts(tags, vectors, 5, (0, 9), 0.1) == ((2, 4), (6, 8))
    assert find_conjuncts(["VBZ", "CC", "NN"], vectors, 1, (0, 3), 0.1) is None


def test_alignment_splitting_restores_shared_words():
    nlp = spacy.blank("en")
    vectors = {"@misc": "spacy_nested_ds.static_vectors.v1"}
    method = {"@misc": "spacy_nested_ds.alignment_splitting.v1", "skip": 0.1, "vectors": vectors}
    nlp.add_pipe("coord_splitter", config={"method": method})
    doc = create_tagged_doc(nlp, "Human/JJ T/NN and/CC B/NN lymphocytes/NNS")
    doc.spans["sc"] = [doc.char_span(0, 25, "cell_type")]
    with pytest.raises(InputError, match="no static vectors"):
        nlp(doc)
    for word, row in {"Human": 0, "T": 1, "B": 1, "lymphocytes": 2}.items():
        nlp.vocab.set_vector(word, numpy.eye(3, dtype="float32")[row])
    assert [entity.text for entity in entities(nlp(doc))] == ["Human T lymphocytes", "Human B lymphocytes"]

import pytest
import spacy

from spacy_nested_ds import entities


@pytest.mark.extras
def test_components_work_with_scispacy_tokenizer(embedded_nlp):
    tokenizers = pytest.importorskip("scispacy.custom_tokenizer")
    nlp = spacy.blank("en")
    nlp.tokenizer = tokenizers.combined_rule_tokenizer(nlp)
    nlp.add_pipe("tagger", source=embedded_nlp)
    nlp.add_pipe("pos_chunker")
    nlp.add_pipe("umls_dict_matcher")
    nlp.add_pipe("span_classifier", source=embedded_nlp)
    nlp.add_pipe("coord_splitter")
    doc = nlp("Human T and B lymphocytes express the IL-2 receptor gene in a CD28-dependent way.")
    assert "CD28-dependent" in [token.text for token in doc]
    assert "IL-2 receptor gene" in [span.text for span in doc.spans["ds_chunks"]]
    assert "CD28" in [match.text for match in entities(doc, "ds_matches")]
    assert {entity.text for entity in entities(doc)} >= {
        "Human T lymphocytes",
        "IL-2 receptor gene",
        "IL-2",
        "CD28",
    }

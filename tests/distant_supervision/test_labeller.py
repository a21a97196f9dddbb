import pytest

from spacy_nested_ds.distant_supervision.corpus_evidence import CorpusEvidence
from spacy_nested_ds.distant_supervision.domain_config import DomainConfig
from spacy_nested_ds.distant_supervision.field_file import FieldFile
from spacy_nested_ds.distant_supervision.labeller import Labeller
from spacy_nested_ds.distant_supervision.lexicon_expansion import TermPrediction
from spacy_nested_ds.matching import match_entities
from spacy_nested_ds.passage import Passage


@pytest.fixture
def label_sentence(compile_lexicon, parse_tagged_sentence):
    """Return the label of each entity in a tagged sentence, and the unknown phrases."""
    config = DomainConfig.from_field_file(
        FieldFile(
            head_words={"DNA": "gene promoter", "cell_type": "cell"},
            modified_names="protein DNA",
            generic_modifiers="novel",
        )
    )
    lexicon = compile_lexicon("IL-2", "IL-2 receptor", "NF", "NF-kappa B", ("B cell", "cell_type"))
    predictions = {
        "XQ7": TermPrediction("XQ7", "protein", 0.3),
        "zorbin": TermPrediction("zorbin", "protein", 0.9),
    }

    def label(sentence):
        text, words = parse_tagged_sentence(sentence)
        labeller = Labeller(lexicon, config, CorpusEvidence([text] * 3, lexicon, config, predictions))
        entities, unknown = labeller.label(Passage(text, words, match_entities(lexicon, text, "test")))
        return {entity.text: entity.label for entity in entities}, [text[start:end] for start, end in unknown]

    return label


def test_head_word_labels_phrase_and_keeps_inner_matches(label_sentence):
    assert label_sentence("a/DT novel/JJ human/JJ IL-2 receptor gene")[0] == {
        "human IL-2 receptor gene": "DNA",
        "IL-2 receptor": "protein",
        "IL-2": "protein",
    }


def test_final_term_labels_phrase(label_sentence):
    assert label_sentence("mature/JJ B cells/NNS")[0]["mature B cells"] == "cell_type"


def test_partial_match_is_not_entity(label_sentence):
    assert label_sentence("NF-kappa B")[0] == {"NF-kappa B": "protein"}


def test_low_scoring_prediction_is_unknown(label_sentence):
    assert label_sentence("XQ7 has/VBZ an/DT effect") == ({}, ["XQ7"])


def test_confident_prediction_is_entity(label_sentence):
    assert label_sentence("zorbin binds/VBZ beta")[0] == {"zorbin": "protein"}


def test_apposition_labels_symbol_throughout_passage(label_sentence):
    assert label_sentence("IL-2 is/VBZ the/DT gene IL-2 ./.")[0] == {"IL-2": "DNA", "gene IL-2": "DNA"}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("T and/CC B cells/NNS", "T and B cells"),
        ("IL-2 and/CC NF-kappa B promoters/NNS", "IL-2 and NF-kappa B promoters"),
        ("IL-2 and/CC -4/CD rose/VBD", "IL-2 and -4"),
        ("IL-2 and/CC 5/CD doses/NNS", None),
        ("T and/CC B cell growth", None),
    ],
)
def test_coordinated_mention_is_labelled_whole(label_sentence, sentence, expected):
    assert next((text for text in label_sentence(sentence)[0] if " and " in text), None) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("intestinal/JJ IL-2 receptor", {"intestinal IL-2 receptor", "IL-2 receptor", "IL-2"}),
        ("mature/JJ B cells/NNS", {"mature B cells", "B cells"}),
        ("CD5+ B cells/NNS", {"CD5+ B cells"}),
        ("anti-IL-2 promoter", {"anti-IL-2 promoter"}),
        ("IL-2 alpha", {"IL-2 alpha"}),
        ("IL-2beta", {"IL-2beta"}),
    ],
)
def test_labeller_filters_nested_spans(label_sentence, sentence, expected):
    assert set(label_sentence(sentence)[0]) == expected


def test_bigram_head_requires_both_words():
    config = DomainConfig.from_field_file(FieldFile(head_words={"DNA": "cDNA-clone", "cell_line": "clone"}))
    assert [config.get_bigram_head_label(first, "clones") for first in ("cDNA", "T-cell")] == ["DNA", None]

"""Files that release 0.1.0 stored must load in every later release. Never regenerate them.

The pipelines are small networks, trained on this repository's own sentences and saved as `package` saves
them. `documents.jsonl` and `documents.spacy` are the output of `annotate` with `pipeline`. `label` wrote
`field_output.yml`, given `field_input.yml`.
"""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_nested_ds import entities
from spacy_nested_ds.formats.readers import read_gold
from spacy_nested_ds.lexicon.lexicon import Lexicon

FIXTURES = Path(__file__).with_name("0.1.0")
DOCUMENTS = list(read_gold(FIXTURES / "documents.jsonl"))
TEXT = "Human T and B lymphocytes express the IL-2 receptor gene."


def test_pipeline_predicts_stored_entities():
    nlp = spacy.load(FIXTURES / "pipeline")
    assert [entities(nlp(document.text)) for document in DOCUMENTS] == [
        document.entities for document in DOCUMENTS
    ]
    assert "IL-2 receptor gene" in [chunk.text for chunk in entities(nlp(TEXT), "ds_chunks")]


def test_classifier_predicts_from_weights_alone():
    nlp = spacy.load(FIXTURES / "pipeline", exclude=["umls_dict_matcher"])
    assert [(entity.text, entity.label, entity.score) for entity in entities(nlp(TEXT), "sc")] == [
        ("Human T and B lymphocytes", "cell_type", 1.0),
        ("IL-2 receptor gene", "DNA", 1.0),
        ("IL-2 receptor", "protein", 1.0),
        ("IL-2", "protein", 1.0),
    ]


@pytest.mark.extras
def test_packaged_transformer_pipeline_predicts_entities():
    pytest.importorskip("spacy_transformers")
    doc = spacy.load(FIXTURES / "transformer_pipeline")(TEXT)
    assert [(entity.text, entity.label) for entity in entities(doc)] == [
        ("Human T and B lymphocytes", "cell_type"),
        ("IL-2 receptor gene", "DNA"),
        ("IL-2", "protein"),
    ]


def test_docbin_keeps_discontinuous_entities():
    docs = list(DocBin().from_disk(FIXTURES / "documents.spacy").get_docs(Vocab()))
    assert entities(docs[0])[0][:4] == ("Human T lymphocytes", "cell_type", ((0, 7), (14, 25)), (0, 25))
    assert list(map(entities, docs)) == [document.entities for document in DOCUMENTS]
    assert list(read_gold(FIXTURES / "documents.spacy")) == DOCUMENTS


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "lexicon.marisa",
            [
                ("NF-κB", "protein", "DEMO:1"),
                ("IL-2", "protein", "DEMO:2"),
                ("IL-2 genes", "DNA", None),
                ("nuclei", "organelle", None),
                ("Sjogren syndrome", "disease", "DEMO:3"),
                ("nuclear factor of kappa light polypeptide gene enhancer", "protein", None),
            ],
        ),
        (
            "literal_lexicon.marisa",
            [
                ("IL-2", "protein", "DEMO:2"),
                ("IL-2 genes", "DNA", None),
                ("nuclei", "organelle", None),
                ("lead", "chemical", None),
                ("nuclear factor of kappa light polypeptide gene enhancer", "protein", None),
            ],
        ),
    ],
)
def test_compiled_lexicon_finds_matches(name, expected):
    text = "NF-κB, IL-2 genes, nuclei, lead, Sjogren syndrome, "
    text += "nuclear factor of kappa light polypeptide gene enhancer"
    matches = Lexicon.from_bytes((FIXTURES / name).read_bytes()).find_matches(text)
    assert [(text[start:end], *term[1:]) for start, end, terms in matches for term in terms] == expected


@pytest.mark.parametrize("name", ["field_input.yml", "field_output.yml"])
def test_field_file_controls_labels(name, run_cli, write_jsonl, write_term_table, tmp_path):
    texts = write_jsonl(
        *["We cloned the novel IL-2 promoter from transfected lymphocytes with human IL-2."] * 3
    )
    run_cli("label", texts, "--lexicon", write_term_table("IL-2"), "--field", FIXTURES / name, "-o", tmp_path)
    document = next(read_gold(tmp_path / "train.jsonl"))
    assert sorted((entity.text, entity.label) for entity in document.entities) == [
        ("IL-2", "protein"),
        ("IL-2", "protein"),
        ("IL-2 promoter", "DNA"),
        ("human IL-2", "protein"),
        ("transfected lymphocytes", "cell_line"),
    ]

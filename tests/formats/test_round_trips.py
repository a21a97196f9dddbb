import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_nested_ds.entity import sort_entities
from spacy_nested_ds.formats.document import Document, deserialize_entity
from spacy_nested_ds.formats.readers import read_gold
from spacy_nested_ds.formats.writers import resolve_output_format, write_documents

WORDS = st.sampled_from(
    ["IL-2", "α-chain", "<b>", "&amp;", '"x"', "=1+1", "a|t|b", "𝛽2", "gene.", "T", "]]>"]
)


@st.composite
def generate_documents(draw, discontinuous):
    separators = st.sampled_from([" ", "\n", "\r\n", "\t"] if discontinuous else [" "])
    documents = []
    for index in range(draw(st.integers(1, 3))):
        text, offsets = "", []
        for word in draw(st.lists(WORDS, min_size=4, max_size=12)):
            text += draw(separators) if text else ""
            offsets.append((len(text), len(text) + len(word)))
            text += word
        records = [
            {"label": "cell type", "fragments": [(0, offsets[2][1])], "score": 0.5, "concept": "X:1"},
            {"label": "<é>", "fragments": [offsets[1]], "source": "somewhere"},
        ]
        if discontinuous:
            records += [
                {"label": "x", "fragments": [conjunct, offsets[3]], "coordination": (0, offsets[3][1])}
                for conjunct in offsets[:2]
            ]
        documents.append(
            Document(f"d{index}", text, sort_entities(deserialize_entity(text, record) for record in records))
        )
    return [*documents, Document("empty", "", [])]


def write_and_read(documents, path):
    write_documents(documents, path, resolve_output_format(path, None))
    return list(read_gold(path))


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.spacy", "a.brat", "a.xml", "a.xml.gz"])
@settings(max_examples=25)
@given(expected=generate_documents(discontinuous=True))
def test_round_trip_keeps_all_fields(name, expected):
    with TemporaryDirectory() as directory:
        assert write_and_read(expected, Path(directory, name)) == expected


@pytest.mark.parametrize("name", ["a.pubtator", "a.PubTator.txt"])
@settings(max_examples=25)
@given(expected=generate_documents(discontinuous=False))
def test_pubtator_round_trip_keeps_offsets_labels_and_concepts(name, expected):
    def get_stored_fields(document):
        return (
            document.id,
            document.text,
            [(entity.fragments, entity.label, entity.concept) for entity in document.entities],
        )

    with TemporaryDirectory() as directory:
        actual = write_and_read(expected, Path(directory, name))
    assert list(map(get_stored_fields, actual)) == list(map(get_stored_fields, expected))


def test_pubtator_writer_lists_members_in_one_row(tmp_path):
    text = "Title\nT and B cells"
    members = [
        deserialize_entity(text, {"label": "cell", "fragments": fragments, "coordination": (6, 19)})
        for fragments in ([(6, 7), (14, 19)], [(12, 19)])
    ]
    write_and_read([Document(1, text, members)], tmp_path / "a.pubtator")
    assert (tmp_path / "a.pubtator").read_text() == (
        "1|t|Title\n1|a|T and B cells\n1\t6\t19\tT and B cells\tcell\t-1|-1\tT cells|B cells\n\n"
    )


def test_brat_writer_sanitizes_and_deduplicates_file_names(tmp_path):
    ids = ["../a", "a", "a", "", None, "/x/y.txt"]
    documents = [Document(document_id, f"text {index}") for index, document_id in enumerate(ids)]
    actual = write_and_read(documents, tmp_path / "out.brat")
    assert sorted(document.text for document in actual) == [document.text for document in documents]
    assert [path.name for path in tmp_path.iterdir()] == ["out.brat"]


def test_docbin_writer_sets_outermost_entities_as_ents(tmp_path):
    text = "IL-2 gene"
    records = [
        {"label": "DNA", "fragments": [(0, 9)], "concept": "X:1"},
        {"label": "protein", "fragments": [(0, 4)]},
    ]
    write_and_read(
        [Document(1, text, [deserialize_entity(text, record) for record in records])], tmp_path / "a.spacy"
    )
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    assert [(ent.label_, ent.kb_id_) for ent in doc.ents] == [("DNA", "X:1")]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_table_writer_escapes_formulas(tmp_path, name, delimiter):
    text, path = '=SUM(A1,"\t2")', tmp_path / name
    entity = deserialize_entity(text, {"label": "+x", "fragments": [(0, len(text))], "concept": "@y"})
    write_documents([Document("-1", text, [entity])], path, resolve_output_format(path, None))
    with path.open(newline="") as file:
        (row,) = csv.DictReader(file, delimiter=delimiter)
    cells = [row[column] for column in ("id", "text", "label", "concept", "start")]
    assert cells == ["'-1", f"'{text}", "'+x", "'@y", "0"]

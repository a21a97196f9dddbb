import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_nested_ds import Entity, InputError, entities
from spacy_nested_ds.entity import join_fragments, sort_entities
from spacy_nested_ds.spans import write_entities

TEXT = "human T, B and NK cells"
ROUND_TRIPS = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "DocBin": lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": lambda doc: doc.copy(),
}


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def create_member(*fragments, **fields):
    return Entity(join_fragments(TEXT, fragments), "cell_type", fragments, (0, 23), **fields)


@st.composite
def generate_annotated_text(draw):
    text = draw(st.text("ab-1 κ🙂\n/", max_size=40)) + "ab"
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    text_entities = []
    for label in "ABC":
        boundaries = sorted(draw(st.sets(st.sampled_from(offsets), min_size=2, max_size=6)))
        fragments = tuple(
            (first, last + 1) for first, last in zip(boundaries[::2], boundaries[1::2], strict=False)
        )
        coordination = (0, len(text)) if len(fragments) > 1 else None
        text_entities.append(
            Entity(join_fragments(text, fragments), label, fragments, coordination, draw(st.floats(0, 1)))
        )
    return text, text_entities


@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_serialization_keeps_members_with_equal_bounds_and_label(nlp, name):
    doc = nlp(TEXT)
    members = [
        create_member((0, 7), (18, 23), score=0.9, concept="CL:1", source="a|b"),
        create_member((0, 5), (9, 10), (18, 23), score=0.25),
        create_member((0, 5), (15, 23), concept="CL:3"),
    ]
    write_entities(doc, "ds_entities", members)
    assert sorted(entities(ROUND_TRIPS[name](doc))) == sorted(members)


@settings(max_examples=50)
@given(annotated_text=generate_annotated_text())
def test_docbin_keeps_fragments_unaligned_with_tokens(nlp, annotated_text):
    text, expected = annotated_text
    doc = nlp(text)
    write_entities(doc, "sc", expected)
    assert entities(ROUND_TRIPS["DocBin"](doc)) == sort_entities(expected)


def test_from_docs_shifts_fragments(nlp):
    first, second = nlp("See "), nlp(TEXT)
    write_entities(second, "sc", [create_member((0, 7), (18, 23))])
    (entity,) = entities(Doc.from_docs([first, second]))
    assert (entity.text, entity.fragments) == ("human T cells", ((4, 11), (22, 27)))


@pytest.mark.parametrize(
    ("text", "fragments", "expected"),
    [
        ("IL-2 and -4", ((0, 2), (9, 11)), "IL-4"),
        ("alpha- and beta-globin", ((0, 6), (16, 22)), "alpha-globin"),
        ("STAT1/3", ((0, 4), (6, 7)), "STAT3"),
        ("caspases 3 and 8", ((0, 8), (15, 16)), "caspases 8"),
    ],
)
def test_join_fragments_adds_space_only_between_words(text, fragments, expected):
    assert join_fragments(text, fragments) == expected


def test_entities_defaults_to_group_of_latest_stage(nlp):
    doc = nlp(TEXT)
    for key in ("ds_matches", "sc", "ds_entities"):
        doc.spans[key] = [Span(doc, 0, 1, key)]
        assert [entity.label for entity in entities(doc)] == [key]


@pytest.mark.parametrize("key", [None, "missing"])
def test_entities_error_lists_existing_groups(nlp, key):
    doc = nlp(TEXT)
    doc.spans["existing"] = []
    with pytest.raises(InputError, match=r"it has \['existing'\]"):
        entities(doc, key)

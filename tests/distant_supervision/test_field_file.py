import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_nested_ds import InputError
from spacy_nested_ds.distant_supervision.field_file import FieldFile

WORDS = st.sampled_from(
    ["no", "null", "1.10", "#2", "5'", "-induced", "größer", "a: b", "[x]", "~"]
) | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=10)
WORD_LISTS = st.lists(WORDS, max_size=6)


@pytest.fixture
def parse_field_file(tmp_path):
    def parse(content):
        (tmp_path / "field.yml").write_text(content)
        return FieldFile.from_file(tmp_path / "field.yml")

    return parse


@given(
    st.builds(
        FieldFile,
        head_words=st.dictionaries(WORDS, WORD_LISTS, max_size=3),
        generic_modifiers=WORD_LISTS,
        modified_names=WORD_LISTS,
        relabel=st.dictionaries(WORDS, st.dictionaries(WORDS, WORD_LISTS, max_size=2), max_size=2),
    )
)
@example(
    FieldFile(head_words={"insect: pest": ["moth", "#2", "no", "5'", "-like", "x" * 90] * 30, "yes": []})
)
@example(FieldFile(generic_modifiers=["moth", "-", "-like", "?", "x" * 90] * 30))
def test_field_file_round_trip(expected):
    with TemporaryDirectory() as directory:
        expected.to_file(path := Path(directory, "field.yml"))
        assert FieldFile.from_file(path).model_dump() == expected.model_dump()


@pytest.mark.parametrize(
    "words", ["gene promoter", "[gene, promoter]", "{gene, promoter}", ">\n    gene\n    promoter"]
)
def test_field_file_accepts_each_word_list_syntax(parse_field_file, words):
    assert parse_field_file(f"head_words:\n  1: {words}").head_words == {"1": ["gene", "promoter"]}


def test_merge_replaces_only_specified_keys(parse_field_file):
    learned = FieldFile(head_words={"DNA": ["gene"]}, class_words=["gene"], never_inner=["DNA"])
    merged = learned.merge(parse_field_file("head_words:\nclass_words: cell"))
    assert (merged.head_words, merged.class_words, merged.never_inner) == ({}, ["cell"], ["DNA"])
    assert learned.merge(parse_field_file("")) == learned


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("heads: gene", "field.yml: unknown key 'heads'; expected one of format, head_words, "),
        ("format: 2\nnew_key: 1", "field.yml: format is 2; expected 1. If a later release"),
        ("- gene", "field.yml: expected a mapping"),
        ("head_words: gene", "field.yml, key head_words: input should be a valid dictionary; got 'gene'"),
        (
            "head_words: {DNA: [gene, 5]}",
            "field.yml, key head_words.DNA.1: input should be a valid string; got 5",
        ),
        ("relabel: {a: cue}", "field.yml, key relabel.a: "),
        ("units: [kDa", "field.yml: Invalid YAML"),
    ],
)
def test_field_file_error_names_key(parse_field_file, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_field_file(content)

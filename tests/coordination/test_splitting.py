import re
from itertools import pairwise
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_nested_ds import entities
from spacy_nested_ds.coordination.lexicon_search import find_members
from spacy_nested_ds.coordination.splitting import split_coordination
from spacy_nested_ds.entity import join_fragments

DOCUMENTED_PATTERNS = re.findall(
    r"^\| [^|]+ \| `(.+)` \| (.+) \|$",
    (Path(__file__).parents[2] / "docs/coordination.md").read_text().partition("## Accuracy")[0],
    re.MULTILINE,
)
WORDS = (
    "human T B cells IL-2 -4 alpha- beta-globin pre- postsynaptic STAT1/3 2 of the both (Raji) ( - κ".split()
)
SEGMENTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
SEPARATORS = st.sampled_from([", ", " and ", ", and ", " or ", " but not ", "/", "\nand ", " and the "])
MENTIONS = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    SEGMENTS,
    st.lists(st.tuples(SEPARATORS, SEGMENTS), min_size=1, max_size=3),
)


def split_mention(mention, nlp=None):
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("coord_splitter")
    doc = nlp.make_doc(mention)
    doc.spans["sc"] = [doc.char_span(0, len(mention), "protein")]
    return sorted(entity.text for entity in entities(nlp(doc)))


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("Human T and B lymphocytes", "Human B lymphocytes|Human T lymphocytes"),
        ("IL-2, -4 and -5", "IL-2|IL-4|IL-5"),
        ("interleukin-2, -4, and -13", "interleukin-13|interleukin-2|interleukin-4"),
        ("alpha- and beta-globin", "alpha-globin|beta-globin"),
        ("pre- and postsynaptic neurons", "postsynaptic neurons|presynaptic neurons"),
        ("caspases 3 or 8", "caspases 3|caspases 8"),
        ("STAT1/3", "STAT1|STAT3"),
        ("protein kinase C", "protein kinase C"),
        ("1,25-dihydroxyvitamin D3", "1,25-dihydroxyvitamin D3"),
        ("and", "and"),
    ],
)
def test_splitter_splits_mention_without_lexicon(mention, expected):
    assert split_mention(mention) == expected.split("|")


@pytest.mark.parametrize(("mention", "expected"), DOCUMENTED_PATTERNS)
@pytest.mark.parametrize("use_lexicon", [False, True])
def test_splitter_follows_documented_patterns(mention, expected, use_lexicon):
    nlp = spacy.blank("en")
    if use_lexicon:
        nlp.add_pipe("umls_dict_matcher")
    assert split_mention(mention, nlp) == sorted(
        [mention] if expected == "stays whole" else expected.split("; ")
    )


def test_documented_patterns_are_parsed():
    assert len(DOCUMENTED_PATTERNS) > 20


@given(mention=MENTIONS, prefix=st.sampled_from(["", "We saw "]))
def test_members_are_ordered_fragments_of_mention(compile_lexicon, mention, prefix):
    text, start, end = f"{prefix}{mention}.", len(prefix), len(prefix) + len(mention)
    lexicons = [compile_lexicon("IL-2", "T cell")]
    members = split_coordination(text, (start, end), lexicons)
    assert members is None or len(members) >= 2
    for fragments in members or ():
        assert start <= fragments[0][0] and fragments[-1][1] <= end
        assert all(fragment_start < fragment_end for fragment_start, fragment_end in fragments)
        assert all(left[1] <= right[0] for left, right in pairwise(fragments))


@given(
    stem=st.sampled_from(["IL", "interleukin", "MMP"]),
    numbers=st.lists(st.integers(1, 99), min_size=2, max_size=8, unique=True),
    conjunction=st.sampled_from([" and ", ", and ", " or "]),
)
def test_elided_list_has_one_member_per_suffix(compile_lexicon, stem, numbers, conjunction):
    mention = stem + ", ".join(f"-{number}" for number in numbers[:-1]) + f"{conjunction}-{numbers[-1]}"
    expected = [f"{stem}-{number}" for number in numbers]
    members = split_coordination(mention, (0, len(mention)), [])
    assert [join_fragments(mention, fragments) for fragments in members] == expected
    term_members = find_members(f"We saw {mention}.", compile_lexicon(*expected), [], "test")
    assert {member.text for member in term_members} == set(expected)


@given(
    conjuncts=st.lists(
        st.sampled_from(["renal", "hepatic", "cardiac", "pulmonary", "ovarian"]), min_size=2, unique=True
    ),
    head=st.sampled_from(["failure", "tumors", "cells"]),
)
def test_shared_head_is_added_to_every_conjunct(conjuncts, head):
    mention = f"{', '.join(conjuncts[:-1])} and {conjuncts[-1]} {head}"
    members = split_coordination(mention, (0, len(mention)), [])
    assert [join_fragments(mention, fragments) for fragments in members] == [
        f"{word} {head}" for word in conjuncts
    ]


def test_splitter_keeps_term_whole(write_term_table):
    nlp = spacy.blank("en")
    table_path = write_term_table(("hand and foot syndrome", "disease"))
    nlp.add_pipe("umls_dict_matcher", config={"lexicon": str(table_path)})
    assert split_mention("severe hand and foot syndrome", nlp) == ["severe hand and foot syndrome"]


def test_member_takes_concept_from_lexicon(create_lexicon_pipeline):
    nlp = create_lexicon_pipeline(("lung tumor", "disease", "D1"), ("liver tumor", "disease", "D2"))
    members = entities(nlp("Both lung and liver tumors grew."))
    assert [(member.text, member.concept, member.fragments, member.coordination) for member in members] == [
        ("lung tumors", "D1", ((5, 9), (20, 26)), (5, 26)),
        ("liver tumors", "D2", ((14, 26),), (5, 26)),
    ]


@pytest.mark.parametrize("text", ["IL-2 and 5 ng of salt", "IL-2 and 5% serum", "IL-2. And 5 more"])
def test_quantity_is_not_member(create_lexicon_pipeline, text):
    assert [entity.text for entity in entities(create_lexicon_pipeline("IL-2", "IL-5")(text))] == ["IL-2"]


def test_complete_terms_share_nothing(create_lexicon_pipeline):
    doc = create_lexicon_pipeline("renal failure", "cancer", "renal cancer")("renal failure and cancer")
    assert [(entity.text, entity.coordination) for entity in entities(doc)] == [
        ("renal failure", None),
        ("cancer", None),
    ]


def test_splitter_finds_all_members_of_long_list(create_lexicon_pipeline):
    terms = [f"IL-{number}" for number in range(1, 201)]
    text = "IL" + ", ".join(term[2:] for term in terms[:-1]) + " and -200"
    assert {entity.text for entity in entities(create_lexicon_pipeline(*terms)(text))} == set(terms)


def test_splitter_reads_and_sets_doc_ents():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "cell", "pattern": "T and B cells"}])
    nlp.add_pipe("coord_splitter", config={"set_ents": True})
    doc = nlp("We saw T and B cells.")
    assert [entity.text for entity in entities(doc)] == ["T cells", "B cells"]
    assert [ent.text for ent in doc.ents] == ["T and B cells"]
    assert entities(nlp("Nothing here.")) == entities(nlp("")) == []


def test_set_ents_prefers_longest_entities(write_term_table):
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "umls_dict_matcher", config={"lexicon": str(write_term_table("IL-2", ("IL-2 gene", "DNA", "G1")))}
    )
    nlp.add_pipe("coord_splitter", config={"input_key": "ds_matches", "set_ents": True})
    doc = nlp("the IL-2 gene and IL-2")
    assert [(ent.text, ent.kb_id_) for ent in doc.ents] == [("IL-2 gene", "G1"), ("IL-2", "")]


def test_splitter_extends_mention_over_elided_suffixes():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "protein", "pattern": "IL-2"}])
    nlp.add_pipe("coord_splitter")
    doc = nlp("IL-2, -4 and -5 rose. IL-2 and -4.5 mV")
    assert [(entity.text, entity.coordination) for entity in entities(doc)] == [
        *((f"IL-{number}", (0, 15)) for number in "245"),
        ("IL-2", None),
    ]

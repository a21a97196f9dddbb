import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_nested_ds import InputError
from spacy_nested_ds.lexicon.lexicon import Lexicon
from spacy_nested_ds.matching import match_entities

TERM_WORDS = ["kinase", "factor", "growth", "receptor"]


def find_labelled_matches(lexicon, text):
    return sorted((match.text, match.label) for match in match_entities(lexicon, text, "test"))


@pytest.mark.parametrize(
    ("term", "surface"),
    [
        ("NF-kappa B", "NF-κB"),
        ("IFN-γ", "IFN gamma"),
        ("TGF-beta", "TGF-ß"),
        ("IL-10", "IL10"),
        ("IL-10", "IL\u201310"),
        ("B cell", "B-cells"),
        ("growth hormone", "Growth\r\n   Hormone"),
        ("aspirin", "ASPIRIN"),
        ("Behçet disease", "Behcet disease"),
        ("Behçet disease", "Behc\u0327et disease"),
        ("bacterium", "bacteria"),
        ("antibodies", "antibody"),
        ("thrombus", "thrombi"),
        ("stenosis", "stenoses"),
        ("mouse", "mice"),
        ("ganglion", "ganglia"),
        ("APC", "APCs"),
        ("wart", "Warts"),
    ],
)
def test_term_matches_variant(compile_lexicon, term, surface):
    assert find_labelled_matches(compile_lexicon(term), f"See {surface}, too.") == [(surface, "protein")]


@pytest.mark.parametrize(
    ("term", "surface"),
    [
        ("SET", "set"),
        ("FOR", "For"),
        ("cat", "CAT"),
        ("actin", "act in"),
        ("IL-1", "IL-12"),
        ("IL-12", "IL-1 2"),
        ("cyclin G", "cycling"),
        ("A", "As"),
        ("actin", "prolactin"),
        ("growth hormone", "growth\n\nhormone"),
    ],
)
def test_term_rejects_different_word(compile_lexicon, term, surface):
    assert find_labelled_matches(compile_lexicon(term), f"See {surface}, too.") == []


def test_matches_nest_and_cross_with_all_labels(compile_lexicon):
    lexicon = compile_lexicon("growth factor", "factor receptor", "factor", ("factor", "other"))
    assert find_labelled_matches(lexicon, "growth factor receptor") == [
        ("factor", "other"),
        ("factor", "protein"),
        ("factor receptor", "protein"),
        ("growth factor", "protein"),
    ]


def test_terms_that_differ_by_case_match_exactly(compile_lexicon):
    lexicon = compile_lexicon("Beta1-Tubulin", ("beta1-tubulin", "DNA"))
    assert find_labelled_matches(lexicon, "Beta1-Tubulin beta1-tubulin") == [
        ("Beta1-Tubulin", "protein"),
        ("beta1-tubulin", "DNA"),
    ]


def test_short_form_takes_terms_of_long_form(compile_lexicon):
    lexicon = compile_lexicon(("dendritic cell", "cell_type", "CL:1"), "DC")
    matches = match_entities(lexicon, "Dendritic cells (DCs) matured. Each DC moved.", "test")
    assert sorted((match.text, match.label, match.concept) for match in matches) == [
        (text, "cell_type", "CL:1") for text in ("DC", "DCs", "Dendritic cells")
    ]


def test_unrelated_parenthetical_is_not_short_form(compile_lexicon):
    text = "We gave insulin (Sigma) as Sigma advises."
    assert find_labelled_matches(compile_lexicon("insulin"), text) == [("insulin", "protein")]


@given(
    terms=st.sets(st.lists(st.sampled_from(TERM_WORDS), min_size=1, max_size=7).map(" ".join), min_size=1),
    data=st.data(),
)
def test_lexicon_agrees_with_naive_search(compile_lexicon, terms, data):
    phrases = data.draw(
        st.lists(st.sampled_from([*sorted(terms), *TERM_WORDS, "🙂", "ﬁbrin", "İ"]), max_size=10)
    )
    words = " ".join(phrases).split()
    text, offsets = "", []
    for word in words:
        offsets.append((len(text), len(text) + len(word)))
        text += word + data.draw(st.sampled_from([" ", "\u00a0", "-", "\n  "]))
    expected = {
        (offsets[start][0], offsets[end - 1][1])
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if " ".join(words[start:end]) in terms
    }
    assert {(match.start, match.end) for match in compile_lexicon(*terms).find_matches(text)} == expected


def test_control_characters_do_not_match_stored_fields(compile_lexicon):
    text = "il2\x01IL-2\x01protein\x01 \x02longest\x00"
    assert find_labelled_matches(compile_lexicon("IL-2"), text) == [("IL-2", "protein"), ("il2", "protein")]


def test_lexicon_serialization_round_trip(compile_lexicon):
    lexicon = compile_lexicon(("IL-2", "protein", "P1"), ("T cell", "cell_type"))
    for copy in (Lexicon.from_bytes(lexicon.to_bytes()), pickle.loads(pickle.dumps(lexicon))):
        assert copy.labels == ("cell_type", "protein")
        assert copy.lookup("IL2")[0].concept == "P1"


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda data: b"IL-2\tprotein", "not a compiled lexicon"),
        (lambda data: data.replace(b"lexicon 1", b"lexicon 99", 1), "later release"),
        (lambda data: data[:100], "corrupt"),
    ],
)
def test_lexicon_rejects_invalid_bytes(compile_lexicon, corrupt, message):
    with pytest.raises(InputError, match=message):
        Lexicon.from_bytes(corrupt(compile_lexicon("IL-2").to_bytes()))


def test_long_terms_with_common_prefix_all_match(compile_lexicon):
    prefix = "nuclear factor of kappa light polypeptide gene enhancer"
    terms = [prefix, f"{prefix} in B-cells", f"{prefix} in B-cells inhibitor"]
    text = f"The {prefix} in B cells inhibitor binds the {prefix} in T cells."
    assert [match.terms[0].text for match in compile_lexicon(*terms).find_matches(text)] == [*terms, prefix]

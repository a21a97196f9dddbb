import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_nested_ds.text.cache import get_text
from spacy_nested_ds.text.offsets import TokenOffsets
from spacy_nested_ds.text.tokenizer import Tokenizer

TOKENIZER = Tokenizer(Vocab())
TEXTS = st.text(st.sampled_from("aB1 .-_/\t\r\n\u00a0\u0301\u200b\u2028κ🙂") | st.characters(codec="utf-8"))


@pytest.mark.parametrize(
    "tokens",
    [
        "CD28|-|mediated",
        "p50|/|p65",
        "IL-2|-|dependent",
        "PU.1|.",
        "(|NGF|)|,",
        "NF|\u2011|κB",
        "Sjo\u0308gren",
    ],
)
def test_tokenizer_splits_compounds(tokens):
    assert "|".join(token.text for token in TOKENIZER(tokens.replace("|", ""))) == tokens


@given(TEXTS)
def test_tokenizer_preserves_text(text):
    doc = TOKENIZER(text)
    # The copy has no cached text.
    assert doc.text == get_text(doc) == get_text(doc.copy()) == text


@given(TEXTS)
def test_tokens_do_not_mix_whitespace_and_text(text):
    assert all(token.text.isspace() or token.text.split() == [token.text] for token in TOKENIZER(text))


@given(first=TEXTS, second=TEXTS)
def test_tokenization_is_independent_across_whitespace(first, second):
    def tokenize(text):
        return [token.text for token in TOKENIZER(text) if not token.text.isspace()]

    assert tokenize(f"{first} {second}") == tokenize(first) + tokenize(second)


@given(TEXTS)
def test_token_offsets_round_trip(text):
    doc = TOKENIZER(text)
    token_offsets = TokenOffsets(doc)
    for token in doc:
        start, end = token_offsets.to_character_range(token.i, token.i + 1)
        assert (text[start:end], token_offsets.to_token_range(start, end)) == (
            token.text,
            (token.i, token.i + 1),
        )

"""Tagged words as a treebank counts them: "CD28-mediated" is one word, however it is tokenized."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from spacy.attrs import TAG
from spacy.tokens import Doc

from ..errors import InputError
from .cache import get_text
from .characters import HYPHENS, WORD_REGEX
from .offsets import TokenOffsets

# The tag of the word that represents a paragraph break.
BREAK_TAG = "_SP"

# Parts joined by hyphens, slashes or inner brackets, with any charge or prime: "Ca(2+)-ATPase", "CD4+", "5'".
_CONNECTOR_REGEX = (
    rf"[/+'{HYPHENS}]{{1,3}}|(?<=\d),(?=\d)|\.(?=\d)|[ {HYPHENS}]?\([^\s()]{{1,10}}\)[{HYPHENS}]?"
)
_TRAILING_SIGN_REGEX = rf"[+{HYPHENS}]|(?<=\d)'|\([+{HYPHENS}]\)"
_COMPOUND_PATTERN = re.compile(
    rf"{WORD_REGEX}(?:(?:{_CONNECTOR_REGEX}){WORD_REGEX}){{0,20}}(?:{_TRAILING_SIGN_REGEX})?"
)
_UNIVERSAL_NOUN_TAGS = frozenset({"NOUN", "PROPN"})


class Word(NamedTuple):
    """A word, with its character offsets and its Penn Treebank tag."""

    start: int
    end: int
    text: str
    tag: str


# Takes all fields as one tuple, and is twice as fast as calling `Word`.
_create_word = partial(tuple.__new__, Word)


def get_tagged_words(doc: Doc, token_offsets: TokenOffsets) -> list[Word]:
    """Return the words of `doc`, which must have Penn Treebank tags in `token.tag_`."""
    text, strings = get_text(doc), doc.vocab.strings
    tag_hashes = doc.to_array(TAG).tolist()
    tags = list(map({tag: strings[tag] for tag in set(tag_hashes)}.__getitem__, tag_hashes))
    if (text.strip() and not any(tags)) or not _UNIVERSAL_NOUN_TAGS.isdisjoint(tags):
        raise InputError(
            "pos_chunker requires Penn Treebank tags in token.tag_, and this Doc has none. Add a tagger "
            "before it: nlp.add_pipe('tagger', source=spacy_nested_ds.load(), first=True)"
        )
    return _merge_tokens(text, token_offsets, tags)


def _merge_tokens(text: str, token_offsets: TokenOffsets, tags: Sequence[str]) -> list[Word]:
    """Merge the tokens of each compound into a word with its last part's tag, and drop whitespace tokens."""
    words: list[Word] = []
    compound_end = 0
    for start, end, tag in zip(token_offsets.starts, token_offsets.ends, tags, strict=True):
        token = text[start:end]
        if end <= compound_end:
            previous = words[-1]
            tag = tag if token[0].isalnum() or token == "+" else previous.tag
            words[-1] = Word(previous.start, end, text[previous.start : end], tag)
        elif token.isspace():
            if token.count("\n") > 1:
                words.append(Word(start, end, token, BREAK_TAG))
        else:
            words.append(_create_word((start, end, token, tag)))
            may_continue = text[end : end + 1] != " " or text[end + 1 : end + 2] == "("
            if may_continue and (compound := _COMPOUND_PATTERN.match(text, start)):
                compound_end = compound.end()
    return words

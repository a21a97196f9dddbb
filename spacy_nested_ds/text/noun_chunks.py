"""Noun chunks, found by a regular expression over a string with one class code for each word."""

import re
from collections.abc import Iterator, Sequence

from .grammar import is_function_word, is_name_suffix
from .offsets import TokenRange
from .words import Word

# The codes are: n singular noun, s plural noun, j adjective, r adverb, d number, g gerund, v past participle,
# a parenthesis for itself, and a space for a word that belongs to no chunk.
_TAG_CODES = {
    **dict.fromkeys(("NN", "NNP", "FW"), "n"),
    **dict.fromkeys(("NNS", "NNPS"), "s"),
    "JJ": "j",
    "RB": "r",
    "CD": "d",
    "VBG": "g",
    "VBN": "v",
}
# A fast path for the tags whose code does not depend on the context.
_CONTEXT_FREE_CODES = {
    "NNS": "s",
    "JJ": "j",
    **dict.fromkeys("CC DT IN PRP TO VB VBD VBP VBZ WDT".split(), " "),
}
# A chunk is modifiers, a head noun and an optional name suffix. A plural noun ends it. An abbreviation in
# parentheses may occur between modifiers: "luciferase (Luc) reporter gene".
_MODIFIERS_REGEX = r"(?:[njdgv](?:\(n\)(?=[njgvs]))?|r(?=v))*"
_NOMINAL_RUN_PATTERN = re.compile(rf"(?=[njdgvrs]){_MODIFIERS_REGEX}(?:sd?)?")
_CHUNK_PATTERN = re.compile(rf"{_MODIFIERS_REGEX}[ns]d?")
# A participle after one of these tags is a verb: "has activated", "cells expressing".
_VERB_CONTEXT_TAGS = frozenset({"VB", "VBD", "VBP", "VBZ", "NNS", "NNPS"})


def find_noun_chunks(words: Sequence[Word]) -> Iterator[TokenRange]:
    """Yield the range of each noun chunk in `words`."""
    codes = "".join(
        [
            (word.text.isalpha() and _CONTEXT_FREE_CODES.get(word.tag)) or _classify_word(words, index)
            for index, word in enumerate(words)
        ]
    )
    # Matching once per run avoids quadratic time on a long run of modifiers with no head noun.
    for run in _NOMINAL_RUN_PATTERN.finditer(codes):
        if chunk := _CHUNK_PATTERN.match(codes, run.start(), run.end()):
            yield chunk.span()


def _classify_word(words: Sequence[Word], index: int) -> str:
    """Return the class code of `words[index]` in its context."""
    word = words[index]
    code = _TAG_CODES.get(word.tag, " ")
    previous_tag = words[index - 1].tag if index else ""
    if not (word.text.isalnum() or any(map(str.isalnum, word.text))):
        return word.text if word.text in ("(", ")") else " "
    if code == "r" and not word.text.endswith("ly"):
        return " "
    if code in "gvr" and word.text.isalpha():
        context_tag = words[index - 2].tag if previous_tag == "RB" and index > 1 else previous_tag
        return " " if context_tag in _VERB_CONTEXT_TAGS or is_function_word(word.text) else code
    if previous_tag in ("NNS", "NNPS") and is_name_suffix(word.text):
        return "d"
    return code

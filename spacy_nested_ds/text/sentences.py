"""Rule-based sentence segmentation."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy
from spacy.attrs import IDX
from spacy.tokens import Doc

from .cache import get_text
from .offsets import TokenRange

_BOUNDARY_PATTERN = re.compile(r"[.?!][)\]\"'\u201d\u2019]*\s+(?=(\S{1,30}))|\n[^\S\n]*\n\s*(?=\S)")
_ABBREVIATION_PATTERN = re.compile(
    r"(?<![\w.])(?:al|approx|ca|cf|Dr|e\.g|Eq|Figs?|i\.[empv]|Nos?|Refs?|s\.c|sp|spp|St|subsp|var|viz|vs)$"
)
_ABBREVIATION_LOOKBEHIND = 7
_LOWERCASE_WORD_PATTERN = re.compile(r"[a-z]+[,.;:)]*")


def find_sentence_starts(text: str) -> Iterator[int]:
    """Yield the start offset of each sentence of `text` except the first.

    A period ends a sentence unless it ends a known abbreviation or a lower-case word follows. So
    "kinase C. It" and "cells. p50 was" are two sentences, and "E. coli" is one.
    """
    for boundary in _BOUNDARY_PATTERN.finditer(text):
        offset, next_word = boundary.start(), boundary[1]
        is_paragraph_break = next_word is None or boundary[0].count("\n") > 1
        if is_paragraph_break or not (
            _LOWERCASE_WORD_PATTERN.fullmatch(next_word)
            or _ABBREVIATION_PATTERN.search(text, max(0, offset - _ABBREVIATION_LOOKBEHIND), offset)
        ):
            yield boundary.end()


def find_sentence_ranges(doc: Doc) -> list[TokenRange]:
    """Return the token range of each sentence. `doc.sents` is ignored, so every pipeline gets the same."""
    starts = numpy.searchsorted(doc.to_array(IDX), list(find_sentence_starts(get_text(doc))))
    return list(pairwise([0, *starts.tolist(), len(doc)]))

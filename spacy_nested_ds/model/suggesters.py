"""Suggesters of the candidate spans that the classifier scores."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.types import Ragged

from ..array_utils import enumerate_spans
from ..spans import get_span_group
from ..text.characters import CLOSING_BRACKETS, OPENING_BRACKETS, normalize_unicode
from ..text.grammar import CONJUNCTIONS, is_function_word
from ..text.sentences import find_sentence_ranges
from .token_batch import LexemeFeatureCache, TokenBatch

# The signature of spancat's suggesters, so that any of those can be used.
Suggester = Callable[..., Ragged]

_CONNECTING_TOKENS = CONJUNCTIONS | {"but", "not", "as", ",", "/", "-"}
# The columns of `_compute_token_flags`.
_CAN_START, _CAN_END, _CAN_BE_INSIDE, _IS_HYPHEN, _IS_WHITESPACE, _DEPTH_CHANGE = range(6)


@registry.misc("spacy_nested_ds.phrase_suggester.v1")
def build_phrase_suggester(max_length: int) -> Suggester:
    """Suggest every span of up to `max_length` tokens that could be a noun phrase. No tags are required.

    A span may contain commas and conjunctions, so that the splitter gets whole mentions. It does not start
    or end with a function word, cross a clause boundary, or have unbalanced brackets.
    """
    return partial(_suggest_spans, partial(_find_phrases, max_length=max_length))


@registry.misc("spacy_nested_ds.span_suggester.v1")
def build_span_suggester(max_length: int, within: str | None = None) -> Suggester:
    """Suggest every span of up to `max_length` tokens in a sentence, or in a span of the group `within`."""
    return partial(_suggest_spans, partial(_find_all_spans, max_length=max_length, within=within))


def _suggest_spans(
    find_spans: Callable[[TokenBatch], numpy.ndarray], docs: Iterable[Doc], *, ops: Ops | None = None
) -> Ragged:
    tokens, ops = TokenBatch(list(docs)), ops or get_current_ops()
    spans = find_spans(tokens) if len(tokens.orths) else numpy.zeros((0, 2), dtype="int32")
    doc_indices = tokens.get_doc_indices(spans[:, 0])
    span_counts = numpy.bincount(doc_indices, minlength=len(tokens.docs))
    return Ragged(ops.asarray2i(spans - tokens.doc_offsets[doc_indices, None]), ops.asarray1i(span_counts))


def _find_all_spans(tokens: TokenBatch, max_length: int, within: str | None) -> numpy.ndarray:
    max_ends = numpy.zeros(len(tokens.orths), dtype="int64")
    for doc, doc_offset in zip(tokens.docs, tokens.doc_offsets, strict=False):
        ranges = (
            [(span.start, span.end) for span in get_span_group(doc, within)]
            if within
            else find_sentence_ranges(doc)
        )
        for start, end in ranges:
            view = max_ends[doc_offset + start : doc_offset + end]
            view[:] = view.clip(doc_offset + end)
    starts = numpy.flatnonzero(~tokens.is_whitespace)
    starts, ends = enumerate_spans(starts, numpy.minimum(max_ends[starts], starts + max_length))
    return numpy.stack([starts, ends], axis=1)[~tokens.is_whitespace[ends - 1]]


def _compute_token_flags(token: str) -> tuple[int, ...]:
    token = normalize_unicode(token)
    is_content_word = any(map(str.isalnum, token)) and not is_function_word(token)
    is_whitespace = not token.strip()
    can_start = is_content_word or token in ("(", "[")
    can_end = is_content_word or token in (")", "]", "+", "'")
    can_be_inside = (
        can_start or can_end or token in _CONNECTING_TOKENS or (is_whitespace and token.count("\n") < 2)
    )
    depth_change = sum(
        (character in OPENING_BRACKETS) - (character in CLOSING_BRACKETS) for character in token
    )
    return can_start, can_end, can_be_inside, token == "-", is_whitespace, max(-1, min(depth_change, 1))


_TOKEN_FLAGS = LexemeFeatureCache(_compute_token_flags, "int8")


def _find_phrases(tokens: TokenBatch, max_length: int) -> numpy.ndarray:
    flags, doc_offsets = _TOKEN_FLAGS.get_features(tokens), tokens.doc_offsets
    # In a compound, even a function word may be inside a phrase: "knock-in", "epithelial-to-mesenchymal".
    touches_next = ~tokens.has_trailing_space[:-1]
    touches_next[doc_offsets[(doc_offsets > 0) & (doc_offsets < len(flags))] - 1] = False
    touches_hyphen = numpy.zeros(len(flags), dtype=bool)
    touches_hyphen[:-1] |= touches_next & (flags[1:, _IS_HYPHEN] == 1)
    touches_hyphen[1:] |= touches_next & (flags[:-1, _IS_HYPHEN] == 1)
    flags[touches_hyphen & (flags[:, _IS_WHITESPACE] == 0), _CAN_BE_INSIDE] = 1
    # Whitespace does not count towards `max_length`. Only paragraph breaks are kept, as barriers.
    token_indices = numpy.flatnonzero((flags[:, _IS_WHITESPACE] == 0) | (flags[:, _CAN_BE_INSIDE] == 0))
    flags = flags[token_indices]

    barriers = numpy.union1d(
        numpy.flatnonzero(flags[:, _CAN_BE_INSIDE] == 0), numpy.searchsorted(token_indices, doc_offsets)
    )
    starts = numpy.flatnonzero(flags[:, _CAN_START])
    max_ends = barriers[numpy.searchsorted(barriers, starts, side="right")]
    starts, ends = enumerate_spans(starts, numpy.minimum(max_ends, starts + max_length))
    bracket_depths = numpy.concatenate([[0], numpy.cumsum(flags[:, _DEPTH_CHANGE])])
    is_valid = (flags[ends - 1, _CAN_END] == 1) & (bracket_depths[ends] == bracket_depths[starts])
    return numpy.stack([token_indices[starts[is_valid]], token_indices[ends[is_valid] - 1] + 1], axis=1)

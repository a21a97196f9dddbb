"""Propagation of a long form's label to every occurrence of its short form in the same document."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from ..entity import Entity
from ..lexicon.lexicon import Lexicon, Match
from ..lexicon.term_table import Term
from ..text.characters import HYPHENS
from ..text.grammar import PREPOSITION_PATTERN, is_name_suffix
from ..text.offsets import Offsets
from .detection import find_definitions, find_short_forms

_NEXT_WORD_PATTERN = re.compile(rf"\)?[ {HYPHENS}]?([^\W_]+)")


def propagate_abbreviation_terms(
    text: str, matches: Iterable[Match], lexicon: Lexicon
) -> Iterator[tuple[Offsets, tuple[Term, ...]]]:
    """Yield the occurrences of each short form whose long form ends with one of `matches`, with their terms.

    If a short form has several definitions, the first with such a match applies.
    """
    if not (definitions := find_definitions(text)):
        return
    matches_by_end = defaultdict(list)
    for match in matches:
        matches_by_end[match.end].append(match)
    short_form_terms: dict[str, tuple[Term, ...]] = {}
    for (start, end), long_form in definitions:
        if terms := _resolve_long_form(text, long_form, matches_by_end[long_form[1]]):
            # The short form keeps its own concept if the long form has none and confirms its label.
            confirmed_terms = tuple(
                term
                for match in matches_by_end[end]
                if match.start == start
                for term in match.terms
                if Term(terms[0].text, term.label) in terms
            )
            short_form_terms.setdefault(text[start:end], confirmed_terms or terms)
    for offsets, short_form in find_short_forms(text, short_form_terms):
        if not lexicon.is_excluded(short_form):
            yield offsets, short_form_terms[short_form]


def _resolve_long_form(text: str, long_form: Offsets, final_matches: Iterable[Match]) -> tuple[Term, ...]:
    """Return the terms of the longest of `final_matches`, which end with `long_form`, that lies inside it.

    A match that covers only a suffix of the long form gives its labels, but not its concepts.
    """
    start, end = long_form
    longest = min((match for match in final_matches if match.start >= start), default=None)
    if longest is None:
        return ()
    if longest.start == start:
        return longest.terms
    labels = dict.fromkeys(term.label for term in longest.terms)
    return tuple(Term(text[start:end], label) for label in labels)


def propagate_abbreviation_labels(
    text: str, predicted: list[Entity], match_offsets: Container[Offsets]
) -> list[Entity]:
    """Give each short form that `text` defines the label that was `predicted` for its long form.

    The classifier's context is a few words, so it cannot do this itself. If the long form is not an entity,
    the short form's predictions are removed, except at `match_offsets`, where the lexicon matches it.
    """
    long_form_entities = _find_long_form_entities(text, predicted)
    occurrences = {
        offsets: long_form_entities[short_form]
        for offsets, short_form in find_short_forms(text, long_form_entities)
    }
    kept = []
    for entity in predicted:
        offsets = entity.fragments[0]
        reference = occurrences.get(offsets, entity)
        if reference is None:
            if offsets in match_offsets:
                kept.append(entity)
        elif reference.label == entity.label:
            kept.append(entity)
            occurrences.pop(offsets, None)
    return kept + [
        reference._replace(text=text[slice(*offsets)], fragments=(offsets,), concept=None)
        for offsets, reference in occurrences.items()
        if reference and not _is_followed_by_name_suffix(text, offsets[1])
    ]


def _find_long_form_entities(text: str, predicted: list[Entity]) -> dict[str, Entity | None]:
    """Map each short form to the entity that ends with the head word of its first long form, or to None."""
    # Of the entities with one end, the longest and then the highest-scoring one is kept.
    by_end = {
        entity.end: entity for entity in sorted(predicted, key=lambda entity: (-entity.start, entity.score))
    }
    long_form_entities: dict[str, Entity | None] = {}
    for short_form, long_form in find_definitions(text):
        entity = by_end.get(long_form[1])
        # The head word of "octamer coactivator from B cells" is not "cells".
        preposition = PREPOSITION_PATTERN.search(text, *long_form)
        if preposition and not (entity and entity.start < preposition.start()):
            entity = by_end.get(preposition.start())
        long_form_entities.setdefault(text[slice(*short_form)], entity)
    return long_form_entities


def _is_followed_by_name_suffix(text: str, end: int) -> bool:
    """Return whether the short form that ends at `end` only starts a name, as "IL" does in "IL-4"."""
    return bool((next_word := _NEXT_WORD_PATTERN.match(text, end)) and is_name_suffix(next_word[1]))

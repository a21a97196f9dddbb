"""Conversion of decoded spans to entities, using the Doc's lexicon matches and abbreviations."""

import re
from collections.abc import Iterable

from spacy.tokens import Doc

from ..abbreviations.propagation import propagate_abbreviation_labels
from ..entity import Entity, create_entity
from ..spans import entities
from ..text.cache import get_text
from ..text.characters import HYPHENS
from ..text.offsets import TokenOffsets
from .decoding import ScoredSpan

_COMPOUND_SUFFIX_PATTERN = re.compile(rf"[{HYPHENS}][a-z]{{3,}}(?:ed|ing|ent|ive|ic|ible|like)$")
_SCORE_DECIMALS = 3


def build_entities(
    doc: Doc, spans: Iterable[ScoredSpan], matches_key: str | None, source: str, abbreviations: bool
) -> list[Entity]:
    """Convert `spans` to entities. A span that is a match in the group `matches_key` takes its concept id.

    With `abbreviations`, each short form that `doc` defines takes the label of its long form.
    """
    text, token_offsets = get_text(doc), TokenOffsets(doc)
    concepts = {
        (match.start, match.end, match.label_): match.kb_id_ for match in doc.spans.get(matches_key, ())
    }
    predicted = []
    for start_index, end_index, label, score in spans:
        start, end = token_offsets.to_character_range(start_index, end_index)
        concept = concepts.get((start_index, end_index, label))
        if concept is not None:
            end = _trim_compound_suffix(doc, matches_key, token_offsets.starts[end_index - 1], end)
        score = round(score, _SCORE_DECIMALS)
        predicted.append(
            create_entity((text[start:end], label, ((start, end),), None, score, concept or None, source))
        )
    if not abbreviations:
        return predicted
    match_offsets = {
        token_offsets.to_character_range(start_index, end_index) for start_index, end_index, _ in concepts
    }
    return propagate_abbreviation_labels(text, predicted, match_offsets)


def _trim_compound_suffix(doc: Doc, matches_key: str | None, token_start: int, token_end: int) -> int:
    """Return the end of the match inside a token such as "CD28-dependent", or else `token_end`."""
    if suffix := _COMPOUND_SUFFIX_PATTERN.search(get_text(doc), token_start + 1, token_end):
        match_ends = {match.end for match in entities(doc, matches_key)}
        if suffix.start() in match_ends and token_end not in match_ends:
            return suffix.start()
    return token_end

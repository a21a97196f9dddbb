"""Dictionary matching of a whole document: lexicon matches, and the abbreviations that it defines."""

from .abbreviations.propagation import propagate_abbreviation_terms
from .entity import Entity, create_entity
from .lexicon.lexicon import Lexicon


def match_entities(lexicon: Lexicon, text: str, source: str, abbreviations: bool = True) -> list[Entity]:
    """Return an entity for each label and concept of each match in `text`, with `source` as its source.

    With `abbreviations`, a short form that `text` defines takes the terms of its long form.
    """
    matches = list(lexicon.find_matches(text))
    terms_by_offsets = {(match.start, match.end): match.terms for match in matches}
    if abbreviations:
        terms_by_offsets.update(propagate_abbreviation_terms(text, matches, lexicon))
    return [
        create_entity((text[offsets[0] : offsets[1]], label, (offsets,), None, 1.0, concept, source))
        for offsets, terms in terms_by_offsets.items()
        for _, label, concept in terms
    ]

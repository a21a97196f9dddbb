"""The end match of Shibahara et al.: a chunk takes the label of the lexicon match at its end."""

from collections import defaultdict
from collections.abc import Iterable

from ..entity import Entity, deduplicate_entities


def label_chunks(chunks: Iterable[Entity], matches: Iterable[Entity], source: str) -> list[Entity]:
    """Give each of `chunks` the labels of the longest of `matches` that ends it, and drop the other chunks.

    A chunk takes the concept id only if the match covers all of it.
    """
    matches_by_end = defaultdict(list)
    for match in matches:
        matches_by_end[match.end].append(match)
    entities = []
    for chunk in chunks:
        final_matches = [match for match in matches_by_end[chunk.end] if match.start >= chunk.start]
        start = min((match.start for match in final_matches), default=None)
        entities += [
            chunk._replace(
                label=match.label, concept=match.concept if start == chunk.start else None, source=source
            )
            for match in final_matches
            if match.start == start
        ]
    return deduplicate_entities(entities)

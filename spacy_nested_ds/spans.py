"""Serialization of entities to and from `doc.spans`.

A Span cannot hold gaps or a score, and extension values are shared by spans with equal bounds. The fields
that do not fit in `label_` and `kb_id_` are therefore encoded in `id_`, which every binary format preserves:

    nds1|SOURCE|SCORE|FRAGMENT OFFSETS|COORDINATION OFFSETS

Offsets are relative to the Span's first character, so they stay valid after `Doc.from_docs`. Fragment offsets
are omitted when the entity equals its Span, which limits the number of distinct strings in the vocabulary.
"""

from collections.abc import Iterable

from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from .entity import Entity, Fragments, create_entity, join_fragments, sort_entities
from .errors import InputError
from .text.cache import get_text
from .text.offsets import Offsets, TokenOffsets

CHUNKS_KEY = "ds_chunks"
MATCHES_KEY = "ds_matches"
MENTIONS_KEY = "sc"
ENTITIES_KEY = "ds_entities"
UNKNOWN_KEY = "ds_unknown"
# Reading this key reads `doc.ents`.
DOC_ENTS_KEY = "ents"

_ENTITY_FORMAT = "nds1"


def entities(doc: Doc, key: str | None = None) -> list[Entity]:
    """Return the entities in span group `key`, by default the first of `ds_entities`, `sc`, `ds_matches`."""
    if key is None and (key := find_default_key(doc)) is None:
        raise InputError(
            f"The Doc has none of the span groups {ENTITIES_KEY!r}, {MENTIONS_KEY!r} and {MATCHES_KEY!r}; it "
            f"has {sorted(doc.spans)}. Run umls_dict_matcher or span_classifier first, or pass `key`."
        )
    text = get_text(doc)
    if key == DOC_ENTS_KEY and key not in doc.spans:
        return [_decode_span(span, 1.0, text) for span in doc.ents]
    group = get_span_group(doc, key)
    scores = group.attrs.get("scores", ())
    if len(scores) != len(group):
        scores = [1.0] * len(group)
    return [
        _decode_span(span, float(score), text) for span, score in zip(group, scores, strict=True) if len(span)
    ]


def find_default_key(doc: Doc) -> str | None:
    """Return the key of the span group in `doc` that comes from the latest pipeline stage, if any."""
    return next((key for key in (ENTITIES_KEY, MENTIONS_KEY, MATCHES_KEY) if key in doc.spans), None)


def get_span_group(doc: Doc, key: str) -> SpanGroup:
    if key not in doc.spans:
        raise InputError(
            f"The Doc has no span group {key!r}; it has {sorted(doc.spans)}. "
            "Correct the key, or add the component that writes it."
        )
    return doc.spans[key]


def write_entities(doc: Doc, key: str, doc_entities: Iterable[Entity]) -> None:
    """Replace span group `key`. An entity that starts or ends inside a token gets a Span over that token."""
    token_offsets = TokenOffsets(doc)
    sorted_entities = sort_entities(doc_entities)
    spans = []
    for _, label, fragments, coordination, score, concept, source in sorted_entities:
        start_index, end_index = token_offsets.to_token_range(fragments[0][0], fragments[-1][1])
        span_offsets = token_offsets.to_character_range(start_index, end_index)
        packed_fragments = "" if fragments == (span_offsets,) else _pack_offsets(fragments, span_offsets[0])
        packed_coordination = _pack_offsets([coordination], span_offsets[0]) if coordination else ""
        span_id = f"{_ENTITY_FORMAT}|{source or ''}|{score}|{packed_fragments}|{packed_coordination}"
        spans.append(Span(doc, start_index, end_index, label, None, None, concept or 0, span_id))
    # Tools written for spaCy's spancat read the scores from the group's attrs.
    scores = [entity.score for entity in sorted_entities]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})


def set_ents(doc: Doc, mentions: Iterable[Entity]) -> None:
    """Set `doc.ents` to non-overlapping `mentions`, preferring longer ones and then higher scores."""
    to_token_range = TokenOffsets(doc).to_token_range
    spans = [
        Span(doc, *to_token_range(mention.start, mention.end), mention.label, kb_id=mention.concept or 0)
        for mention in sorted(mentions, key=lambda mention: -mention.score)
    ]
    doc.set_ents(filter_spans(spans))


def _decode_span(span: Span, default_score: float, text: str) -> Entity:
    """Convert `span`, which any component may have written, to an entity. `text` is its Doc's text."""
    start, concept = span.start_char, span.kb_id_ or None
    fragments: Fragments = ((start, span.end_char),)
    version, _, payload = span.id_.partition("|")
    if version != _ENTITY_FORMAT:
        return Entity(join_fragments(text, fragments), span.label_, fragments, None, default_score, concept)
    source, score, packed_fragments, packed_coordination = payload.rsplit("|", 3)
    if packed_fragments:
        fragments = _unpack_offsets(packed_fragments, start)
    coordination = _unpack_offsets(packed_coordination, start)[0] if packed_coordination else None
    entity_text = join_fragments(text, fragments)
    return create_entity(
        (entity_text, span.label_, fragments, coordination, float(score), concept, source or None)
    )


def _pack_offsets(ranges: Iterable[Offsets], base_offset: int) -> str:
    return " ".join(str(offset - base_offset) for offsets in ranges for offset in offsets)


def _unpack_offsets(packed: str, base_offset: int) -> Fragments:
    offsets = [int(offset) + base_offset for offset in packed.split()]
    return tuple(zip(offsets[::2], offsets[1::2], strict=True))

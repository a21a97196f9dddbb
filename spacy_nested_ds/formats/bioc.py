"""BioC XML. The `bioc` package is imported on first use, to keep it out of the start-up time."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree

from ..entity import Entity
from .document import (
    Document,
    InputStream,
    check_quoted_text,
    check_text_length,
    deserialize_entity,
    format_id,
    parse_records,
)
from .xml import parse_xml_record, split_records

ROOT_TAG = "collection"
_ILLEGAL_XML_CHARACTER_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_bioc(stream: InputStream) -> Iterator[Document]:
    """Yield documents whose text has each passage at its offset, padded with spaces."""
    records = split_records(stream, ROOT_TAG, ("document",))
    return parse_records(stream, records, partial(_parse_document, gold=stream.gold))


def serialize_bioc(documents: Iterable[Document]) -> Iterator[bytes]:
    import bioc
    from bioc.biocxml.encoder import encode_document, etree

    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    yield b"<collection><source>spacy_nested_ds</source><date></date><key></key>\n"
    for document in documents:
        text = _replace_illegal_characters(document.text)
        passage = bioc.BioCPassage.of_text(text)
        for index, entity in enumerate(document.entities):
            annotation = bioc.BioCAnnotation()
            annotation.id, annotation.infons = str(index), _build_infons(entity)
            annotation.text = " ".join(text[start:end] for start, end in entity.fragments)
            annotation.locations = [bioc.BioCLocation(start, end - start) for start, end in entity.fragments]
            passage.add_annotation(annotation)
        record = bioc.BioCDocument.of_passages(passage)
        record.id = _replace_illegal_characters(format_id(document.id))
        yield etree.tostring(encode_document(record), encoding="utf-8") + b"\n"
    yield b"</collection>\n"


def _replace_illegal_characters(text: str) -> str:
    return _ILLEGAL_XML_CHARACTER_PATTERN.sub(" ", text)


def _build_infons(entity: Entity) -> dict[str, str]:
    infons = {
        "type": entity.label,
        "identifier": entity.concept,
        "score": entity.score,
        "source": entity.source,
        "coordination": entity.coordination and " ".join(map(str, entity.coordination)),
    }
    return {
        key: _replace_illegal_characters(str(value)) for key, value in infons.items() if value is not None
    }


def _parse_document(data: bytes, line_number: int, gold: bool) -> Document:
    from bioc import biocxml

    xml = ElementTree.tostring(parse_xml_record(data), encoding="unicode").replace("\r", "&#13;")
    try:
        (record,) = biocxml.loads(f"<{ROOT_TAG}>{xml}</{ROOT_TAG}>").documents
    except KeyError, TypeError, ValueError, SyntaxError:
        raise ValueError(
            "the document lacks an offset, a length, an id or a key that BioC requires."
        ) from None
    text = ""
    # Each annotation is paired with the shift from its offsets to those in `text`.
    annotations = [(annotation, 0) for annotation in record.annotations]
    for passage in record.passages:
        shift = 0
        for segment in [passage] if passage.text else passage.sentences:
            check_text_length(segment.offset)
            # Some files start every passage at 0, and some count an escaped character as several.
            next_offset, base_offset = len(text) + bool(text), segment.offset
            if not _has_valid_annotations(segment, base_offset) and _has_valid_annotations(
                segment, next_offset
            ):
                base_offset = next_offset
            start = max(base_offset, next_offset)
            text, shift = text.ljust(start) + (segment.text or ""), start - base_offset
            if segment is not passage:
                annotations += [(annotation, shift) for annotation in segment.annotations]
        annotations += [(annotation, shift) for annotation in passage.annotations]
    entities = [
        _parse_annotation(text, annotation, shift)
        for annotation, shift in annotations
        # BC5CDR lists the parts of a composite mention beside it. Its other formats have only the whole.
        if gold and annotation.infons.get("CompositeRole") != "IndividualMention"
    ]
    return Document(record.id or str(line_number), text, entities)


def _has_valid_annotations(segment: Any, base_offset: int) -> bool:
    """Return whether the annotations of `segment` point at their text if it starts at `base_offset`."""
    return all(
        (segment.text or "").startswith(annotation.text or "", annotation.locations[0].offset - base_offset)
        for annotation in segment.annotations
        if len(annotation.locations) == 1
    )


def _parse_annotation(text: str, annotation: Any, shift: int) -> Entity:
    infons = {key.lower(): value for key, value in annotation.infons.items()}
    fragments = [(location.offset + shift, location.end + shift) for location in annotation.locations]
    if annotation.text and len(fragments) == 1:
        check_quoted_text(text, fragments, annotation.text)
    fields = {
        "label": infons.get("type"),
        "fragments": fragments,
        "concept": infons.get("identifier") or infons.get("mesh"),
        "coordination": list(map(int, (infons.get("coordination") or "").split())),
    }
    return deserialize_entity(text, infons | fields)

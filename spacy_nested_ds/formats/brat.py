"""brat's standoff format: a .txt and an .ann file for each document."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..entity import Entity
from ..errors import InputError
from ..io.streams import is_gzip_path, read_blocks, read_lines
from .document import (
    Document,
    InputStream,
    check_quoted_text,
    deserialize_entity,
    format_id,
    merge_adjacent_fragments,
)
from .plain import decode_text

_ENTITY_PATTERN = re.compile(r"(T\S*)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
# The fields that an entity line cannot hold are stored as JSON in an annotator note.
_NOTE_PATTERN = re.compile(r"#\S*\tAnnotatorNotes (T\S*)\tspacy_nested_ds (\{.*\})\s*")
_NOTE_FIELDS = ("label", "coordination", "score", "concept", "source")
_LINE_PATTERN = re.compile(r"[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")
_MAX_FILE_STEM_LENGTH = 100


def read_brat(stream: InputStream) -> Iterator[Document]:
    """Yield the document of the file pair that `stream` belongs to."""
    base_path, gzip_suffix = (
        (stream.path.with_suffix(""), ".gz") if is_gzip_path(stream.path) else (stream.path, "")
    )
    text_path, annotation_path = (base_path.with_suffix(suffix + gzip_suffix) for suffix in (".txt", ".ann"))
    text = decode_text(read_blocks(text_path), str(text_path))
    lines = list(read_lines(annotation_path)) if stream.gold else []
    notes = {note[1]: note[2] for _, line in lines if (note := _NOTE_PATTERN.fullmatch(line))}
    entities = []
    for line_number, line in lines:
        try:
            if line.startswith("T"):
                entities.append(_parse_entity(text, line, notes))
        except (TypeError, ValueError) as error:
            raise InputError(f"{annotation_path}, line {line_number}: {error}") from None
    yield Document(base_path.stem, text, entities)


def write_brat(documents: Iterable[Document], output_directory: Path) -> None:
    """Write `documents` atomically to `output_directory`, which must be new or empty."""
    target_directory = output_directory.resolve()
    temporary_directory = target_directory.with_name(f".{target_directory.name}.partial")
    shutil.rmtree(temporary_directory, ignore_errors=True)
    temporary_directory.mkdir(parents=True)
    for document_number, document in enumerate(documents, 1):
        _write_document(document, document_number, temporary_directory)
    if target_directory.is_dir():
        target_directory.rmdir()
    temporary_directory.rename(target_directory)


def _write_document(document: Document, document_number: int, directory: Path) -> None:
    """Name the files by the sanitized id, with `document_number` appended if that is empty or in use."""
    stem = re.sub(r"[^\w.-]+", "_", format_id(document.id).removesuffix(".txt"), flags=re.ASCII)
    stem = stem[-_MAX_FILE_STEM_LENGTH:].strip("._-")
    while not stem or (directory / f"{stem}.txt").exists():
        stem += f"_{document_number}"
    (directory / f"{stem}.txt").write_bytes(document.text.encode())
    lines = (
        _format_entity(document.text, number, entity) for number, entity in enumerate(document.entities, 1)
    )
    (directory / f"{stem}.ann").write_bytes("".join(lines).encode())


def _to_brat_type(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label) or "_"


def _format_entity(text: str, number: int, entity: Entity) -> str:
    # brat requires a new fragment after each line break.
    fragments = [
        line.span() for fragment in entity.fragments for line in _LINE_PATTERN.finditer(text, *fragment)
    ]
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    quoted_text = " ".join(text[start:end] for start, end in fragments)
    note = json.dumps({name: getattr(entity, name) for name in _NOTE_FIELDS})
    return (
        f"T{number}\t{_to_brat_type(entity.label)} {offsets}\t{quoted_text}\n"
        f"#{number}\tAnnotatorNotes T{number}\tspacy_nested_ds {note}\n"
    )


def _parse_entity(text: str, line: str, notes: dict[str, str]) -> Entity:
    if not (match := _ENTITY_PATTERN.fullmatch(line)):
        raise ValueError("an entity requires an id, a type with offsets, and its text, separated by tabs.")
    entity_id, brat_type, offsets, quoted_text = match.groups()
    fragments = sorted((int(start), int(end)) for start, end in map(str.split, offsets.split(";")))
    check_quoted_text(text, fragments, quoted_text)
    note: dict[str, Any] = json.loads(notes.get(entity_id, "{}"))
    # A type that was edited in brat overrides the label in the note.
    label = note["label"] if _to_brat_type(str(note.get("label"))) == brat_type else brat_type
    return deserialize_entity(
        text, note | {"label": label, "fragments": merge_adjacent_fragments(text, fragments)}
    )

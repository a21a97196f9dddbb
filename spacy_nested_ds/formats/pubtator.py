"""PubTator: a title line, an abstract line, and a row for each mention."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from ..entity import Entity
from ..errors import InputError
from ..io.streams import MAX_RECORD_BYTES, check_record_size, decode_line, split_lines
from ..text.sentences import find_sentence_starts
from .document import Document, InputStream, check_quoted_text, deserialize_entity, format_id, parse_records

TITLE_LINE_PATTERN = re.compile(rb"(?:\xef\xbb\xbf)?[^|\t\n]+\|t\|")
_DELIMITER_PATTERN = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_NO_CONCEPT = "-1"

_NumberedLines = list[tuple[int, bytes]]


def read_pubtator(stream: InputStream) -> Iterator[Document]:
    """Yield documents whose text is the title, a space and the abstract."""
    return parse_records(stream, _split_records(stream), partial(_parse_document, stream=stream))


def serialize_pubtator(documents: Iterable[Document]) -> Iterator[bytes]:
    """Write each coordination as one row that lists its members, like a composite mention of BC5CDR."""
    for document in documents:
        text = _replace_delimiters(document.text)
        pmid = _replace_delimiters(format_id(document.id)).replace("|", "_") or "_"
        boundaries = [document.text.find("\n") + 1, *find_sentence_starts(document.text)]
        abstract_start = next((offset for offset in boundaries if 0 < offset < len(text)), len(text) + 1)
        lines = [f"{pmid}|t|{text[: abstract_start - 1]}", f"{pmid}|a|{text[abstract_start:]}"]
        rows = defaultdict(list)
        for entity in document.entities:
            offsets = entity.coordination or entity.fragments[0]
            rows[offsets, entity.label, not entity.coordination and entity.concept].append(entity)
        for ((start, end), label, _), entities in rows.items():
            cells = [pmid, str(start), str(end), text[start:end], label]
            cells.append("|".join(entity.concept or _NO_CONCEPT for entity in entities))
            if entities[0].coordination:
                cells.append("|".join(entity.text for entity in entities))
            lines.append("\t".join(map(_replace_delimiters, cells)))
        yield "\n".join([*lines, "", ""]).encode(errors="replace")


def _replace_delimiters(text: str) -> str:
    """Replace each tab and line break in `text` with a space."""
    return _DELIMITER_PATTERN.sub(" ", text)


def _split_records(stream: InputStream) -> Iterator[tuple[int, _NumberedLines]]:
    lines: _NumberedLines = []
    byte_count = 0
    for line_number, line in split_lines(stream.blocks):
        if lines and (TITLE_LINE_PATTERN.match(line) or not line.strip()):
            yield lines[0][0], lines
            lines, byte_count = [], 0
        if line.strip(BOM_UTF8 + b" \t") and byte_count <= MAX_RECORD_BYTES:
            lines.append((line_number, line))
            byte_count += len(line)
    if lines:
        yield lines[0][0], lines


def _parse_document(lines: _NumberedLines, first_line_number: int, stream: InputStream) -> Document:
    check_record_size(sum(len(line) for _, line in lines))
    if not TITLE_LINE_PATTERN.match(lines[0][1]):
        raise ValueError("a PubTator document must start with a line of the form PMID|t|TITLE.")
    pmid, _, text = decode_line(lines[0][1]).split("|", 2)
    abstract_prefix = f"{pmid}|a|"
    entities = []
    for line_number, data in lines[1:]:
        try:
            line = decode_line(data)
            if line.startswith(abstract_prefix):
                text += f" {abstract}" if (abstract := line.removeprefix(abstract_prefix)) else ""
            elif not line.startswith(f"{pmid}\t"):
                raise ValueError(f"the line starts with neither {abstract_prefix} nor {pmid} and a tab.")
            # A row with a word in its second column is a relation.
            elif stream.gold and (cells := line.split("\t"))[1].isdecimal():
                entities.append(_parse_entity(text, cells))
        except ValueError as error:
            raise InputError(f"{stream.name}, line {line_number}: {error}") from None
    return Document(pmid, text, entities)


def _parse_entity(text: str, cells: list[str]) -> Entity:
    if len(cells) < 5 or not cells[2].isdecimal():
        raise ValueError(
            "a mention requires a PMID, a start, an end, its text and a type, separated by tabs."
        )
    _, start, end, quoted_text, label, concept, *_ = [*cells, ""]
    fragments = [(int(start), int(end))]
    check_quoted_text(text, fragments, quoted_text)
    fields = {"label": label, "fragments": fragments, "concept": None if concept == _NO_CONCEPT else concept}
    return deserialize_entity(text, fields)

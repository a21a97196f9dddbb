"""Splitting of an XML file into records, so that a malformed record does not affect the others."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from ..errors import InputError
from ..io.streams import MAX_RECORD_BYTES, check_record_size
from .document import InputStream

# The groups are the XML declaration and the root element's tag.
_PROLOG_PATTERN = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(<\?xml[^>]*>)?"
    rb"(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<([\w:-]+)[\s>/]",
    re.DOTALL,
)
# PubMed's DTD declares these namespace prefixes, so its records do not.
_WRAPPER_START_TAG = (
    b'<records xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">'
)
_MAX_TAG_BYTES = 64
_MAX_PROLOG_BYTES = 1 << 20


def find_root_tag(prefix: bytes) -> str | None:
    """Return the tag of the root element, if it occurs in the first bytes of a file, `prefix`."""
    return prolog[2].decode() if (prolog := _PROLOG_PATTERN.match(prefix)) else None


def split_records(
    stream: InputStream, root_tag: str, record_tags: tuple[str, ...]
) -> Iterator[tuple[int, bytes]]:
    """Yield the line number and bytes of each element in `record_tags`, prefixed with the XML declaration."""
    tag_pattern = re.compile(
        rf"<(?P<end>/)?(?:{'|'.join(record_tags)})[\s>]"
        rf"|(?P<root><(?:/{root_tag}\s*|{root_tag}\s*/)>)".encode()
    )
    buffer, line_number, scan_offset = bytearray(), 1, 0
    record_start, record_line_number = None, 0
    declaration, is_root_closed = None, False
    for block in stream.blocks:
        buffer += block
        if declaration is None and (prolog := _PROLOG_PATTERN.match(buffer)):
            declaration = bytes(prolog[1] or b"")
        for tag in list(tag_pattern.finditer(buffer, scan_offset)):
            line_number += buffer.count(b"\n", scan_offset, tag.start())
            if record_start is not None:
                record_end = tag.end() if tag["end"] else tag.start()
                yield record_line_number, (declaration or b"") + buffer[record_start:record_end]
            is_root_closed = bool(tag["root"])
            record_start = None if tag["end"] or is_root_closed else tag.start()
            record_line_number = line_number
            line_number += tag[0].count(b"\n")
            scan_offset = tag.end()
        # A tag may continue in the next block, so the last bytes are scanned again.
        resume_offset = max(scan_offset, len(buffer) - _MAX_TAG_BYTES)
        line_number += buffer.count(b"\n", scan_offset, resume_offset)
        if record_start is not None and resume_offset - record_start > MAX_RECORD_BYTES:
            yield record_line_number, bytes(buffer[record_start:])
            record_start = None
        if record_start is not None:
            consumed_count, record_start = record_start, 0
        else:
            consumed_count = 0 if declaration is None and resume_offset < _MAX_PROLOG_BYTES else resume_offset
        del buffer[:consumed_count]
        scan_offset = resume_offset - consumed_count
    if not is_root_closed:
        raise InputError(
            f"{stream.name}, line {line_number}: the file ends before </{root_tag}>. It may be truncated."
        )


def parse_xml_record(record: bytes) -> ElementTree.Element:
    """Parse one `record` from `split_records`. Raise ValueError if it is malformed or too large."""
    check_record_size(len(record))
    declaration_end = record.index(b"?>") + 2 if record.startswith(b"<?xml") else 0
    wrapped = record[:declaration_end] + _WRAPPER_START_TAG + record[declaration_end:] + b"</records>"
    try:
        return ElementTree.fromstring(wrapped)[0]
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(
            f"the record that starts here is not valid XML ({str(error).split(':')[0]})."
        ) from None

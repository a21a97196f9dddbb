"""Discovery of input files, detection of their formats, and streaming of their documents."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum, auto
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..io.streams import STANDARD_STREAM, get_display_name, get_extension, read_blocks
from . import bioc, pubmed, pubtator
from .brat import read_brat
from .docbin import read_docbin
from .document import Document, ErrorHandler, InputStream, raise_error
from .jsonl import read_jsonl
from .plain import read_plain_text
from .xml import find_root_tag


class InputFormat(StrEnum):
    TEXT = auto()
    JSONL = auto()
    PUBMED = auto()
    PUBTATOR = auto()
    BIOC = auto()
    DOCBIN = auto()
    BRAT = auto()


_READERS: dict[InputFormat, Callable[[InputStream], Iterator[Document]]] = {
    InputFormat.TEXT: read_plain_text,
    InputFormat.JSONL: read_jsonl,
    InputFormat.PUBMED: pubmed.read_pubmed,
    InputFormat.PUBTATOR: pubtator.read_pubtator,
    InputFormat.BIOC: bioc.read_bioc,
    InputFormat.DOCBIN: read_docbin,
    InputFormat.BRAT: read_brat,
}
# None means that the format is detected from the file's content.
_FORMATS_BY_EXTENSION = {
    **dict.fromkeys((".txt", ".text", ".xml")),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), InputFormat.JSONL),
    ".pubtator": InputFormat.PUBTATOR,
    ".bioc": InputFormat.BIOC,
    ".spacy": InputFormat.DOCBIN,
    ".ann": InputFormat.BRAT,
}
_EXTENSION_LIST = ", ".join(_FORMATS_BY_EXTENSION)
_FORMATS_BY_ROOT_TAG = {pubmed.ROOT_TAG: InputFormat.PUBMED, bioc.ROOT_TAG: InputFormat.BIOC}
_MAX_DETECTION_BYTES = 1 << 16


def find_input_files(
    paths: Iterable[Path], input_format: InputFormat | None, log: Callable[[str], None]
) -> list[Path]:
    """Expand the directories among `paths`, and validate all paths before any file is read."""
    files = []
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            raise InputError(f"The input {path} does not exist.")
        if path != STANDARD_STREAM and path.is_dir():
            files += _list_directory(path, input_format, log)
        elif input_format or get_extension(path) in ("", *_FORMATS_BY_EXTENSION):
            files.append(path)
        else:
            raise InputError(
                f"{path} has an unknown extension; expected one of {_EXTENSION_LIST}. "
                "Rename it, or pass --input-format."
            )
    return files


def read_documents(
    files: Iterable[Path],
    input_format: InputFormat | None = None,
    on_error: ErrorHandler = raise_error,
    gold: bool = False,
) -> Iterator[Document]:
    """Yield the documents of `files` in order, and pass each invalid file or record to `on_error`."""
    for path in files:
        try:
            blocks, name = read_blocks(path), get_display_name(path)
            file_format = input_format or _FORMATS_BY_EXTENSION.get(get_extension(path))
            if not file_format and path.suffix == ".txt" and path.with_suffix(".ann").is_file():
                file_format = InputFormat.BRAT if gold else InputFormat.TEXT
            if not file_format:
                file_format, blocks = _detect_format(path, blocks)
            if gold and file_format in (InputFormat.TEXT, InputFormat.PUBMED):
                raise InputError(f"{name} is not gold data: the format {file_format} has no entities.")
            yield from _READERS[file_format](InputStream(path, name, blocks, gold, on_error))
        except InputError as error:
            on_error(error)


def read_gold(path: Path, input_format: InputFormat | None = None) -> Iterator[Document]:
    """Yield the documents of a file or directory with their entities. An invalid record raises InputError."""
    return read_documents(find_input_files([path], input_format, lambda _: None), input_format, gold=True)


def _list_directory(
    directory: Path, input_format: InputFormat | None, log: Callable[[str], None]
) -> list[Path]:
    """Return the non-hidden input files under `directory`, sorted. A brat pair is listed by its .txt file."""
    all_files = {
        path
        for path in directory.rglob("*")
        if not any(part.startswith(".") for part in path.relative_to(directory).parts)
        and path.is_file()
        and path.suffix != ".partial"
    }
    files = sorted(
        path for path in all_files if path.suffix != ".ann" or path.with_suffix(".txt") not in all_files
    )
    extensions = (
        (".txt",) if input_format == InputFormat.BRAT else None if input_format else _FORMATS_BY_EXTENSION
    )
    if skipped := [path for path in files if extensions and get_extension(path) not in extensions]:
        log(f"Skipped {len(skipped)} files of an unknown type in {directory}, such as {skipped[0].name}.")
    if len(skipped) == len(files):
        raise InputError(f"The directory {directory} contains no file that ends in {_EXTENSION_LIST}.")
    return sorted(set(files) - set(skipped))


def _detect_format(path: Path, blocks: Iterator[bytes]) -> tuple[InputFormat, Iterator[bytes]]:
    """Return the format that the first `blocks` indicate, and an iterator over all the blocks."""
    prefix = content = b""
    for block in blocks:
        prefix += block
        content = prefix.removeprefix(BOM_UTF8).lstrip()
        is_decidable = find_root_tag(prefix) if content.startswith(b"<") else b"\n" in content
        if is_decidable or len(prefix) >= _MAX_DETECTION_BYTES:
            break
    if (root_tag := find_root_tag(prefix)) in _FORMATS_BY_ROOT_TAG:
        file_format = _FORMATS_BY_ROOT_TAG[root_tag]
    elif get_extension(path) == ".xml":
        expected_tags = " or ".join(_FORMATS_BY_ROOT_TAG)
        raise InputError(f"{path} is neither PubMed XML nor BioC: its root element is not {expected_tags}.")
    elif re.match(rb'\{\s*"', content):
        file_format = InputFormat.JSONL
    else:
        file_format = InputFormat.PUBTATOR if pubtator.TITLE_LINE_PATTERN.match(content) else InputFormat.TEXT
    return file_format, chain([prefix], blocks)

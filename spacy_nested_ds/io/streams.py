"""Streaming input of a file's bytes and lines, with optional gzip compression."""

import gzip
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..errors import InputError

# The path that denotes standard input or standard output.
STANDARD_STREAM = Path("-")
MAX_RECORD_BYTES = 32 * 2**20

_BLOCK_SIZE = 1 << 16


def get_display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def get_extension(path: Path) -> str:
    """Return the lower-case extension of `path`, ignoring a final ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzip_path(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def read_blocks(path: Path) -> Iterator[bytes]:
    """Yield the decompressed bytes of `path` as they become available."""
    open_file: Any = gzip.open if is_gzip_path(path) else open
    try:
        file: Any
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else open_file(path, "rb") as file:
            yield from iter(lambda: file.read1(_BLOCK_SIZE), b"")
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {get_display_name(path)}: {cause}") from None


def split_lines(blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield each line's number and bytes. A line is truncated soon after it exceeds `MAX_RECORD_BYTES`."""
    line_number, buffer, after_carriage_return = 1, bytearray(), False
    for block in blocks:
        # A CRLF sequence may be split between two blocks.
        content = block.removeprefix(b"\n") if after_carriage_return else block
        after_carriage_return = block.endswith(b"\r")
        *lines, remainder = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
        for line in lines:
            yield line_number, bytes(buffer) + line
            line_number += 1
            buffer.clear()
        if len(buffer) <= MAX_RECORD_BYTES:
            buffer += remainder
    if buffer:
        yield line_number, bytes(buffer)


def check_record_size(byte_count: int) -> None:
    if byte_count > MAX_RECORD_BYTES:
        raise ValueError(f"the record exceeds the limit of {MAX_RECORD_BYTES >> 20} MB.")


def decode_line(line: bytes) -> str:
    """Decode `line` as UTF-8. Raise ValueError if it is invalid or exceeds `MAX_RECORD_BYTES`."""
    check_record_size(len(line))
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start + 1} is not UTF-8. Save the file as UTF-8.") from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line of `path`, without the line terminator."""
    for line_number, line in split_lines(read_blocks(path)):
        try:
            yield line_number, decode_line(line)
        except ValueError as error:
            raise InputError(f"{get_display_name(path)}, line {line_number}: {error}") from None

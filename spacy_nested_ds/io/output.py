"""Atomic output files: a file gets its final name only when it is complete."""

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError
from .streams import STANDARD_STREAM, is_gzip_path

_COMPRESSION_LEVEL = 6


def check_output_path(
    path: Path | None, input_paths: Iterable[Path | None], allow_directory: bool = False
) -> None:
    """Raise InputError if `path` is one of `input_paths`, or is a directory and `allow_directory` is off."""
    if path is None or not path.exists():
        return
    if path.is_dir() and not allow_directory:
        raise InputError(f"The output {path} is a directory. Specify a file.")
    if any(input_path and input_path.exists() and path.samefile(input_path) for input_path in input_paths):
        raise InputError(
            f"The output {path} is also an input, and would be overwritten. Specify another path."
        )


@contextmanager
def open_output(path: Path | None) -> Iterator[Any]:
    """Open a binary stream to `path`, gzipped if it ends in .gz, or to standard output for None and "-"."""
    if path is None or path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with (
        open_atomic(path) as file,
        gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file, mtime=0)
        if is_gzip_path(path)
        else nullcontext(file) as stream,
    ):
        yield stream


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` if the block exits without an exception."""
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, cannot be replaced.
        with path.open("wb") as device:
            yield device
        return
    target_path = path.resolve()
    target_path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = target_path.with_name(f"{target_path.name}.partial")
    try:
        with temporary_path.open("wb") as file:
            yield file
            flush_to_disk(file)
        temporary_path.replace(target_path)
    finally:
        temporary_path.unlink(missing_ok=True)


def flush_to_disk(file: BinaryIO) -> None:
    """Flush and fsync `file`, which must precede renaming it to its final name."""
    file.flush()
    os.fsync(file.fileno())

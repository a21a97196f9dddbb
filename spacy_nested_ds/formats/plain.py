"""Plain text: one document in each file."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from .document import Document, InputStream, check_text_length

_MAX_BYTES_PER_CHARACTER = 4


def read_plain_text(stream: InputStream) -> Iterator[Document]:
    yield Document(str(stream.path), decode_text(stream.blocks, stream.name))


def decode_text(blocks: Iterable[bytes], file_name: str) -> str:
    """Decode `blocks` as UTF-8, and stop reading as soon as they must exceed the limit on text length."""
    data = bytearray()
    try:
        for block in blocks:
            data += block
            check_text_length(len(data) // _MAX_BYTES_PER_CHARACTER - 1)
        check_text_length(len(text := data.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{file_name}, line {line_number}: the text is not UTF-8. Save the file as UTF-8."
        ) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{file_name}: {error}") from None
    return text

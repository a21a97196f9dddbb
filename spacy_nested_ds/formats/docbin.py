"""spaCy's DocBin, which is read and written entirely in memory."""

import zlib
from collections.abc import Iterable, Iterator

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..entity import merge_coordination_members
from ..errors import InputError
from ..spans import (
    DOC_ENTS_KEY,
    ENTITIES_KEY,
    MENTIONS_KEY,
    entities,
    find_default_key,
    set_ents,
    write_entities,
)
from ..text.cache import get_text
from ..text.tokenizer import Tokenizer
from .document import Document, InputStream, check_text_length

_MAX_DECOMPRESSED_BYTES = 2**30


def read_docbin(stream: InputStream) -> Iterator[Document]:
    """Yield each Doc, with the entities of its default span group, or else of `doc.ents`."""
    blocks, byte_count, decompressor = [], 0, zlib.decompressobj()
    try:
        for block in stream.blocks:
            blocks.append(block)
            byte_count += len(decompressor.decompress(block))
            if byte_count > _MAX_DECOMPRESSED_BYTES:
                raise ValueError(f"decompressed, it exceeds the limit of {_MAX_DECOMPRESSED_BYTES >> 30} GB")
        doc_bin = DocBin(store_user_data=True).from_bytes(b"".join(blocks))
    except (KeyError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"{stream.name} cannot be read as a DocBin: {error}") from None
    for document_number, doc in enumerate(doc_bin.get_docs(Vocab()), 1):
        try:
            check_text_length(len(text := get_text(doc)))
        except ValueError as error:
            stream.on_error(InputError(f"{stream.name}, document {document_number}: {error}"))
            continue
        key = find_default_key(doc) or DOC_ENTS_KEY
        if stream.gold and key == DOC_ENTS_KEY and doc.spans and not doc.has_annotation("ENT_IOB"):
            raise InputError(
                f"{stream.name} has the span groups {sorted(doc.spans)}. Rename one to {MENTIONS_KEY!r}."
            )
        document_id = doc.user_data.get("id", str(document_number))
        yield Document(document_id, text, entities(doc, key) if stream.gold else [])


def serialize_docbin(documents: Iterable[Document]) -> Iterator[bytes]:
    doc_bin = DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID"], store_user_data=True)
    tokenizer = Tokenizer(Vocab())
    for document in documents:
        doc = tokenizer(document.text)
        doc.user_data["id"] = document.id
        mentions = merge_coordination_members(document.text, document.entities)
        write_entities(doc, ENTITIES_KEY, document.entities)
        write_entities(doc, MENTIONS_KEY, mentions)
        set_ents(doc, mentions)
        doc_bin.add(doc)
    yield doc_bin.to_bytes()

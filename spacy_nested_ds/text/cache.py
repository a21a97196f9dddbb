"""A cache of each Doc's text, which every component reads. An entry lives as long as its Doc."""

from weakref import WeakKeyDictionary

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

# The token count is stored with the text, so that retokenization invalidates the entry.
_TEXT_CACHE: WeakKeyDictionary[Doc, tuple[int, str]] = WeakKeyDictionary()


def get_text(doc: Doc) -> str:
    """Return `doc.text`, which spaCy would rebuild from Token objects on every access."""
    token_count, text = _TEXT_CACHE.get(doc, (0, ""))
    if token_count != len(doc):
        strings = doc.vocab.strings
        rows = doc.to_array([ORTH, SPACY]).reshape(-1, 2).tolist()
        text = "".join([strings[orth] + " " if space else strings[orth] for orth, space in rows])
        cache_text(doc, text)
    return text


def cache_text(doc: Doc, text: str) -> None:
    _TEXT_CACHE[doc] = len(doc), text

"""The `bio_sentencizer` component."""

import numpy
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..text.cache import get_text
from ..text.offsets import TokenOffsets
from ..text.sentences import find_sentence_starts
from .base import RuleBasedPipe


@Language.factory("bio_sentencizer", assigns=["token.is_sent_start", "doc.sents"])
class Sentencizer(RuleBasedPipe):
    """Sets sentence boundaries by the rules of `text.sentences`, unless the Doc already has them."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name

    def annotate(self, doc: Doc) -> None:
        if doc.has_annotation(SENT_START):
            return
        to_token_range = TokenOffsets(doc).to_token_range
        start_indices = [to_token_range(start, start + 1)[0] for start in find_sentence_starts(get_text(doc))]
        sent_starts = numpy.full(len(doc), -1, dtype="int64")
        sent_starts[[0, *start_indices]] = 1
        doc.from_array([SENT_START], sent_starts.astype("uint64"))

"""The `pos_chunker` component."""

from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..baselines.noun_chunks import find_baseline_chunks
from ..spans import CHUNKS_KEY
from ..text.noun_chunks import find_noun_chunks
from ..text.offsets import TokenOffsets
from ..text.words import get_tagged_words
from .base import RuleBasedPipe


@Language.factory(
    "pos_chunker",
    requires=["token.tag"],
    assigns=["doc.spans"],
    default_config={"spans_key": CHUNKS_KEY, "pattern": "default"},
)
class Chunker(RuleBasedPipe):
    """Writes noun chunks, labelled NP, to the span group `spans_key`."""

    def __init__(
        self, nlp: Language, name: str, spans_key: str, pattern: Literal["default", "paper"]
    ) -> None:
        self.find_chunks = find_baseline_chunks if pattern == "paper" else find_noun_chunks
        self.name = name
        self.key = spans_key

    def annotate(self, doc: Doc) -> None:
        token_offsets = TokenOffsets(doc)
        words = get_tagged_words(doc, token_offsets)
        doc.spans[self.key] = [
            Span(doc, *token_offsets.to_token_range(words[start_index].start, words[end_index - 1].end), "NP")
            for start_index, end_index in self.find_chunks(words)
        ]

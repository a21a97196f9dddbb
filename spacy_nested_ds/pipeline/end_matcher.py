"""The `end_matcher` component."""

from spacy.language import Language
from spacy.tokens import Doc

from ..baselines.end_matching import label_chunks
from ..spans import CHUNKS_KEY, MATCHES_KEY, MENTIONS_KEY, entities, write_entities
from .base import RuleBasedPipe


@Language.factory(
    "end_matcher",
    assigns=["doc.spans"],
    default_config={"input_key": CHUNKS_KEY, "matches_key": MATCHES_KEY, "spans_key": MENTIONS_KEY},
)
class EndMatcher(RuleBasedPipe):
    """Labels the chunks in `input_key` by the match in `matches_key` that ends each, in `spans_key`."""

    def __init__(self, nlp: Language, name: str, input_key: str, matches_key: str, spans_key: str) -> None:
        self.name = name
        self.input_key = input_key
        self.matches_key = matches_key
        self.key = spans_key

    def annotate(self, doc: Doc) -> None:
        matches = entities(doc, self.matches_key)
        write_entities(doc, self.key, label_chunks(entities(doc, self.input_key), matches, self.name))

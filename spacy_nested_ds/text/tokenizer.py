"""A tokenizer for biomedical text.

Entities end inside compounds ("CD28-mediated", "p50/p65") and before a period ("kinase C."), so hyphens,
slashes and periods are tokens. A number stays attached to its stem ("IL-2", "PU.1"), as in spaCy's English
tokenizer, so a classifier trained on these tokens also works with that tokenizer.
"""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from .cache import cache_text
from .characters import ASCII_WORD_REGEX, HYPHENS, WORD_REGEX

_NUMBERED_WORD_REGEX = (
    rf"(?:(?<!\S)[{HYPHENS}](?=\d))?{WORD_REGEX}(?:(?:(?<=[^\W\d])[{HYPHENS}]|\.)(?=\d){WORD_REGEX})*"
)
# The groups are a token and its trailing space, or else a whitespace token.
_TOKEN_PATTERN = re.compile(rf"({ASCII_WORD_REGEX}|{_NUMBERED_WORD_REGEX}|\S)( ?)|(\s+)")


class Tokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN_PATTERN.findall(text)
        words = [word or whitespace for word, _, whitespace in tokens]
        doc = Doc(self.vocab, words=words, spaces=[bool(space) for _, space, _ in tokens])
        cache_text(doc, text)
        return doc


@registry.tokenizers("spacy_nested_ds.Tokenizer.v1")
def build_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: Tokenizer(nlp.vocab)

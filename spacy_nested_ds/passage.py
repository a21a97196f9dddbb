"""The unit of text that the labeller and the lexicon diagnostics read."""

from collections.abc import Sequence
from typing import NamedTuple

from .entity import Entity
from .text.words import Word


class Passage(NamedTuple):
    """A document, or a run of its sentences, with its tagged `words` and its lexicon `matches`."""

    text: str
    words: Sequence[Word]
    matches: Sequence[Entity]

"""Labelling of the phrases in a noun chunk, by the name or head word that ends each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..lexicon.normalization import normalize_term
from ..text.grammar import is_name_suffix, is_symbol
from ..text.words import Word
from .corpus_evidence import CorpusEvidence
from .domain_config import DomainConfig, get_last_part, normalize_modifier
from .match_filtering import SpanLabels

# A longer run of modifiers is a list or a table.
_MAX_MODIFIER_COUNT = 12
# The number of words after a phrase that are searched for another head word.
_HEAD_LOOKAHEAD_WORDS = 3


class Phrase(NamedTuple):
    """A range of words. Empty `labels` mean that it is unknown whether the phrase is an entity."""

    start_index: int
    end_index: int
    labels: tuple[str, ...]
    # False if the phrase ends with a name.
    has_head_word: bool = False


class PhraseTyper:
    """Finds the labelled phrases in one passage's `words`, given its `names` from `filter_matches`."""

    def __init__(
        self, words: Sequence[Word], names: SpanLabels, config: DomainConfig, evidence: CorpusEvidence
    ) -> None:
        self.words = words
        self.config = config
        self._evidence = evidence
        # The start and the labels of the longest name that ends at each offset.
        self._names_by_end = {
            end: (start, labels) for (start, end), labels in sorted(names.items(), reverse=True)
        }

    def find_phrases(self, chunk_start: int, chunk_end: int) -> Iterator[Phrase]:
        """Yield the prefixes of a chunk that may be entities: "IL-2 gene" in "IL-2 gene expression"."""
        words = self.words
        start_index = chunk_start
        for index in range(chunk_start, chunk_end):
            if index - start_index > _MAX_MODIFIER_COUNT or (
                self.is_generic_modifier(index)
                and (index == start_index or words[index].tag.startswith("VB"))
            ):
                start_index = index + 1
                continue
            is_last = index + 1 == chunk_end
            if not is_last and is_name_suffix(words[index + 1].text):
                continue
            labels, has_head_word = self._get_head_labels(index, start_index)
            if not labels:
                if self._is_unknown(index):
                    yield Phrase(index, index + 1, ())
                    if is_last and start_index < index:
                        yield Phrase(start_index, index + 1, ())
            elif index == start_index:
                if is_last:
                    yield Phrase(index, index + 1, labels, has_head_word)
            elif is_last or (has_head_word and self._is_entity_as_modifier(index, chunk_end, labels[0])):
                if phrase := self._build_phrase(start_index, index, labels, has_head_word):
                    yield phrase
                # An apposition is two entities: "the transcription factor NF-kappa B".
                if (
                    not is_last
                    and is_symbol(next_word := words[index + 1].text)
                    and not self.config.get_head_label(next_word)
                ):
                    start_index = index + 1

    def is_generic_modifier(self, index: int) -> bool:
        """Return whether the word at `index` only counts or qualifies an entity: "several", "novel", "12"."""
        word = self.words[index]
        if word.text.isdigit() and index + 1 < len(self.words):
            return normalize_term(self.words[index + 1].text) not in self.config.units
        return normalize_modifier(word.text) in self.config.generic_modifiers

    def get_name_labels(self, index: int) -> tuple[str, ...]:
        """Return the labels of the longest name that ends with the word at `index`."""
        return self._names_by_end.get(self.words[index].end, (0, ()))[1]

    def _build_phrase(
        self, start_index: int, last_index: int, labels: tuple[str, ...], has_head_word: bool
    ) -> Phrase | None:
        """Return the phrase that ends at `last_index`, or None if a name crosses `start_index`."""
        name = self._names_by_end.get(self.words[last_index].end)
        if name and name[0] < self.words[start_index].start:
            return None
        if not has_head_word and labels[0] not in self.config.modified_names:
            start_index = self._find_name_start(start_index, last_index)
        return Phrase(
            start_index,
            last_index + 1,
            self._apply_relabel_rules(labels, start_index, last_index),
            has_head_word,
        )

    def _find_name_start(self, min_index: int, index: int) -> int:
        """Return the first word of the name that ends at `index`, ignoring any name suffixes after it."""
        words = self.words
        while index > min_index and words[index].end not in self._names_by_end:
            index -= 1
        name_start = self._names_by_end.get(words[index].end, (0,))[0]
        while index > min_index and words[index].start > name_start:
            index -= 1
        return index

    def _get_head_labels(self, index: int, start_index: int) -> tuple[tuple[str, ...], bool]:
        """Return the labels of a phrase that ends at `index`, and whether it ends with a head word."""
        word = self.words[index]
        if index > start_index and (
            label := self.config.get_bigram_head_label(self.words[index - 1].text, word.text)
        ):
            return (label,), True
        labels = self.get_name_labels(index)
        if label := self.config.get_head_label(word.text):
            return labels or (label,), True
        if not labels and index > start_index and is_name_suffix(word.text):
            return self._get_head_labels(index - 1, start_index)[0], False
        return labels, False

    def _is_unknown(self, index: int) -> bool:
        """Return whether the word at `index` is an unlisted noun that may be an entity."""
        word = self.words[index]
        return (
            word.tag.startswith("NN")
            and word.end not in self._names_by_end
            and self._evidence.is_uncertain(word.text)
        )

    def _is_entity_as_modifier(self, index: int, chunk_end: int, label: str) -> bool:
        """Return whether a phrase with `label` that ends at `index` is an entity inside its chunk."""
        if self.config.is_never_modifier(self.words[index].text):
            return False
        next_words = self.words[index + 1 : min(chunk_end, index + 1 + _HEAD_LOOKAHEAD_WORDS)]
        next_labels = (self.config.get_head_label(word.text) for word in next_words)
        # "vitamin receptor" is an entity in "vitamin receptor mRNA", but not in "vitamin receptor complex".
        return not any(next_labels) if label in self.config.never_inner else label not in next_labels

    def _apply_relabel_rules(
        self, labels: tuple[str, ...], start_index: int, last_index: int
    ) -> tuple[str, ...]:
        """Return the label that a modifier before `last_index` selects under `relabel`, or else `labels`."""
        for new_label, cues in self.config.relabel.get(labels[0], {}).items():
            for index in range(start_index, last_index):
                word = self.words[index].text
                keys = normalize_modifier(word), normalize_term(get_last_part(word))
                if new_label in self.get_name_labels(index) or not cues.isdisjoint(keys):
                    return (new_label,)
        return labels

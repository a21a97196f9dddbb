"""Word counts in a lexicon's terms and in a corpus's noun chunks, keyed by `normalize_modifier`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..lexicon.term_table import Term
from ..passage import Passage
from ..text.grammar import is_name_suffix, is_symbol
from ..text.noun_chunks import find_noun_chunks
from .domain_config import normalize_modifier

_POSTMODIFIER_PATTERN = re.compile(r" (?:of|for|in|with) |, | \(")


class LexiconStatistics:
    """For each label, how often each word is the head or a modifier in its multiword terms."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.head_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.modifier_counts: dict[str, Counter[str]] = defaultdict(Counter)
        for text, label, _ in terms:
            *modifiers, head_word = _POSTMODIFIER_PATTERN.split(text)[0].split() or [""]
            if modifiers and not is_name_suffix(head_word):
                self.head_counts[label][normalize_modifier(head_word)] += 1
                self.modifier_counts[label].update(map(normalize_modifier, modifiers))
        self.label_sizes = {label: counts.total() for label, counts in self.head_counts.items()}


class WordCounts:
    """The occurrences of one word in noun chunks. `surface` is its shortest lower-case form, if any."""

    def __init__(self, surface: str) -> None:
        self.surface = surface
        self.count = self.passage_count = self.noun_count = self.plural_count = 0
        # The multiword chunks that the word ends: all, those where it follows a name, and those that no match
        # covers entirely.
        self.head_count = self.after_name_count = self.unmatched_count = 0
        # The other words of those chunks, and the labels of the matches that end them.
        self.modifier_counts: Counter[str] = Counter()
        self.label_counts: Counter[str] = Counter()


class CorpusStatistics:
    """The `WordCounts` of each word in `passages`. `chunk_count` counts only multiword chunks."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self.passage_count = self.chunk_count = self.match_count = 0
        self.words: dict[str, WordCounts] = {}
        for passage in passages:
            self._add_passage(passage)

    def get_surface_forms(self, keys: Iterable[str]) -> list[str]:
        return sorted((self.words[key].surface for key in keys), key=str.lower)

    def _add_passage(self, passage: Passage) -> None:
        matches_by_end = {match.end: match for match in reversed(passage.matches)}
        self.passage_count += 1
        self.match_count += len(matches_by_end)
        seen = set()
        for start_index, end_index in find_noun_chunks(passage.words):
            words = passage.words[start_index:end_index]
            keys = [normalize_modifier(word.text) for word in words]
            for key, word in zip(keys, words, strict=True):
                if key not in self.words:
                    self.words[key] = WordCounts(key if key.startswith("-") else word.text)
                counts = self.words[key]
                if word.text.islower() and len(word.text) <= len(counts.surface):
                    counts.surface = word.text
                counts.count += 1
                counts.passage_count += key not in seen
                counts.noun_count += word.tag.startswith("NN")
                counts.plural_count += word.tag == "NNS"
                seen.add(key)
            if len(words) > 1:
                self.chunk_count += 1
                counts = self.words[keys[-1]]
                counts.head_count += 1
                counts.after_name_count += words[-2].end in matches_by_end or is_symbol(words[-2].text)
                counts.modifier_counts.update(keys[:-1])
                if match := matches_by_end.get(words[-1].end):
                    counts.label_counts[match.label] += 1
                counts.unmatched_count += not match or match.start > words[0].start

"""Nested pseudo labels for one passage."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..coordination.lexicon_search import find_members
from ..entity import Entity
from ..lexicon.lexicon import Lexicon
from ..lexicon.normalization import normalize_term
from ..passage import Passage
from ..text.characters import HYPHENS
from ..text.noun_chunks import find_noun_chunks
from ..text.offsets import Offsets
from .coordination_labels import extend_over_conjuncts, label_elided_lists
from .corpus_evidence import CorpusEvidence
from .domain_config import DomainConfig, get_last_part
from .match_filtering import SpanLabels, filter_matches
from .phrase_typing import PhraseTyper

PSEUDO_LABEL_SOURCE = "pseudo_label"

_PRECEDING_WORD_PATTERN = re.compile(r"(?<=[a-z]{3}\s)|(?<=[a-z]{3}\s\n)")


class PseudoLabels(NamedTuple):
    """The `entities`, with each coordinated mention whole, and the `unknown` spans to mask from the loss."""

    entities: list[Entity]
    unknown: list[Offsets]


class Labeller(NamedTuple):
    lexicon: Lexicon
    config: DomainConfig
    evidence: CorpusEvidence

    def label(self, passage: Passage) -> PseudoLabels:
        text, words, _ = passage
        names = filter_matches(passage, self.config, self.evidence)
        typer = PhraseTyper(words, names, self.config, self.evidence)
        chunks = list(find_noun_chunks(words))
        chunks_by_word = {index: chunk for chunk in reversed(chunks) for index in range(*chunk)}
        modifier_ends = {
            word.end for start_index, end_index in chunks for word in words[start_index : end_index - 1]
        }
        # The end offsets of the words that do not modify a following word.
        phrase_ends = {word.end for word in words} - modifier_ends
        spans = dict(self._find_standalone_entities(passage, names, phrase_ends))
        unknown, mentions = set(), {}
        for phrase in (phrase for chunk in chunks for phrase in typer.find_phrases(*chunk)):
            start, end = words[phrase.start_index].start, words[phrase.end_index - 1].end
            if not phrase.labels:
                unknown.add((start, end))
            elif mention := extend_over_conjuncts(phrase, typer, chunks_by_word):
                mentions[words[mention.start_index].start, end] = phrase.labels
            elif phrase.end_index - phrase.start_index > 1:
                spans[start, end] = phrase.labels
        mentions |= label_elided_lists(passage, spans)
        mentions = dict(self._find_term_coordinations(passage, phrase_ends)) | mentions
        spans = self._filter_nested_spans(text, spans, mentions)
        entities = [
            Entity(text[start:end], label, ((start, end),), source=PSEUDO_LABEL_SOURCE)
            for (start, end), labels in spans.items()
            if not self.lexicon.is_excluded(text[start:end])
            for label in labels
        ]
        return PseudoLabels(entities, sorted(unknown - spans.keys()))

    def _find_standalone_entities(
        self, passage: Passage, names: SpanLabels, phrase_ends: set[int]
    ) -> Iterator[tuple[Offsets, tuple[str, ...]]]:
        """Yield the `names` that are entities in their context. One may include a prefix: "anti-CD3"."""
        text, config = passage.text, self.config
        word_starts_by_end = {word.end: word.start for word in passage.words}
        for (start, end), labels in names.items():
            name = text[start:end]
            is_modifier = end not in phrase_ends
            if not labels or (
                is_modifier and (config.is_never_modifier(name) or normalize_term(name) in config.head_words)
            ):
                continue
            word_start = word_starts_by_end.get(end, start)
            ends_compound = not is_modifier and labels[0] in config.modified_names and word_start < start
            # The "B" of "I kappa B/MAD-3" belongs to the name before it.
            if ends_compound and not any(
                other_start < word_start < other_end < end for other_start, other_end in names
            ):
                yield (word_start, end), labels
            if not ends_compound or text[start - 1] == "/":
                yield (start, end), labels

    def _find_term_coordinations(
        self, passage: Passage, phrase_ends: set[int]
    ) -> Iterator[tuple[Offsets, tuple[str, ...]]]:
        """Yield the coordinations of terms, for labels outside `modified_names`, which have no phrases."""
        text, words, matches = passage
        if set(self.lexicon.labels) <= self.config.modified_names:
            return
        word_starts = {word.start for word in words}
        match_offsets = [(match.start, match.end) for match in matches]
        for member in find_members(text, self.lexicon, match_offsets, PSEUDO_LABEL_SOURCE):
            start, end = member.coordination or (0, 0)
            if member.label not in self.config.modified_names and start in word_starts and end in phrase_ends:
                yield (start, end), (member.label,)

    def _filter_nested_spans(self, text: str, spans: SpanLabels, mentions: SpanLabels) -> SpanLabels:
        """Merge `spans` and coordinated `mentions`, without those that may not nest in a longer one."""
        kept: SpanLabels = {}
        open_spans: list[Offsets] = []
        for (start, end), labels in sorted(
            (spans | mentions).items(), key=lambda item: (item[0][0], -item[0][1])
        ):
            open_spans = [outer for outer in open_spans if outer[1] > start]
            outer_spans = [outer for outer in open_spans if outer[1] >= end]
            if outer_spans and (
                self._is_head_of_outer_span(text, start, end, outer_spans)
                or labels[0] in self.config.never_inner
                or any(
                    outer in mentions or _is_compound_part(text, (start, end), outer) for outer in outer_spans
                )
            ):
                continue
            open_spans.append((start, end))
            kept[start, end] = labels
        return kept

    def _is_head_of_outer_span(self, text: str, start: int, end: int, outer_spans: list[Offsets]) -> bool:
        """Return whether the span is a bare head word, or ends with the head word of one of `outer_spans`.

        A multiword name after a lower-case word is exempt: "intestinal | vitamin D receptor".
        """
        name = text[start:end]
        head_word = get_last_part(name)
        if not self.config.get_head_label(head_word):
            return False
        is_exempt = " " in name and _PRECEDING_WORD_PATTERN.match(text, start)
        return head_word == name or (not is_exempt and any(outer_end == end for _, outer_end in outer_spans))


def _is_compound_part(text: str, inner: Offsets, outer: Offsets) -> bool:
    """Return whether `inner` is part of a compound inside `outer`: "p50/p65 dimers", "anti-CD3 antibody"."""
    (start, end), (outer_start, outer_end) = inner, outer
    return (start > outer_start and text[start - 1] in f"/{HYPHENS}") or (
        end < outer_end and text[end] == "/"
    )

"""The corpus reader of the training configs.

Unlike `spacy.Corpus.v1`, it keeps span groups when it splits documents into sentences, and shuffles a corpus
of any size without loading it into memory.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, count, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Span, SpanGroup
from spacy.training import Example
from spacy.util import registry

from ..coordination.separators import find_separators
from ..entity import filter_outermost, merge_coordination_members
from ..errors import InputError
from ..formats.document import Document
from ..formats.readers import read_gold
from ..io.disk_sequence import DiskBackedSequence
from ..spans import MENTIONS_KEY
from ..text.offsets import TokenOffsets
from ..text.sentences import find_sentence_starts


class _ExampleData(NamedTuple):
    text: str
    # The start offset, end offset and label of each span in each group.
    groups: dict[str, list[tuple[int, int, str]]]


@registry.readers("spacy_nested_ds.Corpus.v1")
def build_corpus_reader(
    path: str | None,
    shuffle: bool = False,
    flat: bool = False,
    spans_key: str = MENTIONS_KEY,
    coordination_repeats: int = 1,
) -> Callable[[Language], Iterator[Example]]:
    """Read examples from the annotated documents at `path`, with whole mentions in the group `spans_key`.

    With `shuffle`, the examples are sentences, in a new order in each epoch. `flat` drops inner entities.
    Coordinated mentions are rare, so an example with one is repeated `coordination_repeats` times.
    """
    if path is None:
        raise InputError("The corpus path is null. Set --paths.train and --paths.dev.")
    return _CorpusReader(Path(path), shuffle, flat, spans_key, coordination_repeats)


class _CorpusReader:
    def __init__(
        self, path: Path, shuffle: bool, flat: bool, spans_key: str, coordination_repeats: int
    ) -> None:
        self.coordination_repeats = coordination_repeats
        self.path = path
        self.shuffle = shuffle
        self.flat = flat
        self.key = spans_key
        self._labels: set[str] = set()
        # The index of an example that has an entity.
        self._positive_index = 0

    def __call__(self, nlp: Language) -> Iterator[Example]:
        indices = numpy.arange(len(self._examples))
        if not len(indices):
            raise InputError(f"{self.path} contains no text to train on.")
        if self.shuffle:
            # spaCy initializes from the first 100 examples of a stream, so those must contain an entity.
            indices = numpy.roll(indices, -self._positive_index)
            numpy.random.shuffle(indices[1:])
        labels = sorted(self._labels)
        for index in indices:
            text, groups = self._examples[index]
            doc = nlp.make_doc(text)
            reference, token_offsets = nlp.make_doc(text), TokenOffsets(doc)
            for key, rows in groups.items():
                spans = [
                    Span(reference, *token_offsets.to_token_range(start, end), label)
                    for start, end, label in rows
                ]
                reference.spans[key] = SpanGroup(reference, name=key, spans=spans, attrs={"labels": labels})
            yield Example(doc, reference)

    @cached_property
    def _examples(self) -> DiskBackedSequence[_ExampleData]:
        def record_labels(index: int, example: _ExampleData) -> _ExampleData:
            for _, _, label in example.groups[self.key]:
                self._labels.add(label)
                self._positive_index = index
            return example

        examples = chain.from_iterable(map(self._split_document, read_gold(self.path)))
        return DiskBackedSequence(map(record_labels, count(), examples))

    def _split_document(self, document: Document) -> Iterator[_ExampleData]:
        text = document.text
        mentions = merge_coordination_members(text, document.entities)
        groups = {**document.groups, self.key: filter_outermost(mentions) if self.flat else mentions}
        boundaries = set(find_sentence_starts(text)) if self.shuffle else set()
        boundaries.difference_update(*(range(mention.start + 1, mention.end) for mention in mentions))
        starts = sorted({0} | boundaries)
        examples = [
            _ExampleData(text[start:end].rstrip(), {key: [] for key in groups})
            for start, end in pairwise([*starts, len(text)])
        ]
        for key, entities in groups.items():
            for entity in entities:
                index = bisect_right(starts, entity.start) - 1
                start, end = entity.start - starts[index], entity.end - starts[index]
                if end <= len(examples[index].text):
                    examples[index].groups[key].append((start, end, entity.label))
        for example in examples:
            if any(find_separators(example.text, start, end) for start, end, _ in example.groups[self.key]):
                yield from [example] * self.coordination_repeats
            elif example.text:
                yield example

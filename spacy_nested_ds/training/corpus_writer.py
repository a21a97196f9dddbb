"""Construction of a pseudo-labelled training corpus from a lexicon and raw text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import file_digest
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..distant_supervision.config_induction import induce_field_file
from ..distant_supervision.corpus_evidence import CorpusEvidence
from ..distant_supervision.domain_config import DomainConfig
from ..distant_supervision.field_file import FieldFile
from ..distant_supervision.labeller import Labeller
from ..distant_supervision.lexicon_expansion import TermPrediction, predict_term_labels
from ..entity import Entity
from ..errors import InputError
from ..formats.document import Document
from ..formats.jsonl import format_record
from ..io.disk_sequence import DiskBackedSequence
from ..io.output import open_atomic
from ..lexicon.lexicon import Lexicon
from ..lexicon.term_table import Term, write_terms
from ..matching import match_entities
from ..pipeline.matcher import get_matchers
from ..spans import MATCHES_KEY, UNKNOWN_KEY
from .passages import tag_passages

TRAIN_FILE_NAME = "train.jsonl"
DEV_FILE_NAME = "dev.jsonl"
FIELD_FILE_NAME = "field.yml"
PREDICTED_TERMS_FILE_NAME = "guessed.tsv"

_DEV_INTERVAL = 10
_MAX_DEV_PASSAGES = 200
# Corpus statistics come from at most this many evenly spaced passages, which bounds their memory.
_MAX_SAMPLE_SIZE = 10_000
_MAX_GOLD_REPEATS = 10


class CorpusSummary(NamedTuple):
    train_count: int
    dev_count: int
    label_counts: dict[str, int]
    unknown_count: int


class _TrainDevSplit:
    """Holds out every `_DEV_INTERVAL`th passage, counting those with and without entities separately."""

    def __init__(self) -> None:
        self.train_count = self.dev_count = 0
        self.label_counts: Counter[str] = Counter()
        self.dev_has_entities = False
        # The number of passages until the next held-out one, by whether they have entities.
        self._countdowns = {True: 1, False: _DEV_INTERVAL}

    def assign_passage(self, labels: list[str]) -> bool:
        """Count a passage with `labels`, and return whether it is held out. A label's first never is."""
        has_entities = bool(labels)
        has_capacity = self.dev_count < _MAX_DEV_PASSAGES or (has_entities and not self.dev_has_entities)
        is_held_out = (
            self._countdowns[has_entities] <= 0 and has_capacity and self.label_counts.keys() >= set(labels)
        )
        self.label_counts.update(labels)
        if is_held_out:
            self._countdowns[has_entities] = _DEV_INTERVAL - 1
            self.dev_has_entities |= has_entities
            self.dev_count += 1
        else:
            self._countdowns[has_entities] -= 1
            self.train_count += 1
        return is_held_out


def write_corpus(
    nlp: Language,
    documents: Iterable[Document],
    gold: Sequence[Document],
    overrides: FieldFile,
    output_directory: Path,
    track_progress: Callable[[Iterable[Any], str], Iterable[Any]],
) -> CorpusSummary:
    """Label `documents`, add `gold`, and write the corpus, the learned files and `nlp` to `output_directory`.

    `nlp` comes from `create_base_pipeline`. The keys that `overrides` specifies replace the induced settings.
    """
    lexicon = get_matchers(nlp)[0].lexicon
    output_directory.mkdir(parents=True, exist_ok=True)
    # The pipeline is saved first, so that its vocabulary contains no word of the user's text.
    nlp.to_disk(output_directory / "base")
    passages = DiskBackedSequence(tag_passages(nlp, track_progress(documents, "tagging")))
    sample = passages[:: len(passages) // _MAX_SAMPLE_SIZE + 1]
    field_file = induce_field_file(lexicon, track_progress(sample, "learning the settings")).merge(overrides)
    config = DomainConfig.from_field_file(field_file)
    evidence = CorpusEvidence(
        (passage.text for passage in sample), lexicon, config, predict_term_labels(sample)
    )
    labeller = Labeller(lexicon, config, evidence)

    split, unknown_count = _TrainDevSplit(), 0
    train_path = output_directory / TRAIN_FILE_NAME
    with open_atomic(train_path) as train_file, open_atomic(output_directory / DEV_FILE_NAME) as dev_file:
        for passage_number, passage in enumerate(track_progress(passages, "labelling"), 1):
            entities, unknown = labeller.label(passage)
            unknown_count += len(unknown)
            groups = {
                MATCHES_KEY: _to_rows(passage.matches),
                UNKNOWN_KEY: [(*offsets, "") for offsets in unknown],
            }
            file = dev_file if split.assign_passage([entity.label for entity in entities]) else train_file
            file.write(format_record(str(passage_number), passage.text, entities, groups=groups))
        if not split.label_counts:
            raise InputError(
                f"No term of the lexicon occurs in the {len(passages)} passages, so training would have no "
                "positive span. Check that the lexicon and the texts belong to the same domain."
            )
        if not split.dev_has_entities:
            raise InputError(
                f"Too few of the {len(passages)} passages have an entity to hold one out for development. "
                "Add documents that contain terms of the lexicon."
            )
        train_file.writelines(_oversample_gold(gold, lexicon, split.train_count))
    # project.yml depends on this digest, because weasel would read the corpus into memory to hash it.
    with train_path.open("rb") as written_file:
        train_path.with_suffix(".sha256").write_text(file_digest(written_file, "sha256").hexdigest())
    field_file.to_file(output_directory / FIELD_FILE_NAME)
    _write_predicted_terms(evidence.predictions.values(), output_directory / PREDICTED_TERMS_FILE_NAME)
    label_counts = {
        label: split.label_counts[label] for label in sorted({*split.label_counts, *lexicon.labels})
    }
    return CorpusSummary(split.train_count, split.dev_count, label_counts, unknown_count)


def _oversample_gold(gold: Sequence[Document], lexicon: Lexicon, passage_count: int) -> Iterator[bytes]:
    """Oversample `gold` to match `passage_count`, at most `_MAX_GOLD_REPEATS` times to limit overfitting."""
    for document in gold:
        groups = {MATCHES_KEY: _to_rows(match_entities(lexicon, document.text, ""))}
        record = format_record(document.id, document.text, document.entities, groups=groups)
        yield from repeat(record, min(_MAX_GOLD_REPEATS, passage_count // len(gold) + 1))


def _write_predicted_terms(predictions: Iterable[TermPrediction], path: Path) -> None:
    """Write the confident `predictions`, best first, except any that may be a spreadsheet formula."""
    ranked = sorted(predictions, key=lambda prediction: -prediction.score)
    write_terms(
        (Term(term.text, term.label) for term in ranked if term.is_confident and term.text[0].isalnum()), path
    )


def _to_rows(entities: Iterable[Entity]) -> list[tuple[int, int, str]]:
    return [(entity.start, entity.end, entity.label) for entity in entities]

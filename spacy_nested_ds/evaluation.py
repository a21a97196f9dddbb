"""Evaluation of a pipeline against gold data or pseudo labels."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Literal

from spacy.language import Language

from .batch.process_executor import run_in_processes
from .batch.tasks import create_batches, predict_entities
from .distant_supervision.labeller import PSEUDO_LABEL_SOURCE
from .entity import Entity, filter_outermost, merge_coordination_members
from .errors import InputError
from .formats.document import Document
from .pipeline.assembly import get_output_key
from .pipeline.end_matcher import EndMatcher
from .pipeline.splitter import CoordinationSplitter
from .scoring import EntityScorer
from .spans import entities, write_entities

# The gold spans that replace a recogniser's: uncoordinated entities, coordinated mentions, or both.
GivenSpans = Literal["entities", "mentions", "all"]


def evaluate_pipeline(
    nlp: Language,
    documents: Iterable[Document],
    given: GivenSpans | None = None,
    outermost: bool = False,
    worker_count: int = 1,
) -> dict[str, Any]:
    """Return the `EntityScorer` scores of `nlp` on `documents`, and the kind of reference under "against".

    With `outermost`, inner entities are ignored and coordinations are kept whole.
    """
    scorer = EntityScorer()
    gold_sources: set[str | None] = set()
    results = (
        _predict_from_gold_spans(nlp, documents, given)
        if given
        else chain.from_iterable(
            run_in_processes(nlp, predict_entities, create_batches(documents), worker_count)
        )
    )
    for document, predicted in results:
        gold = list(document.entities)
        gold_sources.update(entity.source for entity in gold)
        if PSEUDO_LABEL_SOURCE in gold_sources:
            # Pseudo labels keep each coordinated mention whole.
            predicted = merge_coordination_members(document.text, predicted)
        if outermost:
            gold = filter_outermost(merge_coordination_members(document.text, gold))
            predicted = filter_outermost(merge_coordination_members(document.text, predicted))
        scorer.add(document.text, gold, predicted)
    if not gold_sources:
        raise InputError("The gold data contains no entity to score against.")
    reference = "pseudo labels" if PSEUDO_LABEL_SOURCE in gold_sources else "gold data"
    return {"against": reference, **scorer.compute_scores()}


def _predict_from_gold_spans(
    nlp: Language, documents: Iterable[Document], given: GivenSpans
) -> Iterator[tuple[Document, list[Entity]]]:
    """Run `nlp` with the `given` gold spans as the input of its first splitter or end matcher."""
    consumers = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, EndMatcher | CoordinationSplitter))
    if (consumer := next(consumers, None)) is None:
        raise InputError("--given requires a pipeline with a coord_splitter or an end_matcher.")
    producer_names = [name for name, pipe in nlp.pipeline if getattr(pipe, "key", None) == consumer.input_key]
    for document in documents:
        uncoordinated = [entity for entity in document.entities if not entity.coordination]
        members = [entity for entity in document.entities if entity.coordination]
        mentions = merge_coordination_members(document.text, members)
        spans = {"entities": uncoordinated, "mentions": mentions, "all": uncoordinated + mentions}[given]
        doc = nlp.make_doc(document.text)
        write_entities(doc, consumer.input_key, spans)
        yield document, entities(nlp(doc, disable=producer_names), get_output_key(nlp))

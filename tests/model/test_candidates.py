import numpy
import pytest
import spacy

from spacy_nested_ds.model.candidates import Candidates
from spacy_nested_ds.model.suggesters import build_phrase_suggester, build_span_suggester
from spacy_nested_ds.pipeline.assembly import create_blank_pipeline


def suggest_phrases(text):
    doc = create_blank_pipeline()(text)
    return {doc[start:end].text for start, end in build_phrase_suggester(16)([doc]).data.tolist()}


def test_phrase_suggester_crosses_conjunctions_but_not_clauses():
    phrases = suggest_phrases("In T, B and NK cells (PBL) the IL-2 gene. Next")
    assert {"T, B and NK cells", "NK cells (PBL)", "IL-2", "IL-2 gene"} <= phrases
    assert not {"In T", "B and", "cells (PBL", "gene. Next", "(PBL) the IL-2"} & phrases


@pytest.mark.parametrize("text", ["", " ", "and", "."])
def test_phrase_suggester_returns_nothing_without_content_words(text):
    assert suggest_phrases(text) == set()


def test_phrase_suggester_output_is_independent_of_batch():
    docs = list(
        create_blank_pipeline().pipe(["anti-", "in T cells", "", "IL-2 and IL-4 genes " * 400, " ", "B"])
    )
    suggest = build_phrase_suggester(16)
    batch_spans = suggest(docs)
    for index, doc in enumerate(docs):
        assert batch_spans[index].data.tolist() == suggest([doc]).data.tolist()


def test_span_suggester_stays_inside_sentences_or_chunks():
    doc = spacy.blank("en")("An ox. It is")
    doc.spans["chunks"] = [doc[0:2]]
    assert len(build_span_suggester(2)([doc]).data) == 5 + 3
    assert build_span_suggester(5, "chunks")([doc]).data.tolist() == [[0, 1], [0, 2], [1, 2]]


def test_loss_mask_excludes_unknown_spans_unless_positive():
    candidates = Candidates(numpy.array([[0, 1], [0, 2], [1, 2]]), numpy.array([[2, 3, 1]]), 2)
    targets = candidates.build_targets(numpy.array([[0, 2, 1], [5, 6, 0]]))
    assert targets.tolist() == [[0, 0], [0, 1], [0, 0], [0, 0]]
    unknown = numpy.array([[0, 2, 0], [1, 2, 0], [7, 9, 0]])
    assert candidates.build_loss_mask(unknown, targets).tolist() == [1, 1, 0, 1]

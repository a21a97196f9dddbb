"""Grid search for the skip score of the conjunct alignment of Sawada et al."""

from collections import Counter
from collections.abc import Iterable

import numpy
from spacy.language import Language
from spacy.util import registry

from spacy_nested_ds.baselines.alignment_splitting import compute_word_vectors, get_alignment_words
from spacy_nested_ds.baselines.conjunct_alignment import ALIGNED_CONJUNCTIONS, find_conjuncts

from ..sources.treebank import TaggedAbstract

_SKIP_SCORES = [tenths / 10 for tenths in range(-3, 8)]


def evaluate_skip_scores(nlp: Language, abstracts: Iterable[TaggedAbstract]) -> dict[float, float]:
    """Return, for each skip score, the share of coordinations in `abstracts` with both conjuncts correct."""
    method_config = nlp.get_pipe_config("coord_splitter")["method"]
    vector_function = registry.resolve({"vectors": method_config["vectors"]})["vectors"]
    correct_counts: Counter[float] = Counter()
    coordination_count = 0
    for abstract in abstracts:
        doc = nlp(abstract.text, disable=["span_classifier", "coord_splitter"])
        words = get_alignment_words(doc)
        vectors = compute_word_vectors(vector_function, nlp, doc, words)
        word_starts, tags = [word.start for word in words], [word.tag for word in words]
        for coordination in abstract.coordinations:
            sentence, left, right = (
                (start, end) for start, end in numpy.searchsorted(word_starts, coordination).tolist()
            )
            conjunction_index = right[0] - 1
            if words[conjunction_index].text in ALIGNED_CONJUNCTIONS:
                coordination_count += 1
                correct_counts.update(
                    skip
                    for skip in _SKIP_SCORES
                    if find_conjuncts(tags, vectors, conjunction_index, sentence, skip) == (left, right)
                )
    return {skip: correct_counts[skip] / max(1, coordination_count) for skip in _SKIP_SCORES}

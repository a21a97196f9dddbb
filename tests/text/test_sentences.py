from itertools import pairwise

import pytest

from spacy_nested_ds.text.sentences import find_sentence_starts


@pytest.mark.parametrize(
    "sentences",
    [
        "It binds protein kinase C. |It is blocked by CsA. |E. coli grew.",
        "We stained cells. |p50 was nuclear.",
        "See Fig. 2 of Smith et al. (1999), e.g. IL-2 vs. IL-4.",
        "A title\n\n|the body",
        "a wrapped\nline",
    ],
)
def test_sentence_boundaries(sentences):
    text = sentences.replace("|", "")
    offsets = [0, *find_sentence_starts(text), len(text)]
    assert "|".join(text[start:end] for start, end in pairwise(offsets)) == sentences

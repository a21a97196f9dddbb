import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_nested_ds.model.decoding import decode_spans

SPANS = st.builds(lambda start, length: (start, start + length), st.integers(0, 8), st.integers(1, 6))


def has_conflict(first, second, overlap):
    if overlap == "nested":
        return first[0] < second[0] < first[1] < second[1] or second[0] < first[0] < second[1] < first[1]
    return overlap == "none" and first != second and first[0] < second[1] and second[0] < first[1]


@pytest.mark.parametrize("overlap", ["any", "nested", "none"])
@given(scores=st.dictionaries(SPANS, st.floats(0, 1), min_size=1))
def test_decoder_drops_only_low_or_conflicting_spans(overlap, scores):
    decoded = decode_spans(
        numpy.array(list(scores)), numpy.array(list(scores.values()))[:, None], ["x"], 0.3, overlap
    )
    selected = [span[:2] for span in decoded]
    for span, score in scores.items():
        is_outscored = any(
            has_conflict(span, other, overlap) and scores[other] >= score for other in selected
        )
        assert (span in selected) == (score >= 0.3 and not is_outscored)

from hypothesis import given
from hypothesis import strategies as st

from spacy_nested_ds.io.streams import split_lines

BLOCKS = st.lists(st.text("ab\r\n", min_size=1, max_size=5).map(str.encode))


@given(BLOCKS)
def test_split_lines_is_independent_of_block_boundaries(blocks):
    assert list(split_lines(blocks)) == list(enumerate(b"".join(blocks).splitlines(), 1))

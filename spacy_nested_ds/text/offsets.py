"""Character offsets, token ranges and the conversion between them. Ends are exclusive."""

from bisect import bisect_left, bisect_right

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

# A start and an end, counted in characters.
Offsets = tuple[int, int]
# A start and an end, counted in tokens or words.
TokenRange = tuple[int, int]


class TokenOffsets:
    """The character offsets of a Doc's tokens."""

    def __init__(self, doc: Doc) -> None:
        table = doc.to_array([IDX, LENGTH]).reshape(-1, 2)
        self.starts: list[int] = table[:, 0].tolist()
        self.ends: list[int] = (table[:, 0] + table[:, 1]).tolist()

    def to_token_range(self, start: int, end: int) -> TokenRange:
        """Return the shortest token range that covers the characters from `start` to `end`."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def to_character_range(self, start_index: int, end_index: int) -> Offsets:
        return self.starts[start_index], self.ends[end_index - 1]

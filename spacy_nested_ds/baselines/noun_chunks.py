"""The chunker of Shibahara et al.: modifiers, a head noun and a number, between permitted context tags."""

from collections.abc import Iterator, Sequence

from ..text.offsets import TokenRange
from ..text.words import BREAK_TAG, Word

_CONTEXT_TAGS = frozenset(
    f"{BREAK_TAG} DT IN CC , . : RB RBR RBS RP VB VBD VBZ VBP -LRB- -RRB- WDT TO".split()
)
_LEFT_CONTEXT_TAGS = _CONTEXT_TAGS | {"NNS", "PRP$"}
_RIGHT_CONTEXT_TAGS = _CONTEXT_TAGS | {"VBN", "MD", "JJ", "JJR", "JJS"}
_MODIFIER_TAGS = frozenset("JJ NN NNP CD VBG VBN `` ''".split())
# The published pattern lacks proper nouns, but the paper's example has one.
_SINGULAR_HEAD_TAGS = frozenset({"NN", "NNP", "VBG"})
_PLURAL_HEAD_TAGS = frozenset({"NNS", "NNPS"})


def find_baseline_chunks(words: Sequence[Word]) -> list[TokenRange]:
    """Return the chunks in `words`. The singular and plural patterns run separately, so chunks may nest."""
    # The sentinel is the context of both the last word and, at index -1, the first.
    tags = [word.tag for word in words] + [BREAK_TAG]
    singular_chunks = _match_chunks(tags, _SINGULAR_HEAD_TAGS, _RIGHT_CONTEXT_TAGS)
    plural_chunks = _match_chunks(tags, _PLURAL_HEAD_TAGS, _RIGHT_CONTEXT_TAGS | {"NN"})
    return sorted({*singular_chunks, *plural_chunks})


def _match_chunks(
    tags: list[str], head_tags: frozenset[str], right_context_tags: frozenset[str]
) -> Iterator[TokenRange]:
    """Yield the longest chunk after each left context. No such context is a modifier, so time is linear."""
    for start_index in range(len(tags) - 1):
        if tags[start_index - 1] not in _LEFT_CONTEXT_TAGS:
            continue
        max_head_index = start_index
        while tags[max_head_index] in _MODIFIER_TAGS:
            max_head_index += 1
        for head_index in range(max_head_index, start_index - 1, -1):
            if tags[head_index] in head_tags:
                end_index = head_index + (2 if tags[head_index + 1] == "CD" else 1)
                if tags[end_index] in right_context_tags:
                    yield start_index, end_index
                    break

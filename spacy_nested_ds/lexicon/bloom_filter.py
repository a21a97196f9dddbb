"""A vectorized prefilter that rejects nearly all the subtoken ranges that are not keys of a lexicon.

It is a blocked Bloom filter over a rolling hash of each key's prefix. A trie traversal from every subtoken
would take several times as long. The filter is stored, so a change to the hash requires a new lexicon format.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy

from ..array_utils import enumerate_spans

PREFIX_LENGTH = 32

_HASH_BASE = 0x9E3779B97F4A7C15
_HASH_BASE_INVERSE = pow(_HASH_BASE, -1, 1 << 64)
_PRECOMPUTED_POWER_COUNT = 1 << 13
_KEYS_PER_BATCH = 10_000


def _compute_powers(count: int) -> list[numpy.ndarray]:
    """Return the first `count` powers of the hash base and of its inverse, modulo 2**64."""
    return [numpy.full(count, base, dtype="uint64").cumprod() for base in (_HASH_BASE, _HASH_BASE_INVERSE)]


_PRECOMPUTED_POWERS = _compute_powers(_PRECOMPUTED_POWER_COUNT)


class BloomFilter:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._blocks = numpy.frombuffer(data, dtype="<u4")

    @classmethod
    def compile(cls, keys: Collection[str]) -> BloomFilter:
        blocks = numpy.zeros(len(keys) + 1, dtype="<u4")
        prefixes = [key[:PREFIX_LENGTH] for key in keys]
        for batch_start in range(0, len(prefixes), _KEYS_PER_BATCH):
            batch = prefixes[batch_start : batch_start + _KEYS_PER_BATCH]
            offsets = numpy.cumsum([0, *map(len, batch)])
            hashes = _hash_substrings("".join(batch), offsets[:-1], offsets[1:])
            numpy.bitwise_or.at(blocks, *_compute_probes(hashes, len(blocks)))
        return cls(blocks.tobytes())

    def find_candidate_ranges(self, normalized: str, offsets: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Yield the subtoken ranges that may be a key, or the first `PREFIX_LENGTH` characters of one.

        `offsets` holds the boundaries of the subtokens in the text `normalized`.
        """
        boundaries = numpy.array(offsets)
        nonempty = numpy.flatnonzero(boundaries[1:] > boundaries[:-1])
        max_ends = numpy.searchsorted(boundaries, boundaries[nonempty] + PREFIX_LENGTH)
        start_indices, end_indices = enumerate_spans(nonempty, numpy.minimum(max_ends, len(boundaries) - 1))
        starts, ends = boundaries[start_indices], boundaries[end_indices]
        hashes = _hash_substrings(normalized, starts, numpy.minimum(ends, starts + PREFIX_LENGTH))
        block_indices, masks = _compute_probes(hashes, len(self._blocks))
        hits = numpy.flatnonzero(self._blocks[block_indices] & masks == masks)
        # A range must not end with a subtoken that normalizes to the empty string.
        hits = hits[ends[hits] > boundaries[end_indices[hits] - 1]]
        return zip(start_indices[hits].tolist(), end_indices[hits].tolist(), strict=True)


def _hash_substrings(text: str, starts: numpy.ndarray, ends: numpy.ndarray) -> numpy.ndarray:
    code_points = numpy.frombuffer(f"\0{text}".encode("utf-32-le", "replace"), dtype="<u4")
    length = len(code_points)
    powers, inverses = _PRECOMPUTED_POWERS if length <= _PRECOMPUTED_POWER_COUNT else _compute_powers(length)
    prefix_sums = (code_points * powers[:length]).cumsum()
    return (prefix_sums[ends] - prefix_sums[starts]) * inverses[starts]


def _compute_probes(hashes: numpy.ndarray, block_count: int) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return, for each of `hashes`, the index of a 32-bit block and a mask of up to three bits in it."""
    mixed = (hashes ^ hashes >> numpy.uint64(31)) * numpy.uint64(_HASH_BASE)
    mixed = (mixed >> numpy.uint64(16)).astype("int64")
    masks = 1 << (mixed & 31) | 1 << (mixed >> 5 & 31) | 1 << (mixed >> 10 & 31)
    return (mixed >> 15) % block_count, masks.astype("uint32")

"""A read-only sequence stored in a temporary file."""

import pickle
from array import array
from collections.abc import Iterable, Sequence
from copy import copy
from tempfile import TemporaryFile
from typing import Any


class DiskBackedSequence[Item](Sequence[Item]):
    """Pickles `items` to a temporary file, for repeated random access to a corpus in little memory."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - slices share the file, so garbage collection closes it
        self._offsets = array("q")
        for item in items:
            self._offsets.append(self._file.tell())
            pickle.dump(item, self._file)

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            view = copy(self)
            view._offsets = self._offsets[index]
            return view
        self._file.seek(self._offsets[index])
        return pickle.load(self._file)

"""The Rich Release Format of the UMLS Metathesaurus: each field ends with "|", and there is no quoting."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from string import ascii_lowercase

from tqdm import tqdm

from ...errors import InputError
from ...io.streams import read_blocks

_COLUMNS = {
    "MRCONSO": "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF".split(),
    "MRREL": "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF".split(),
    "MRSTY": "CUI TUI STN STY ATUI CVF".split(),
}
_MAX_ROW_BYTES = 1 << 20


class RrfTable:
    """The table `name` in the META `directory`. It may be split into NAME.RRF.aa.gz, NAME.RRF.ab.gz."""

    def __init__(self, directory: Path, name: str) -> None:
        self.paths = _find_files(directory, name)
        self._columns = _COLUMNS[name]

    def read_columns(self, *columns: str) -> Iterator[tuple[bytes, ...]]:
        """Yield the undecoded values of two or more `columns` in each row."""
        select_columns = itemgetter(*map(self._columns.index, columns))
        field_count = len(self._columns) + 1
        for path, first_line_number, lines in _read_line_batches(self.paths):
            for line_number, line in enumerate(lines, first_line_number):
                fields = line.split(b"|")
                if len(fields) == field_count:
                    yield select_columns(fields)
                elif line.strip():
                    raise InputError(
                        f"{path}, line {line_number}: the row has {len(fields) - 1} fields; expected "
                        f"{field_count - 1}. The file is corrupt, or one of its parts is missing."
                    )


def _find_files(directory: Path, name: str) -> list[Path]:
    if not directory.is_dir():
        raise InputError(f"{directory} is not a directory. Specify the META directory of a UMLS release.")
    paths = {path.name.lower(): path for path in directory.iterdir()}
    stem = f"{name.lower()}.rrf"
    if single_file := paths.get(stem) or paths.get(f"{stem}.gz"):
        return [single_file]
    parts = {
        match[1]: paths[file_name]
        for file_name in sorted(paths)
        if (match := re.fullmatch(rf"{stem}\.(\w\w)\.gz", file_name))
    }
    for letter in ascii_lowercase[: max(1, len(parts))]:
        if f"a{letter}" not in parts:
            missing_path = directory / (f"{name}.RRF.a{letter}.gz" if parts else f"{name}.RRF")
            raise InputError(f"{missing_path} is missing. Specify the META directory of a complete release.")
    return list(parts.values())


def _read_line_batches(paths: list[Path]) -> Iterator[tuple[Path, int, list[bytes]]]:
    """Yield batches of lines with their file and first line number. A line may continue in the next file."""
    remainder = b""
    for path in paths:
        line_number = 1
        with tqdm(desc=path.name, unit=" rows", unit_scale=True, delay=2, disable=None) as progress_bar:
            for block in read_blocks(path):
                if line_number == 1 and not remainder:
                    block = block.removeprefix(BOM_UTF8)
                *lines, remainder = (remainder + block).split(b"\n")
                if len(remainder) > _MAX_ROW_BYTES:
                    raise InputError(
                        f"{path}, line {line_number}: the row exceeds the limit of {_MAX_ROW_BYTES >> 20} MB."
                    )
                yield path, line_number, lines
                line_number += len(lines)
                progress_bar.update(len(lines))
    yield paths[-1], line_number, [remainder]

"""Times `lexicon umls` on a generated release of realistic size: python benchmarks/umls.py DIRECTORY"""

import gzip
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

CONCEPT_COUNT, NAME_COUNT, RELATION_COUNT = 3_500_000, 15_000_000, 60_000_000
ROOTS = [33684, 12854, 162326, 8633, 19652, 35668, 7600]


def generate_types() -> Iterator[str]:
    semantic_types = ["T116", "T028", "T114", "T025", "T047", "T121", "T007", "T061"]
    return (
        f"C{row:07}|{random.choice(semantic_types)}|A1.4|A type|AT{row:08}|256|\n"
        for row in range(CONCEPT_COUNT)
    )


def generate_names() -> Iterator[str]:
    for row in range(NAME_COUNT):
        cui, language = f"C{row * CONCEPT_COUNT // NAME_COUNT:07}", "ENG" if row % 3 else "SPA"
        ids = f"L{row}|PF|S{row}|Y|A{row}||M{row}|D{row}"
        yield f"{cui}|{language}|P|{ids}|MSH|ET|D{row}|made-up name {row}|0|N||\n"


def generate_relations() -> Iterator[str]:
    """A third of the rows are hierarchical, and put a third of the concepts under the recipe's roots."""
    for row in range(RELATION_COUNT):
        child = row * 7919 % CONCEPT_COUNT
        parent = child - 21 * random.randint(1, 1 + child // 42) if child > 21_000 else ROOTS[child % 7]
        relation = "PAR" if row % 3 == 0 else "RO"
        parent += 0 if child % 3 == 0 or child > 21_000 else CONCEPT_COUNT
        yield f"C{child:07}|A{row}|SCUI|{relation}|C{parent:07}|A{row}|SCUI|isa|R{row}||MSH|MSH|||N||\n"


def write_table(path: Path, rows: Iterator[str]) -> None:
    with gzip.open(path, "wt", compresslevel=1) as file:
        while block := "".join(islice(rows, 100_000)):
            file.write(block)


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    directory.mkdir(exist_ok=True)
    random.seed(0)
    for name, rows in {
        "MRSTY": generate_types(),
        "MRCONSO": generate_names(),
        "MRREL": generate_relations(),
    }.items():
        write_table(directory / f"{name}.RRF.aa.gz", rows)
    start_time = time.perf_counter()
    command = ["lexicon", "umls", str(directory), "-o", str(directory / "terms.tsv")]
    subprocess.run([sys.executable, "-m", "spacy_nested_ds", *command], check=True)
    gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"{time.perf_counter() - start_time:.0f} s, {gigabytes:.1f} GB")

"""The memory of `annotate` over 200,000 abstracts with a steadily growing vocabulary.

python benchmarks/memory.py ABSTRACTS.jsonl [COUNT]

It reads the memory from /proc, so it needs Linux.
"""

import json
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_nested_ds.formats.readers import read_documents


def write_abstracts(source_path: Path, count: int, output_path: Path) -> None:
    """Repeat the abstracts in `source_path`, appending the pass number to their numbers and longest words."""
    texts = [document.text for document in read_documents([source_path])]
    with output_path.open("w", encoding="utf-8") as file:
        for index, text in enumerate(islice(cycle(texts), count)):
            variant = re.sub(r"\d+|[a-z]{13,}", rf"\g<0>{index // len(texts)}", text)
            file.write(json.dumps({"id": str(index), "text": variant}) + "\n")


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 200_000
    with TemporaryDirectory() as directory:
        write_abstracts(Path(sys.argv[1]), count, input_path := Path(directory, "large.jsonl"))
        command = [sys.executable, "-m", "spacy_nested_ds", "annotate", input_path]
        start_time = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            for document_count, _ in enumerate(process.stdout, 1):
                # Sample slightly before each tenth, so that the process is still running at the last.
                if document_count % (count // 10) == count // 10 - count // 100:
                    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                    seconds = time.perf_counter() - start_time
                    print(
                        f"{document_count:,} abstracts: {int(peak[1]) // 1024} MB, {seconds:.0f} s",
                        flush=True,
                    )

"""Times this package and spaCy's own components, and prints each ratio with its range.

    python benchmarks/speed.py ABSTRACTS.jsonl LEXICON.tsv [--transformer MODEL_NAME]

Neither side should have been trained on the abstracts. Every measurement runs on one core in its own process,
on abstracts that the process has not seen, and both sides read their results. The peers are trained for only
a few steps, because speed does not depend on the weights.
"""

import argparse
import json
import operator
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

TIMINGS_SCRIPT = Path(__file__).with_name("timings.py")
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def run_python(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | SINGLE_THREAD_ENVIRONMENT
    process = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if process.returncode:
        raise SystemExit(process.stderr)
    return process.stdout


def time_python(*arguments: object) -> float:
    start_time = time.perf_counter()
    run_python(*arguments)
    return time.perf_counter() - start_time


def print_row(
    name: str, unit: str, pairs: list[tuple[float, float]], compare: Callable[[float, float], float]
) -> None:
    """Print the medians of `pairs` (ours, peer), and the median and range of `compare` over them."""
    our_median, peer_median = (statistics.median(values) for values in zip(*pairs, strict=True))
    results = [compare(*pair) for pair in pairs]
    summary = f"{statistics.median(results):.2f} ({min(results):.2f} to {max(results):.2f})"
    digits = 0 if peer_median > 100 else 2
    print(
        f"| {name} | {our_median:,.{digits}f} | {peer_median:,.{digits}f} | {unit} | {summary} |", flush=True
    )


def print_ratio(name: str, rounds: list[list[dict[str, float]]], unit: str) -> None:
    pairs = [(ours[unit], peer[unit]) for ours, peer in rounds]
    print_row(name, unit, pairs, lambda ours, peer: ours / peer if unit == "words/s" else peer / ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--transformer", metavar="MODEL_NAME")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--only", nargs="+", default=["pipeline", "training", "lexicon", "command", "transformer"]
    )
    options = parser.parse_args()

    print("| what | ours | peer | unit | ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as directory:

        def run_rounds(*measurements: str) -> list[list[dict[str, float]]]:
            arguments = [options.abstracts, options.lexicon, directory, options.transformer]
            return [
                [
                    json.loads(run_python(TIMINGS_SCRIPT, name, round_index, *arguments).splitlines()[-1])
                    for name in measurements
                ]
                for round_index in range(options.rounds)
            ]

        if "pipeline" in options.only:
            print_ratio("embedded pipeline, `spancat`", run_rounds("embedded", "spancat"), "words/s")
        if "transformer" in options.only and options.transformer:
            print_ratio(
                "transformer pipeline, `spancat`", run_rounds("transformer", "spancat_transformer"), "words/s"
            )
        if "training" in options.only:
            print_ratio("training, `spancat`", run_rounds("training", "spancat_training"), "words/s")
        if "lexicon" in options.only:
            print_ratio("compiling, `span_ruler`", run_rounds("build_matcher", "build_ruler"), "s")
            rounds = run_rounds("matcher", "ruler")
            print_ratio("loading, `span_ruler`", rounds, "s")
            print_ratio("memory, `span_ruler`", rounds, "MB")
            print_ratio("matching, `span_ruler`", rounds, "words/s")
        if "command" in options.only:
            time_commands(options.abstracts, Path(directory), options.rounds)


def time_commands(abstracts_path: Path, directory: Path, round_count: int) -> None:
    annotate = ["-m", "spacy_nested_ds", "annotate"]
    sample_path = Path(__file__).parent.parent / "assets/sample.txt"
    pairs = [
        (time_python(*annotate, sample_path), time_python("-c", "import spacy")) for _ in range(round_count)
    ]
    print_row("first result, `import spacy` (difference)", "s", pairs, operator.sub)

    timing_arguments = [0, abstracts_path, "", directory, ""]
    word_count = int(run_python(TIMINGS_SCRIPT, "write_large", *timing_arguments))
    annotate_large = [*annotate, directory / "large.jsonl", "-o", directory / "out.jsonl"]
    # Item 0 of a round is the speed of `nlp.pipe`, and item n that of n workers.
    rounds = [
        [
            word_count / time_python(TIMINGS_SCRIPT, "pipe_large", *timing_arguments),
            *(
                word_count / time_python(*annotate_large, "--workers", worker_count)
                for worker_count in (1, 2)
            ),
        ]
        for _ in range(round_count)
    ]
    for worker_count, name in ((1, "`annotate`"), (2, "`annotate --workers 2`")):
        pairs = [(speeds[worker_count], speeds[0]) for speeds in rounds]
        print_row(f"{name}, our `nlp.pipe`", "words/s", pairs, operator.truediv)


if __name__ == "__main__":
    main()

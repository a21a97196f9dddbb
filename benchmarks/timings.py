"""The measurements of speed.py, which runs each in its own process."""

import json
import resource
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

import spacy_nested_ds
from spacy_nested_ds.formats.readers import read_documents
from spacy_nested_ds.io.streams import read_lines
from spacy_nested_ds.pipeline.assembly import create_blank_pipeline

MEASUREMENT, ROUND_INDEX, ABSTRACTS_PATH, LEXICON_PATH, WORK_DIRECTORY, ENCODER = sys.argv[1:]
LARGE_INPUT_PATH = Path(WORK_DIRECTORY, "large.jsonl")
ABSTRACTS_PER_ROUND = 2000
NGRAM_SUGGESTER = {"@misc": "spacy.ngram_suggester.v1", "sizes": list(range(1, 9))}
# A peer's result is its best over these batch sizes. Ours uses its configured batch size.
PEER_BATCH_SIZES = (2, 8, 32)
DEFAULT_BATCH_SIZES = (None,)


def read_texts(count: int, skip_count: int = 0) -> list[str]:
    start = ABSTRACTS_PER_ROUND * int(ROUND_INDEX) + skip_count
    return [
        document.text for document in islice(read_documents([Path(ABSTRACTS_PATH)]), start, start + count)
    ]


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def measure_words_per_second(process: Callable[[list[str]], object], texts: list[str]) -> float:
    start_time = time.perf_counter()
    process(texts)
    return count_words(texts) / (time.perf_counter() - start_time)


def read_peer_entities(doc: Doc) -> list[tuple[str, str, int, int, str]]:
    """Read the same fields as `spacy_nested_ds.entities` does on our side."""
    spans = (span for group in doc.spans.values() for span in group)
    return [(span.text, span.label_, span.start_char, span.end_char, span.id_) for span in spans]


def measure_pipe(
    nlp: Language, text_count: int, batch_sizes: tuple[int | None, ...] = DEFAULT_BATCH_SIZES
) -> dict[str, float]:
    """Measure `nlp.pipe` on `text_count` abstracts, after a warm-up on a third as many others."""
    read_entities = spacy_nested_ds.entities if batch_sizes == DEFAULT_BATCH_SIZES else read_peer_entities
    list(nlp.pipe(read_texts(text_count // 3, skip_count=text_count * len(batch_sizes))))
    speeds = [
        measure_words_per_second(
            lambda texts, batch_size=batch_size: list(
                map(read_entities, nlp.pipe(texts, batch_size=batch_size))
            ),
            read_texts(text_count, index * text_count),
        )
        for index, batch_size in enumerate(batch_sizes)
    ]
    return {"words/s": max(speeds)}


def create_examples(nlp: Language, texts: list[str]) -> list[Example]:
    """Annotate `texts` with the embedded pipeline, aligned to the tokens of `nlp`."""
    examples = []
    for doc in spacy_nested_ds.load().pipe(texts):
        reference = nlp.make_doc(doc.text)
        for key in ("sc", "ds_matches"):
            spans = (
                reference.char_span(span.start_char, span.end_char, span.label_) for span in doc.spans[key]
            )
            reference.spans[key] = [span for span in spans if span]
        examples.append(Example(nlp.make_doc(doc.text), reference))
    return examples


def train_briefly(nlp: Language, frozen_names: tuple[str, ...] = ()) -> Language:
    """Train `nlp` for a few steps, so that it does not output half of its candidates."""
    examples = create_examples(nlp, [text[:300] for text in read_texts(8, skip_count=1900)])
    with nlp.select_pipes(disable=list(frozen_names)):
        optimizer = nlp.initialize(lambda: examples)
        for example in examples:
            nlp.update([example], sgd=optimizer)
    return nlp


def create_spancat(model: dict[str, object] | None = None) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("spancat", config={"suggester": NGRAM_SUGGESTER, "threshold": 0.9, "model": model or {}})
    return nlp


def measure_training(nlp: Language) -> dict[str, float]:
    """Measure updates on batches of four abstracts, about the 800 words of configs/cnn.cfg."""
    texts = read_texts(120)
    examples = create_examples(nlp, texts)
    optimizer = nlp.initialize(lambda: examples)
    batches = [examples[start : start + 4] for start in range(0, len(examples), 4)]
    return {
        "words/s": measure_words_per_second(
            lambda _: [nlp.update(batch, sgd=optimizer, drop=0.1) for batch in batches], texts
        )
    }


def measure_compilation(
    name: str, add_component: Callable[[Language], object], nlp: Language
) -> dict[str, float]:
    """Measure `add_component(nlp)`, and save the pipeline as `name` for `measure_saved_pipeline`."""
    start_time = time.perf_counter()
    add_component(nlp)
    seconds = time.perf_counter() - start_time
    nlp.to_disk(Path(WORK_DIRECTORY, name))
    return {"s": seconds}


def add_matcher(nlp: Language) -> None:
    nlp.add_pipe("umls_dict_matcher", config={"lexicon": LEXICON_PATH}).initialize(list)


def add_ruler(nlp: Language) -> None:
    rows = (line.split("\t") for _, line in read_lines(Path(LEXICON_PATH)))
    ruler = nlp.add_pipe("span_ruler", config={"phrase_matcher_attr": "LOWER"})
    ruler.add_patterns([{"pattern": term, "label": label, "id": concept} for term, label, concept in rows])


def measure_saved_pipeline(name: str, batch_sizes: tuple[int | None, ...]) -> dict[str, float]:
    """Measure the load time and memory beyond those of a blank pipeline, and the speed."""
    spacy.blank("en")
    initial_kilobytes, start_time = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    nlp = spacy.load(Path(WORK_DIRECTORY, name))
    seconds, kilobytes = time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "s": seconds,
        "MB": (kilobytes - initial_kilobytes) / 1024,
        **measure_pipe(nlp, 6000, batch_sizes),
    }


def measure_our_transformer() -> dict[str, float]:
    config = spacy.util.load_config(
        Path(__file__).parent.parent / "configs/transformer.cfg", {"paths.encoder": ENCODER}
    )
    settings = config.interpolate()["components"]["span_classifier"]
    nlp = spacy_nested_ds.load()
    nlp.replace_pipe("span_classifier", settings.pop("factory"), config=settings)
    return measure_pipe(train_briefly(nlp, ("tagger",)), 90)


def measure_peer_transformer() -> dict[str, float]:
    encoder = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": ENCODER,
        "get_spans": {"@span_getters": "spacy-transformers.strided_spans.v1", "window": 128, "stride": 96},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    return measure_pipe(train_briefly(create_spancat({"tok2vec": encoder})), 16, PEER_BATCH_SIZES[:2])


def measure_our_training() -> dict[str, float]:
    nlp = create_blank_pipeline()
    nlp.add_pipe("span_classifier")
    return measure_training(nlp)


def write_large_input() -> int:
    texts = read_texts(5000)
    LARGE_INPUT_PATH.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return count_words(texts)


def process_large_input() -> int:
    docs = spacy_nested_ds.load().pipe(document.text for document in read_documents([LARGE_INPUT_PATH]))
    return sum(len(spacy_nested_ds.entities(doc)) for doc in docs)


MEASUREMENTS: dict[str, Callable[[], object]] = {
    "embedded": lambda: measure_pipe(spacy_nested_ds.load(), 600),
    "spancat": lambda: measure_pipe(train_briefly(create_spancat()), 64, PEER_BATCH_SIZES),
    "transformer": measure_our_transformer,
    "spancat_transformer": measure_peer_transformer,
    "training": measure_our_training,
    "spancat_training": lambda: measure_training(create_spancat()),
    "build_matcher": lambda: measure_compilation("matcher", add_matcher, create_blank_pipeline()),
    "build_ruler": lambda: measure_compilation("ruler", add_ruler, spacy.blank("en")),
    "matcher": lambda: measure_saved_pipeline("matcher", DEFAULT_BATCH_SIZES),
    "ruler": lambda: measure_saved_pipeline("ruler", (1000,)),
    "write_large": write_large_input,
    "pipe_large": process_large_input,
}

if __name__ == "__main__":
    print(json.dumps(MEASUREMENTS[MEASUREMENT]()))

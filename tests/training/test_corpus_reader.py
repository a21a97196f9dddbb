from collections import Counter

from spacy_nested_ds.pipeline.assembly import create_blank_pipeline
from spacy_nested_ds.training.corpus_reader import build_corpus_reader


def test_corpus_reader_repeats_only_coordinated_sentences(write_jsonl):
    text = "We saw T and B cells. Then IL-2 rose and fell."
    corpus_path = write_jsonl({"text": text, "entities": [[7, 20, "cell"], [27, 31, "protein"]]})
    read_examples = build_corpus_reader(str(corpus_path), shuffle=True, coordination_repeats=3)
    text_counts = Counter(example.text for example in read_examples(create_blank_pipeline()))
    assert text_counts == {"We saw T and B cells.": 3, "Then IL-2 rose and fell.": 1}

"""Training data for the tagger."""

from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_nested_ds.text.tokenizer import Tokenizer

from ..sources.treebank import TaggedAbstract


def write_tagger_corpus(abstracts: Iterable[TaggedAbstract], path: Path) -> None:
    """Retokenize `abstracts` and write a DocBin. Each token of "CD28-mediated" takes the whole word's tag."""
    tokenizer = Tokenizer(Vocab())
    doc_bin = DocBin(attrs=["ORTH", "TAG"])
    for abstract in abstracts:
        doc = tokenizer(abstract.text)
        for token in doc:
            word_index = bisect_right(abstract.word_ends, token.idx)
            if word_index < len(abstract.tags) and not token.text.isspace():
                token.tag_ = abstract.tags[word_index]
        doc_bin.add(doc)
    doc_bin.to_disk(path)

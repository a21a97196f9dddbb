"""The part-of-speech tags and coordinations of the GENIA treebank, which has no entity labels."""

import tarfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from spacy_nested_ds.errors import InputError
from spacy_nested_ds.text.offsets import Offsets

from .genia import extract_text

_PENN_TAGS = {
    "COLON": ":",
    "COMMA": ",",
    "LQT": "``",
    "LRB": "-LRB-",
    "PERIOD": ".",
    "PRPP": "PRP$",
    "RQT": "''",
    "RRB": "-RRB-",
    "WPP": "WP$",
}


class TaggedAbstract(NamedTuple):
    """An abstract, with the end offset and the Penn Treebank tag of each word."""

    pmid: str
    text: str
    word_ends: list[int]
    tags: list[str]
    # For each coordination: its sentence, and the conjuncts on both sides of its conjunction.
    coordinations: list[tuple[Offsets, Offsets, Offsets]]


def read_treebank(archive_path: Path, pmids: Collection[str]) -> list[TaggedAbstract]:
    """Return the abstracts with `pmids`, sorted by PMID."""
    abstracts, requested = [], set(pmids)
    with tarfile.open(archive_path) as archive:
        for member in archive:
            path = Path(member.name)
            if path.suffix == ".xml" and path.stem in requested and (file := archive.extractfile(member)):
                abstracts.append(_parse_abstract(path.stem, ElementTree.parse(file).getroot()))
    if missing := requested - {abstract.pmid for abstract in abstracts}:
        raise InputError(
            f"{archive_path} lacks abstract {min(missing)}; expected version 1 of the GENIA treebank."
        )
    return sorted(abstracts)


def _parse_abstract(pmid: str, root: ElementTree.Element) -> TaggedAbstract:
    text, offsets = extract_text(root)
    words = [word for word in root.iter("tok") if word in offsets]
    coordinations = []
    for sentence in root.iter("sentence"):
        for phrase in sentence.iterfind(".//cons[@syn='COOD']"):
            children = [child for child in phrase if child.get("cat") != "COMMA"]
            if len(children) > 2 and children[-2].get("cat") == "CC":
                coordinations.append((offsets[sentence], offsets[children[-3]], offsets[children[-1]]))
    tags = [_PENN_TAGS.get(word.attrib["cat"], word.attrib["cat"]) for word in words]
    return TaggedAbstract(pmid, text, [offsets[word][1] for word in words], tags, coordinations)

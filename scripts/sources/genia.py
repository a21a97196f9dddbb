"""The GENIA term corpus, version 3.02, with its coordinations."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

from spacy_nested_ds.entity import Entity, Fragments, deduplicate_entities, join_fragments, sort_entities
from spacy_nested_ds.errors import InputError
from spacy_nested_ds.formats.document import Document, merge_adjacent_fragments
from spacy_nested_ds.text.offsets import Offsets

# The customary splits, in file order, moved to the nearest abstract boundaries.
SPLITS = {"train": slice(0, 1599), "dev": slice(1599, 1788), "test": slice(1788, None)}

_CORPUS_PATH = "GENIA_term_3.02/GENIAcorpus3.02.xml"
# The group is empty for the classes outside the five customary labels.
_LABEL_PATTERN = re.compile(r"G#(protein|DNA|RNA|cell_type|cell_line|)")


def read_genia(archive_path: Path) -> list[Document]:
    """Return each abstract, with the subclasses of the five labels merged and all other terms omitted."""
    try:
        with tarfile.open(archive_path) as archive:
            root = parse(archive.extractfile(_CORPUS_PATH) or archive_path).getroot()
    except (tarfile.TarError, KeyError, ParseError, EOFError) as error:
        raise InputError(f"{archive_path} is not the archive GENIAcorpus3.02.tgz: {error}") from None
    return [_parse_article(article) for article in root.iter("article")]


def extract_text(root: Element) -> tuple[str, dict[Element, Offsets]]:
    """Return the sentences under `root` joined by spaces, and the offsets of each and of its descendants."""
    text = ""
    offsets: dict[Element, Offsets] = {}
    for sentence in root.iter("sentence"):
        text += " " if text else ""
        _record_offsets(sentence, len(text), offsets)
        text += "".join(sentence.itertext())
    return text, offsets


def _record_offsets(element: Element, start: int, offsets: dict[Element, Offsets]) -> int:
    """Add `element`, which begins at `start`, and its descendants to `offsets`. Return its end."""
    end = start + len(element.text or "")
    for child in element:
        end = _record_offsets(child, end, offsets) + len(child.tail or "")
    offsets[element] = (start, end)
    return end


def _parse_article(article: Element) -> Document:
    text, offsets = extract_text(article)
    entities = [entity for term in article.iter("cons") for entity in _parse_term(term, text, offsets)]
    return Document(
        article.findtext("articleinfo/bibliomisc"), text, sort_entities(deduplicate_entities(entities))
    )


def _parse_term(term: Element, text: str, offsets: dict[Element, Offsets]) -> Iterator[Entity]:
    """Yield the entity or the members of `term`. A coordination's class is like "(AND G#DNA G#DNA)"."""
    semantic_class = term.get("sem", "")
    labels = _LABEL_PATTERN.findall(semantic_class)
    if not semantic_class.startswith("("):
        if any(labels):
            yield Entity(text[slice(*offsets[term])], labels[0], (offsets[term],))
    # The markup of nested coordinations does not say which words are shared.
    elif "(" not in semantic_class[1:]:
        for label, fragments in zip(labels, _parse_members(term, text, offsets, len(labels)), strict=False):
            if label:
                yield Entity(join_fragments(text, fragments), label, fragments, offsets[term])


def _parse_members(
    term: Element, text: str, offsets: dict[Element, Offsets], member_count: int
) -> list[Fragments]:
    """Return each member's fragments. Children of `term` that a separator joins are the conjuncts."""
    parts = [offsets[child] for child in term]
    separator_indices = [index for index, child in enumerate(term[:-1]) if (child.tail or "").strip(" -()")]
    if not separator_indices:
        return []
    start_index, end_index = separator_indices[0], separator_indices[0] + member_count
    if separator_indices != list(range(start_index, end_index - 1)):
        return []
    return [
        merge_adjacent_fragments(text, [*parts[:start_index], conjunct, *parts[end_index:]])
        for conjunct in parts[start_index:end_index]
    ]

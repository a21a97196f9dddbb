"""Term extraction from branches of an OBO ontology."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from io import StringIO
from pathlib import Path

from ...errors import InputError
from ...io.streams import read_lines
from ..term_table import Term, is_valid_term
from .hierarchy import collect_descendants

_SYNONYM_PATTERN = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(EXACT|NARROW|BROAD|RELATED)?')
_ESCAPE_PATTERN = re.compile(r"\\(.)")
_WHITESPACE_ESCAPES = "ntW"


class SynonymScope(StrEnum):
    EXACT = auto()
    NARROW = auto()
    BROAD = auto()
    RELATED = auto()


def extract_obo_terms(
    path: Path,
    roots: Mapping[str, Collection[str]],
    excluded_roots: Collection[str],
    scopes: Collection[SynonymScope],
) -> tuple[list[Term], Counter[str]]:
    """Return the terms under each label's `roots` by `is_a`, and the number of items dropped for each reason.

    A concept's terms are its name and its synonyms in `scopes`.
    """
    # obonet imports networkx, which is slow.
    import obonet

    file = StringIO("\n".join(line for _, line in read_lines(path)))
    try:
        graph = obonet.read_obo(file, ignore_obsolete=False)
    except (KeyError, ValueError) as error:
        cause = f"a term has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not an OBO file: {cause}") from None
    for root in (*excluded_roots, *(root for label_roots in roots.values() for root in label_roots)):
        if root not in graph:
            raise InputError(f"{path} has no term with the id {root!r}. Specify an id such as CL:0000000.")
    children = defaultdict(list)
    for child, parent, relation in graph.edges(keys=True):
        if relation == "is_a":
            children[parent].append(child)

    terms = []
    dropped_counts: Counter[str] = Counter()
    excluded = collect_descendants(children, excluded_roots)
    for label, label_roots in roots.items():
        for concept in sorted(collect_descendants(children, label_roots)):
            stanza = graph.nodes[concept]
            if concept in excluded or stanza.get("is_obsolete") == "true":
                reason = "concepts in an excluded branch" if concept in excluded else "obsolete concepts"
                dropped_counts[reason] += 1
                continue
            names = [stanza.get("name", "")]
            for synonym in filter(None, map(_SYNONYM_PATTERN.match, stanza.get("synonym", ()))):
                if (scope := SynonymScope[synonym[2] or "RELATED"]) in scopes:
                    names.append(synonym[1])
                else:
                    dropped_counts[f"{scope} synonyms"] += 1
            terms += [
                Term(name, label, concept) for name in map(_decode_escapes, names) if is_valid_term(name)
            ]
    return list(dict.fromkeys(terms)), dropped_counts


def _decode_escapes(name: str) -> str:
    decoded = _ESCAPE_PATTERN.sub(lambda match: " " if match[1] in _WHITESPACE_ESCAPES else match[1], name)
    return " ".join(decoded.split())

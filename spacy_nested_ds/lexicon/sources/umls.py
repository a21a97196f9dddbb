"""Term extraction from a UMLS release."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from ..exact_matching import remove_ambiguous_terms
from ..term_table import Term, is_valid_term
from .hierarchy import collect_descendants
from .rrf import RrfTable
from .umls_recipe import LabelRule, Recipe

_CUI_PATTERN = re.compile(r"(?:UMLS(?:_CUI)?:)?C\d{7}", re.IGNORECASE)
_SUPPRESSED_FLAGS = frozenset({b"O", b"E", b"Y"})


def contains_umls_concepts(terms: Iterable[Term]) -> bool:
    return any(term.concept and _CUI_PATTERN.fullmatch(term.concept) for term in terms)


def extract_umls_terms(directory: Path, recipe: Recipe) -> tuple[list[Term], Counter[str]]:
    """Return the terms that `recipe` selects, and the number of items dropped for each reason."""
    name_table, relation_table, type_table = (
        RrfTable(directory, name) for name in ("MRCONSO", "MRREL", "MRSTY")
    )
    selected_types = {semantic_type for rule in recipe.labels.values() for semantic_type in rule.types}
    missing_roots = {branch.root for rule in recipe.labels.values() for branch in rule.roots}
    concepts_by_type = defaultdict(set)
    for concept, semantic_type in type_table.read_columns("CUI", "TUI"):
        missing_roots.discard(concept)
        if semantic_type in selected_types:
            concepts_by_type[semantic_type].add(concept)
    children = _read_hierarchy(relation_table, recipe)
    dropped_counts = Counter(
        f"root that the release lacks: {root.decode()}" for root in sorted(missing_roots - children.keys())
    )
    concept_labels = _assign_labels(recipe, children, concepts_by_type, dropped_counts)
    del children, concepts_by_type

    terms, ambiguous_texts = remove_ambiguous_terms(
        _read_terms(name_table, concept_labels, recipe, dropped_counts)
    )
    dropped_counts["terms under two labels"] = len(ambiguous_texts)
    return terms, +dropped_counts


def _read_hierarchy(table: RrfTable, recipe: Recipe) -> dict[bytes, list[bytes]]:
    """Return the children of each concept in the MRREL `table`."""
    children = defaultdict(list)
    interned_ids: dict[bytes, bytes] = {}
    ignored_vocabularies = frozenset(recipe.hierarchy_without)
    ignored_flags = frozenset() if recipe.suppressed else _SUPPRESSED_FLAGS
    for first, relation, second, vocabulary, flag in table.read_columns(
        "CUI1", "REL", "CUI2", "SAB", "SUPPRESS"
    ):
        if (
            relation in (b"CHD", b"PAR")
            and vocabulary not in ignored_vocabularies
            and flag not in ignored_flags
        ):
            parent, child = (first, second) if relation == b"CHD" else (second, first)
            children[parent].append(interned_ids.setdefault(child, child))
    return children


def _assign_labels(
    recipe: Recipe,
    children: dict[bytes, list[bytes]],
    concepts_by_type: dict[bytes, set[bytes]],
    dropped_counts: Counter[str],
) -> dict[bytes, list[str]]:
    """Return each concept's labels. `without_labels` removes a label's branches before type filtering."""

    def select_by_type(rule: LabelRule) -> set[bytes]:
        return set().union(*(concepts_by_type[semantic_type] for semantic_type in rule.types))

    branch_concepts = {}
    for label, rule in recipe.labels.items():
        branches = [
            (collect_descendants(children, [branch.root]), collect_descendants(children, branch.without))
            for branch in rule.roots
        ] or [(select_by_type(rule), set())]
        branch_concepts[label] = set().union(*(concepts - pruned for concepts, pruned in branches))
        branch_concepts[label] -= collect_descendants(children, rule.without)
        excluded = set().union(*(concepts for concepts, _ in branches)) - branch_concepts[label]
        dropped_counts[f"{label} concepts in an excluded branch"] = len(excluded)
    concept_labels = defaultdict(list)
    for label, rule in recipe.labels.items():
        exclusive = branch_concepts[label].difference(
            *(branch_concepts[other] for other in rule.without_labels)
        )
        selected = exclusive & select_by_type(rule) if rule.types else exclusive
        other_labels = " or ".join(rule.without_labels)
        dropped_counts[f"{label} concepts that belong to {other_labels}"] = len(
            branch_concepts[label] - exclusive
        )
        dropped_counts[f"{label} concepts of another semantic type"] = len(exclusive - selected)
        for concept in selected:
            concept_labels[concept].append(label)
    return concept_labels


def _read_terms(
    table: RrfTable, concept_labels: dict[bytes, list[str]], recipe: Recipe, dropped_counts: Counter[str]
) -> Iterator[Term]:
    """Yield the names of the labelled concepts in the MRCONSO `table`."""
    for concept, language, name, flag in table.read_columns("CUI", "LAT", "STR", "SUPPRESS"):
        if concept not in concept_labels:
            continue
        if language not in recipe.languages:
            dropped_counts["names in another language"] += 1
        elif flag in _SUPPRESSED_FLAGS and not recipe.suppressed:
            dropped_counts["suppressed names"] += 1
        else:
            try:
                text = " ".join(name.decode().split())
            except UnicodeDecodeError:
                raise InputError(f"{table.paths[0]}: a name of {concept.decode()} is not UTF-8.") from None
            if is_valid_term(text):
                yield from (Term(text, label, concept.decode()) for label in concept_labels[concept])
            else:
                dropped_counts["names that are empty, too long or contain a control character"] += 1

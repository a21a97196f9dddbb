"""Traversal of a concept hierarchy."""

from collections.abc import Hashable, Iterable, Mapping


def collect_descendants[Concept: Hashable](
    children: Mapping[Concept, Iterable[Concept]], roots: Iterable[Concept]
) -> set[Concept]:
    """Return `roots` and all their descendants. The graph `children` may have cycles."""
    visited = set(roots)
    stack = list(visited)
    while stack:
        unvisited = set(children.get(stack.pop(), ())) - visited
        visited |= unvisited
        stack += unvisited
    return visited

"""Walks along bonds. A graph lists, for each atom, the atoms that are bonded to it in rising order."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

Graph = Sequence[Sequence[int]]


def from_bonds(count: int, pairs: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """The graph of so many atoms."""
    neighbors: list[set[int]] = [set() for _ in range(count)]
    for first, second in pairs:
        neighbors[first].add(second)
        neighbors[second].add(first)
    return [tuple(sorted(others)) for others in neighbors]


def bonds(graph: Graph) -> Iterator[tuple[int, int]]:
    """Each bond once, with the lower atom first."""
    return ((a, b) for a, others in enumerate(graph) for b in others if a < b)


def angles(graph: Graph) -> Iterator[tuple[int, int, int]]:
    """Each angle once, with the lower end first."""
    return ((a, b, c) for b, others in enumerate(graph) for a, c in itertools.combinations(others, 2))


def extensions(graph: Graph, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The paths that go one bond further at both ends, and meet no atom twice."""
    ends = itertools.product(graph[path[0]], graph[path[-1]])
    return ((first, *path, last) for first, last in ends if first != last and first not in path and last not in path)


def shells(graph: Graph | Mapping[int, Collection[int]], start: int, depth: int) -> list[list[int]]:
    """The atoms whose shortest way from the start has 1, 2, ... bonds."""
    seen, shell, result = {start}, [start], []
    for _ in range(depth):
        shell = sorted({other for atom in shell for other in graph[atom]} - seen)
        seen.update(shell)
        result.append(shell)
    return result


def components(graph: Graph, joins: Callable[[int, int], bool] = lambda *_: True) -> list[int]:
    """For each atom, the lowest atom to which it is connected. Only the bonds that join count."""
    firsts = [-1] * len(graph)
    for first in range(len(graph)):
        if firsts[first] < 0:
            firsts[first], stack = first, [first]
            while stack:
                atom = stack.pop()
                for other in graph[atom]:
                    if firsts[other] < 0 and joins(atom, other):
                        firsts[other] = first
                        stack.append(other)
    return firsts


def members(labels: Iterable[int]) -> dict[int, list[int]]:
    """The atoms that have each label."""
    result: dict[int, list[int]] = {}
    for atom, label in enumerate(labels):
        result.setdefault(label, []).append(atom)
    return result


def group_shells(graph: Graph, groups: Sequence[int]) -> Iterator[list[list[int]]]:
    """For each group, its atoms, and those of the groups at distances of one, two and three."""
    atoms = members(groups)
    adjacent = {group: {groups[other] for atom in own for other in graph[atom]} for group, own in atoms.items()}
    for group, own in atoms.items():
        yield [own, *([i for other in shell for i in atoms[other]] for shell in shells(adjacent, group, 3))]


def ring_size(graph: Graph, path: tuple[int, ...], largest: int = 5) -> int:
    """The size of the smallest ring that holds a whole path, or 0 if there is none up to the largest."""
    paths = [path]
    for size in range(len(path), largest + 1):
        if size >= 3 and any(path[0] in graph[longer[-1]] for longer in paths):
            return size
        paths = [(*longer, atom) for longer in paths for atom in graph[longer[-1]] if atom not in longer]
    return 0

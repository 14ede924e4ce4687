"""Layered graph drawing (Sugiyama): layer assignment, crossing reduction and y coordinates."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import combinations, pairwise

from msgspec import Struct

type EdgeIndices = tuple[int, int]
type Adjacency = Sequence[Sequence[int]]

_SWEEP_COUNT = 4


class LayeredGraph(Struct, frozen=True):
    """Nodes are indices: first the vertices, then a dummy node wherever an edge crosses a layer."""

    layers: Sequence[Sequence[int]]
    routes: Sequence[Sequence[int]]
    """The nodes of each edge, from its source to its target. A self-loop has one."""
    neighbors: Adjacency


def assign_layers(vertex_count: int, edges: Sequence[EdgeIndices]) -> LayeredGraph:
    """Put each vertex in a layer, and order the layers so that few edges cross.

    >>> graph = assign_layers(3, [(0, 1), (1, 2), (2, 0)])
    >>> graph.layers, graph.routes
    ([[0], [1, 3], [2]], [[0, 1], [1, 2], [2, 3, 0]])
    """
    depths = _compute_depths(vertex_count, edges)
    routes = []
    for source, target in edges:
        direction = 1 if depths[source] < depths[target] else -1
        crossed_layers = range(depths[source] + direction, depths[target], direction)
        dummy_nodes = range(len(depths), len(depths) + len(crossed_layers))
        depths += crossed_layers
        routes.append([source] if source == target else [source, *dummy_nodes, target])
    layers: list[list[int]] = [[] for _ in range(max(depths, default=-1) + 1)]
    for node, depth in enumerate(depths):
        layers[depth].append(node)
    predecessors: list[list[int]] = [[] for _ in depths]
    successors: list[list[int]] = [[] for _ in depths]
    for route in routes:
        for pair in pairwise(route):
            left, right = sorted(pair, key=depths.__getitem__)
            predecessors[right].append(left)
            successors[left].append(right)
    neighbors = [left + right for left, right in zip(predecessors, successors, strict=True)]
    return LayeredGraph(_reduce_crossings(layers, predecessors, successors), routes, neighbors)


def _compute_depths(vertex_count: int, edges: Sequence[EdgeIndices]) -> list[int]:
    """Return the length of the longest path to each vertex, ignoring the back edges of a DFS."""
    targets: list[list[int]] = [[] for _ in range(vertex_count)]
    for source, target in edges:
        targets[source].append(target)
    sources: dict[int, list[int]] = {}

    def visit_vertex(vertex: int, ancestors: set[int]) -> None:
        for target in targets[vertex]:
            if target not in ancestors:
                is_visited = target in sources
                sources.setdefault(target, []).append(vertex)
                if not is_visited:
                    visit_vertex(target, ancestors | {target})

    for vertex in range(vertex_count):
        if vertex not in sources:
            sources[vertex] = []
            visit_vertex(vertex, {vertex})
    depths = [0] * vertex_count
    for vertex in TopologicalSorter(sources).static_order():
        depths[vertex] = max((depths[source] + 1 for source in sources[vertex]), default=0)
    return depths


def _reduce_crossings(
    layers: list[list[int]], predecessors: Adjacency, successors: Adjacency
) -> list[list[int]]:
    """Sort the layers by barycenter in alternating sweeps, and return the order with the fewest crossings."""
    ranks = {node: rank for layer in layers for rank, node in enumerate(layer)}
    best_layers, min_crossings = (
        [list(layer) for layer in layers],
        _count_crossings(layers, successors, ranks),
    )
    for sweep in range(_SWEEP_COUNT):
        if not min_crossings:
            break
        neighbors, ordered_layers = (successors, layers[::-1]) if sweep % 2 else (predecessors, layers)
        for layer in ordered_layers:
            barycenters = {node: _compute_mean(ranks, neighbors[node] or [node]) for node in layer}
            layer.sort(key=barycenters.__getitem__)
            ranks.update((node, rank) for rank, node in enumerate(layer))
        if (crossing_count := _count_crossings(layers, successors, ranks)) < min_crossings:
            best_layers, min_crossings = [list(layer) for layer in layers], crossing_count
    return best_layers


def _count_crossings(layers: Sequence[Sequence[int]], successors: Adjacency, ranks: Mapping[int, int]) -> int:
    crossing_count = 0
    for layer in layers:
        edges = [(ranks[source], ranks[target]) for source in layer for target in successors[source]]
        crossing_count += sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(edges, 2))
    return crossing_count


def _compute_mean(values: Mapping[int, float] | Sequence[float], nodes: Sequence[int]) -> float:
    return sum(map(values.__getitem__, nodes)) / len(nodes)


def assign_y_coordinates(
    graph: LayeredGraph, space_above: Sequence[float], space_below: Sequence[float]
) -> list[float]:
    """Return a y for each node that is near those of its neighbors, and leaves the given spaces."""
    ys = [0.0] * len(graph.neighbors)
    layer_offsets = []
    for layer in graph.layers:
        offsets = [0.0]
        for upper, lower in pairwise(layer):
            offsets.append(offsets[-1] + space_below[upper] + space_above[lower])
        layer_offsets.append((layer, offsets))
        for node, offset in zip(layer, offsets, strict=True):
            ys[node] = offset - offsets[-1] / 2
    for layer, offsets in [*layer_offsets[1:], *layer_offsets[::-1], *layer_offsets[1:]]:
        targets = [_compute_mean(ys, graph.neighbors[node] or [node]) for node in layer]
        for node, y in zip(layer, enforce_min_spacing(targets, offsets), strict=True):
            ys[node] = y
    top = min((y - space for y, space in zip(ys, space_above, strict=True)), default=0)
    return [y - top for y in ys]


def enforce_min_spacing(targets: Sequence[float], offsets: Sequence[float]) -> list[float]:
    """Return the ordered positions nearest to `targets` that are at least as far apart as `offsets`.

    This is isotonic regression, by pooling adjacent violators.

    >>> enforce_min_spacing([5, 5, 30], [0, 10, 20])
    [0.0, 10.0, 30.0]
    """
    pools: list[tuple[float, int]] = []
    for target, offset in zip(targets, offsets, strict=True):
        total, size = target - offset, 1
        while pools and pools[-1][0] * size > total * pools[-1][1]:
            previous_total, previous_size = pools.pop()
            total, size = total + previous_total, size + previous_size
        pools.append((total, size))
    shifts = [total / size for total, size in pools for _ in range(size)]
    return [offset + shift for offset, shift in zip(offsets, shifts, strict=True)]

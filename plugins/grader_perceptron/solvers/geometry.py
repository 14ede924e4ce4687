"""Polygons and lines with integer coordinates."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import gcd

type Corner = tuple[int, int]
type Polygon = Sequence[Corner]
type HalfPlane = tuple[int, int, int]
"""The coefficients of a·x + b·y + c ≥ 0."""
type CanonicalLine = tuple[int, int, int]
"""The coprime coefficients of a·x + b·y + c = 0, with b > 0, or else with b = 0 and a > 0."""


def compute_turn(p: Corner, q: Corner, r: Corner) -> int:
    """Return the cross product (q − p) × (r − p). It is positive if r is left of the ray from p to q."""
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def list_edges(polygon: Polygon) -> list[tuple[Corner, Corner]]:
    """Return each corner with its successor."""
    return list(zip(polygon, [*polygon[1:], polygon[0]], strict=True))


def list_turns(polygon: Polygon) -> list[int]:
    """Return `compute_turn` at each corner."""
    return [compute_turn(polygon[index - 1], p, q) for index, (p, q) in enumerate(list_edges(polygon))]


def compute_double_area(polygon: Polygon) -> int:
    """Return twice the signed area, which is positive for a counterclockwise `polygon`."""
    return sum(compute_turn((0, 0), p, q) for p, q in list_edges(polygon))


def orient_counterclockwise(polygon: Polygon) -> Polygon:
    """Reverse `polygon` if it is clockwise."""
    return polygon if compute_double_area(polygon) > 0 else polygon[::-1]


def get_left_half_plane(p: Corner, q: Corner, scale: int) -> HalfPlane:
    """Return the half-plane to the left of the edge from p/`scale` to q/`scale`.

    >>> get_left_half_plane((4, 0), (0, 3), 1)
    (-3, -4, 12)
    """
    a, b, c = (p[1] - q[1]) * scale, (q[0] - p[0]) * scale, p[0] * q[1] - p[1] * q[0]
    divisor = gcd(a, b, c)
    return a // divisor, b // divisor, c // divisor


def canonicalize_line(a: int, b: int, c: int) -> tuple[CanonicalLine, bool]:
    """Return the line a·x + b·y + c = 0, and whether its signs were reversed.

    >>> canonicalize_line(2, -4, 6)
    ((-1, 2, -3), True)
    """
    divisor = gcd(a, b, c) * (-1 if (b or a) < 0 else 1)
    return (a // divisor, b // divisor, c // divisor), divisor < 0


def find_self_intersection(polygon: Polygon) -> tuple[int, int] | None:
    """Return the indexes of two edges that intersect or overlap, or None if `polygon` is simple."""
    edges = list_edges(polygon)
    for index, (p, q) in enumerate(edges):
        previous = polygon[index - 1]
        if not compute_turn(previous, p, q) and not _is_in_box(p, previous, q):
            return (index - 1) % len(edges), index
    for (i, first), (j, second) in combinations(enumerate(edges), 2):
        if 1 < j - i < len(edges) - 1 and _do_segments_intersect(*first, *second):
            return i, j
    return None


def compute_convex_hull(corners: Iterable[Corner]) -> Polygon:
    """Return the counterclockwise hull, by Andrew's monotone chain.

    >>> compute_convex_hull([(0, 0), (2, 0), (1, 0), (1, 1), (0, 3), (3, 3)])
    [(0, 0), (2, 0), (3, 3), (0, 3)]
    """
    points, hull = sorted(set(corners)), []
    for ordered in (points, points[::-1]):
        chain: list[Corner] = []
        for point in ordered:
            while len(chain) > 1 and compute_turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull


def split_into_convex_pieces(polygon: Polygon) -> list[Polygon]:
    """Triangulate, then remove each diagonal whose two pieces have a convex union (Hertel–Mehlhorn)."""
    pieces = dict(enumerate(_triangulate_polygon(polygon)))
    piece_by_edge = {edge: index for index, piece in pieces.items() for edge in list_edges(piece)}
    diagonals = [(p, q) for p, q in piece_by_edge if (q, p) in piece_by_edge and p < q]
    for p, q in diagonals:
        left, right = piece_by_edge[p, q], piece_by_edge[q, p]
        merged = [*_rotate_to(pieces[left], q)[:-1], *_rotate_to(pieces[right], p)[:-1]]
        if min(list_turns(merged)) >= 0:
            pieces[left] = merged
            piece_by_edge |= dict.fromkeys(list_edges(pieces.pop(right)), left)
    return list(pieces.values())


def _is_in_box(point: Corner, p: Corner, q: Corner) -> bool:
    return all(min(a, b) <= value <= max(a, b) for value, a, b in zip(point, p, q, strict=True))


def _do_segments_intersect(p: Corner, q: Corner, r: Corner, s: Corner) -> bool:
    r_turn, s_turn = compute_turn(p, q, r), compute_turn(p, q, s)
    if r_turn == s_turn == 0:
        return _is_in_box(r, p, q) or _is_in_box(s, p, q) or _is_in_box(p, r, s)
    return r_turn * s_turn <= 0 and compute_turn(r, s, p) * compute_turn(r, s, q) <= 0


def _rotate_to(polygon: Polygon, first_corner: Corner) -> Polygon:
    index = polygon.index(first_corner)
    return [*polygon[index:], *polygon[:index]]


def _triangulate_polygon(polygon: Polygon) -> Iterator[Polygon]:
    """Triangulate a simple, counterclockwise `polygon` by ear clipping."""
    remaining = [corner for corner, turn in zip(polygon, list_turns(polygon), strict=True) if turn]
    index = 0
    while len(remaining) > 3:
        index %= len(remaining)
        ear = remaining[index - 1], remaining[index], remaining[(index + 1) % len(remaining)]
        others = (corner for corner in remaining if corner not in ear)
        if compute_turn(*ear) > 0 and not any(_is_in_triangle(corner, *ear) for corner in others):
            yield ear
            del remaining[index]
        else:
            index += 1
    yield remaining


def _is_in_triangle(point: Corner, p: Corner, q: Corner, r: Corner) -> bool:
    return (
        compute_turn(r, p, point) >= 0 and compute_turn(p, q, point) >= 0 and compute_turn(q, r, point) >= 0
    )

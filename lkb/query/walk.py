"""Shortest-path lengths by breadth-first search from both ends, compiled with Numba."""

import numpy as np
from numba import njit

NO_PATH = -1
# Numba tests a signed index for being negative at every use.
_index = np.uint32


@njit(cache=True, nogil=True)
def components(starts: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Number the connected parts, so that a pair with no path costs no search. -1 is alone."""
    part = np.full(len(starts) - 1, -1, np.int32)
    stack = np.empty(len(part), np.int32)
    for first in range(len(part)):
        if part[first] >= 0 or starts[first] == starts[first + 1]:
            continue
        part[first], stack[0], size = first, first, 1
        while size:
            size -= 1
            word = stack[size]
            for place in range(starts[word], starts[word + 1]):
                if part[targets[place]] < 0:
                    part[targets[place]], stack[size] = first, targets[place]
                    size += 1
    return part


@njit(cache=True)
def search(
    starts: np.ndarray, targets: np.ndarray, scratch: np.ndarray, a: int, b: int, most: int
) -> int:
    """Return the distance between two connected words, or NO_PATH if it is over `most`.

    `scratch` is three rows, of marks and of each side's queue. The marks are zero before and
    after. The search holds the GIL, so threads can share one.
    """
    if a == b:
        return 0
    marks = scratch[0]
    marks[a], marks[b], scratch[1, 0], scratch[2, 0] = 1, 2, a, b
    side, head, tail, edges = 1, 0, 1, starts[a + 1] - starts[a]
    other_head, other_tail, other_edges = 0, 1, starts[b + 1] - starts[b]
    steps, met = 0, False
    while not met and steps < most and head < tail:
        # Growing the side with fewer edges to follow keeps hubs out of most searches.
        if edges > other_edges:
            side, head, tail, edges, other_head, other_tail, other_edges = (
                3 - side, other_head, other_tail, other_edges, head, tail, edges,
            )  # fmt: skip
        queue, level_end = scratch[side], tail
        steps += 1
        while head < level_end and not met:
            word = _index(queue[head])
            head += 1
            for place in range(_index(starts[word]), _index(starts[word + 1])):
                target = _index(targets[place])
                mark = marks[target]
                if mark == 3 - side:
                    met = True
                    break
                # Without a branch, which would be mispredicted half the time.
                queue[_index(tail)], marks[target] = target, side
                tail += mark == 0
        edges = 0
        if not met:
            for place in range(head, tail):
                word = _index(queue[place])
                edges += starts[word + 1] - starts[word]
    for place in range(tail):
        marks[_index(scratch[side, place])] = 0
    for place in range(other_tail):
        marks[_index(scratch[3 - side, place])] = 0
    return steps if met else NO_PATH


@njit(cache=True, nogil=True)
def search_each(
    starts: np.ndarray,
    targets: np.ndarray,
    scratch: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    most: int,
) -> np.ndarray:
    """Run `search` on each pair. This lets go of the GIL, so `scratch` must be the caller's own."""
    found = np.empty(len(a), np.int32)
    for pair in range(len(a)):
        found[pair] = search(starts, targets, scratch, a[pair], b[pair], most)
    return found

"""Of all the shortest paths between two words, the one whose relations are surest."""

import numpy as np
from numba import njit

REACHED = np.dtype(
    [("side", np.int32), ("level", np.int32), ("previous", np.int32), ("sureness", np.float32)]
)


@njit(cache=True)
def surest_path(
    starts: np.ndarray,
    targets: np.ndarray,
    confidence: np.ndarray,
    reached: np.ndarray,
    a: int,
    b: int,
) -> list[int]:
    """Return the words from `a` to `b`, which must differ and be connected.

    Unlike `walk.search`, this cannot stop at the first meeting: it weighs every way to each word.
    `reached` has a record for each word, with side 0 before and after.
    """
    seen, frontiers, edges = [a, b], [[a], [b]], [0, 0]
    for side, end in enumerate(seen):
        reached[end].side, reached[end].previous, reached[end].sureness = side + 1, -1, 0.0
        reached[end].level, edges[side] = 0, starts[end + 1] - starts[end]
    best, meeting, level = -np.inf, (-1, -1), 0
    while meeting[0] < 0:
        side, level = int(edges[1] < edges[0]), level + 1
        first_new, edges[side] = len(seen), 0
        for word in frontiers[side]:
            for place in range(starts[word], starts[word + 1]):
                there = reached[targets[place]]
                # A sum of 1 / confidence is ruled by the weakest step, as a reader's trust is.
                sureness = reached[word].sureness - 1 / np.float32(confidence[place])
                if there.side == 2 - side:
                    if sureness + there.sureness > best:
                        best, meeting = sureness + there.sureness, (word, int(targets[place]))
                elif there.side == 0:
                    there.side, there.level = side + 1, level
                    there.previous, there.sureness = word, sureness
                    seen.append(targets[place])
                elif there.level == level and sureness > there.sureness:
                    there.previous, there.sureness = word, sureness
        frontiers[side] = seen[first_new:]
        for word in frontiers[side] if meeting[0] < 0 else seen[:0]:
            edges[side] += starts[word + 1] - starts[word]
    for word in seen:
        reached[word].side = 0

    path = [meeting[0]]
    for word in meeting:
        path.reverse()
        if word != path[-1]:
            path.append(word)
        while reached[path[-1]].previous >= 0:
            path.append(reached[path[-1]].previous)
    return path if path[0] == a else path[::-1]

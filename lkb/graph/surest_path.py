"""Of all the shortest paths between two words, the surest, written for `lkb.kernels`."""

import numpy as np

# One record to a word, so that reaching it costs one read from memory.
_REACHED = np.dtype([("level", np.int32), ("previous", np.int32), ("doubt", np.float32)])


def records(words: int) -> np.ndarray:
    """Return where one search at a time notes the surest way to each word."""
    return np.empty(words, _REACHED)


def surest_path(
    starts: np.ndarray,
    targets: np.ndarray,
    confidence: np.ndarray,
    marks: np.ndarray,
    queues: np.ndarray,
    reached: np.ndarray,
    a: int,
    b: int,
    most: int,
) -> list[int]:
    """Return the places of the steps from `a` to another word `b`: none if over `most`.

    Unlike `walk.search`, this cannot stop at the first meeting: it weighs every way to each word.
    """
    marks[a], marks[b], queues[0, 0], queues[1, 0] = 1, 2, a, b
    reached[a]["level"], reached[a]["doubt"], reached[b]["level"], reached[b]["doubt"] = 0, 0, 0, 0
    side, head, tail, edges, level = 1, 0, 1, starts[a + 1] - starts[a], 0
    other_head, other_tail, other_edges, other_level = 0, 1, starts[b + 1] - starts[b], 0
    least, near, far = np.inf, -1, -1
    while near < 0 and level + other_level < most and head < tail:
        if edges > other_edges:
            side, head, tail, edges, level, other_head, other_tail, other_edges, other_level = (
                3 - side, other_head, other_tail, other_edges, other_level, head, tail, edges, level
            )  # fmt: skip
        level, level_end = level + 1, tail
        for word in queues[side - 1, head:level_end]:
            for place in range(starts[word], starts[word + 1]):
                target = targets[place]
                mark = marks[target]
                if near >= 0 and mark != 3 - side:
                    continue
                # A sum of 1 / confidence is ruled by the weakest step, as a reader's trust is.
                doubt = reached[word]["doubt"] + 1 / np.float32(confidence[place])
                there = reached[target]
                if mark == 3 - side:
                    if doubt + there["doubt"] < least:
                        least, near, far = doubt + there["doubt"], word, target
                elif mark == 0 or (there["level"] == level and doubt < there["doubt"]):
                    there["level"], there["previous"], there["doubt"] = level, word, doubt
                    queues[side - 1, tail], marks[target] = target, side
                    tail += mark == 0
        head, edges = level_end, 0
        for word in queues[side - 1, head : tail if near < 0 else head]:
            edges += starts[word + 1] - starts[word]
    for place in range(tail):
        marks[queues[side - 1, place]] = 0
    for place in range(other_tail):
        marks[queues[2 - side, place]] = 0

    steps, words = 0, queues[0]
    if near >= 0:
        from_a, from_b = (near, far) if side == 1 else (far, near)
        steps, middle = level + other_level, reached[from_a]["level"]
        for step in range(middle, -1, -1):
            words[step], from_a = from_a, reached[from_a]["previous"]
        for step in range(middle + 1, steps + 1):
            words[step], from_b = from_b, reached[from_b]["previous"]
    return [
        surest_relation(starts, targets, confidence, words[step], words[step + 1])
        for step in range(steps)
    ]


def surest_relation(
    starts: np.ndarray, targets: np.ndarray, confidence: np.ndarray, word: int, target: int
) -> int:
    """Return the place of the surest relation between two neighbours."""
    best = -1
    for place in range(starts[word], starts[word + 1]):
        if targets[place] == target and (best < 0 or confidence[place] > confidence[best]):
            best = place
    return best

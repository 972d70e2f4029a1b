"""Shortest paths by breadth-first search from both ends, written for `lkb.kernels`."""

import numpy as np

NO_PATH = -1
# Numba tests a signed index for being negative at every use.
_index = np.uint32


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


def scratch(words: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the marks and the two queues that one search at a time works in."""
    return np.zeros(words, np.uint8), np.empty((2, words + 1), np.int32)


def search(
    starts: np.ndarray,
    targets: np.ndarray,
    marks: np.ndarray,
    queues: np.ndarray,
    a: int,
    b: int,
    most: int,
) -> int:
    """Return the distance between two words, or NO_PATH if there is none of up to `most`.

    A word's mark is the side that reached it, 1 or 2, and is zero before and after.
    """
    if a == b:
        return 0
    marks[a], marks[b], queues[0, 0], queues[1, 0] = 1, 2, a, b
    side, head, tail, edges = 1, 0, 1, starts[a + 1] - starts[a]
    other_head, other_tail, other_edges = 0, 1, starts[b + 1] - starts[b]
    steps, met = 0, False
    while not met and steps < most and head < tail:
        # Growing the side with fewer edges to follow keeps hubs out of most searches.
        if edges > other_edges:
            side, head, tail, edges, other_head, other_tail, other_edges = (
                3 - side, other_head, other_tail, other_edges, head, tail, edges,
            )  # fmt: skip
        queue, level_end = _index(side - 1), tail
        steps += 1
        while head < level_end and not met:
            word = _index(queues[queue, _index(head)])
            head += 1
            for place in range(_index(starts[word]), _index(starts[word + 1])):
                target = _index(targets[place])
                mark = marks[target]
                if mark == 3 - side:
                    met = True
                    break
                # Without a branch, which would be mispredicted half the time.
                queues[queue, _index(tail)], marks[target] = target, side
                tail += mark == 0
        edges = 0
        if not met:
            for place in range(head, tail):
                word = _index(queues[queue, _index(place)])
                edges += starts[word + 1] - starts[word]
    for place in range(tail):
        marks[_index(queues[_index(side - 1), place])] = 0
    for place in range(other_tail):
        marks[_index(queues[_index(2 - side), place])] = 0
    return steps if met else NO_PATH


def search_each(
    starts: np.ndarray,
    targets: np.ndarray,
    marks: np.ndarray,
    queues: np.ndarray,
    part: np.ndarray,
    ends: np.ndarray,
    most: int,
) -> np.ndarray:
    """Run `search` on each two of `ends`, with infinity for no path. -1 is an unknown word."""
    found = np.empty(len(ends) // 2)
    for pair in range(len(found)):
        a, b, steps = ends[2 * pair], ends[2 * pair + 1], NO_PATH
        if a >= 0 and b >= 0 and part[a] == part[b]:
            steps = search(starts, targets, marks, queues, a, b, most)
        found[pair] = np.inf if steps == NO_PATH else steps
    return found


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

    Unlike `search`, this cannot stop at the first meeting: it weighs every way to each word.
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

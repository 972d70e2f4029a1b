"""Analysed text in CoNLL-U, the format of Universal Dependencies."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from lkb.records import AnalysedToken, Part
from lkb.text.tokens import sentences


def conllu(text: str, tokens: Sequence[AnalysedToken], name: str = "1") -> str:
    """Return the sentences of an analysed text, with the ids name-1, name-2 and so on."""
    ends = [sentence.end for sentence in sentences(text)]
    groups = groupby(tokens, lambda token: bisect_right(ends, token.start))
    return "".join(
        line + "\n"
        for number, (_, group) in enumerate(groups, 1)
        for line in _lines(f"{name}-{number}", text, list(group))
    )


def _lines(name: str, text: str, tokens: Sequence[AnalysedToken]) -> Iterator[str]:
    """Yield the lines of one sentence, and the empty one after it. The syntax columns are empty."""
    yield f"# sent_id = {name}"
    yield f"# text = {' '.join(text[tokens[0].start : tokens[-1].end].split())}"
    number = 1
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        notes = [f"MWE={token.multiword.replace(' ', '_')}"] if token.multiword else []
        notes += ["SpaceAfter=No"] if after and after.start == token.end else []
        misc = "|".join(notes) or "_"
        if token.parts:
            last = number + len(token.parts) - 1
            yield "\t".join((f"{number}-{last}", token.text, *"_" * 7, misc))
        for part in token.parts or [Part(token.text, token.lemma, token.upos, token.features)]:
            cells = part.text, part.lemma, part.upos, "_", part.features or "_", *"___"
            yield "\t".join((str(number), *cells, "_" if token.parts else misc))
            number += 1
    yield ""

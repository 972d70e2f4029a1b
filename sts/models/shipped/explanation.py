"""Why a pair got its score. Each effect is measured, by scoring the pair without its cause."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lkb.text.tokens import NEGATIONS
from sts.alignment.aligner import Aligner
from sts.alignment.closed_classes import FUNCTION_WORDS, NUMBERS
from sts.alignment.grid import WordPair
from sts.alignment.matches import Match, find_matches
from sts.alignment.passages import Passages, is_long, match_passages
from sts.alignment.words import Word
from sts.models.shipped.model import FastScorer
from sts.results import HIGHEST, Factor, Reasons, WordLink

Span = tuple[int, int]
Texts = tuple[str, str]

_SMALLEST_EFFECT, _MOST_FACTORS = 0.005, 12


def _span(words: Sequence[Word]) -> Span:
    spans = [word.span for word in words if word.span]
    return spans[0][0], spans[-1][1]


def _typed(text: str, words: Sequence[Word]) -> str:
    return text[slice(*_span(words))]


def _link(match: Match, pair: WordPair, texts: Texts) -> WordLink:
    spans = (
        _span(pair[0][match.a.start : match.a.stop]),
        _span(pair[1][match.b.start : match.b.stop]),
    )
    a, b = (text[slice(*span)] for text, span in zip(texts, spans, strict=True))
    return WordLink(a, b, match.relation, match.weight, span_a=spans[0], span_b=spans[1])


def _joined(links: list[WordLink], texts: Texts) -> list[WordLink]:
    """Join the links of words that were typed as one, such as `num` or a rewritten multiword."""
    joined: list[WordLink] = []
    for link in links:
        last = joined[-1] if joined else None
        if last and last.span_a and last.span_b and link.span_a and link.span_b:
            span_a = min(last.span_a + link.span_a), max(last.span_a + link.span_a)
            span_b = min(last.span_b + link.span_b), max(last.span_b + link.span_b)
            if last.span_a == link.span_a or last.span_b == link.span_b:
                a, b = texts[0][slice(*span_a)], texts[1][slice(*span_b)]
                joined[-1] = last._replace(a=a, b=b, span_a=span_a, span_b=span_b)
                continue
        joined.append(link)
    return joined


def _with_evidence(link: WordLink, lemmas: Texts | None, aligner: Aligner) -> WordLink:
    """Add the votes and sources behind a relation, or behind an equivalence."""
    if link.relation == "same" and link.a != link.b:
        a, b = aligner.reader.read(link.a), aligner.reader.read(link.b)
        if aligner.equivalents.unified(a, b) == a and aligner.equivalents.unified(b, a) == b:
            return link
        link, lemmas = link._replace(relation="synonym"), (link.a, link.b)
    if lemmas and aligner.links is not None:
        for found in aligner.links.between(*lemmas, link.relation)[:1]:
            return link._replace(votes=found.votes, sources=found.sources)
    return link


def _links(matches: list[Match], pair: WordPair, texts: Texts, aligner: Aligner) -> list[WordLink]:
    links = [_link(match, pair, texts) for match in matches]
    lemmas = {link.span_a: match.lemmas for link, match in zip(links, matches, strict=True)}
    return [
        _with_evidence(link, lemmas.get(link.span_a), aligner) for link in _joined(links, texts)
    ]


def _unmatched(text: str, words: list[Word], spans: list[Span | None]) -> list[str]:
    covered = {place for span in spans if span for place in range(*span)}
    left = dict.fromkeys(word.span for word in words if word.span and word.span[0] not in covered)
    return [text[slice(*span)] for span in left]


def _difference(word: Word) -> str | None:
    if word.text in NEGATIONS:
        return "negation"
    if word.text in NUMBERS or word.text[-1].isdecimal():
        return "numbers"
    return None if word.text in FUNCTION_WORDS else "unmatched words"


def _what_ifs(
    matches: list[Match], pair: WordPair, texts: Texts
) -> Iterator[tuple[str, str, WordPair]]:
    """Yield each difference's name and words, and the pair as it would be without it."""
    a, b = pair
    matched = {n for match in matches for n in match.a}, {n for match in matches for n in match.b}
    for name in ("negation", "numbers", "unmatched words"):
        gone = [
            [n for n, word in enumerate(words) if n not in seen and _difference(word) == name]
            for words, seen in zip(pair, matched, strict=True)
        ]
        rest = [[w for n, w in enumerate(pair[side]) if n not in gone[side]] for side in (0, 1)]
        if any(gone) and all(rest):
            typed = [" ".join(_typed(texts[s], [pair[s][n]]) for n in gone[s]) for s in (0, 1)]
            yield name, " / ".join(filter(None, typed)), (rest[0], rest[1])
    for match in matches:
        if match.relation not in ("same", "lemma"):
            own, other = a[match.a.start : match.a.stop], b[match.b.start : match.b.stop]
            changed = a, b[: match.b.start] + own + b[match.b.stop :]
            if not is_long(changed):
                yield (
                    match.relation,
                    f"{_typed(texts[0], own)} / {_typed(texts[1], other)}",
                    changed,
                )
    if any(first.b.start > second.b.start for first, second in pairwise(matches)):
        moved = iter(dict.fromkeys(place for match in matches for place in match.b))
        reordered = [b[next(moved)] if n in matched[1] else word for n, word in enumerate(b)]
        yield "word order", "", (a, reordered)


def _factors(
    scorer: FastScorer, matches: list[Match], pair: WordPair, texts: Texts, aligner: Aligner
) -> list[Factor]:
    what_ifs = list(_what_ifs(matches, pair, texts))
    score, *others = scorer.judge([pair, *(changed for *_, changed in what_ifs)], aligner)[0]
    factors = [
        Factor(name, float(score - other), detail)
        for (name, detail, _), other in zip(what_ifs, others, strict=True)
    ]
    [unlinked] = scorer.judge([pair], aligner, links=False)[0]
    return [*factors, Factor("network", float(score - unlinked), "against no relations at all")]


def _passage_factors(
    scorer: FastScorer, passages: Passages, texts: Texts, aligner: Aligner
) -> list[Factor]:
    """The effects of all the passages add up to the distance from the highest score."""
    scores, shares = scorer.judge(passages.pairs, aligner)[0], passages.shares()
    factors = []
    for n, pair in enumerate(passages.pairs):
        side = int(n >= passages.of_a)
        effect = float(shares[n] * (scores[n] - HIGHEST))
        factors.append(Factor(f"passage of {'ab'[side]}", effect, _typed(texts[side], pair[side])))
    return factors


def explain(scorer: FastScorer, a: str, b: str) -> Reasons:
    aligner, texts = scorer.aligner(), (a, b)
    words = aligner.read(a, b, spans=True)
    if is_long(words):
        passages = match_passages(a, b, words, scorer.lexicon)
        links = [
            link
            for pair in passages.pairs[: passages.of_a]
            for link in _links(find_matches(pair, aligner), pair, texts, aligner)
        ]
        factors = _passage_factors(scorer, passages, texts, aligner)
    else:
        matches = find_matches(words, aligner)
        links = _links(matches, words, texts, aligner)
        factors = _factors(scorer, matches, words, texts, aligner)
    factors.sort(key=lambda factor: -abs(factor.effect))
    return Reasons(
        links,
        _unmatched(a, words[0], [link.span_a for link in links]),
        _unmatched(b, words[1], [link.span_b for link in links]),
        [factor for factor in factors[:_MOST_FACTORS] if abs(factor.effect) >= _SMALLEST_EFFECT],
    )

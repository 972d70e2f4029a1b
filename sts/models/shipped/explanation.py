"""Why a pair got its score. Each effect is measured, by scoring the pair without its cause."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from lkb.text.reader import PAUSE, QUESTION
from lkb.text.tokens import NEGATIONS
from lkb.text.values import is_numeral
from sts.alignment.aligner import Aligner
from sts.alignment.matches import Match, find_matches
from sts.alignment.passages import MOST_WORDS, length, match_passages
from sts.alignment.words import FUNCTION_WORDS, Word, WordPair
from sts.models.shipped.rules import combined
from sts.results import HIGHEST, Factor, Reasons, WordLink

if TYPE_CHECKING:
    from sts.models.shipped.model import FastScorer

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
        if aligner.equivalents.unified(a, b) == (a, b):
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
    left = dict.fromkeys(
        word.span
        for word in words
        if word.span and word.span[0] not in covered and word.text not in (PAUSE, QUESTION)
    )
    return [text[slice(*span)] for span in left]


def _difference(word: Word) -> str | None:
    if word.text in NEGATIONS:
        return "negation"
    if is_numeral(word.lemma):
        return "numbers"
    if word.text in (PAUSE, QUESTION):
        return "punctuation"
    return None if word.text in FUNCTION_WORDS else "unmatched words"


def _what_ifs(
    matches: list[Match], pair: WordPair, texts: Texts
) -> Iterator[tuple[str, str, WordPair]]:
    """Yield each difference's name and words, and the pair as it would be without it."""
    a, b = pair
    matched = {n for match in matches for n in match.a}, {n for match in matches for n in match.b}
    for name in ("negation", "numbers", "punctuation", "unmatched words"):
        gone = [
            [n for n, word in enumerate(words) if n not in seen and _difference(word) == name]
            for words, seen in zip(pair, matched, strict=True)
        ]
        rest = [[w for n, w in enumerate(pair[side]) if n not in gone[side]] for side in (0, 1)]
        if any(gone) and all(rest):
            typed = [
                " ".join(dict.fromkeys(_typed(texts[s], [pair[s][n]]) for n in gone[s]))
                for s in (0, 1)
            ]
            yield name, " / ".join(filter(None, typed)), (rest[0], rest[1])
    for match in matches:
        if match.relation not in ("same", "lemma"):
            own, other = a[match.a.start : match.a.stop], b[match.b.start : match.b.stop]
            changed = a, b[: match.b.start] + own + b[match.b.stop :]
            if length(changed) <= MOST_WORDS:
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
    scorer: "FastScorer", matches: list[Match], pair: WordPair, texts: Texts, aligner: Aligner
) -> list[Factor]:
    what_ifs = list(_what_ifs(matches, pair, texts))
    pairs = [pair, *(changed for *_, changed in what_ifs)]
    score, *others = scorer.compare(pairs, None, aligner).scores
    factors = [
        Factor(name, float(score - other), detail)
        for (name, detail, _), other in zip(what_ifs, others, strict=True)
    ]
    [unlinked] = scorer.compare(pairs[:1], None, aligner, links=False).scores
    return [*factors, Factor("network", float(score - unlinked), "against no relations at all")]


def _passage_factors(scorer: "FastScorer", texts: Texts, aligner: Aligner) -> list[Factor]:
    """The distance from the highest score is shared out among the passages, by their losses."""
    passages, answers = scorer.by_passages(*texts, aligner)
    losses = passages.shares() * (HIGHEST - answers.scores)
    effects = losses * (combined(passages, answers)[0] - HIGHEST) / max(losses.sum(), 1e-9)
    factors = []
    for n, (pair, effect) in enumerate(zip(passages.pairs, effects.tolist(), strict=True)):
        side = int(n >= passages.of_a)
        factors.append(Factor(f"passage of {'ab'[side]}", effect, _typed(texts[side], pair[side])))
    return factors


def explain(scorer: "FastScorer", a: str, b: str) -> Reasons:
    aligner, texts = scorer.aligner(), (a, b)
    words = aligner.read(a, b, spans=True)
    parts = [words]
    if length(words) > MOST_WORDS:
        passages = match_passages(a, b, words, scorer.lexicon)
        parts = passages.pairs[: passages.of_a]
    links = [
        link for pair in parts for link in _links(find_matches(pair, aligner), pair, texts, aligner)
    ]
    if length(short := scorer.shortened(words)) > MOST_WORDS:
        factors = _passage_factors(scorer, texts, aligner)
    else:
        factors = _factors(scorer, find_matches(short, aligner), short, texts, aligner)
    factors.sort(key=lambda factor: -abs(factor.effect))
    return Reasons(
        links,
        _unmatched(a, words[0], [link.span_a for link in links]),
        _unmatched(b, words[1], [link.span_b for link in links]),
        [factor for factor in factors[:_MOST_FACTORS] if abs(factor.effect) >= _SMALLEST_EFFECT],
    )

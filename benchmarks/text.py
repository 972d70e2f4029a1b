"""Running text: analysis beside spaCy's medium pipeline, and the rewriting that is built on it."""

from collections.abc import Iterator
from functools import partial

import lkb
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.texts import news_pairs

_TEXTS = "import sys; texts = open(sys.argv[1], encoding='utf-8').read().splitlines()\n"
_OURS = _TEXTS + "import lkb\nfor tokens in lkb.open().analyse_many(texts): pass"
_PEER = _TEXTS + "import spacy\nfor doc in spacy.load('pt_core_news_md').pipe(texts): pass"


def run(context: Context) -> Iterator[Result]:
    import spacy

    texts = [text for pair in news_pairs(context.data) for text in pair]
    file = context.scratch / "texts.txt"
    for size in (len(texts) // 10, len(texts)):
        file.write_text("\n".join(texts[:size]), encoding="utf-8")
        ours, peer = (python_process(["-c", code, file]) for code in (_OURS, _PEER))
        yield Result("analyse, whole process", "python", size, *ours, "spaCy", peer.seconds, 10)

    kb, nlp, some = lkb.open(), spacy.load("pt_core_news_md"), texts[:1000]
    longest = [max(kb.analyse(text), key=lambda token: len(token.text)).text for text in some]
    for work, ours_, peer_ in (
        ("in a batch", lambda: list(kb.analyse_many(some)), lambda: list(nlp.pipe(some))),
        ("one at a time", lambda: list(map(kb.analyse, some)), lambda: list(map(nlp, some))),
    ):
        name = f"analyse {work}, forms seen before"
        yield Result(name, "python", len(some), timed(ours_), None, "spaCy", timed(peer_), 10)
    for name, answers in {
        "senses in context": (kb.senses(w, context=t) for t, w in zip(some, longest, strict=True)),
        "substitutes": map(kb.substitutes, some, longest),
        "convert": (kb.convert(text, "pt-BR") for text in some),
    }.items():
        yield Result(name, "python", len(some), timed(partial(list, answers)))

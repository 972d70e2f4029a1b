"""Lemmas of running text and of distinct forms, from a cold start, beside simplemma."""

from collections.abc import Iterator

from benchmarks.harness import Context, Result, python_process
from benchmarks.texts import distinct_forms, news_pairs
from lkb.text.tokens import words

_FORMS = "import sys; forms = open(sys.argv[1], encoding='utf-8').read().split()\n"
_OURS = _FORMS + "import lkb; kb = lkb.open()\nfor form in forms: kb.lemmas(form)"
_PEER = _FORMS + "import simplemma\nfor form in forms: simplemma.lemmatize(form, lang='pt')"


def run(context: Context) -> Iterator[Result]:
    file = context.scratch / "forms.txt"
    news = [word for pair in news_pairs(context.data) for text in pair for word in words(text)]
    for kind, forms in {"news": news, "distinct forms": distinct_forms(context.data)}.items():
        for size in (len(forms) // 10, len(forms)):
            file.write_text("\n".join(forms[:size]), encoding="utf-8")
            ours, peer = (python_process(["-c", code, file], 3) for code in (_OURS, _PEER))
            work = f"lemmas of {kind}, whole process"
            yield Result(work, "python", size, *ours, "simplemma", peer.seconds, 2)

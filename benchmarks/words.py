"""Lemmas of forms that have not been seen before, from a cold start, beside simplemma."""

from collections.abc import Iterator
from importlib.util import find_spec

from wordfreq import top_n_list

from benchmarks.harness import Context, Result, python_process

_FORMS = "import sys; forms = open(sys.argv[1], encoding='utf-8').read().split()\n"
_OURS = _FORMS + "import lkb; kb = lkb.open()\nfor form in forms: kb.entries(form)"
_PEER = _FORMS + "import simplemma\nfor form in forms: simplemma.lemmatize(form, lang='pt')"


def run(context: Context) -> Iterator[Result]:
    has_peer = find_spec("simplemma") is not None
    for size in (3_000, 30_000):
        forms = context.scratch / "forms.txt"
        forms.write_text("\n".join(top_n_list("pt", size)), encoding="utf-8")
        ours = python_process(["-c", _OURS, forms], repeats=2)
        yield Result(
            "lemmas of distinct forms, whole process",
            "python",
            size,
            ours.seconds,
            ours.megabytes,
            peer="simplemma" if has_peer else "",
            peer_seconds=python_process(["-c", _PEER, forms], 2).seconds if has_peer else None,
        )

"""The first call after an install, when Numba has compiled nothing yet, beside the second."""

import os
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.harness import Context, Result, python_process

_OPEN = "import lkb; kb = lkb.open(); "
_SENTENCES = ("O governo aprovou a proposta.", "A proposta foi aprovada.")


def run(context: Context) -> Iterator[Result]:
    build = ["--offline", "--sources-dir", context.data / "sources", "--db", context.scratch / "db"]
    calls = {
        "lkb build": ["-m", "lkb", "build", *build],
        "lkb related": ["-m", "lkb", "related", "carros"],
        "lkb distance": ["-m", "lkb", "distance", "cão", "gato"],
        "lkb path": ["-m", "lkb", "path", "cão", "gato"],
        "lkb similarity": ["-m", "lkb", "similarity", "cão", "gato"],
        "sts score": ["-m", "sts", "score", *_SENTENCES],
        "sts score --model fast": ["-m", "sts", "score", "--model", "fast", *_SENTENCES],
        "kb.distance": ["-c", _OPEN + "kb.distance('cão', 'gato')"],
        "kb.distances": ["-c", _OPEN + "kb.distances([('cão', 'gato')])"],
        "Index.search": ["-c", "import sts; sts.Index(['um gato'], rerank=None).search('gatos')"],
        "kb.path": ["-c", _OPEN + "kb.path('cão', 'gato')"],
    }
    for number, (name, arguments) in enumerate(calls.items()):
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(context.scratch / str(number))):
            first, second = python_process(arguments), python_process(arguments)
        interface = "cli" if arguments[0] == "-m" else "python"
        yield Result(f"{name}, first call", interface, 1, *first, "second call", second.seconds)

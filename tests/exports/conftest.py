import pytest

import lkb

AWKWARD_WORDS = [
    'r&d <"x">',
    "=soma(a1)",
    "c++",
    "50%",
    "a,b => c\\",
    "-ão",
    "d'água",
    "日本",
    "null",
]


@pytest.fixture
def edited_kb(own_db):
    """The small network with a block, an addition, and words that need escapes in each format."""
    kb = lkb.open(own_db)
    kb.block("carro", "synonym", "viatura")
    kb.add("carro", "synonym", "bólide novo")
    for word in AWKWARD_WORDS:
        kb.add(word, "hypernym", "banco")
    return kb

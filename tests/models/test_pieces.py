"""Splitting words into the encoder's pieces, beside the tokenizers library."""

import json

from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers.models import Unigram

from sts.alignment.lexicon import MODELS
from sts.models.shipped.pieces import MOST_PIECES, UNKNOWN, WORD_START, Splitter

VOCABULARY = json.loads((MODELS / "accurate" / "pieces.json").read_bytes()) | {"names": []}
OURS = Splitter(VOCABULARY)
THEIRS = Unigram([tuple(piece) for piece in VOCABULARY["pieces"]], UNKNOWN, False)


@given(st.text("aeiosrtnmçãõ01,-€😀日本", min_size=1, max_size=30))
@example("desproporcionalmente")
def test_the_pieces_are_the_library_s(word):
    wanted = [token.id for token in THEIRS.tokenize(WORD_START + word)]
    assert OURS.split(word) == wanted[:MOST_PIECES]

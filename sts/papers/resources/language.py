"""spaCy's Portuguese model, loaded once."""

from functools import cache
from typing import Any

from lkb.errors import ModelError
from sts.systems import import_extra

SPACY_MODEL = "pt_core_news_md"


@cache
def spacy_model() -> Any:
    spacy = import_extra("spacy", "papers")
    try:
        return spacy.load(SPACY_MODEL)
    except OSError as error:
        raise ModelError(
            f"spaCy's Portuguese model is missing; run: python -m spacy download {SPACY_MODEL}"
        ) from error

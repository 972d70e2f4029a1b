"""spaCy's Portuguese model, loaded once."""

from functools import cache
from typing import Any

from lkb.errors import ModelError
from lkb.extras import import_extra

SPACY_MODEL = "pt_core_news_md"


def spacy_model() -> Any:
    return _loaded(SPACY_MODEL)


@cache
def _loaded(name: str) -> Any:
    spacy = import_extra("spacy", "papers")
    try:
        return spacy.load(name)
    except OSError as error:
        raise ModelError(
            f"spaCy's Portuguese model is missing; run: python -m spacy download {name}"
        ) from error

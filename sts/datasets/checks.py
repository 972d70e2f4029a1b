"""The checks that every text passes before it is scored."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from lkb.errors import InputError, LimitError
from lkb.text.markup import without_markup

Pair = tuple[str, str]

MAX_CHARACTERS = 50_000

_SURROGATE = re.compile(r"[\ud800-\udfff]")
# Text pasted from the web or a PDF brings soft hyphens, zero-width marks and no-break spaces.
_INVISIBLE = re.compile(r"[\x00\xad\u200b\u200e\u200f\u2060\ufeff]")
_ODD_SPACE = re.compile(r"[^\S \n]")


def checked_text(text: object, name: str = "the text", limit: int = MAX_CHARACTERS) -> str:
    """Return `text` in NFC, with plain spaces and no HTML. Errors call it `name`."""
    if not isinstance(text, str):
        missing = text is None or (isinstance(text, float) and text != text)
        fault = "is missing" if missing else f"must be a string, not {type(text).__name__}"
        raise InputError(f"{name} {fault}")
    if len(text) > limit:
        raise LimitError(
            f"{name} has {len(text):,} characters, and the limit is {limit:,}; "
            "split it into sentences or paragraphs"
        )
    text = without_markup(text)
    if not text.isprintable():
        if _SURROGATE.search(text):
            raise InputError(f"{name} is not valid Unicode; check its encoding")
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    return unicodedata.normalize("NFC", text)


def checked_pair(a: object, b: object, limit: int = MAX_CHARACTERS) -> Pair:
    return checked_text(a, "the first text", limit), checked_text(b, "the second text", limit)


def checked_pairs(pairs: Iterable[Any], limit: int = MAX_CHARACTERS) -> list[Pair]:
    """Return any iterable of two texts, such as a two-column array or DataFrame, as a list."""
    if hasattr(pairs, "itertuples"):
        pairs = pairs.itertuples(index=False, name=None)
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError("give a list of pairs, as in [(a, b), (c, d)]")
    checked = []
    for index, pair in enumerate(pairs):
        try:
            # A string of two letters, or a dict of two keys, would unpack.
            a, b = pair if type(pair) is tuple or not isinstance(pair, str | Mapping) else ()
        except (TypeError, ValueError):
            raise InputError(f"pairs[{index}] is not two texts; give [(a, b), (c, d)]") from None
        try:
            checked.append(checked_pair(a, b, limit))
        except InputError as error:
            raise type(error)(f"pairs[{index}]: {error}") from None
    return checked

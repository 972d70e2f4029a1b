"""The one form in which words are stored and looked up."""

import re
import unicodedata

SEPARATOR = re.compile("([ -])")
"""Splits a compound or a multiword into its words, at even places, and what joins them."""

_TYPOGRAPHY = str.maketrans(
    {"_": " "}
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    # The soft hyphen, zero-width marks and the BOM come along unseen in pasted text.
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)
_COMBINING_MARKS = re.compile("[\u0300-\u036f]")


def normalise(text: str) -> str:
    """Return `text` in lower case and NFC, with plain punctuation and single spaces."""
    if not text.isalpha():
        text = " ".join(text.translate(_TYPOGRAPHY).split())
    return unicodedata.normalize("NFC", text.lower())


def unaccented(text: str) -> str:
    """Return `text` without accents, tildes and cedillas."""
    if text.isascii():
        return text
    return _COMBINING_MARKS.sub("", unicodedata.normalize("NFD", text))


def lacks_only_accents(typed: str, word: str) -> bool:
    """Return whether `word` has every accent that `typed` has: true of avo and avó, not of avô."""
    return all(letter in word for letter in typed if not letter.isascii())


def in_case_of(model: str, text: str) -> str:
    """Return lower-case `text` in capitals, or with a first capital, if `model` is written so."""
    if not model[:1].isupper():
        return text
    return text.upper() if model.isupper() and len(model) > 1 else text[:1].upper() + text[1:]

"""Parts of speech. Arrays hold them as bits, so that one value can stand for several."""

from lkb.errors import InputError

UNKNOWN, NOUN, VERB, ADJECTIVE, ADVERB = 0, 1, 2, 4, 8
NAMES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adjective", ADVERB: "adverb"}

_ALIASES = {
    alias: bit
    for bit, aliases in {
        NOUN: "noun n nome substantivo propn",
        VERB: "verb v verbo aux",
        ADJECTIVE: "adjective a s adj adjetivo adjectivo",
        ADVERB: "adverb r adv advérbio adverbio",
    }.items()
    for alias in aliases.split()
}


def parse_pos(name: str | None) -> int:
    """Return the bit for an English, Portuguese, WordNet or UD name, and UNKNOWN for None."""
    if name is None:
        return UNKNOWN
    try:
        return _ALIASES[name.strip().lower()]
    except (KeyError, AttributeError):
        choices = ", ".join(NAMES.values())
        raise InputError(f"unknown part of speech {name!r}; use one of: {choices}") from None

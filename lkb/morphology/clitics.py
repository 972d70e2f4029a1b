"""Pronouns joined to a verb by hyphens: vê-la, deu-se-lhe, fá-lo-ia."""

import re
from collections.abc import Sequence

from lkb.morphology.lists import word_set

_DROP_A_LETTER = frozenset({"lo", "la", "los", "las"})
_CLITICS = _DROP_A_LETTER | word_set(
    "me te se lhe lhes nos vos o a os as no na nas mo ma mos mas to ta tos tas lho lha lhos lhas de"
)
_FUTURE_ENDINGS = word_set("ei ás á emos eis ão ia ias íamos íeis iam as a ao iamos")
_PLAIN = str.maketrans("áêíô", "aeio")
_ENDED_IN_Z = ("fá", "fê", "fi", "di", "trá", "du")
_FUTURE = re.compile("(?<=r)(?:ei|ás|á|emos|eis|ão|ias?|íamos|íeis|iam)$")
_OBJECTS = word_set("o a os as")

REFLEXIVE: dict[tuple[str | None, str | None], str] = {
    ("Sing", "1"): "me",
    ("Sing", "2"): "te",
    ("Plur", "1"): "nos",
    ("Plur", "2"): "vos",
}
"""The reflexive pronoun of each number and person, where it is not se."""


def pronouns_of(text: str) -> list[str]:
    """Return the pronouns of a verb that has some, in their plain forms: o for the lo of vê-lo."""
    pronouns = text.split("-")[1:]
    if len(pronouns) > 1 and pronouns[-1] in _FUTURE_ENDINGS:
        pronouns.pop()
    return [w[1:] if w in _DROP_A_LETTER or w in ("no", "na", "nas") else w for w in pronouns]


def attach(verb: str, pronouns: Sequence[str], splits: bool = False) -> str:
    """Return a verb with pronouns after it, or inside it if it `splits`, as futures do."""
    ending = found[0] if splits and pronouns and (found := _FUTURE.search(verb)) else ""
    text = verb.removesuffix(ending)
    for pronoun in pronouns:
        if pronoun in _OBJECTS and text[-1] in "rsz":
            stem, pronoun = text[:-1], "l" + pronoun
            if text[-1] != "s" or text in ("pôs", "quis"):
                hiatus = re.search("(?:a|[^gq]u)i$", stem)
                accent = {"a": "á", "e": "ê", "o": "ô", "i": "í" if hiatus else "i"}
                stem = stem[:-1] + accent.get(stem[-1], stem[-1])
            text = stem[:-1] + "m" if stem[-1] == "n" else stem
        elif pronoun in _OBJECTS and text.endswith(("m", "ão", "õe")):
            pronoun = "n" + pronoun
        elif pronoun == "nos" and text.endswith("mos"):
            text = text[:-1]
        text += "-" + pronoun
    return f"{text}-{ending}" if ending else text


def bare_verbs(text: str) -> list[str]:
    """Return the verb forms that `text` may hold, without pronouns; none if it has no pronoun."""
    verb, *pronouns = text.split("-")
    # -a and -as are pronouns, unless one comes before them: far-se-a is far-se-á without accents.
    ending = pronouns.pop() if len(pronouns) > 1 and pronouns[-1] in _FUTURE_ENDINGS else ""
    if not verb or not pronouns or not _CLITICS.issuperset(pronouns):
        return []
    if pronouns[0] in _DROP_A_LETTER:
        stem = verb[:-1] + verb[-1].translate(_PLAIN)
        if ending:
            return [stem + "r" + ending]
        if verb == "pô":
            return ["pôr"]
        if verb.endswith(_ENDED_IN_Z):
            return [stem + "z", stem + "r"]
        # An accent, or an i, marks the infinitive; the other forms have lost an s.
        return [stem + "r"] if stem != verb else [verb + "r", verb + "s"]
    if pronouns[0] == "nos" and verb.endswith("mo"):
        return [verb + "s"]
    return [verb + ending]

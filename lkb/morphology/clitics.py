"""Pronouns joined to a verb by hyphens: vê-la, deu-se-lhe, fá-lo-ia."""

from lkb.morphology.lists import word_set

_DROP_A_LETTER = frozenset({"lo", "la", "los", "las"})
_CLITICS = _DROP_A_LETTER | word_set(
    "me te se lhe lhes nos vos o a os as no na nas mo ma mos mas to ta tos tas lho lha lhos lhas de"
)
_FUTURE_ENDINGS = word_set("ei ás á emos eis ão ia ias íamos íeis iam as a ao iamos")
_PLAIN = str.maketrans("áêíô", "aeio")
_ENDED_IN_Z = ("fá", "fê", "fi", "di", "trá", "du")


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

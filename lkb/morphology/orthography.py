"""Today's spelling of a word in each variety, by the rules of the 1990 agreement.

These rules need no lexicon and never turn one word into another.
"""

import re
from collections import defaultdict
from functools import cache

from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import SEPARATOR, unaccented

_CLUSTER = re.compile("[cp][tçc]|b[td]|mn")
_NASAL = re.compile("[éêóô](?=[mn][aeiou])")
_ABOLISHED_ACCENT = re.compile(
    # The next-to-last syllable is stressed by default before these endings: idéia, vôo, pêra.
    "[áéêóô](?!(?<=é)[eo]s?$)(?=[iu]?[b-df-hj-np-tvxzç]*(?:[aeo]s?|[ae]m)$)"
    "|[êôó](?=[rz]$)"  # côr
    "|ü(?<=[gq]ü)"
    "|ú(?<=[aeo]iú)(?=[^aeiou]+[aeo]s?$)"  # feiúra
    "|[àèìòù](?!(?:qu[ei]l.*|s|.es?|)$)"  # sòmente, but not àquele or ampère
)
_OLD_DIPHTHONG = re.compile("(?:éa|éo(?<![gnl]éo))(?=s?$)")  # idéa, chapéo
_KEEPS_ITS_ACCENT = frozenset({"pôr", "pôde", "fôrma", "fôrmas", "dêmos"})
_CIRCUMFLEX_IN_BOTH = ("fême", "sêmea", "sêmola", "estômag", "cômoro", "têmis")
_ACUTE = str.maketrans("êô", "éó")
_CIRCUMFLEX = str.maketrans("éó", "êô")

_PREFIXES = word_set(
    "aero agro ante anti arqui auto bi bio co contra eletro entre extra geo hidro hiper infra "
    "inter intra macro maxi mega micro mini mono multi neo neuro pluri poli proto pseudo psico "
    "retro semi sobre sub super supra tele termo tri ultra"
)
_DOUBLED_VOWEL = re.compile("^(?:anti|arqui|semi|multi|mini)(?=i)|^(?:contra|infra|ultra)(?=a)")

MAY_CHANGE = re.compile(
    "|".join(p.pattern for p in (_CLUSTER, _NASAL, _ABOLISHED_ACCENT, _DOUBLED_VOWEL))
)
"""Finds every simple word that `respell` changes by rule."""


def respell(text: str) -> tuple[str, str]:
    """Return today's pt-PT and pt-BR spellings of a normalised word or multiword."""
    if known := listed_spellings().get(text):
        return known
    if text.isalpha():
        return _respell_simple(text)
    parts = [_respell_simple(part) for part in SEPARATOR.split(text)]
    european, brazilian = (_join_prefix("".join(variety)) for variety in zip(*parts, strict=True))
    return listed_spellings().get(brazilian, (european, brazilian))


def has_prefix(text: str) -> bool:
    """Return whether the agreement's rules for hyphens after prefixes may change `text`."""
    return text.partition("-")[0] in _PREFIXES


@cache
def listed_spellings() -> dict[str, tuple[str, str]]:
    return {spelling: (row[0], row[1]) for row in rows("spellings.tsv") for spelling in row}


def _respell_simple(word: str) -> tuple[str, str]:
    if not word.isascii() and word not in _KEEPS_ITS_ACCENT and not word.endswith("ámos"):
        if "é" in word:
            word = _OLD_DIPHTHONG.sub(lambda old: "eia" if old[0] == "éa" else "éu", word)
        word = _ABOLISHED_ACCENT.sub(lambda accent: unaccented(accent[0]), word)
    if known := listed_spellings().get(word):
        return known
    if prefix := _DOUBLED_VOWEL.match(word):
        word = f"{prefix[0]}-{word[prefix.end() :]}"
    european, brazilian = _drop_consonants(word) if _CLUSTER.search(word) else (word, word)
    if _NASAL.search(word) and not word.startswith(_CIRCUMFLEX_IN_BOTH):
        european = _NASAL.sub(lambda vowel: vowel[0].translate(_ACUTE), european)
        brazilian = _NASAL.sub(lambda vowel: vowel[0].translate(_CIRCUMFLEX), brazilian)
    return european, brazilian


def _drop_consonants(word: str) -> tuple[str, str]:
    marked = f"^{word}$"
    letters = {"pt-PT": list(marked), "pt-BR": list(marked)}
    for cluster in _CLUSTER.finditer(marked):
        at = cluster.start()
        for before, part, written_by in _consonants().get(cluster[0], ()):
            if part in marked and before <= at and marked.startswith(part, at - before):
                for variety, spelled in letters.items():
                    if written_by not in (variety, "both"):
                        spelled[at] = ""
                        if marked[at - 1 : at + 1] == "mp":  # sumptuoso, suntuoso
                            spelled[at - 1] = "n"
                break
    return "".join(letters["pt-PT"][1:-1]), "".join(letters["pt-BR"][1:-1])


@cache
def _consonants() -> dict[str, list[tuple[int, str, str]]]:
    """Return, for each cluster: letters before it, a part of a word, who writes the consonant."""
    by_cluster = defaultdict(list)
    for written_by, parts in rows("consonants.tsv"):
        for part in parts.split():
            at = next(index for index, letter in enumerate(part) if letter.isupper())
            by_cluster[part[at : at + 2].lower()].append((at, part.lower(), written_by))
    return by_cluster


def _join_prefix(text: str) -> str:
    prefix, _, rest = text.partition("-")
    # Entre-os-Rios and sobre-a-mesa begin with a preposition; auto-da-fé with a noun.
    if prefix not in _PREFIXES or len(rest.partition("-")[0]) < 3 or not rest[0].isalpha():
        return text
    first = unaccented(rest[0])
    if prefix == "co":
        return prefix + first + rest if first in "rs" else prefix + rest.removeprefix("h")
    if first in ("h", prefix[-1]) or (prefix, first) == ("sub", "r"):
        return text
    return prefix + first + rest if first in "rs" and prefix[-1] in "aeio" else prefix + rest

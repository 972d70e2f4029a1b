"""Spellings from before the reforms of 1911 and 1943: pharmácia, acceitar, sciência.

The same letters are right in loanwords and names (pizza, byte, Botticelli), so each change needs
evidence, unlike those in lkb.morphology.orthography.
"""

import re
from collections.abc import Container

from lkb.morphology.frequency import Zipf
from lkb.morphology.lists import listed, word_pairs
from lkb.morphology.orthography import respell

# Old letters, and what stands for them today.
_CERTAIN = {
    "ph": "f",
    "th": "t",
    "rh": "r",
    "y": "i",
    "ý": "í",
    "m(?=ph|f)": "n",
    "ch(?=[rlnmt])": "c",
    "^sc(?=[eéêiíy])": "c",
    "(?<=[aeiouáéíóúy])h(?=[aeiouáéêíóôúy])": "",
    "(?<=circu)m(?=[cdflqstv])": "n",
    **{letter * 2: letter for letter in "bdfglmnpt"},
    "cc(?![eéêií])": "c",
}
# These are also right in many of today's words (chave, amnésia, digno), so they change only
# where that gives a far better attested word, in a word that looks old or by a learned root.
_DOUBTFUL = {
    "ch(?=[aáâoóôuú])": "c",
    "ch(?=[eéêiíy])": "qu",
    "cc": "c",
    "mn": "n",
    "mpt": "nt",
    "gm": "m",
    "gn": "n",
    "(?<=i)nh": "n",
    "(?<=^des)h|(?<=ex)h": "",
    "(?<=[aeiou])s(?=a[rdçnv])": "z",
}
_OLD_ROOTS = re.compile(
    "[aá]rch[iíeéê]|narch|riarch|ch[iy]m[ií]c|ch[ií]mi[ac]|chiro|mech[aâ]n|m[aá]chin|schol|sch[eé]m|"
    "orch[eií]|brachi|bronch|trache|stomach|chol[eé]|ch[oó]reo|chao[st]|ch[aá]ra[ct]|épocha|"
    "cc[eéêií]|sympt|damn|demna|somn|lumn|lemn|tomn|augm|sign[aá]|^inh[aáeiuo]..|^desh|^exh|"
    "(?:[aeií]l|[aio]n|[ao]r|[ae]t)isa(?:r|d|ç)"
)
_OLD_LETTERS = re.compile("|".join(f"({old})" for old in _CERTAIN))
_ANY_DOUBT = re.compile("|".join(_DOUBTFUL))
_NEW_LETTERS = list(_CERTAIN.values())
_PORTUGUESE_SHAPE = re.compile(
    "(?!.*(?:[kw]|sh|ee|oo[dklnt]|ae$|ck|zz|[aeo]y[^aeiou]|[^aeioul]les?$|tter$|y[aeo]r$))"
    ".{2,}(?:[aeoáéêóã]s?|ão|[aeio][rl]|[eio]z|[ei]m)(?<!ll)"
)
# Marks that Latin names of species, and words made from people's names, do not have.
_NO_NAME = re.compile("[áâãçéêíóôõúý]|(?:(?<!ian)os?|[aei]r|al|or|mente|dade|phia|logia)$")
# From here up, a word is in living use, whatever it looks like.
_IN_USE = 2.4
_COMMON = 3.5
_FAR_COMMONER = 1.5

_OLD_ENDINGS = word_pairs(
    "aes:ais ue:ui ues:uis óe:ói oe:ói óes:óis oes:óis ae:ai an:ã ans:ãs ez:ês"
)
_OLD_WORDS = dict(
    word_pairs(
        "á:à ás:às elle:ele ella:ela elles:eles ellas:elas nelle:nele nella:nela "
        "annos:anos bella:bela deante:diante adeante:adiante quási:quase lan:lã"
    )
)
_NO_STRESS_MARKS = str.maketrans("áéíóúêô", "aeioueo")

LOOKS_OLD = re.compile(r"[ptr]h|[yý]|ch|([bcdfglmnpt])\1|^sc|mn|g[mn]|[aeiousx]h|^inh|isa[rdç]|cum")
"""A quick first test, which finds every word that `reformed` may change."""


def looks_portuguese(word: str) -> bool:
    return _PORTUGUESE_SHAPE.fullmatch(word) is not None and word not in listed("distinct.txt")


def simplified(word: str) -> str:
    """Return `word` with the letters that no native word has today replaced."""
    word = word.replace("rrh", "rr").replace("phth", "ft")
    return _OLD_LETTERS.sub(lambda old: _NEW_LETTERS[(old.lastindex or 0) - 1], word)


def reformed(word: str, zipf: Zipf, known: Container[str] = ()) -> str:
    """Return a simple word without its pre-reform letters, or as it is if it may be right."""
    simple = simplified(word)
    if simple == word and not _OLD_ROOTS.search(word):
        return word
    frequency = zipf(word)
    if not looks_portuguese(word):
        return word
    if (frequency >= _IN_USE and len(word) < 7) or (frequency and len(word) < 6):
        return word
    guesses = [simple]
    if _ANY_DOUBT.search(simple):
        for old, new in _DOUBTFUL.items():
            if re.search(old, simple):
                guesses += [re.sub(old, new, guess) for guess in guesses]
    elif not frequency and (simple in known or _NO_NAME.search(word)):
        return simple

    def evidence(guess: str) -> tuple[float, bool]:
        spellings = guess, *respell(guess)
        return max(map(zipf, spellings)), any(spelling in known for spelling in spellings)

    (in_text, in_sources), _, best = max(
        (evidence(guess), -place, guess) for place, guess in enumerate(guesses)
    )
    if frequency:
        return best if in_text >= frequency + (1 if frequency >= _IN_USE else 0.3) else word
    return best if in_text or in_sources or _NO_NAME.search(word) else word


def modernise(text: str, zipf: Zipf) -> str:
    """Return running text from an old dictionary in today's pt-PT spelling."""

    def today(match: re.Match[str]) -> str:
        word = match[0].lower()
        new = respell(reformed(word, zipf) if LOOKS_OLD.search(word) else word)[0]
        new = _OLD_WORDS.get(new) or _commoner(new, zipf)
        return match[0] if new == word else new if match[0].islower() else new.capitalize()

    return re.sub(r"[^\W\d_]+", today, text)


def _commoner(word: str, zipf: Zipf) -> str:
    """Return `word` with today's ending and accents, where text shows those to be the rule."""
    if (frequency := zipf(word)) >= _COMMON:
        return word
    guesses = [word.removesuffix(old) + new for old, new in _OLD_ENDINGS if word.endswith(old)]
    guesses.append(word.translate(_NO_STRESS_MARKS))
    best = max(guesses, key=zipf)
    return best if zipf(best) >= max(frequency + _FAR_COMMONER, _IN_USE) else word

"""Words as the weights of model format 1 know them, so that adapted models keep their scores.

They were trained with no shorthand, values or punctuation, and with their own classes of word.
"""

import re

from lkb.morphology.normal_form import normalise, unaccented
from lkb.text.reader import gerunds, rewrite
from lkb.text.tokens import NEGATIONS, Token
from sts.alignment.words import FIRST_FORM, LISTED, NEGATION, NUMBER, Entry, WordReader, key

_PUNCTUATION = r""".,;:!?¡¿'"“”„«»‹›()\[\]{}/\\|*…·•—―\-\u2010-\u2013\u2018\u2019´`"""
_TOKEN = re.compile(rf"(?:(?<!\S)-)?\d+(?:[.,:]\d+)*|(?:[^\W\d_]\xad?)+|[^\w\s{_PUNCTUATION}]")
_THOUSANDS = re.compile(r"\.(?=\d{3}(?:\D|$))")
_COMMON_FORMS, _ENDINGS = 250, 128

_FUNCTION_WORDS = frozenset(
    """
    o a os as um uma uns umas ao à aos às do da dos das no na nos nas pelo pela pelos pelas
    de em com por para sem sob sobre entre até desde e ou mas nem que se como quando não
    eu tu ele ela nós eles elas você vocês me te lhe lhes lo la los las dele dela deles delas
    meu minha meus minhas seu sua seus suas este esta estes estas isto esse essa esses essas isso
    é são era eram foi foram ser sido sendo será está estão estava estavam estar tem têm há
    """.split()  # noqa: SIM905
)

_CONTRACTIONS = {
    **{f"n{article}": ("em", article) for article in ("um", "uma", "uns", "umas")},
    **{f"d{article}": ("de", article) for article in ("um", "uma", "uns", "umas")},
    "pra": ("para",),
}

_NUMBER_WORDS = """
    zero=0 dois=2 duas=2 três=3 quatro=4 cinco=5 seis=6 sete=7 oito=8 nove=9 dez=10 onze=11 doze=12
    treze=13 catorze=14 quatorze=14 quinze=15 dezasseis=16 dezesseis=16 dezassete=17 dezessete=17
    dezoito=18 dezanove=19 dezenove=19 vinte=20 trinta=30 quarenta=40 cinquenta=50 sessenta=60
    setenta=70 oitenta=80 noventa=90 cem=100 duzentos=200 duzentas=200 trezentos=300 trezentas=300
    quatrocentos=400 quinhentos=500 quinhentas=500 seiscentos=600 setecentos=700 oitocentos=800
    novecentos=900 mil=1000 milhão=1000000 milhões=1000000
"""
_NUMBERS = dict(entry.split("=") for entry in _NUMBER_WORDS.split())


class Format1Reader(WordReader):
    function_words = _FUNCTION_WORDS
    is_format_1 = True

    def forms(self, text: str) -> list[str]:
        return [token.text for token in self.tokens(text)]

    def tokens(self, text: str) -> list[Token]:
        words, spans = [], []
        for match in _TOKEN.finditer(text):
            form = normalise(match[0]) or match[0]
            for part in _CONTRACTIONS.get(form, (form,)):
                words.append(self.lexicon.usual_spelling(part))
                spans.append(match.span())
        rewrite(words, spans, gerunds(words))
        return [Token(word, *span) for word, span in zip(words, spans, strict=True)]

    def entry(self, form: str) -> Entry:
        if (index := self.lexicon.index.get(form)) is not None:
            entry = self._listed(index)
        elif form[-1].isdecimal():
            number = _THOUSANDS.sub("", form).replace(".", ",")
            entry = Entry(number, number, number, NUMBER, centizipf=400)
        else:
            entry = self._unlisted(form)
        if entry.text in _NUMBERS:
            return entry._replace(kind=NUMBER, lemma=_NUMBERS[entry.text], other_lemma=entry.text)
        return entry

    def _traits(self, entry: Entry) -> tuple[int, int]:
        ending = 0 if entry.kind == NUMBER else key(unaccented(entry.text)[-2:]) % _ENDINGS
        if 0 <= (rank := entry.kind - FIRST_FORM) < _COMMON_FORMS:
            return rank + 1, ending
        kind = NEGATION if entry.text in NEGATIONS else LISTED if rank >= 0 else entry.kind
        return _COMMON_FORMS + kind, ending

"""Extracts relations from the definitions of Dicionário Aberto, by patterns in its own spelling.

Precision comes before recall: a word that a pattern finds counts only if the dictionary also has
it as a headword with the expected part of speech.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.relations import BY_NAME, HYPERNYM, SYNONYM

Found = tuple[int, str, int]
"""A relation as seen from the headword, the other word, and its part of speech."""


class _Rule(NamedTuple):
    """A pattern for the start of a clause, in which WORD marks the word that it finds."""

    pattern: str
    relation: str
    pos: int


_OF = "d(?:e|[ao]s?|e uma?) "
_OF_ONE_WHO_IS = "d(?:e|[ao]|aquill?o|aquell?e)(?: ou d[a-z]+)?(?: quem? (?:é|está))? "
_END = r"(?=$|,| ou )"
# Of the rules for a headword's part of speech, the first that matches is used.
_RULES = {
    NOUN: (
        _Rule(r"(?:ac[tç]\w+ ou )?eff?eito de WORD", "caused-by", VERB),
        _Rule(r"ac(?:to|ção)(?: ou \w+)? de WORD" + _END, "nominalisation-of", VERB),
        _Rule(rf"qualidade(?: ou \w+)? {_OF_ONE_WHO_IS}WORD{_END}", "quality-of", ADJECTIVE),
        _Rule(rf"estado(?: ou \w+)? {_OF_ONE_WHO_IS}WORD{_END}", "state-of", ADJECTIVE),
        _Rule("(?:espécie|variedade|casta|gênero) de WORD", "hypernym", NOUN),
        _Rule(
            "(?:conjunc?to|grupo|reunião|coll?ecção|bando|multidão) d(?:e|[ao]s) WORD" + _END,
            "has-member",
            NOUN,
        ),
        _Rule(f"membro {_OF}WORD{_END}", "member-of", NOUN),
        _Rule(f"(?:a )?parte(?: \\w+(?:ior|al))? {_OF}WORD{_END}", "part-of", NOUN),
        _Rule(
            "(?:instrumento|app?arelho|utensílio|m[aá]china|ferramenta),? para WORD",
            "has-purpose",
            VERB,
        ),
    ),
    ADJECTIVE: (
        _Rule(r"relativo(?: ou \w+)? (?:a|aos?|ás?) WORD" + _END, "refers-to", NOUN),
        _Rule("(?:que )?não (?:é |está )?WORD$", "antonym", ADJECTIVE),
        _Rule("que (?:causa|provoca) WORD" + _END, "causes", NOUN),
        _Rule("que produz WORD" + _END, "produces", NOUN),
    ),
    ADVERB: (
        _Rule("de (?:modo|maneira) WORD" + _END, "manner-of", ADJECTIVE),
        _Rule("com WORD" + _END, "manner-of", NOUN),
        _Rule("sem WORD" + _END, "manner-without", NOUN),
    ),
    # "Comer desmedidamente" and "negociar sem escrúpulo" are ways to eat and to trade.
    VERB: (_Rule(r"WORD,? (?:\w+mente|muito|sem \w+|com \w+)$", "hypernym", VERB),),
}
_WORD = r"[^\W\d_]+(?:-[^\W\d_]+)*"
_PATTERNS = {
    pos: re.compile("|".join(rule.pattern.replace("WORD", f"({_WORD})") for rule in rules))
    for pos, rules in _RULES.items()
}
_SAME_AS = re.compile(r"(?:^|[,;] )o mesmo(?: ou melh[oó]r)? que _([^_,;]+)_")
_ASIDE = re.compile(r",? ?\([^()]*\)")
_LIST = re.compile(rf"{_WORD}(?:(?:, | ou ){_WORD})*")
_LIST_SEPARATOR = re.compile(", | ou ")
_GENUS = re.compile(
    rf"(?:(?:pequen|antig|gross|long|lind|formos)[oa] |grande )?({_WORD}),?(?: ({_WORD})|$)"
)
# Heads that say nothing of what a thing is, and grammar words that the dictionary has as nouns.
_EMPTY_WORDS = """
    acto acção effeito efeito qualidade estado carácter condição nome designação denominação
    expressão fórma forma flexão abreviatura espécie variedade casta gênero família tríbo tribo
    ordem classe parte porção pedaço quantidade conjunto grupo reunião série collecção multidão
    falta ausência excesso abundância modo maneira coisa objecto termo todo tudo cada um uma dois
    três quatro o a os as e ou aquelle aquele aquella aquillo quem que qualquer certo certa mesmo
    muito muita pouco meio meia em com de por para sem sôbre como não mau má bom bôa grande pequeno
    primeiro último segundo
"""
_LIGHT_VERBS = "dar fazer pôr têr ter estar sêr ser ficar tornar ir"
_TOO_VAGUE = frozenset(f"{_EMPTY_WORDS} {_LIGHT_VERBS}".split())
_PLURAL_ENDINGS = (
    ("ões", "ão"),
    ("ães", "ão"),
    ("aes", "al"),
    ("ais", "al"),
    ("eis", "el"),
    ("ns", "m"),
    ("s", ""),
    ("es", ""),
)


class Extractor:
    def __init__(self, headwords: Mapping[str, int]) -> None:
        """`headwords` gives the parts of speech of each word of the dictionary, as bits."""
        self._headwords = headwords

    def _is(self, word: str, pos: int) -> bool:
        return bool(self._headwords.get(word, 0) & pos)

    def _lemma(self, word: str, pos: int) -> str | None:
        if word in _TOO_VAGUE:
            return None
        if pos == NOUN and word.endswith("s"):
            for plural, singular in _PLURAL_ENDINGS:
                if word.endswith(plural) and self._is(
                    lemma := word[: -len(plural)] + singular, pos
                ):
                    return lemma
        return word if self._is(word, pos) else None

    def _genus(self, clause: str) -> Iterator[Found]:
        """Yield the noun that heads a noun's definition: "vehículo de rodas" gives vehículo."""
        if not (match := _GENUS.match(clause)):
            return
        first, second = match.groups()
        # In "alto muro" the head may be the second word.
        unclear = second and self._is(first, ADJECTIVE) and self._is(second, NOUN)
        if unclear and second not in _TOO_VAGUE:
            return
        if (genus := self._lemma(first, NOUN)) and genus not in _TOO_VAGUE:
            yield HYPERNYM, genus, NOUN

    def _in_clause(self, clause: str, pos: int, with_genus: bool) -> Iterator[Found]:
        if _LIST.fullmatch(clause):
            words = _LIST_SEPARATOR.split(clause)
            yield from ((SYNONYM, word, pos) for word in words if self._is(word, pos))
            return
        if match := _PATTERNS[pos].match(clause):
            position = match.lastindex or 0
            rule = _RULES[pos][position - 1]
            if word := self._lemma(match[position], rule.pos):
                yield BY_NAME[rule.relation].code, word, rule.pos
        if pos == NOUN and with_genus:
            yield from self._genus(clause)

    def relations(self, definition: str, pos: int, is_main: bool = True) -> Iterator[Found]:
        """Yield the relations in one definition, in which _underscores_ mark italics.

        Only a main sense gives its genus as a hypernym: few would say that a curva is a tumor.
        """
        text = definition.lower().rstrip(".")
        if "o mesmo " in text:
            yield from ((SYNONYM, word, pos) for word in _SAME_AS.findall(text))
        if pos in _RULES:
            plain = (_ASIDE.sub("", text) if "(" in text else text).replace("_", "")
            for position, clause in enumerate(plain.split("; ")):
                yield from self._in_clause(clause, pos, is_main and position == 0)

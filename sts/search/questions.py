"""What kind of answer a question asks for, and which of its words are only its frame.

`quanto custa` and `qual é o preço` share no word, and a dictionary does not join them.
The lists are model-written, and are matched against words in their usual spelling.
"""

import re

from sts.alignment.words import Word

FRAME_WORDS = frozenset(
    """
    eu me mim meu minha meus minhas nosso nossa vosso vossa vossos vossas você vocês seu sua
    qual quais que quê isso algum alguma alguém é são será seria há existe existem
    posso podemos pode podem poderei poderá poderia possível dá consigo
    devo devemos deve devem deverei deverá tenho temos tem têm ter terei
    quero queria gostaria gostava pretendo desejo saber dizer explicar informar
    faço fazer faz proceder vou estou olá oi favor obrigado obrigada
    """.split()  # noqa: SIM905
)

_SPANS = "tempo|dias|meses|anos|horas|semanas"
_ASKED = r"(?:^|qual |quais )(?:[eé] |são |será )?(?:[oa]s? )?"
# For each kind: how a question of that kind goes, and the words that stand for each other in it.
_KINDS = {
    "amount": (
        r"quanto (?!tempo|a[os]? |à|em )"
        rf"|{_ASKED}(?:valor|preço|custo|taxa|tarifa|montante)|gratuit|grátis",
        "quanto valor preço custo custar taxa tarifa montante quantia",
    ),
    "duration": (
        rf"quant[oa]s? (?:{_SPANS})|até quando|antecedência|demora"
        rf"|{_ASKED}(?:prazo|duração|validade|tempo)",
        "prazo tempo duração durar demorar validade período",
    ),
    "time": (
        r"(?:^|até |de )quando|que (?:data|dia|altura|momento|hora|m[eê]s)"
        rf"|{_ASKED}(?:data|horário|prazo)",
        "quando data prazo altura momento horário",
    ),
    "place": (r"a?onde |que (?:loca[li]|lugar|sítio)", "onde aonde local lugar sítio"),
    "person": (
        r"quem |que pessoa|(?:que|qual a|qual é a) (?:entidade|autoridade)",
        "quem entidade pessoa",
    ),
    "number": (
        rf"quant[oa]s (?!{_SPANS})|{_ASKED}(?:limite|número|máximo|mínimo|quantidade)",
        "quantos quantas limite máximo quantidade",
    ),
    "meaning": (
        r"^o que (?:[eé]|são) (?!que|precis|necess)|significa|em que consiste|se entende por"
        r"|quer dizer|definição",
        "significar significado consistir entender definição considerar",
    ),
    "manner": (
        r"^como |como (?:faço|posso|devo)|o que (?:fa[çz]|devo fazer)"
        r"|que (?:forma|modo|maneira)|procedimento|passos",
        "como forma modo maneira procedimento passo",
    ),
    "condition": (
        r"requisito|condições|que (?:caso|situaç|circunstância)"
        r"|^quando é (?:que|necess|obrig|precis)",
        "requisito condição caso situação circunstância quando",
    ),
    "reason": (
        r"^por ?qu[eê] (?!pre|quanto)|porquê|(?:que|qual [oa]) (?:razão|motivo)",
        "porque porquê razão motivo",
    ),
    "outcome": (r"que (?:me )?acontece|consequência|^e se ", "acontecer consequência"),
    "papers": (r"document|que (?:elementos|papéis)", "documento documentação elemento"),
}
_PATTERNS = [re.compile(rf"\b(?:{pattern})") for pattern, _ in _KINDS.values()]
_ANY_KIND = re.compile(rf"\b(?:{'|'.join(pattern for pattern, _ in _KINDS.values())})")
_CUES = [frozenset(cues.split()) for _, cues in _KINDS.values()]
_ALL_CUES = frozenset[str]().union(*_CUES)


def kinds_of(forms: tuple[str, ...]) -> int:
    """Return the kinds of question that a text is, as bits."""
    text = " ".join(forms) + " "
    if not _ANY_KIND.search(text):
        return 0
    return sum(1 << bit for bit, pattern in enumerate(_PATTERNS) if pattern.search(text))


def cues_like(word: Word) -> list[str]:
    """Return the other words that stand for the same kind of question."""
    if (own := {word.text, word.lemma}).isdisjoint(_ALL_CUES):
        return []
    return sorted({cue for cues in _CUES if own & cues for cue in cues - own})

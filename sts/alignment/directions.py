"""Routes, conversions and payments that run the other way: `Lisboa-Porto`, `PDF em Word`.

A dash leaves no trace and a light verb says little, so the models take such texts for paraphrases.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product

from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import unaccented
from lkb.text.phrases import Phrase, PhraseMatch, Phrases
from sts.alignment.words import FUNCTION_WORDS, WordPair, spellings

_ARROWS = word_set("→ ➡ >")
_ARTICLES = word_set("o a os as")
_SKIPPED = _ARTICLES | word_set("eu um uma uns umas meu minha meus minhas")
_TOWARDS = _ARROWS | word_set("para em por")
_BETWEEN_ENDPOINTS = _ARROWS | _ARTICLES | word_set("x para ao à até")
_IN_A_LIST = _BETWEEN_ENDPOINTS | word_set("e ou")
JOURNEYS = word_set(
    """voo voos passagem passagens bilhete bilhetes rota trajeto percurso transfer traslado
    translado shuttle ônibus autocarro autocarros camioneta van leito comboio comboios trem pendular
    intercidades ferry balsa táxi boleia carona"""
)
_TRAVEL = JOURNEYS | word_set(
    "viagem viagens linha frete envio envios remessa remessas transferência transferências"
)
# Without one of its cues, a kind is as likely a plain list: aulas de inglês, espanhol.
_CUES = {
    "country": _TRAVEL,
    "stop": _TRAVEL,
    "language": word_set("dicionário minidicionário glossário tradutor tradução traduzir"),
    "unit": word_set("conversor conversão converter"),
}
_EITHER_WAY = word_set("distância distâncias")
# Each form of receber, for the forms that give in the same person.
_RECEIVING = {
    giving: receiving
    for receiving, forms in {
        "receber": "fazer dar efetuar realizar",
        "recebo": "faço dou efetuo realizo",
        "recebi": "fiz dei efetuei realizei",
        "recebe": "faz dá efetua realiza",
        "recebeu": "fez deu efetuou realizou",
        "recebemos": "fazemos fizemos damos demos efetuamos realizamos",
        "recebem": "fazem dão efetuam realizam",
        "receberam": "fizeram deram efetuaram realizaram",
    }.items()
    for giving in (receiving, *forms.split())
}
# Who makes one of these is not who receives it, as with a treatment or a vaccine.
_HANDED_OVER = word_set(
    """pix ted doc transferência pagamento depósito remessa doação reembolso estorno devolução
    empréstimo cobrança gorjeta presente desconto chamada ligação telefonema videochamada visita
    convite proposta oferta pedido encomenda entrega reclamação queixa denúncia elogio pergunta"""
)

Direction = tuple[str, Phrase, Phrase]
"""A kind of endpoint, a linking word or what is handed over, then from what, and to what."""


@cache
def _endpoints() -> Phrases[tuple[str, Phrase]]:
    """Each has its kind, and its name without accents."""
    return Phrases(
        (spelling, (kind, tuple(map(unaccented, words))))
        for kind, names in rows("endpoints.tsv")
        for words in (name.split("_") for name in names.split())
        for spelling in product(*({word, unaccented(word)} for word in words))
    )


def _between_endpoints(forms: Phrase) -> Iterator[Direction]:
    runs: list[list[PhraseMatch[tuple[str, Phrase]]]] = []
    for match in _endpoints().longest(forms):
        last = runs[-1][-1] if runs else match
        gap = forms[last.end : match.start]
        if runs and last.value[0] == match.value[0] and _IN_A_LIST.issuperset(gap):
            runs[-1].append(match)
        else:
            runs.append([match])
    # Three or more are a list, or a round trip.
    for first, second in (run for run in runs if len(run) == 2):
        kind = first.value[0]
        is_cued = kind not in _CUES or not _CUES[kind].isdisjoint(forms)
        if is_cued and _BETWEEN_ENDPOINTS.issuperset(forms[first.end : second.start]):
            yield kind, first.value[1], second.value[1]


def _around_a_link(forms: Phrase) -> Iterator[Direction]:
    bare = ["", *(form for form in forms if form not in _ARTICLES)]
    for (before, start), (link, end) in zip(pairwise(bare), pairwise(bare[2:]), strict=False):
        # With the link on both sides it is a list: para gatos, para cães.
        if link in _TOWARDS and before != link and FUNCTION_WORDS.isdisjoint((start, end)):
            yield link, (start,), (end,)


def _handovers(forms: Phrase) -> Iterator[Direction]:
    """The words before the verb stand for its subject, and the other party has none."""
    if _RECEIVING.keys().isdisjoint(forms):
        return
    bare = tuple(form for form in forms if form not in _SKIPPED)
    for place, (verb, noun) in enumerate(pairwise(bare)):
        if verb in _RECEIVING and {noun, noun[:-1], f"{noun[:-3]}ão"} & _HANDED_OVER:
            subject = (*bare[:place], _RECEIVING[verb])
            yield (noun, (), subject) if verb == subject[-1] else (noun, subject, ())


def _directions(forms: Phrase) -> set[Direction]:
    if not _EITHER_WAY.isdisjoint(forms):
        return set()
    return {*_between_endpoints(forms), *_around_a_link(forms), *_handovers(forms)}


def run_opposite_ways(pair: WordPair) -> bool:
    """Whether one text goes from X to Y, and the other only from Y to X."""
    if not (ours := _directions(spellings(pair[0]))):
        return False
    theirs = _directions(spellings(pair[1]))
    return any((kind, end, start) in theirs - ours for kind, start, end in ours - theirs)

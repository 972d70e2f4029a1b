"""Greetings, thanks and polite asides, which say nothing of what a message is about.

The lists are model-written, in the reader's normal forms.
"""

from lkb.morphology.lists import word_set
from lkb.text.phrases import Phrases
from lkb.text.reader import QUESTION
from sts.alignment.words import Word, spellings

_OPENS, _CLOSES, _ANYWHERE = 1, 2, 7
_PHRASES = {
    _OPENS: """olá, ola, oi, oie, opa, alô, ei, boas, e aí, eai, prezado, prezada, prezados,
        prezados senhores, caros senhores, excelentíssimos senhores, com licença, tudo bem,
        tudo bom, tudo certo, tudo joia, como vai, como vão, espero que estejam bem,
        espero que esteja bem, desculpa, desculpe, desculpem, desculpa incomodar,
        desculpe incomodar, desculpa o incômodo, desculpe o incômodo, uma dúvida, uma pergunta,
        só uma dúvida, só uma pergunta, tenho uma dúvida, estou com uma dúvida, me tira uma dúvida,
        queria tirar uma dúvida, é o seguinte, tudo bem com você, tudo bem com vocês""",
    _CLOSES: """obrigado, obrigada, muito obrigado, muito obrigada, obrigado desde já,
        obrigada desde já, obrigado pela atenção, obrigada pela atenção, obrigado pela ajuda,
        obrigada pela ajuda, agradeço, agradeço desde já, desde já agradeço, desde já obrigado,
        desde já obrigada, agradeço a atenção, grato, grata, valeu, abraço, abraços, um abraço,
        cumprimentos, melhores cumprimentos, com os melhores cumprimentos, atenciosamente,
        fico no aguardo, aguardo retorno, aguardo resposta, fico a aguardar, tchau""",
    _OPENS | _CLOSES: "bom dia, boa tarde, boa noite",
    _ANYWHERE: "por favor, se faz favor, faz favor, por gentileza, por obséquio, kkk",
}
_COURTESY = Phrases(
    (tuple(phrase.split()), places)
    for places, phrases in _PHRASES.items()
    for phrase in phrases.split(",")
)
_ADDRESSED = word_set("pessoal gente galera amigo amiga senhores")
# After one of these it is part of the sentence: sou obrigado, a fatura da Oi, Padaria Bom Dia.
_GOVERNS = word_set("sou é fui foi ser estou está fico não de do da o a um uma e que")


def without_courtesy(words: list[Word]) -> list[Word]:
    """Drop greetings from the start and sign-offs from the end, unless nothing else is said."""
    forms = spellings(words)
    if not (found := _COURTESY.longest(forms)):
        return words
    first, last = 0, len(words)
    for start, end, places in found:
        if start == first and places & _OPENS:
            first = end
            while first < last and (forms[first] == QUESTION or forms[first] in _ADDRESSED):
                first += 1
    for start, end, places in reversed(found):
        if end == last and places & _CLOSES and forms[start - 1] not in _GOVERNS:
            last = start
    asides = {n for start, end, places in found if places == _ANYWHERE for n in range(start, end)}
    return [words[n] for n in range(first, last) if n not in asides] or words

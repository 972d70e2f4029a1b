import pytest

from lkb.text.rewriting import Rewriting, find

CASES = """
Vi as [casas>edifício] bonitas. | Vi os edifícios bonitos.
O meu [carro>viatura] não está sujo e velho. | A minha viatura não está suja e velha.
Um dos [carros>viatura] estava parado. | Uma das viaturas estava parada.
Perdi o [documento>carta] e quero cancelá-lo. | Perdi a carta e quero cancelá-la.
Foi aprovada a nova [lei>decreto]. | Foi aprovado o novo decreto.
O [carro>viatura] que comprei ontem é lindo. | A viatura que comprei ontem é linda.
O prazo do [pedido>encomenda] foi alterado. | O prazo da encomenda foi alterado.
Este [pedido>encomenda] vai ser devolvido? | Esta encomenda vai ser devolvida?
O [PEDIDO>encomenda] FOI CANCELADO | A ENCOMENDA FOI CANCELADA
As [férias>descanso] foram ótimas. | O descanso foi ótimo.
Vou pra [escola>colégio] às oito. | Vou pro colégio às oito.
Falei com duas [professoras>educador]. | Falei com duas educadoras.
O [programa>aplicação] fecha sozinho. | A aplicação fecha sozinha.
A casa é [grande>amplo]. | A casa é ampla.
Ela está [feliz>satisfeito]. | Ela está satisfeita.
[Gosto>apreciar] muito do filme. | Aprecio muito o filme.
[Adoro>gostar] as praias. | Gosto das praias.
[Adoro>gostar] nadar. | Gosto de nadar.
[Vi>assistir] o jogo. | Assisti ao jogo.
Ela [vive>existir] num lugar distante. | Ela existe num lugar distante.
O técnico [trocou>converter] o valor. | O técnico converteu o valor.
Ele se [queixou>reclamar] do frio. | Ele reclamou do frio.
Não [reclamei>queixar] do frio. | Não me queixei do frio.
A conta foi [paga>liquidar]. | A conta foi liquidada.
Quero [comprá-lo>adquirir] já. | Quero adquiri-lo já.
"""


def rewritten(kb, marked):
    before, change, after = marked.replace("]", "[").split("[")
    word, lemma = change.split(">")
    rewriting = Rewriting(text := before + word + after, tokens := kb.analyse(text))
    return rewriting.replace(find(tokens, word), lemma), str(rewriting)


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_the_words_around_agree(real_kb, case):
    marked, expected = case.split(" | ")
    assert rewritten(real_kb, marked)[1] == expected


def test_a_verb_that_cannot_take_the_complement_changes_nothing(real_kb):
    assert rewritten(real_kb, "Ele [disse>proferir] que vinha.") == (None, "Ele disse que vinha.")
    assert rewritten(real_kb, "Ele [deixou>permitir] de fumar.")[0] is None

"""The one reader of text: ways to write one thing are equal, and different things stay apart."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordfreq import get_frequency_dict, zipf_frequency

from lkb.text.markup import without_markup
from lkb.text.phrases import Phrases
from lkb.text.reader import Reader
from lkb.text.tokens import sentences, tokens
from lkb.text.typos import Speller

RARE_WORDS = {"barraco", "maca", "enxoval", "cavalete"}
FORMS = get_frequency_dict("pt").keys()
READER = Reader(speller=Speller(FORMS, partial(zipf_frequency, lang="pt"), RARE_WORDS.__contains__))

SAME = """
Galaxy S24+ (Disney+) | Galaxy S24 Plus Disney Plus
shampoo+condicionador | shampoo + condicionador
vc pd me ligar hj | você pd me ligar hoje
naum sei oq fazer | Não sei o que fazer.
eu n vou | eu não vou
N RECEBI A MSG | não recebi a mensagem
num consigo pagar | não consigo pagar
moro num prédio | moro em um prédio
fui c ela p casa | fui com ela para casa
Tampa p/ panela, c/pegador | tampa para panela com pegador
meia horinha ou dois minutinhos | 30 min ou 2 minutos
manda pro gerente | manda para o gerente
pix de 50 pro motorista | pix de 50 para o motorista
manda 20 pro Tiago | manda 20 para o Tiago
muuuito obrigadaaa!!! | muito obrigada
R. das Flores, n.º 12, 2° andar | Rua das Flores número 12 segundo andar
o e-mail do Wi-Fi | o email do wifi
quero cancelá-lo | quero cancelar o
a tranferência falhou | a transferência falhou
meu pedidio atrasou | meu pedido atrasou
está a chover | está chovendo
R$ 1.500,00 | mil e quinhentos reais
R$2,5 mil | 2500 reais
€ 1 200,50 | 1200,5 euros
dois milhões e meio de euros | 2.500.000 €
cento e vinte e três pessoas | 123 pessoas
dez reais e cinquenta centavos | R$ 10,50
2 horas e 15 minutos | 2h15
1L | um litro
1,5 l | 1500ml
1/2 kg | 500 gramas
meio quilo | 0,5kg
48h | dois dias
meia hora | 30 min
12 meses | um ano
R$ 30/mês | trinta reais por mês
15% | quinze por cento
em 3x | em três vezes
1 TB | 1 terabyte
20 cm | 20 centímetros
07/09/24 | 7 de setembro de 2024
2024-09-07 | 07.09.2024
às 14h30 | às duas e meia da tarde
às 9:00 | às 9h
ao meio-dia | ao 12h
século XIX | séc. 19
TV de 55" | tv de 55 polegadas
"""
DIFFERENT = """
classe A+++ | classe A+
sangue O- | sangue O
curso de C++ | curso de C+
Não, pode enviar | Não pode enviar
n, obrigado quero | n obrigado quero
Já pagou. | Já pagou?
05/03 | 03/05
500 mg | 500 mcg
2% ao mês | 2% ao ano
versão 2.10 | versão 2.1
pedido 0042 | pedido 42
-5 graus | 5 graus
iPhone 15 128 GB | iPhone 15128 GB
7 dias úteis | uma semana úteis
rede 5G | rede 5 gramas
vitamina c efervescente | vitamina com efervescente
iphone 15 pro usado | iphone 15 para o usado
conta PF bloqueada | conta por favor bloqueada
curso de C# | curso de C
um carro | 1 carro
o barraco | o barranco
a maca | a maçã
gostei 👍 | gostei 👎
ana@a.pt | ana a pt
"""


def cases(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("a", "b"), cases(SAME))
def test_two_ways_to_write_one_thing(a, b):
    assert READER.read(a) == READER.read(b)


@pytest.mark.parametrize(("a", "b"), cases(DIFFERENT))
def test_different_things_stay_apart(a, b):
    assert READER.read(a) != READER.read(b)


def test_each_form_knows_where_it_was_typed():
    text = "Vc pagou R$ 1.500,00?"
    found = [(token.text, text[token.start : token.end]) for token in READER.tokens(text)]
    value = "R$ 1.500,00"
    assert found == [
        ("você", "Vc"),
        ("pagou", "pagou"),
        ("1500", value),
        ("reais", value),
        ("?", "?"),
    ]


PIECES = (
    "n c pro num não , . / - ? R$ 1 000 1,5 05/03 14:30 h mil e meia um dois dia kg a está ver º _"
    " A +"
)
TYPED = st.lists(
    st.sampled_from([*PIECES.split(), " ", " ", " "]) | st.text(max_size=3), max_size=14
)


@given(TYPED, st.sampled_from(["", " "]))
def test_any_text_is_read_the_same_with_and_without_spans(parts, between):
    text = between.join(parts)
    found = READER.tokens(text)
    assert [token.text for token in found] == READER.read(text)
    assert all(token.text and 0 <= token.start < token.end <= len(text) for token in found)


def test_signs_dates_and_addresses_are_tokens():
    found = tokens("Vê-la em www.a.pt/x, dia 5/3 👍", signs=True)
    assert [t.text for t in found] == ["Vê-la", "em", "www.a.pt/x", ",", "dia", "5/3", "👍"]


def test_an_abbreviation_does_not_end_a_sentence():
    found = sentences("O Dr. J. Reis saiu. Volta?\n\nSim, às 9.30 h")
    assert [s.text for s in found] == ["O Dr. J. Reis saiu.", "Volta?", "Sim, às 9.30 h"]


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ('<p class="a">N&atilde;o <b>qu</b>ero</p><style>p {}</style>', "Não quero"),
        ("um<br>dois", "um\ndois"),
        ("Olá <nome>, 1 < 2 e a?b=1&copy=2", "Olá <nome>, 1 < 2 e a?b=1&copy=2"),
    ],
)
def test_markup(typed, seen):
    assert without_markup(typed) == seen


def test_phrases_match_by_form_or_lemma_and_the_longest_wins():
    phrases = Phrases([(("abrir", "mão"), 1), (("abrir",), 2), (("mão", "de"), 3)])
    forms, lemmas = ["abriu", "mão", "de"], ["abrir", "mão", "de"]
    assert list(phrases.matches(forms, lemmas)) == [(0, 1, 2), (0, 2, 1), (1, 3, 3)]
    assert phrases.longest(forms, lemmas) == [(0, 2, 1)]

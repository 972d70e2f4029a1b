"""Routes, conversions and payments that run the other way."""

import pytest

import sts
from sts.alignment.directions import run_opposite_ways
from sts.search.terms import shared_reader

OPPOSITE = [
    ("Passagem São Paulo - Recife", "Passagem Recife - São Paulo"),
    ("tem onibus sao luis teresina?", "tem onibus teresina sao luis?"),
    ("quanto custa o voo Lisboa-Paris?", "qual o preço do voo de Paris para Lisboa?"),
    ("Voo CGH > SDU", "Voo SDU > CGH"),
    ("Voos Brasil/Estados Unidos", "Voos Estados Unidos/Brasil"),
    ("transfer aeroporto - hotel", "transfer hotel - aeroporto"),
    ("câmbio euro real hoje", "câmbio real euro hoje"),
    ("Dicionário Espanhol-Português", "Dicionário Português-Espanhol"),
    ("converter PDF em Word", "converter Word em PDF"),
    ("Fiz um Pix", "Eu recebi um Pix"),
    ("meu chip n faz ligações", "meu chip não recebe ligações"),
]
ALIKE = [
    ("voo Recife-Natal", "voo de Recife para Natal"),
    ("voo de Recife para Natal", "voo para Natal saindo de Recife"),
    ("Entregamos em Braga, Porto e Aveiro", "Entregamos em Porto, Braga e Aveiro"),
    ("comboio entre Lisboa e Porto", "comboio entre Porto e Lisboa"),
    ("distância Lisboa-Faro", "distância Faro-Lisboa"),
    ("Acordo Brasil-China", "Acordo China-Brasil"),
    ("Aulas de inglês, espanhol", "Aulas de espanhol, inglês"),
    ("Passagem Lisboa Portugal", "Passagem Portugal Lisboa"),
    ("ração para gatos, para cães", "ração para cães, para gatos"),
    ("Faro-Beja às 8h, Beja-Faro às 9h", "Beja-Faro às 9h, Faro-Beja às 8h"),
    ("Fizeram um pix pra mim", "Recebi um pix"),
    ("A Ana fez uma transferência ao Rui", "O Rui recebeu uma transferência da Ana"),
    ("Ele fez tratamento", "Ele recebeu tratamento"),
]


@pytest.mark.parametrize("pair", OPPOSITE + ALIKE)
def test_a_direction_is_told_from_a_list(pair):
    a, b = map(shared_reader().read, pair)
    assert run_opposite_ways((a, b)) == run_opposite_ways((b, a)) == (pair in OPPOSITE)


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_the_other_way_is_not_implied(name, real_kb):
    found = sts.load(name, real_kb).predict(OPPOSITE).relations()
    assert set(found) <= {"contradiction", "neutral"}

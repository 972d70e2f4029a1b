"""A small lexicon of our own, so that the rules are tested without a database."""

import pytest

from lkb.morphology.lemmas import Lemmatiser
from lkb.morphology.normal_form import unaccented
from lkb.morphology.orthography import respell
from lkb.records import Entry

NOUNS = """casa caso carro preço avião ação país pai avó avô mãe mão pão cão papel anel fóssil farol
homem flor juiz raiz mês gás caráter lápis cal mal música ideia voo contacto professor vereador gato
café fim guarda chuva segunda feira semana ministro secretaria secretária farmácia coração palavra
guarda-chuva fim_de_semana segunda-feira autoestrada bota era bater_as_botas pato pacto"""
ADJECTIVES = "bonito bom grande rápido amável fácil económico inglês europeu alemão azul nuclear"
VERBS = """casar trabalhar ver vir ser ir dar estar ter manter pôr compor fazer dizer trazer poder
podar querer saber sentir sentar seguir dormir subir pedir ler rir sair construir possuir doer
passear odiar reunir ficar chegar começar conhecer fugir erguer produzir abrir escrever pagar
amar bater dever devir intervir privatizar arrepender-se queixar queixar-se"""


class SmallLexicon:
    def __init__(self):
        self.entries, self.calls = {}, 0
        for column, words in ((0, NOUNS), (1, VERBS), (2, ADJECTIVES)):
            for word in words.split():
                self.add(word.replace("_", " "), column, zipf=4.5, votes=60)
        self.add("musicar", 1, zipf=2.0, votes=5)
        for slip in ("carros", "musica"):
            self.add(slip, 0, zipf=4.0, votes=3, headword=False)

    def add(self, word, column, zipf, votes, headword=True):
        spellings = respell(word)
        by_pos = tuple(votes * (place == column) for place in range(4))
        entry = Entry(len(self.entries), spellings[1], zipf, by_pos, votes, headword)
        self.entries.update(dict.fromkeys(spellings, entry))

    def spelled(self, forms):
        self.calls += 1
        return {form: self.entries[form] for form in forms if form in self.entries}

    def unaccented(self, forms):
        self.calls += 1
        found = {}
        for form, entry in self.entries.items():
            if form != unaccented(form) in forms:
                found.setdefault(unaccented(form), []).append(entry)
        return found


@pytest.fixture
def lexicon():
    return SmallLexicon()


@pytest.fixture
def lemmatiser(lexicon):
    return Lemmatiser(lexicon)

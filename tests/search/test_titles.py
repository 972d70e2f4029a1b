import pytest

import sts

SHOP = [
    "Apple iPhone 15 128GB Preto 5G Câmera 48MP",
    "Capa para iPhone 15",
    "Kit 2 Películas iPhone 15",
    "Máquina de Lavar Roupa Bosch Serie 4 8kg 1200rpm",
    "Mangueira para Máquina de Lavar",
    "Chocolate ao Leite Lacta Tablete 80g",
    "Bolo de Chocolate",
    "Jogo de Panelas Tramontina Antiaderente 5 Peças",
    "Tampa para panela",
    "Aquário de Vidro Curvo 40 Litros com LED",
    "Enfeite Aquário",
    "Bicicleta Aro 29 Caloi Explorer 21 Marchas",
    "Cadeado de bicicleta",
    "Smartphone Samsung Galaxy S24 256GB 8GB RAM Violeta",
    "Samsung Capa para Galaxy S24",
    "Pneu Michelin Primacy",
]


@pytest.fixture(scope="module", params=["accurate", None])
def shop(real_kb, request):
    return sts.Index(SHOP, kb=real_kb, rerank=request.param)


@pytest.mark.parametrize(
    ("query", "opening"),
    [
        ("iphone 15", "Apple"),
        ("quero comprar um iphone 15", "Apple"),
        ("maquina de lavar", "Máquina"),
        ("chocolate", "Chocolate"),
        ("panela", "Jogo"),
        ("aquario", "Aquário"),
        ("bike", "Bicicleta"),
        ("samsung galaxy s24", "Smartphone"),
        ("capinha iphone 15", "Capa"),
        ("iphone 15 pelicula", "Kit"),
        ("bolo chocolate", "Bolo"),
        ("michelin", "Pneu"),
    ],
)
def test_the_thing_that_is_asked_for_comes_first(shop, query, opening):
    [hit] = shop.search(query, 1)
    assert hit.text.startswith(opening) and hit.mismatch is None


def test_a_thing_is_found_among_any_number_of_its_accessories(real_kb):
    covers = [f"Capa para iPhone 15 modelo {n}" for n in range(3000)]
    index = sts.Index([*covers, SHOP[0]], kb=real_kb, rerank=None)
    assert index.search("iphone 15")[0].text == SHOP[0]


def test_a_thing_and_its_accessory_do_not_stand_in_for_each_other(real_kb):
    pair = ["Impressora Epson L3250", "Tinta para impressora Epson L3250"]
    for query, text in (pair, pair[::-1]):
        assert sts.Index([text], kb=real_kb).search(query)[0].mismatch == "different"
        assert sts.join([query], [text], kb=real_kb) == [None]


@pytest.mark.parametrize(
    ("query", "heading"),
    [
        ("reembolso", "Política de reembolso"),
        ("empresas", "Suporte para empresas"),
        ("tinta da impressora acabou", "Impressora sem imprimir a cores"),
        ("impressora não imprime", "Cartucho da impressora"),
    ],
)
def test_the_headings_of_an_faq_are_no_accessories(real_kb, query, heading):
    assert sts.Index([heading], kb=real_kb).search(query)[0].mismatch is None

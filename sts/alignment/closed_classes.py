"""Small word classes that the shipped weights depend on. Changing one calls for retraining."""

FUNCTION_WORDS = frozenset(
    """
    o a os as um uma uns umas ao à aos às do da dos das no na nos nas pelo pela pelos pelas
    de em com por para sem sob sobre entre até desde e ou mas nem que se como quando não
    eu tu ele ela nós eles elas você vocês me te lhe lhes lo la los las dele dela deles delas
    meu minha meus minhas seu sua seus suas este esta estes estas isto esse essa esses essas isso
    é são era eram foi foram ser sido sendo será está estão estava estavam estar tem têm há
    """.split()  # noqa: SIM905
)

# Forms of the verbs that take `a` and an infinitive in Portugal, and a gerund in Brazil.
PROGRESSIVE = frozenset(
    """
    estou estás está esta estamos estão estava estavam estive esteve estiveram estará estarão
    estar esteja estejam estaria continua continuam continuou anda andam andava fica ficam ficou
    """.split()  # noqa: SIM905
)

CONTRACTIONS = {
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
NUMBERS = dict(entry.split("=") for entry in _NUMBER_WORDS.split())

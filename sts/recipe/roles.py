"""Short model-written sentences that differ in word order, with and without a change of roles."""

import random

from sts.recipe.corpora import OPPOSED, SAME, Example

_MASCULINE = """
    homem menino professor aluno médico cliente vendedor juiz advogado vizinho ladrão motorista
    jogador árbitro governo banco sindicato ministro leão cavalo lobo pedro carlos rui miguel
    brasil flamengo chefe empregado filho pai senhorio inquilino exército
"""
_FEMININE = """
    mulher menina professora aluna enfermeira empresa loja câmara polícia vítima mãe filha
    diretora jornalista raposa cobra ana sofia beatriz frança espanha oposição escola equipa
"""
# Regular in the past, the present, the gerund and the participle.
_VERBS = """
    atacar ajudar empurrar chamar acusar processar derrotar contratar criticar enganar visitar
    convidar salvar observar procurar ameaçar multar avisar apoiar eliminar matar amar assustar
    comprar superar elogiar denunciar ultrapassar
"""
_SETTINGS = (
    "ontem", "hoje", "na rua", "esta semana", "no fim do jogo", "de manhã", "em coimbra",
    "no domingo", "durante a reunião", "em março", "no ano passado", "de repente",
)  # fmt: skip
_NOUNS = [(n, "o") for n in _MASCULINE.split()] + [(n, "a") for n in _FEMININE.split()]

Noun = tuple[str, str]
"""With its article."""


def _active(doer: Noun, verb: str, other: Noun, tense: int) -> str:
    if tense == 3:
        return f"{doer[0]} {verb}ou {other[0]}"
    form = (f"{verb}ou", f"{verb}a", f"está {verb}ando")[tense]
    return f"{doer[1]} {doer[0]} {form} {other[1]} {other[0]}"


def _passive(doer: Noun, verb: str, other: Noun, tense: int) -> str:
    be = ("foi", "é", "está sendo", "foi")[tense]
    return f"{other[1]} {other[0]} {be} {verb}ad{other[1]} pel{doer[1]} {doer[0]}"


def _joined(x: Noun, y: Noun, verb: str, other: Noun, tense: int) -> str:
    both = f"{x[0]} e {y[0]}" if tense == 3 else f"{x[1]} {x[0]} e {y[1]} {y[0]}"
    if tense == 1:
        return f"{other[1]} {other[0]} {verb}ou {both}"
    return f"{both} {verb}aram {other[1]} {other[0]}"


def _pair(draw: random.Random) -> tuple[str, str, bool]:
    """Return two sentences, and whether they mean the same."""
    (x, y, z), tense = draw.sample(_NOUNS, 3), draw.randrange(4)
    verb = draw.choice(_VERBS.split()).removesuffix("ar")
    active, passive = _active(x, verb, y, tense), _passive(x, verb, y, tense)
    first, second = draw.sample(_SETTINGS, 2)
    a, b, same = draw.choice(
        [
            (active, _active(y, verb, x, tense), False),
            (active, _active(y, verb, x, tense), False),
            (passive, _passive(y, verb, x, tense), False),
            (active, _passive(y, verb, x, tense), False),
            (active, passive, True),
            (_joined(x, y, verb, z, tense), _joined(y, x, verb, z, tense), True),
            (f"{first} {active}", f"{active} {first}", True),
            (f"{first} {active} {second}", f"{second} {active} {first}", True),
        ]
    )
    ending = f" {draw.choice(_SETTINGS)}" if first not in a and draw.random() < 0.5 else ""
    return a + ending, b + ending, same


def role_examples(count: int, seed: int) -> list[Example]:
    draw = random.Random(seed)
    labels = {True: (4.75, 5.0, SAME), False: (2.3, 3.0, OPPOSED)}
    pairs = (_pair(draw) for _ in range(count))
    return [Example(a, b, "variation", *labels[same]) for a, b, same in pairs]

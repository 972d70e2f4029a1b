"""From a lemma and features to a form, for simple words, compounds and multiwords."""

from collections.abc import Iterator, Mapping

from lkb.morphology import nominals
from lkb.morphology.clitics import REFLEXIVE, attach
from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import SEPARATOR
from lkb.morphology.rules import parse_features
from lkb.morphology.verbs import AGREEMENTS, conjugation, finite
from lkb.pos import ADJECTIVE, NOUN, VERB

PREPOSITIONS = word_set(
    "a à ao às aos com contra da das de do dos dum duma em entre na nas no nos num numa para pela "
    "pelo pelas pelos por pra sem sob sobre até d'água"
)
BOUND_FORMS = word_set(
    "ex vice pré pós pró recém não além aquém sem afro anglo luso ítalo franco hispano ibero euro "
    "latino anti auto contra co micro mini macro mega multi neo semi sub super ultra inter infra "
    "extra hiper pan grão grã bel bem mal alto abaixo e wi sul norte centro nor"
)
"""First parts of compounds that never inflect."""
_VERBS = word_set(
    "guarda porta beija quebra para pára saca tira lava limpa bate mata ganha passa arranha conta "
    "corta abre toca gira salva vira pega puxa caça busca tapa chupa afia marca lança quebra troca "
    "esconde pisca corre espanta desmancha cata furta leva ruge tira trava"
)
# A second noun that only says which kind: palavras-chave, salários-base.
_SPECIFIERS = word_set(
    "chave base padrão piloto modelo limite alvo fantasma relâmpago surpresa mãe satélite bomba "
    "símbolo desemprego alimentação transporte refeição doença maternidade família tipo sede "
    "leito escola correio maçã espada fim moeda luz hora estufa online web atrás"
)
_GUARDS = word_set("civil noturno florestal marinha municipal")
_COLOURS = word_set("azul verde amarelo vermelho castanho cinza rosa branco preto cor")
_SHADES = word_set("claro escuro")


def _inflecting_parts(words: list[str], pos: int, hyphenated: bool) -> list[int]:
    """Return the places of the words of a compound or a multiword that agree."""
    first, last = words[0], len(words) - 1
    if not last:
        return [0]
    if first in PREPOSITIONS and not (hyphenated and first in ("contra", "sobre", "entre")):
        return []
    link = next((at for at, word in enumerate(words) if word in PREPOSITIONS and at), None)
    is_verb = hyphenated and first in _VERBS and words[1] not in _GUARDS
    if link is not None and link < last:
        start = first in BOUND_FORMS or is_verb
        return [] if pos == ADJECTIVE and first == "cor" else list(range(start, link))
    if pos == ADJECTIVE:
        return [] if first in _COLOURS and words[last] not in _SHADES | _COLOURS else [last]
    if is_verb or (first in BOUND_FORMS and (hyphenated or first in ("bem", "mal", "não"))):
        return list(range(1, last + 1))
    if any(word.endswith(("ing", "ck")) or set(word) & set("kwy") for word in words[:last]):
        return [last]
    return [at for at, word in enumerate(words) if not at or word not in _SPECIFIERS]


def noun_gender(lemma: str) -> str | None:
    """Return "Masc" or "Fem" for a noun, compound or not, and None if it may be either."""
    words = SEPARATOR.split(lemma)[::2]
    if len(words) > 1 and "-" in lemma and words[0] in _VERBS and words[1] not in _GUARDS:
        return None if lemma in ("porta-voz", "guarda-redes", "guarda-costas") else "Masc"
    if len(words) > 1 and (listed := nominals.listed_gender(lemma)):
        return listed
    heads = _inflecting_parts(words, NOUN, "-" in lemma)
    if not heads:
        return "Masc"
    head = words[heads[0]]
    if is_plural_noun(head):
        head = head[:-3] + "ão" if head.endswith("ões") else head[:-1]
    return nominals.gender(head)


def is_plural_noun(lemma: str) -> bool:
    """Return whether a lemma is itself a plural, as férias and óculos de sol are."""
    head = lemma.partition(" ")[0]
    if "-" in head or head in (
        "sandes",
        "pires",
        "atlas",
        "ourives",
        "alferes",
        "caos",
        "cosmos",
        "mecenas",
    ):
        return False
    return head.endswith(("as", "os", "es", "ns", "ais", "éis")) and head != "cais"


def _nominal(lemma: str, pos: int, features: Mapping[str, str]) -> str:
    parts = SEPARATOR.split(lemma)
    is_feminine, is_plural = features.get("Gender") == "Fem", features.get("Number") == "Plur"
    places = _inflecting_parts(parts[::2], pos, "-" in lemma)
    changes_gender = is_feminine
    for at in places:
        word, is_head = parts[2 * at], at == places[0]
        degree = features.get("Degree") if is_head and word else None
        if degree == "Abs" and pos == ADJECTIVE:
            word = nominals.superlative(word)
        if changes_gender:
            # In primeiro-ministro the adjective comes first, and the noun decides.
            leads = is_head and len(places) > 1 and word in ("primeiro", "segundo")
            new = nominals.feminine(word, pos if is_head and not leads else ADJECTIVE)
            changes_gender, word = new != word, new
        if degree == "Dim":
            own = pos == NOUN and nominals.gender(word)
            word = nominals.diminutive(word, own == "Fem" if own else is_feminine, is_plural)
        elif is_plural and word:
            word = nominals.plural(word)
        parts[2 * at] = word
    return "".join(parts)


def verb_cell(features: Mapping[str, str]) -> str:
    """Return the cell of the conjugation that `features` ask for, with what they leave out."""
    kind, mood, tense = (features.get(name, "") for name in ("VerbForm", "Mood", "Tense"))
    number = "Plur" if features.get("Number") == "Plur" else "Sing"
    person = f"Number={number}|Person={features.get('Person', '3')}"
    if not kind and not (mood or tense or "Person" in features):
        kind = "Part" if "Gender" in features else "Fin" if "Number" in features else "Inf"
    if kind == "Part":
        gender = "Fem" if features.get("Gender") == "Fem" else "Masc"
        return f"Gender={gender}|Number={number}|VerbForm=Part"
    if kind == "Ger" or (kind == "Inf" and "Person" not in features and number == "Sing"):
        return f"VerbForm={kind}"
    if kind == "Inf":
        return f"{person}|VerbForm=Inf"
    if mood in ("Cnd", "Imp"):
        return finite(mood, "", person)
    if mood == "Sub":
        return finite(mood, "Imp" if tense == "Past" else tense or "Pres", person)
    # Treebanks give compraram no tense, as it is both a preterite and a pluperfect.
    is_ambiguous = kind == "Fin" and mood == "Ind" and person == "Number=Plur|Person=3"
    return finite("Ind", tense or ("Past" if is_ambiguous else "Pres"), person)


def split_verb(lemma: str) -> tuple[str, bool, str]:
    """Return the infinitive, whether it has -se, and the words after: dar, True, " bem"."""
    head, space, rest = lemma.partition(" ")
    return head.removesuffix("-se"), head.endswith("-se"), space + rest


def _verb_forms(lemma: str, cell: str) -> list[str]:
    verb, is_reflexive, rest = split_verb(lemma)
    forms = conjugation(verb).get(cell, [])
    if is_reflexive and "Part" not in cell:
        features = parse_features(cell)
        pronoun = REFLEXIVE.get((features.get("Number"), features.get("Person")), "se")
        splits = features.get("Mood") == "Cnd" or ("Mood=Ind" in cell and "Tense=Fut" in cell)
        forms = [attach(form, [pronoun], splits) for form in forms]
    return [form + rest for form in forms]


def inflect(
    lemma: str, pos: int, features: Mapping[str, str], european: bool = False
) -> str | None:
    """Return the usual form of a normalised lemma, or None where it has no such form."""
    if pos != VERB:
        return _nominal(lemma, pos, features) if pos in (NOUN, ADJECTIVE) else lemma
    cell = verb_cell(features)
    forms = _verb_forms(lemma, cell)
    if len(forms) < 2:
        return forms[0] if forms else None
    if "Part" in cell:
        # Only the masculine singular goes with ter; the others go with ser, in the short form.
        if features.get("Voice") == "Pass" or not cell.startswith(AGREEMENTS[0]):
            return forms[-1] if european and len(forms) > 2 else min(forms[:2], key=len)
        return forms[0]
    return forms[1] if european and "ámo" in forms[1] else forms[0]


def paradigm(lemma: str, pos: int) -> Iterator[tuple[str, str]]:
    """Yield every form of a normalised lemma, with its features."""
    if pos == VERB:
        for cell in conjugation(split_verb(lemma)[0]):
            yield from ((form, cell) for form in _verb_forms(lemma, cell))
    elif pos in (NOUN, ADJECTIVE):
        has_both = pos == ADJECTIVE or _nominal(lemma, pos, {"Gender": "Fem"}) != lemma
        own = None if has_both else noun_gender(lemma)
        for cell in AGREEMENTS:
            features = parse_features(cell)
            is_missing = pos == NOUN and is_plural_noun(lemma) and features["Number"] == "Sing"
            if own in (None, features["Gender"]) and not is_missing:
                yield _nominal(lemma, pos, features), cell
    else:
        yield lemma, ""

"""Number, gender and degree of nouns and adjectives.

The tables serve both ways: as rules that read a form back to its lemma, and to inflect a lemma.
Each item is the form's ending, a colon, and what the lemma has in its place.
"""

import re
from collections.abc import Iterator
from functools import cache

from lkb.morphology.lists import listed, rows, word_pairs, word_set
from lkb.morphology.normal_form import unaccented
from lkb.morphology.rules import Rule
from lkb.pos import ADJECTIVE, ADVERB, NOUN

NOMINAL = NOUN | ADJECTIVE

_PLURAL_WEIGHT = -0.4
# After a last syllable that is stressed (papel, funil), and one that is not (nível, fóssil).
_PLURALS = (
    "s: ões:ão ais:al éis:el is:il óis:ol uis:ul ns:m res:r zes:z íses:ís uses:us nises:nis "
    "eses:ês ases:ás oses:ós ízes:iz eses:és"
)
_PLURALS_UNSTRESSED = "s: ais:al eis:el eis:il oois:ool ules:ul ns:m res:r nes:n"
# Open rules for these would turn mães into mão, and vales into val.
_CLOSED_PLURALS = {
    ("ães", "ão"): "p c alem capit catal charlat escriv guardi sacrist tabeli capel afeg maçap",
    ("ãos", "ão"): "m irm cidad concidad crist pag gr ch v s art des corrim dem contram artes "
    "anci cortes tempor n",
    ("les", "l"): "ma fe",
}
# Plurals that are right too, or that people write, beside the one that the tables give.
_SECOND_PLURALS = (
    "anciães:ancião aldeães:aldeão ermitães:ermitão refrães:refrão sultães:sultão vilães:vilão "
    "rufiães:rufião cirurgiães:cirurgião faizães:faizão meles:mel carateres:caráter "
    "guardiões:guardião anciões:ancião"
)
_IRREGULAR_PLURALS = (
    "caracteres:caráter caracteres:carácter juniores:júnior seniores:sênior seniores:sénior "
    "hifens:hífen germens:gérmen polens:pólen liquens:líquen abdomens:abdômen "
    "quaisquer:qualquer gols:gol álcoois:álcool pores:pôr cânones:cânon arrozes:arroz "
    "flashes:flash faxes:fax hobbies:hobby lobbies:lobby ferries:ferry misses:miss"
)
_FEMININES = "a:o ora:or esa:ês ã:ão ona:ão ola:ol triz:tor triz:dor uza:uz"
# Most nouns in -a are no feminine of the one in -o (casa, caso), so the true ones are listed.
_FEMININE_NOUNS = (
    "dora:dor tora:tor sora:sor nhora:nhor guesa:guês nesa:nês cesa:cês lesa:lês desa:dês "
    "óloga:ólogo ógrafa:ógrafo dadã:dadão mpeã:mpeão rmã:rmão"
)
_IRREGULAR_FEMININE_NOUNS = (
    "juíza:juiz deusa:deus leoa:leão patroa:patrão atriz:ator actriz:actor imperatriz:imperador "
    "ré:réu órfã:órfão anã:anão anfitriã:anfitrião cirurgiã:cirurgião capitã:capitão vilã:vilão "
    "artesã:artesão anciã:ancião guardiã:guardião escrivã:escrivão ladra:ladrão alemã:alemão "
    "cristã:cristão europeia:europeu judia:judeu espanhola:espanhol marquesa:marquês "
    "espiã:espião ateia:ateu monja:monge guria:guri sacerdotisa:sacerdote afegã:afegão pagã:pagão "
    "catalã:catalão dinamarquesa:dinamarquês leitoa:leitão"
)
# Words of their own, which are made from the masculine and never read back to it.
_COUNTERPARTS = (
    "avó:avô bisavó:bisavô vovó:vovô heroína:herói condessa:conde duquesa:duque baronesa:barão"
)
_IRREGULAR_FEMININES = (
    "boa:bom má:mau ré:réu ilhoa:ilhéu europeia:europeu ateia:ateu hebreia:hebreu plebeia:plebeu "
    "pigmeia:pigmeu judia:judeu crua:cru nua:nu beiroa:beirão "
    "segunda:segundo quarta:quarto quinta:quinto sexta:sexto oitava:oitavo nona:nono"
)
# Adjectives in -ão with a feminine in -ã; the others have -ona.
_IN_A = word_set(
    "alemão cristão são vão pagão catalão afegão campeão órfão anão cidadão ancião irmão vilão"
)
_ONE_GENDER = re.compile(
    "(?:.*(?:erior|color)|maior|menor|melhor|pior|sênior|sénior|júnior|cortês|descortês|"
    "pedrês|indolor|retro|extra|macho|padrão|hetero|porno|turbo|solo|micro|macro|zero)"
)
_COMPARATIVES = "maior:grande menor:pequeno melhor:bom pior:mau superior:alto inferior:baixo"
_IRREGULAR_SUPERLATIVES = (
    "ótimo:bom máximo:grande mínimo:pequeno péssimo:mau boníssimo:bom "
    "paupérrimo:pobre macérrimo:magro magérrimo:magro "
    "celebérrimo:célebre libérrimo:livre aspérrimo:áspero acérrimo:acre fidelíssimo:fiel "
    "nobilíssimo:nobre sapientíssimo:sábio amicíssimo:amigo antiquíssimo:antigo "
    "dulcíssimo:doce crudelíssimo:cruel"
)
# The stems of these lose their accents: cafezinho, rapidíssimo.
_DIMINUTIVES = (
    "inho:o inho:e inho: inha:a inha:e inha:o quinho:co quinha:ca quinha:co guinho:go guinha:ga "
    "guinha:go cinho:ço cinha:ça zinho: zinha: nzinho:m nzinha:m azinha:o "
    "ito:o ita:a quito:co quita:ca zito: zita:"
)
_DIMINUTIVE_PLURALS = (
    "aezinhos:ao oezinhos:ao oezinhas:ao izinhos:l rezinhas:r rezinhos:r zezinhas:z"
)
_AUGMENTATIVES = "ão:o ões:o ona:a onas:a zão: zona: aço:o aços:o"
_SUPERLATIVES = (
    "íssim:o íssim:e íssim: quíssim:co guíssim:go císsim:z bilíssim:vel ílim:il níssim:m érrim:o"
)
_AGREEMENT = ("o", "a", "os", "as")
_WHOLE_WORD = frozenset({""})
_STRESSED_EARLIER = re.compile("[áéíóúâêô].*[^aeiou].*[aeiouã]|[áéíóúâêô][^aeiou]+[aeiouã]")
_ONE_SYLLABLE = re.compile("[^aeiouáéíóúâêôã]*[aeiouáéíóúâêôã]+[^aeiouáéíóúâêôã]*")
_NO_STRESS_MARKS = str.maketrans("áéíóúâêô", "aeiouaeo")

INVARIABLE = word_set(
    "mais cais jamais demais dois depois pois seis três deus adeus país após atrás trás aliás "
    "antes menos apenas simples lápis através mês gás cós pus bis paris"
)
"""Words that look like the plural of some other word, and are not."""

_PLURAL, _FEMININE, _FEMININE_PLURAL = (
    ("Number=Plur",),
    ("Gender=Fem",),
    ("Gender=Fem|Number=Plur",),
)


def inflection_rules() -> Iterator[Rule]:
    """Yield the rules for number and gender."""
    for ending, restore in dict.fromkeys(word_pairs(f"{_PLURALS} {_PLURALS_UNSTRESSED}")):
        yield Rule(ending, restore, NOMINAL, _PLURAL_WEIGHT, None, 0, _PLURAL)
    for (ending, restore), beginnings in _CLOSED_PLURALS.items():
        yield Rule(ending, restore, NOMINAL, _PLURAL_WEIGHT, word_set(beginnings), 0, _PLURAL)
    for form, lemma in word_pairs(f"{_IRREGULAR_PLURALS} {_SECOND_PLURALS}"):
        yield Rule(form, lemma, NOMINAL, 0.0, _WHOLE_WORD, 0, _PLURAL)
    gendered = frozenset(noun[:-1] for noun in listed("gendered-nouns.txt"))
    for table, pos, weight, stems in (
        (_FEMININES, ADJECTIVE, -0.1, None),
        (_IRREGULAR_FEMININES, ADJECTIVE, -0.1, _WHOLE_WORD),
        ("a:o", NOUN, -1.5, gendered),
        (_FEMININE_NOUNS, NOUN, -1.5, None),
        (_IRREGULAR_FEMININE_NOUNS, NOUN, -1.5, _WHOLE_WORD),
    ):
        for ending, restore in word_pairs(table):
            yield Rule(ending, restore, pos, weight, stems, 0, _FEMININE)
            ending += "es" if ending[-1] == "z" else "s"
            yield Rule(ending, restore, pos, weight + _PLURAL_WEIGHT, stems, 0, _FEMININE_PLURAL)
    for form, lemma in word_pairs(_COMPARATIVES):
        yield Rule(form, lemma, ADJECTIVE, -1.5, _WHOLE_WORD, 0, ("Degree=Cmp",))
        yield Rule(form + "es", lemma, ADJECTIVE, -2.0, _WHOLE_WORD, 0, ("Degree=Cmp|Number=Plur",))
    for form, lemma in word_pairs(_IRREGULAR_SUPERLATIVES):
        for ending in _AGREEMENT:
            yield _degree(form[:-1] + ending, lemma, ADJECTIVE, -2.5, "Abs", _WHOLE_WORD)


def _degree(
    ending: str, restore: str, pos: int, weight: float, degree: str, stems: frozenset[str] | None
) -> Rule:
    gender = "|Gender=Fem" * ending.endswith(("a", "as"))
    features = f"Degree={degree}{gender}{'|Number=Plur' * ending.endswith('s')}"
    return Rule(ending, restore, pos, weight, stems, 0, (features,))


def degree_rules() -> Iterator[Rule]:
    """Yield the rules for diminutives, augmentatives and superlatives."""
    for ending, restore in word_pairs(_DIMINUTIVES):
        changes_gender = ending[-1] == "a" and restore[-1:] == "o"
        pos = ADJECTIVE if changes_gender else NOMINAL | ADVERB
        yield _degree(ending, restore, pos, -2.0, "Dim", None)
        yield _degree(ending + "s", restore, pos, -2.4, "Dim", None)
    for ending, restore in word_pairs(_DIMINUTIVE_PLURALS):
        yield _degree(ending, restore, NOMINAL, -2.4, "Dim", None)
    for ending, restore in word_pairs(_AUGMENTATIVES):
        yield _degree(ending, restore, NOMINAL, -3.0, "Aug", None)
    for stem, restore in word_pairs(_SUPERLATIVES):
        for ending in _AGREEMENT:
            yield _degree(stem + ending, restore, ADJECTIVE | ADVERB, -2.0, "Abs", None)


@cache
def _by_lemma(table: str) -> dict[str, str]:
    """Return a table by the lemma's side. Of two items for one lemma, the first is the usual."""
    return {restore: ending for ending, restore in reversed(word_pairs(table))}


def _by_longest_ending(word: str, table: str) -> str | None:
    endings = _by_lemma(table)
    for start in range(len(word) + 1):
        if (ending := endings.get(word[start:])) is not None:
            return word[:start] + ending
    return None


def plural(word: str) -> str:
    """Return the plural of a simple word in the singular."""
    if irregular := _by_lemma(_IRREGULAR_PLURALS).get(word):
        return irregular
    for (ending, restore), beginnings in _CLOSED_PLURALS.items():
        if word.endswith(restore) and word.removesuffix(restore) in beginnings.split():
            return word.removesuffix(restore) + ending
    if word in listed("invariable.txt") or word.endswith("x") or not word[-1:].isalpha():
        return word
    if word in listed("loanwords.txt") or re.search(
        "[kwy]|ll$|[^aeiou][lr]$|tt|oo.$(?<!ool)", word
    ):
        return word if word[-1] == "s" else word + "s"
    unstressed = _STRESSED_EARLIER.search(word)
    if word[-1] == "s" and (unstressed or word.endswith(("as", "es", "os", "ns", "ãs"))):
        return word
    if word[-1] == "s" and not re.search("(?:[áéêíóôú]|[^aeiou][iu]|eu)s$", word):
        return word
    if word[-1] == "n":
        return word + "s"
    if word.endswith("iz") and not re.search("(?:a|[^gq]u)iz$", word):
        return word + "es"
    return _by_longest_ending(word, _PLURALS_UNSTRESSED if unstressed else _PLURALS) or word


def feminine(word: str, pos: int) -> str:
    """Return the feminine of a simple word, or the word itself where it has none."""
    if pos == NOUN:
        if irregular := _by_lemma(_IRREGULAR_FEMININE_NOUNS).get(word) or _by_lemma(
            _COUNTERPARTS
        ).get(word):
            return irregular
        if word in listed("gendered-nouns.txt"):
            return word[:-1] + "a"
        has_none = word in listed("things.txt") or gender(word) == "Fem"
        return word if has_none else _by_longest_ending(word, _FEMININE_NOUNS) or word
    if irregular := _by_lemma(_IRREGULAR_FEMININES).get(word):
        return irregular
    if _ONE_GENDER.fullmatch(word) or word in listed("invariable.txt"):
        return word
    if word.endswith("ão"):
        return word[:-2] + ("ã" if word in _IN_A or word.endswith("campeão") else "ona")
    if word.endswith("or"):
        return word + "a"
    if word.endswith("eu"):
        return word[:-1] + "ia"
    return _by_longest_ending(word, _FEMININES) or word


def superlative(adjective: str) -> str:
    """Return the masculine of an adjective's absolute superlative: belíssimo, facílimo."""
    if irregular := _by_lemma(_IRREGULAR_SUPERLATIVES).get(adjective):
        return irregular if adjective not in ("grande", "pequeno") else adjective[:-1] + "íssimo"
    stem = adjective.translate(_NO_STRESS_MARKS)
    if stem.endswith("il") and not stem.endswith("cil"):
        return stem + "íssimo"
    return f"{_by_longest_ending(stem, _SUPERLATIVES)}o"


def diminutive(word: str, is_feminine: bool, is_plural: bool) -> str:
    """Return the usual diminutive of a singular word: gatinho, florzinha, cãezinhos."""
    vowel = "a" if is_feminine else "o"
    simple = word.isascii() and not _ONE_SYLLABLE.fullmatch(word)
    if simple and re.search("[^aeiou][aeo]$|[aeo]ç[ao]$", word):
        vowel = vowel if word[-1] == "e" else word[-1]
        return f"{_by_longest_ending(word[:-1] + 'o', _DIMINUTIVES)}"[:-1] + vowel + "s" * is_plural
    if re.search("ç[ao]$", word):
        return f"{word[:-2]}cinh{word[-1]}" + "s" * is_plural
    if word[-1] in "sz":
        return f"{word.translate(_NO_STRESS_MARKS)}inh{vowel}" + "s" * is_plural
    stem = plural(word)[:-1] if is_plural else re.sub("m$", "n", word)
    return f"{stem.translate(_NO_STRESS_MARKS)}zinh{vowel}" + "s" * is_plural


@cache
def _genders() -> dict[str, str]:
    return {ending: name for name, endings in rows("genders.tsv") for ending in endings.split()}


def listed_gender(noun: str) -> str | None:
    """Return the gender of a noun that is listed whole, as an exception to its ending."""
    return _genders().get("^" + noun, "").replace("Both", "") or None


def gender(noun: str) -> str | None:
    """Return "Masc" or "Fem" for a simple noun in the singular, and None if it may be either."""
    genders, marked = _genders(), "^" + noun
    for start in range(len(marked)):
        if found := genders.get(marked[start:]):
            return None if found == "Both" else found
    return "Fem" if unaccented(noun).endswith("a") else "Masc"

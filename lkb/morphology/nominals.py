"""Number, gender and degree of nouns and adjectives."""

from collections.abc import Iterator

from lkb.morphology.lists import listed, word_pairs, word_set
from lkb.morphology.rules import Rule
from lkb.pos import ADJECTIVE, ADVERB, NOUN

NOMINAL = NOUN | ADJECTIVE

_PLURAL_WEIGHT = -0.4
# Each item is ending:what the lemma has in its place.
_PLURALS = (
    "s: ões:ão ais:al éis:el eis:el eis:il óis:ol oois:ool uis:ul is:il ns:m res:r zes:z "
    "íses:ís uses:us nises:nis eses:ês ases:ás oses:ós ízes:iz nes:n ules:ul"
)
# Open rules for these would turn mães into mão, and vales into val.
_CLOSED_PLURALS = {
    ("ães", "ão"): "p c alem capit catal charlat escriv guardi sacrist tabeli anci capel alde "
    "ermit refr sult vil rufi cirurgi faz afeg maçap",
    ("les", "l"): "ma me fe",
}
_IRREGULAR_PLURALS = (
    "caracteres:caráter carateres:caráter juniores:júnior seniores:sênior hifens:hífen "
    "germens:gérmen polens:pólen liquens:líquen abdomens:abdômen quaisquer:qualquer"
)
_FEMININES = "a:o ora:or esa:ês ã:ão ona:ão ola:ol triz:tor triz:dor uza:uz"
# Most nouns in -a are no feminine of the one in -o (casa, caso), so the true ones are listed.
_FEMININE_NOUNS = (
    "a:o dora:dor tora:tor sora:sor nhora:nhor guesa:guês nesa:nês cesa:cês lesa:lês triz:tor "
    "óloga:ólogo ógrafa:ógrafo dadã:dadão peã:peão rmã:rmão juíza:juiz "
    "deusa:deus leoa:leão troa:trão"
)
_IRREGULAR_FEMININES = (
    "boa:bom má:mau ré:réu ilhoa:ilhéu europeia:europeu ateia:ateu hebreia:hebreu plebeia:plebeu "
    "pigmeia:pigmeu judia:judeu crua:cru nua:nu beiroa:beirão "
    "segunda:segundo quarta:quarto quinta:quinto sexta:sexto oitava:oitavo nona:nono"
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

INVARIABLE = word_set(
    "mais cais jamais demais dois depois pois seis três deus adeus país após atrás trás aliás "
    "antes menos apenas simples lápis através mês gás cós pus bis paris"
)
"""Words that look like the plural of some other word, and are not."""


def _plural(feminine: str) -> str:
    return feminine + ("es" if feminine[-1] == "z" else "s")


def inflection_rules() -> Iterator[Rule]:
    """Yield the rules for number and gender."""
    for ending, restore in word_pairs(_PLURALS):
        yield Rule(ending, restore, NOMINAL, _PLURAL_WEIGHT)
    for (ending, restore), beginnings in _CLOSED_PLURALS.items():
        yield Rule(ending, restore, NOMINAL, _PLURAL_WEIGHT, word_set(beginnings))
    for form, lemma in word_pairs(_IRREGULAR_PLURALS):
        yield Rule(form, lemma, NOMINAL, 0.0, _WHOLE_WORD)
    for table, stems in ((_FEMININES, None), (_IRREGULAR_FEMININES, _WHOLE_WORD)):
        for ending, restore in word_pairs(table):
            yield Rule(ending, restore, ADJECTIVE, -0.1, stems)
            yield Rule(_plural(ending), restore, ADJECTIVE, -0.5, stems)
    gendered = frozenset(noun[:-1] for noun in listed("gendered-nouns.txt"))
    for ending, restore in word_pairs(_FEMININE_NOUNS):
        stems = gendered if ending == "a" else None
        yield Rule(ending, restore, NOUN, -1.5, stems)
        yield Rule(_plural(ending), restore, NOUN, -1.9, stems)
    for form, lemma in word_pairs(_COMPARATIVES):
        yield Rule(form, lemma, ADJECTIVE, -1.5, _WHOLE_WORD)
        yield Rule(form + "es", lemma, ADJECTIVE, -2.0, _WHOLE_WORD)
    for form, lemma in word_pairs(_IRREGULAR_SUPERLATIVES):
        for ending in _AGREEMENT:
            yield Rule(form[:-1] + ending, lemma, ADJECTIVE, -2.5, _WHOLE_WORD)


def degree_rules() -> Iterator[Rule]:
    """Yield the rules for diminutives, augmentatives and superlatives."""
    for ending, restore in word_pairs(_DIMINUTIVES):
        changes_gender = ending[-1] == "a" and restore[-1:] == "o"
        pos = ADJECTIVE if changes_gender else NOMINAL | ADVERB
        yield Rule(ending, restore, pos, -2.0)
        yield Rule(ending + "s", restore, pos, -2.4)
    for ending, restore in word_pairs(_DIMINUTIVE_PLURALS):
        yield Rule(ending, restore, NOMINAL, -2.4)
    for ending, restore in word_pairs(_AUGMENTATIVES):
        yield Rule(ending, restore, NOMINAL, -3.0)
    for stem, restore in word_pairs(_SUPERLATIVES):
        for ending in _AGREEMENT:
            yield Rule(stem + ending, restore, ADJECTIVE | ADVERB, -2.0)

"""Numbers, money, dates, times and measures, each written one way.

`R$ 1.500,00` and `mil e quinhentos reais` are both `1500 reais`; `1L` and `1000 ml` are `1 litro`;
`05/03` is `5 de março`; `14h30` and `duas e meia da tarde` are `14:30`.
"""

import re
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from math import inf
from typing import NamedTuple

from lkb.memo import Memo
from lkb.morphology.lists import word_pairs, word_set

_NUMBER_WORDS = {
    word: int(value)
    for word, value in word_pairs(
        """zero:0 um:1 uma:1 dois:2 duas:2 três:3 tres:3 quatro:4 cinco:5 seis:6 sete:7 oito:8
        nove:9 dez:10 onze:11 doze:12 treze:13 catorze:14 quatorze:14 quinze:15 dezasseis:16
        dezesseis:16 dezassete:17 dezessete:17 dezoito:18 dezanove:19 dezenove:19 vinte:20
        trinta:30 quarenta:40 cinquenta:50 sessenta:60 setenta:70 oitenta:80 noventa:90 cem:100
        cento:100 duzentos:200 duzentas:200 trezentos:300 trezentas:300 quatrocentos:400
        quatrocentas:400 quinhentos:500 quinhentas:500 seiscentos:600 seiscentas:600
        setecentos:700 setecentas:700 oitocentos:800 oitocentas:800 novecentos:900 novecentas:900"""
    )
}
_MULTIPLIERS = {
    word: 10 ** int(power)
    for word, power in word_pairs("mil:3 milhão:6 milhões:6 mi:6 bilhão:9 bilhões:9 bi:9")
}
_ORDINALS = "primeir segund terceir quart quint sext sétim oitav non décim".split()  # noqa: SIM905
MONTHS = (
    *("janeiro", "fevereiro", "março", "abril", "maio", "junho"),
    *("julho", "agosto", "setembro", "outubro", "novembro", "dezembro"),
)
_MONTH_NAMES = {name[:3]: name for name in MONTHS} | {name: name for name in MONTHS}


class _Unit(NamedTuple):
    singular: str
    plural: str
    scale: str
    """Units of one scale convert into one another."""
    size: int


def _units(table: str) -> dict[str, _Unit]:
    units: dict[str, _Unit] = {}
    for line in table.strip().splitlines():
        scale, size, singular, plural, *others = line.split()
        unit = _Unit(singular, plural, scale, int(size))
        units |= dict.fromkeys([singular, plural, *others], unit)
    return units


_UNITS = _units(
    """
    mass 1 micrograma microgramas mcg µg μg ug
    mass 1000 miligrama miligramas mg
    mass 1000000 grama gramas g gr grs
    mass 1000000000 quilo quilos kg kgs kilo kilos quilograma quilogramas quilinho quilinhos
    mass 1000000000000 tonelada toneladas ton
    volume 1 mililitro mililitros ml
    volume 10 centilitro centilitros cl
    volume 1000 litro litros l lt lts
    length 1 milímetro milímetros mm
    length 10 centímetro centímetros cm
    length 1000 metro metros m mts
    length 1000000 quilômetro quilômetros km kms quilómetro quilómetros
    clock 1 segundo segundos seg
    clock 60 minuto minutos min mins minutinho minutinhos
    clock 3600 hora horas h hs hr hrs horinha horinhas
    clock 86400 dia dias diazinho diazinhos
    clock 604800 semana semanas semaninha semaninhas
    calendar 1 mês meses
    calendar 12 ano anos aninho aninhos
    megabytes 1 mega megas mb megabyte megabytes
    gigabytes 1 giga gigas gb gigabyte gigabytes
    terabytes 1 terabyte terabytes tb tera teras
    power 1 watt watts w
    voltage 1 volt volts v
    inches 1 polegada polegadas pol
    degrees 1 grau graus °
    items 1 unidade unidades un und unid unids uni
    times 1 vez vezes
    percent 1 % % porcento
    real 1 real reais r$ brl
    euro 1 euro euros € eur
    dollar 1 dólar dólares us$ usd $
    pound 1 libra libras £
    """
)
_METRIC = {
    scale: sorted(
        {unit for unit in _UNITS.values() if unit.scale == scale and unit.singular != "centilitro"},
        key=lambda unit: -unit.size,
    )
    for scale in ("mass", "volume", "length")
}
# A duration takes the next unit when it is a whole number of them. 24 horas is also a time of day.
_NEXT_UNIT = {"segundo": ("minuto", 1), "minuto": ("hora", 1), "hora": ("dia", 2)}
_NEXT_UNIT |= {"dia": ("semana", 1), "mês": ("ano", 1)}
_CURRENCIES = word_set("r$ € us$ $ £ eur usd brl")
_MONEY = word_set("real euro dollar pound")
UNIT_WORDS = frozenset(word for unit in _UNITS.values() for word in unit[:2]) | frozenset(MONTHS)

_BEFORE_A_DATE = word_set("dia em até desde de a para entre e")
_BEFORE_A_TIME = word_set("às as à das pelas até entre")
_FRACTIONS = {"1/2": Decimal("0.5"), "1/4": Decimal("0.25"), "3/4": Decimal("0.75")}
_BEFORE_A_ROMAN = word_set("século séculos capítulo volume título parte fase tipo grau anexo")
_ROMAN = re.compile("(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERAL = re.compile(r"-?\d{1,15}(?:\.\d{3}){0,5}(?:[.,]\d{1,9})?", re.ASCII)
_THOUSANDS = re.compile(r"(?<!^0)\.(?=\d{3}(?:\D|$))")
DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)(?:\2(\d{4}|\d\d))?|(\d{4})-(\d\d)-(\d\d)", re.ASCII)
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)", re.ASCII)

_ARTICLES = word_set("um uma")
# With the numerals, the words at which a value can start.
_OPENINGS = frozenset(_NUMBER_WORDS) | _CURRENCIES | _BEFORE_A_ROMAN | {"mil", "meio", "meia"}
_SURE_OPENINGS = _OPENINGS - _ARTICLES
_AFTER_ONE = frozenset([*_UNITS, *_MULTIPLIERS, "cento", "tarde", "madrugada"])
_AFTER_HALF = word_set("quilo kg litro metro hora horinha tonelada milhão")
_AFTER_AN_HOUR = word_set("h hs hr hrs hora horas e da de dia noite")
_CENTS, _MINUTES = word_set("centavos cêntimos"), word_set("minutos min")
_DIGIT = re.compile(r"\d")
VALUE_WORDS = _OPENINGS | _AFTER_ONE
# With the numerals, the words that a number may run on to.
_AFTER_A_NUMBER = _AFTER_ONE.union(_AFTER_AN_HOUR, _MONTH_NAMES, word_set("por x º ª"))


class Rewrite(NamedTuple):
    """The words from `start` up to `end`, and their usual form."""

    start: int
    end: int
    words: list[str]


def is_numeral(word: str) -> bool:
    return word[-1].isdecimal() and (word[0].isdecimal() or word[0] == "-")


def is_unit(word: str) -> bool:
    return word in _UNITS


def scale_of(word: str) -> str:
    """Return what a unit measures, such as `length`. Any other word is a scale of its own."""
    return _UNITS[word].scale if word in _UNITS else word


def may_hold_values(text: str, words: Set[str]) -> bool:
    """A quick test, which spares most texts the parser. Only the `VALUE_WORDS` need be given."""
    if not _SURE_OPENINGS.isdisjoint(words) or _DIGIT.search(text):
        return True
    return not (_ARTICLES.isdisjoint(words) or _AFTER_ONE.isdisjoint(words))


def _written(number: Decimal) -> str:
    return f"{number.normalize():f}".replace(".", ",")


def _measure(number: Decimal, unit: _Unit, converts: bool) -> list[str]:
    if unit.scale in _METRIC and number:
        amount, units = number * unit.size, _METRIC[unit.scale]
        unit = next((each for each in units if abs(amount) >= each.size), units[-1])
        number = amount / unit.size
    while converts and unit.singular in _NEXT_UNIT:
        name, least = _NEXT_UNIT[unit.singular]
        whole = number * unit.size / _UNITS[name].size
        if whole < least or whole != int(whole):
            break
        number, unit = whole, _UNITS[name]
    return [_written(number), unit.singular if number == 1 else unit.plural]


def _time(hours: int, minutes: int) -> list[str]:
    if minutes:
        return [f"{hours}:{minutes:02}"]
    return _measure(Decimal(hours), _UNITS["hora"], converts=False)


class _Parser:
    """Each method reads from `place`, and returns what it found with where that ends."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = [*words, *[""] * 6]

    def _spelled(self, place: int) -> tuple[int, int] | None:
        """Read a number under a thousand: cento e vinte e cinco."""
        words = self.words
        if (total := _NUMBER_WORDS.get(words[place])) is None:
            return None
        room = 100 if total >= 100 else 10 if total >= 20 else 0
        while (
            words[place + 1] == "e" and 0 < (more := _NUMBER_WORDS.get(words[place + 2], 0)) < room
        ):
            total, place, room = total + more, place + 2, 10 if more >= 20 else 0
        return total, place + 1

    def _digits(self, place: int) -> tuple[Decimal, int] | None:
        words, typed, end = self.words, self.words[place], place + 1
        if typed in _FRACTIONS and words[end] in _UNITS:
            return _FRACTIONS[typed], end
        if not _NUMERAL.fullmatch(typed):
            return None
        # Spaces may part thousands (25 000), but also two numbers (iPhone 15 128 GB).
        while len(typed) < 13 and typed.isdecimal() and len(words[place]) <= 3:
            group, unit = words[end], _UNITS.get(words[end + 1])
            if not re.fullmatch(r"\d{3}(?:,\d+)?", group, re.ASCII):
                break
            money = words[place - 1] in _CURRENCIES or (unit and unit.scale in _MONEY)
            if not (money or group[0] == "0" or (group[1:] == "00" and not unit)):
                break
            typed, end = typed + group, end + 1
        plain = _THOUSANDS.sub("", typed).replace(",", ".")
        return (Decimal(plain), end) if plain.count(".") < 2 else None

    def _number(self, place: int, above: float = inf) -> tuple[Decimal, int] | None:
        """`above` is the multiplier before it, as milhões is in dois milhões e cem mil."""
        words = self.words
        found = self._digits(place) or self._spelled(place)
        if words[place] == "mil":
            found = 1, place
        elif words[place] in ("meio", "meia") and words[place + 1] in _AFTER_HALF:
            found = Decimal("0.5"), place + 1
        if not found:
            return None
        number, end, factor = Decimal(found[0]), found[1], 1
        while (more := _MULTIPLIERS.get(words[end], 0)) > factor:
            number, end, factor = number * more, end + 1, more
        if factor == 1:
            return number, end
        start = end + (words[end] == "e")
        goes_on = words[start] in _NUMBER_WORDS and (start > end or words[start] not in _ARTICLES)
        if words[start] == "meio" and start > end:
            number, end = number + factor // 2, start + 1
        elif goes_on and factor < above and (rest := self._number(start, factor)):
            number, end = (number + rest[0], rest[1]) if rest[0] < factor else (number, end)
        return number, end + (factor > 1000 and words[end] == "de" and words[end + 1] in _UNITS)

    def _part(self, place: int, units: frozenset[str]) -> tuple[Decimal, int] | None:
        """Read the lesser part of an amount: e vinte centavos."""
        found = self._number(place + 1) if self.words[place] == "e" else None
        return (found[0], found[1] + 1) if found and self.words[found[1]] in units else None

    def _date(self, place: int) -> tuple[list[str], int] | None:
        typed = self.words[place]
        if not (found := DATE.fullmatch(typed)):
            return None
        day, sign, month, year = (
            found.groups()[:4] if found[1] else (found[7], "-", found[6], found[5])
        )
        if not year and (sign != "/" or self.words[place + 1] in _UNITS):
            return None
        fraction = len(typed) == 3 and day < month and self.words[place - 1] not in _BEFORE_A_DATE
        if fraction or (sign == "." and len(year) < 4):
            return None
        if not (1 <= int(day) <= 31 and 1 <= int(month) <= 12):
            return None
        years = ["de", year if len(year) == 4 else f"20{year}"] if year else []
        return [str(int(day)), "de", MONTHS[int(month) - 1], *years], place + 1

    def _clock(self, place: int) -> tuple[list[str], int] | None:
        """Read a time of day that is more than a number of hours."""
        words, minutes = self.words, None
        if found := _CLOCK.fullmatch(words[place]):
            hours, minutes, end = int(found[1]), int(found[2]), place + 1
        elif (words[place], words[place + 1]) in (("meio", "dia"), ("meia", "noite")):
            hours, minutes, end = 12 * (words[place] == "meio"), 0, place + 2
        elif (number := self._digits(place) or self._spelled(place)) and number[0] in range(25):
            hours, end = int(number[0]), number[1]
        else:
            return None
        named = _UNITS.get(words[end]) == _UNITS["hora"]
        end += named
        timed = named or minutes is not None or words[place - 1] in ("às", "à", "pelas")
        if words[end - 1] == "h" and re.fullmatch("[0-5][0-9]", words[end]) and minutes is None:
            if _UNITS.get(words[end + 1], _UNITS["min"]) == _UNITS["min"] or words[end + 1] == "m":
                minutes, end = int(words[end]), end + 1 + (words[end + 1] in _UNITS)
        elif (part := named and self._part(end, _MINUTES)) and part[0] in range(60):
            minutes, end = int(part[0]), part[1]
        elif words[end : end + 2] == ["e", "meia"] and (timed or words[end + 2] == "da"):
            minutes, end = 30, end + 2
        if words[end] in ("da", "de") and words[end + 1] in (
            "manhã",
            "tarde",
            "noite",
            "madrugada",
        ):
            if not (timed or words[end] == "da" or words[place - 1] in _BEFORE_A_TIME):
                return None
            later = words[end + 1] == "tarde" or (words[end + 1] == "noite" and hours > 5)
            return _time(hours + 12 * (later and hours < 12), minutes or 0), end + 2
        return None if minutes is None else (_time(hours, minutes), end)

    def _unit(self, place: int) -> tuple[_Unit | None, int]:
        if self.words[place : place + 2] == ["por", "cento"]:
            return _UNITS["%"], place + 2
        if self.words[place] == "x" and not self.words[place + 1][:1].isdecimal():
            return _UNITS["vez"], place + 1
        # After a number, segundo is more often second or according to.
        unit = None if self.words[place] == "segundo" else _UNITS.get(self.words[place])
        return unit, place + bool(unit)

    def _quantity(self, place: int) -> tuple[list[str], int] | None:
        words = self.words
        currency = _UNITS[words[place]] if words[place] in _CURRENCIES else None
        if not (found := self._number(place + bool(currency))):
            return None
        (number, end), typed = found, words[place]
        # The degree sign is often typed for the ordinal's: 2° andar.
        ordinal = words[end] in ("º", "ª") or (words[end] == "°" and len(words[end + 1]) > 2)
        if ordinal and number in range(1, len(_ORDINALS) + 1):
            return [_ORDINALS[int(number) - 1] + "oa"[words[end] == "ª"]], end + 1
        unit, after = self._unit(end)
        if currency and unit != currency:
            unit, after = currency, end
        if unit == _UNITS["hora"] and number == Decimal("0.5"):
            number, unit = Decimal(30), _UNITS["minuto"]
        if typed in _ARTICLES and end == place + 1 and not unit:
            return None
        if unit:
            if words[after : after + 2] == ["e", "meio"] and number == int(number):
                number, after = number + Decimal("0.5"), after + 2
            elif cents := unit.scale in _MONEY and self._part(after, _CENTS):
                number, after = number + cents[0] / 100, cents[1]
            return _measure(number, unit, words[after] not in ("úteis", "útil", "corridos")), after
        if (month := _MONTH_NAMES.get(words[end])) and number in range(1, 32):
            return [_written(number), "de", month], end + 1
        # Zeros tell one code or version from another: 0042, 2.10.
        if end == place + 1 and re.fullmatch(r"0\d{2,}|\d+\.\d?0", typed):
            return [typed.replace(".", ",")], end
        return [_written(number)], end + (words[end] in ("º", "ª"))

    def _roman(self, place: int) -> tuple[list[str], int] | None:
        word, numeral = self.words[place : place + 2]
        if word not in _BEFORE_A_ROMAN or not numeral or not (found := _ROMAN.fullmatch(numeral)):
            return None
        return [word, str(10 * len(found[1]) + _ROMAN_UNITS.index(found[2]))], place + 2

    def value(self, place: int) -> tuple[list[str], int] | None:
        word, after = self.words[place : place + 2]
        if word in _ARTICLES and after not in _AFTER_ONE and after not in _AFTER_AN_HOUR:
            return None
        may_be_time = ":" in word or after in _AFTER_AN_HOUR
        found = self._roman(place) or self._date(place) or (may_be_time and self._clock(place))
        return found or self._quantity(place)


_lone_value = Memo[str, tuple[list[str], int] | None](lambda word: _Parser([word]).value(0), 20_000)


def values(words: Sequence[str]) -> Iterator[Rewrite]:
    """Yield each value in a list of lower-case words, in which digits stand apart from letters."""
    parser, done = _Parser(words), 0
    for place in [n for n, word in enumerate(words) if word in _OPENINGS or word[-1].isdecimal()]:
        if place < done:
            continue
        word, after = parser.words[place : place + 2]
        is_number = word.isdecimal() or word in _NUMBER_WORDS
        if is_number and after not in _AFTER_A_NUMBER and not after[:1].isdecimal():
            found = (lone := _lone_value[word]) and (lone[0], place + 1)
        else:
            found = parser.value(place)
        if found:
            usual, done = found
            if done > place + 1 or usual != [word]:
                yield Rewrite(place, done, usual)

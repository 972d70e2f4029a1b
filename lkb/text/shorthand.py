"""Chat shorthand and abbreviations, written out: `vc` is você, and `Av.` is avenida."""

from functools import cache

from lkb.morphology.lists import listed, rows, stop_words, word_set
from lkb.morphology.normal_form import unaccented
from lkb.text.values import is_unit

# After one of these, a single letter names something: vitamina c, tamanho p.
_TAKE_A_LETTER = word_set(
    "vitamina vit tipo usb classe tamanho bloco letra hepatite plano grupo série categoria modelo "
    "versão linha torre porta portão sala ala lote opção alínea anexo tecla ctrl lado ponto eixo "
    "fator proteína linguagem nível setor fila"
)
_NEVER_AFTER_A_PREPOSITION = word_set("e ou de do da em no na com para por max plus")
_PREPOSITIONS = word_set("c d p s pro")
_AFTER_PARA_O = word_set("meu teu seu nosso vosso outro mesmo próximo dia mês ano fim")
# `num` is em um, but before one of these it is não.
_VERBS_OF_CHAT = word_set(
    "sei quero consigo consegui posso tenho tem está estou é foi era vai vou dá deu funciona abre "
    "chegou veio recebi entendi gostei gosto acho lembro aguento fiz faz"
)


@cache
def shorthand() -> dict[str, str]:
    """Return each short form, in lower case, with the words that it stands for."""
    return {short: full for full, shorts in rows("shorthand.tsv") for short in shorts.split()}


def is_ambiguous(short: str) -> bool:
    """Whether only its neighbours can tell that it is shorthand: c, pro, tb."""
    return (len(short) == 1 and short != "ñ") or short in ("pro", "num") or is_unit(short)


def _goes_to_someone(earlier: str, after: str) -> bool:
    """Tell `de 50 pro motorista` and `manda 50 pro João` from `iphone 15 pro usado`."""
    is_amount = earlier == "r$" or (len(earlier) > 1 and earlier in stop_words())
    return is_amount or after in _AFTER_PARA_O or unaccented(after) in listed("person-names.txt")


def in_context(earlier: str, before: str, short: str, after: str) -> str:
    """Return what an ambiguous form stands for after two words and before one. Any may be empty."""
    if short == "num":
        return "não" if after in _VERBS_OF_CHAT else "em um"
    if short == "n" and after[:1].isdecimal():
        return "número"
    names_something = len(short) == 1 and before in _TAKE_A_LETTER and after not in _VERBS_OF_CHAT
    follows_a_number = before[-1:].isdecimal() and short not in ("n", "q")
    if follows_a_number and short == "pro":
        follows_a_number = not _goes_to_someone(earlier, after)
    dangles = short in _PREPOSITIONS and (
        not after.isalnum() or after in _NEVER_AFTER_A_PREPOSITION
    )
    return short if names_something or follows_a_number or dangles else shorthand()[short]

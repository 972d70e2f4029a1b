"""How common words are in Portuguese text, from wordfreq's list."""

from collections.abc import Callable
from functools import cache
from itertools import islice

Zipf = Callable[[str], float]

IN_USE = 2.0
# A phrase is rarer than its rarest word: about a hundred times for each further word.
_COST_OF_A_WORD = 2.0
_CEILING_OF_A_PHRASE = 3.5
_LINKING_WORDS = frozenset({"de", "do", "da", "dos", "das", "a", "o", "em", "se"})


def zipf_by_form(least: float = 0.0) -> dict[str, float]:
    """Return log10 of each form's uses per billion words, the commonest first."""
    from wordfreq import get_frequency_list

    bands = get_frequency_list("pt")  # Each band is a hundredth of a Zipf rarer than the last.
    get_frequency_list.cache_clear()  # It would keep the whole list for good.
    return {
        form: zipf
        for band, forms in enumerate(bands)
        if (zipf := (900 - band) / 100) >= least
        for form in forms
    }


@cache
def forms_in_use() -> dict[str, float]:
    """Return `zipf_by_form` for the forms that people really write. The first call is slow."""
    return zipf_by_form(IN_USE)


def zipf_in_use(form: str) -> float:
    """Return how common a form is, and 0 if it is not in use."""
    return forms_in_use().get(form, 0.0)


def commonest_forms(count: int) -> list[str]:
    return list(islice(filter(str.isalpha, zipf_by_form()), count))


class Frequencies:
    def __init__(self) -> None:
        self._zipf = zipf_by_form()

    def zipf(self, word: str) -> float:
        if word.isalpha():
            return self._zipf.get(word, 0.0)
        parts = word.replace("-", " ").split()
        content = [part for part in parts if part not in _LINKING_WORDS]
        rarest = min((self._zipf.get(part, 0.0) for part in parts), default=0.0)
        estimate = rarest - _COST_OF_A_WORD * max(len(content) - 1, 0.5)
        return round(min(max(estimate, 0.0), _CEILING_OF_A_PHRASE), 2)

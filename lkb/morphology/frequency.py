"""How common words are in Portuguese text, from wordfreq's list."""

from itertools import islice

# A phrase is rarer than its rarest word: about a hundred times for each further word.
_COST_OF_A_WORD = 2.0
_CEILING_OF_A_PHRASE = 3.5
_LINKING_WORDS = frozenset({"de", "do", "da", "dos", "das", "a", "o", "em", "se"})


def zipf_by_form(least: float = 0.0) -> dict[str, float]:
    """Return log10 of each form's uses per billion words, the commonest first."""
    from wordfreq import available_languages, cB_to_zipf, read_cBpack

    # Not `get_frequency_list`, whose cache would keep the whole list for good.
    return {
        form: zipf
        for centibels, forms in enumerate(read_cBpack(available_languages()["pt"]))
        if (zipf := cB_to_zipf(-centibels)) >= least
        for form in forms
    }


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

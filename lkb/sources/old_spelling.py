"""Today's spelling for a dictionary from 1913.

lkb.morphology spares any old-looking form that is in use today, as it may be a loanword or a name:
pelle and bello are Italian. In this dictionary such a form is known to be old, so it changes too.
"""

import re
from functools import cache

from wordfreq import freq_to_zipf, get_frequency_dict

from lkb.morphology.archaic import modernise, simplified

_WORD = re.compile(r"[^\W\d_]{3,}")
_OLD_LETTERS = re.compile(r"[ptr]h|[yý]|([bdfglmnpt])\1")
_IN_USE, _EVERYDAY = 2.3, 4.0


class OldSpelling:
    def __init__(self) -> None:
        self._frequencies = get_frequency_dict("pt")
        self._token = cache(self._modern_token)
        self.headword = cache(self._headword)

    def _zipf(self, word: str) -> float:
        return float(freq_to_zipf(self._frequencies[word])) if word in self._frequencies else 0.0

    def _simpler(self, match: re.Match[str]) -> str:
        written, old = match[0], match[0].lower()
        new = modernise(simplified(old), self._zipf)
        if written == old:
            return new if self._zipf(new) >= self._zipf(old) else old
        # A capital may mark a name, so only an everyday word is changed.
        return new.capitalize() if self._zipf(new) >= max(_EVERYDAY, self._zipf(old)) else written

    def _modern_token(self, token: str) -> str:
        modern = modernise(token, self._zipf)
        return _WORD.sub(self._simpler, modern) if _OLD_LETTERS.search(modern) else modern

    def _headword(self, word: str) -> str:
        """Return `word` as written if the build can respell it, so that both forms are found."""
        if not _OLD_LETTERS.search(word):
            return word
        spared = self._zipf(word) >= _IN_USE or _OLD_LETTERS.search(modernise(word, self._zipf))
        return self._token(word) if spared else word

    def text(self, old: str) -> str:
        return " ".join(map(self._token, old.split()))

    def zipf_today(self, word: str) -> float:
        return self._zipf(self._token(word))

"""English for Portuguese texts: from the user's file, else from a translation model."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from lkb.errors import InputError, LimitError
from lkb.io.tables.read import Role, read_table
from sts.datasets.checks import Pair, checked_text
from sts.models.neural.pretrained import best_device, load_pretrained, token_limit

SAVED_FILE = "translations.json"
_ROLES = (
    Role("portuguese", "português pt source original text texto", sentences=True),
    Role("english", "inglês en target translation tradução", sentences=True),
)
_TEXTS_AT_A_TIME = 16
# M2M-100, NLLB and mBART-50 must be told both languages: by the token for English, ours is named.
_PORTUGUESE_BY_ENGLISH = {"__en__": "pt", "eng_Latn": "por_Latn", "en_XX": "pt_XX"}


def _key(text: str) -> str:
    """Return `text` as a scorer is handed it, whatever invisible marks the file has."""
    return " ".join(checked_text(text, "a text to translate").split())


def read_translations(path: Path) -> dict[str, str]:
    """Read a JSON object from Portuguese to English, or any table with those two columns."""
    if path.suffix.lower() != ".json":
        with read_table(path, _ROLES) as table:
            return {_key(row.values[0]): row.values[1] for row in table if all(row.values)}
    try:
        return {
            _key(text): english.strip() for text, english in json.loads(path.read_bytes()).items()
        }
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(
            f'{path} must be one JSON object, as in {{"Bom dia": "Good morning"}} ({error})'
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


class Translator:
    def __init__(
        self, known: dict[str, str], model: str | None, prompt: str, device: str = "auto"
    ) -> None:
        self.known, self.model, self.prompt, self._device = known, model, prompt, device
        self._translating = threading.Lock()

    def pairs(self, pairs: Sequence[Pair]) -> list[Pair]:
        texts = dict.fromkeys(_key(text) for pair in pairs for text in pair)
        english = {text: self.known[text] for text in texts if self.known.get(text)}
        if lacking := sorted((text for text in texts if text not in english), key=len):
            english.update(zip(lacking, self._translate(lacking), strict=True))
        return [(english[_key(a)], english[_key(b)]) for a, b in pairs]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, model = load_pretrained("AutoModelForSeq2SeqLM", str(self.model))
        vocabulary = tokenizer.get_vocab() if hasattr(tokenizer, "src_lang") else {}
        for english in _PORTUGUESE_BY_ENGLISH.keys() & vocabulary.keys():
            tokenizer.src_lang = _PORTUGUESE_BY_ENGLISH[english]
            model.generation_config.forced_bos_token_id = vocabulary[english]
        return tokenizer, model.to(best_device(self._device))

    def _translate(self, texts: list[str]) -> list[str]:
        if self.model is None:
            raise InputError(
                f"there is no English for {texts[0][:80]!r} ({len(texts)} in all). Add it to the "
                f"translations (in a saved model, {SAVED_FILE}), or train with --translator MODEL"
            )
        english = []
        with self._translating:
            tokenizer, model = self._loaded
            for start in range(0, len(texts), _TEXTS_AT_A_TIME):
                part = [
                    f"{self.prompt} {t}".strip() for t in texts[start : start + _TEXTS_AT_A_TIME]
                ]
                batch = tokenizer(part, padding=True, return_tensors="pt", verbose=False)
                length, limit = batch["input_ids"].shape[1], token_limit(tokenizer, model)
                if length > limit:
                    longest = part[batch["attention_mask"].sum(1).argmax()]
                    raise LimitError(f"{longest[:40]!r}… is over the translator's {limit} tokens")
                most = min(2 * length + 10, limit)
                inputs = {n: batch[n].to(model.device) for n in ("input_ids", "attention_mask")}
                found = model.generate(**inputs, max_length=most, do_sample=False)
                english += tokenizer.batch_decode(found, skip_special_tokens=True)
        return english

    def save(self, folder: Path) -> dict[str, Any]:
        text = json.dumps(self.known, ensure_ascii=False, indent=0, sort_keys=True)
        (folder / SAVED_FILE).write_text(text, encoding="utf-8")
        return {"model": self.model, "prompt": self.prompt}

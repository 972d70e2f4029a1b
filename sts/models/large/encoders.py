"""The two pretrained transformers that `large` reads with. Their weights are never changed."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lkb.extras import import_extra
from sts.datasets.checks import Pair
from sts.models.neural.pretrained import best_device, has_fast_bf16, load_pretrained

NLI_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
SENTENCE_MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_MOST_TOKENS, _TOKENS_IN_A_BATCH = 384, 3000


class _Encoder:
    def __init__(self, kind: str, name: str, rounded: bool) -> None:
        """`rounded` allows bf16, which is quicker where it is native, but depends on the batch."""
        self._torch = import_extra("torch", "large")
        self._tokenizer, model = load_pretrained(kind, name, "large", sys.stderr.isatty())
        device = best_device()
        half = rounded and has_fast_bf16(device)
        self.model = model.to(device, self._torch.bfloat16 if half else None).eval()
        self._lock = threading.Lock()  # its tokenizer keeps state

    def _run(self, inputs: Sequence[Any], read: Callable[[Any], Any]) -> np.ndarray:
        """Return what `read` makes of each input, run in batches of about one length."""
        with self._lock:
            encoded = self._tokenizer(list(inputs), truncation=True, max_length=_MOST_TOKENS)
        ids = encoded["input_ids"]
        order = sorted(range(len(ids)), key=lambda n: -len(ids[n]))
        parts, done = [], 0
        while done < len(order):
            batch = order[done : done + _TOKENS_IN_A_BATCH // len(ids[order[done]])]
            padded = self._tokenizer.pad(
                {"input_ids": [ids[n] for n in batch]}, return_tensors="pt"
            )
            with self._torch.inference_mode():
                parts.append(read(padded.to(self.model.device)).float().cpu().numpy())
            done += len(batch)
        return np.concatenate(parts)[np.argsort(order)]


class NliEncoder(_Encoder):
    def __init__(self, rounded: bool = False) -> None:
        name = os.environ.get("STS_NLI_MODEL", NLI_MODEL)
        super().__init__("AutoModelForSequenceClassification", name, rounded)

    def __call__(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Return its logits for each (premise, hypothesis), then the state that they came from."""

        def read(batch: Any) -> Any:
            states = self.model.deberta(**batch).last_hidden_state
            logits = self.model.classifier(self.model.pooler(states))
            return self._torch.cat([logits, states[:, 0]], 1)

        return self._run(pairs, read)


class SentenceEncoder(_Encoder):
    def __init__(self, rounded: bool = False) -> None:
        super().__init__("AutoModel", os.environ.get("STS_SENTENCE_MODEL", SENTENCE_MODEL), rounded)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each text."""

        def read(batch: Any) -> Any:
            states = self.model(**batch).last_hidden_state.float()
            sums = (states * batch["attention_mask"][..., None]).sum(1)
            return sums / sums.norm(dim=1, keepdim=True)

        return self._run(texts, read)

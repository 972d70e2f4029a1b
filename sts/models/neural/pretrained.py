"""Loading Hugging Face models, by name or from a folder, onto the best device."""

import os
from typing import Any

from lkb.errors import InputError, ModelError
from lkb.extras import import_extra
from lkb.paths import StrPath, expanded

# RoBERTa's family spends two positions on padding.
_RESERVED_POSITIONS = 2
_USUAL_POSITIONS = 512


def best_device(name: str = "auto") -> Any:
    torch = import_extra("torch", "train")
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"cannot use the device {name!r}: {error}") from None


def has_fast_bf16(device: Any) -> bool:
    """Without hardware for it, bf16 is slower than fp32."""
    torch = import_extra("torch", "train")
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def located(name: StrPath) -> str:
    """Return a folder's full path, which cannot be mistaken for a name on the Hub, or the name."""
    path = expanded(name)
    is_folder = not isinstance(name, str) or (name and os.path.isdir(path))  # noqa: PTH112
    return str(path.absolute() if is_folder else name)


def load_pretrained(
    kind: str, name: StrPath, extra: str = "train", show_progress: bool = False, **options: Any
) -> tuple[Any, Any]:
    """Return the tokenizer of `name`, and its model as the `transformers` class `kind`."""
    import_extra("torch", extra)
    transformers = import_extra("transformers", extra)

    # Given old weights, it would ask a bot to convert them, and to offer that to their owner.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    # Its report of the new head's weights reads as a fault, and is what fine-tuning is for.
    transformers.logging.set_verbosity_error()
    if show_progress:
        transformers.logging.enable_progress_bar()
    else:
        transformers.logging.disable_progress_bar()
    try:
        source = located(name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        # Where the files are missing it makes an empty one, to which every word is unknown.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise ValueError("its tokenizer's files are missing")
        model = getattr(transformers, kind).from_pretrained(
            source, dtype="float32", trust_remote_code=False, **options
        )
    except Exception as error:  # The Hub, torch and each format of weights have their own.
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"cannot load {str(name)!r}, which must be a Hugging Face model's name or folder: "
            f"{reason}"
        ) from error
    return tokenizer, model


def token_limit(tokenizer: Any, model: Any) -> int:
    """A model with relative positions states none, or -1."""
    stated = getattr(model.config, "max_position_embeddings", None) or -1
    positions = stated if stated > 0 else _USUAL_POSITIONS
    return int(min(tokenizer.model_max_length, positions - _RESERVED_POSITIONS))

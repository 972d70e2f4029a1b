"""Loading Hugging Face models, by name or from a folder, onto the best device."""

from typing import Any

from lkb.errors import InputError, ModelError
from sts.systems import import_extra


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


def load_pretrained(kind: str, name: str, **options: Any) -> tuple[Any, Any]:
    """Return the tokenizer of `name`, and its model as the `transformers` class `kind`."""
    import_extra("torch", "train")
    transformers = import_extra("transformers", "train")
    from safetensors import SafetensorError

    # Its report of the new head's weights reads as a fault, and is what fine-tuning is for.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = getattr(transformers, kind).from_pretrained(
            name, dtype="float32", trust_remote_code=False, **options
        )
    except (OSError, ValueError, SafetensorError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(
            f"cannot load {name!r}, which must be a Hugging Face model's name or folder: {reason}"
        ) from error
    return tokenizer, model

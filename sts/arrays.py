"""Array types, and named arrays as safetensors files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lkb.errors import ModelError

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
ARRAYS = "arrays.safetensors"


def write_arrays(folder: Path, arrays: Mapping[str, np.ndarray], name: str = ARRAYS) -> None:
    from safetensors.numpy import save

    # safetensors writes an array's memory as it lies, whatever its strides.
    dense = {key: np.asarray(array, order="C") for key, array in arrays.items()}
    (folder / name).write_bytes(save(dense))


def read_arrays(folder: Path, name: str = ARRAYS) -> dict[str, np.ndarray]:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        return load_file(folder / name)
    except (SafetensorError, FileNotFoundError) as error:
        raise ModelError(f"{folder / name} is missing or damaged: {error}") from None

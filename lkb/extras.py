"""Libraries that a plain install leaves out."""

from importlib import import_module
from types import ModuleType

from lkb.errors import ModelError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ModelError(
            f"this needs {module.partition('.')[0]} ({error}); "
            f'in a clone of lkb-pt, run: pip install ".[{extra}]"'
        ) from error

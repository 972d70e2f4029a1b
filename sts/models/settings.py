"""A system's own settings: a dataclass, filled from keywords or from `--set key=value`."""

import dataclasses
import math
import types
import typing
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any, Literal, TypeVar

from lkb.errors import InputError

Settings = TypeVar("Settings")

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def setting(default: Any, description: str) -> Any:
    """Return a field of a system's settings, with its line in `--help`."""
    return dataclasses.field(default=default, metadata={"help": description})


def _converted(value: Any, kind: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return None if value is None else _converted(value, arguments[0])
    if origin in (tuple, Sequence):
        items = [value] if isinstance(value, str) else value
        if origin is tuple:
            items = [part for item in items for part in str(item).split(",")]
        return tuple(_converted(item, arguments[0]) for item in items if item != "")
    if kind is str and not isinstance(value, str | list | Number | None):
        return value  # from Python, a path or the thing itself
    text = str(value).strip()
    if origin is Literal:
        return {str(choice): choice for choice in arguments}[text]
    if kind is bool:
        return _TRUTH[text.lower()]
    if kind is str:
        return str.strip(value)
    if not math.isfinite(number := kind(text)):
        raise ValueError(text)
    return number


def describe_type(kind: Any) -> str:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        return "|".join(map(str, arguments))
    if origin is not None:
        return describe_type(arguments[0]) + (",..." if origin is tuple else "")
    return {bool: "true|false", int: "INTEGER", float: "NUMBER"}.get(kind, "TEXT")


def parse_settings(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    """Fill the dataclass `kind`, whose fields are each a `setting`.

    A field is a str, int, float, bool, Literal[...] or X | None. A tuple[X, ...] is split at
    its commas, and a Sequence[X] is not.
    """
    hints = typing.get_type_hints(kind)
    values = {}
    for key, value in given.items():
        name = key.replace("-", "_")
        if name not in hints:
            known = ", ".join(name.replace("_", "-") for name in hints)
            raise InputError(f"unknown setting {key!r}; this system takes: {known or 'none'}")
        try:
            values[name] = _converted(value, hints[name])
        except (KeyError, ValueError, TypeError, OverflowError):
            wanted = describe_type(hints[name])
            raise InputError(f"the setting {key} takes {wanted}, not {value!r}") from None
    return kind(**values)


def describe_settings(kind: Any) -> list[tuple[str, str]]:
    """Return each setting as a flag and its help."""
    hints = typing.get_type_hints(kind)
    described = []
    for field in dataclasses.fields(kind):
        default = field.default
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        note = "" if shown in (None, "", dataclasses.MISSING) else f"[default: {shown}]"
        flag = f"--{field.name.replace('_', '-')} {describe_type(hints[field.name])}"
        described.append((flag, f"{field.metadata['help']} {note}".strip()))
    return described

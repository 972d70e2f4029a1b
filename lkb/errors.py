"""The errors that lkb and sts raise. Each message names the cause and, where known, the remedy."""

import warnings
from collections.abc import Sequence


class LkbError(Exception):
    """The root of every error that this package raises on purpose."""


class InputError(LkbError, ValueError):
    """An argument or a user's file is wrong."""


class LimitError(InputError):
    """Input is past a stated limit."""


class TableError(InputError):
    """A file needs a choice from the user, or is not the table that a command reads.

    `reason` is `sheet`, `header` or `columns` where that option settles it, and `choices` then has
    the sheets, the first row's cells or the columns' names. Otherwise it is `missing-column` or
    `not-a-table`.
    """

    def __init__(self, message: str, reason: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.reason, self.choices = reason, list(choices)


class DatabaseError(LkbError):
    """The database or the edits file is missing, damaged, foreign or too new."""


class DamagedDatabaseError(DatabaseError):
    """SQLite cannot read the database."""


class SourceError(LkbError):
    """A lexical source cannot be fetched or read."""


class ModelError(LkbError):
    """A model, an index or a library that it needs is missing or cannot be used."""


class InputWarning(UserWarning):
    """Something in a user's input was assumed or skipped. Commands print these as notes."""


def warn(note: str) -> None:
    """Give a Python caller a note that a command would print."""
    warnings.warn(note, InputWarning, stacklevel=2)

"""The errors that lkb and sts raise. Each message names the cause and, where known, the remedy."""


class LkbError(Exception):
    """The root of every error that this package raises on purpose."""


class InputError(LkbError, ValueError):
    """An argument or a user's file is wrong."""


class LimitError(InputError):
    """Input is past a stated limit."""


class DatabaseError(LkbError):
    """The database or the edits file is missing, damaged, foreign or too new."""


class DamagedDatabaseError(DatabaseError):
    """SQLite cannot read the database."""


class SourceError(LkbError):
    """A lexical source cannot be fetched or read."""


class ModelError(LkbError):
    """A model, an index or a library that it needs is missing or cannot be used."""

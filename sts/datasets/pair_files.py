"""Opening a file of pairs, and the names that its columns go by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lkb.errors import InputError
from lkb.io.tables.read import Role, Row, Table, TableOptions, table_of
from lkb.io.tables.roles import numbered
from lkb.io.tables.source import open_source
from lkb.paths import StrPath
from sts.datasets.assin import read_assin
from sts.datasets.checks import MAX_CHARACTERS, Pair, checked_pair

_TEXTS = "sentence sentença frase text texto question pergunta questão sent s q t"
FIRST = Role(
    "a",
    f"{numbered(_TEXTS, 1)} premise premissa t first primeira primeira_frase left esquerda "
    "question pergunta query consulta anchor original origem source",
    sentences=True,
)
SECOND = Role(
    "b",
    f"{numbered(_TEXTS, 2)} hypothesis hipótese h second segunda segunda_frase right direita "
    "answer resposta candidate candidata candidato destino target",
    sentences=True,
)
ID = Role("id", "pair_id sentence_pair_id", required=False)


@contextmanager
def open_pairs(
    path: StrPath, options: TableOptions | None = None, roles: Sequence[Role] = (FIRST, SECOND)
) -> Iterator[Table]:
    """Open ASSIN's XML or any table. Each row's `values` are its two texts."""
    options = options or TableOptions()
    with open_source(path, options.encoding) as source:
        yield (read_assin if source.kind == "xml" else table_of)(source, roles, options)


def row_pair(table: Table, row: Row, limit: int = MAX_CHARACTERS) -> Pair:
    """Return the row's two texts, checked, or raise an error that names its line."""
    try:
        return checked_pair(row.values[0], row.values[1], limit)
    except InputError as error:
        raise type(error)(f"{table.place(row.line)}: {error}") from None

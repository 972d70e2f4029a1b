"""Opening a file of pairs, and the names that its columns go by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lkb.io.tables.read import Preview, Role, Row, Table, TableOptions, preview_table, table_of
from lkb.io.tables.roles import numbered
from lkb.io.tables.source import InputFile, open_source
from lkb.paths import StrPath
from sts.datasets.assin import read_assin
from sts.datasets.checks import MAX_CHARACTERS, Pair, checked_pair

_TEXTS = "sentence sentença frase text texto question pergunta questão sent s q t"
FIRST = Role(
    "a",
    f"{numbered(_TEXTS, 1)} premise premissa t first primeira primeira_frase left esquerda "
    "question pergunta query consulta anchor",
    sentences=True,
    vague="original origem source",
)
SECOND = Role(
    "b",
    f"{numbered(_TEXTS, 2)} hypothesis hipótese h second segunda segunda_frase right direita "
    "answer resposta candidate candidata candidato",
    sentences=True,
    vague="destino target",
)
TEXT = Role(
    "text", "pergunta question questão texto text frase sentence título title", sentences=True
)
ID = Role("id", "pair_id sentence_pair_id", required=False)


def _table(source: InputFile, roles: Sequence[Role], options: TableOptions) -> Table:
    return (read_assin if source.kind == "xml" else table_of)(source, roles, options)


@contextmanager
def open_pairs(
    path: StrPath, options: TableOptions | None = None, roles: Sequence[Role] = (FIRST, SECOND)
) -> Iterator[Table]:
    """Open ASSIN's XML or any table. Each row's `values` are its two texts."""
    options = options or TableOptions()
    with open_source(path, options.encoding) as source:
        yield _table(source, roles, options)


def preview_pairs(path: StrPath, options: TableOptions | None = None, rows: int = 8) -> Preview:
    """Show how a file of pairs would be read, and which choices it leaves to the user."""
    return preview_table(path, (FIRST, SECOND), options, rows, _table)


def checked_rows(table: Table, limit: int = MAX_CHARACTERS) -> Iterator[tuple[Row, Pair | None]]:
    """Yield each row with its two texts, checked, or with None if the row is skipped."""
    return table.checked(lambda a, b, *_others: checked_pair(a, b, limit))

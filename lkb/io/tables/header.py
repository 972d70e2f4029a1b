"""Telling a table's title and header from its first rows of data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from lkb.errors import TableError
from lkb.io.tables.roles import MISSING_MARKS, Role, header_key, is_number, names_every_role
from lkb.io.tables.source import TableOptions

TextRow = tuple[int, list[str]]

MAX_TITLE_ROWS = 10
_COMMON_HEADERS = frozenset({"id", "idx", "index", "indice", "col", "column", "coluna", "campo"})
_HEADER_WORD = re.compile(
    r"\b(?:nome|name|mensage[mn]|message|resposta|answer|pergunta|question|texto|text|frase[12]?|assunto"
    r"|descri[çc][ãa]o|description|t[íi]tulo|title|cliente|modelo|coment[áa]rio|faq|original)s?\b",
    re.IGNORECASE,
)
_SPREADSHEETS_NAME = re.compile(r"(?:coluna|column|campo) ?1", re.IGNORECASE)
_PROGRAMMERS_NAME = re.compile(r"[^\W\d_]+(?:[ _.]?[12]|[ _.][abxyABXY])")


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def extent(cells: Sequence[str]) -> int:
    """Return the number of cells up to the last that is not empty."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def usual_extent(rows: Sequence[TextRow]) -> int:
    return Counter(extent(cells) for _, cells in rows).most_common(1)[0][0]


def _named_header(rows: Sequence[TextRow], roles: Sequence[Role], given: set[str]) -> int | None:
    """Find a row that names the columns, with nothing above it but a title."""
    for index, (line, cells) in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if names_every_role(cells, roles) or (given and given <= set(map(header_key, cells))):
            narrower = all(filled(above) < filled(cells) for _, above in rows[:index])
            set_apart = index > 0 and rows[index - 1][0] < line - 1
            # In a list of words, a row further down may well be the words "palavra" and "termo".
            unlike_data = filled(cells) > 1 and any(role.sentences for role in roles)
            if narrower or (index <= 3 and (set_apart or unlike_data)):
                return index
    return None


def _ends_a_sentence(text: str) -> bool:
    return text.endswith((".", "?", "!", "…"))


def _heads_a_list(first: str, body: Sequence[str]) -> bool:
    """Whether a text is unlike those under it: sentences, or words in lower case."""
    sentences, lower_case = sum(map(_ends_a_sentence, body)), sum(map(str.islower, body))
    unlike = max(sentences * (not _ends_a_sentence(first)), lower_case * first[0].isupper())
    return len(body) > 2 and unlike >= 0.9 * len(body)


def _title_rows(rows: Sequence[TextRow]) -> int:
    if len(rows) > 1 and usual_extent(rows[len(rows) // 2 :]) < 2:
        first, *body = ("".join(cells) for _, cells in rows)
        set_apart = rows[1][0] > rows[0][0] + 1 and rows[-1][0] - rows[1][0] < len(body)
        return int(set_apart and " " in first and _heads_a_list(first, body))
    lone = (filled(cells) == 1 or cells[0].startswith("# ") for _, cells in rows[:MAX_TITLE_ROWS])
    return next((index for index, is_lone in enumerate(lone) if not is_lone), 0)


def _differs_in_type(first: list[str], body: list[list[str]], roles: Sequence[Role]) -> bool | None:
    """Compare the first row with the columns of numbers, or else of labels, if there are any."""
    for test in (is_number, *(role.accepts for role in roles if role.accepts)):
        differs = []
        for index, top in enumerate(first):
            below = [row[index] for row in body if index < len(row)]
            below = [cell for cell in below if cell.lower() not in MISSING_MARKS]
            if top.lower() not in MISSING_MARKS and below and all(map(test, below)):
                differs.append(not test(top))
        if differs:
            return all(differs)
    return None


def _spans_a_header(rows: list[list[str]]) -> bool:
    """Whether the first row has merged cells over the real header, as in `Artigo,,Valores`."""
    if len(rows) < 4 or filled(rows[0]) >= filled(rows[1]) or any(map(is_number, rows[0])):
        return False
    first, header, *body = rows
    short = all(len(cell.split()) <= 5 and not _ends_a_sentence(cell) for cell in first + header)
    return short and bool(_differs_in_type(header, body, ()))


def _heads_words(names: list[str], body: list[list[str]], known: set[str]) -> bool | None:
    """Any word may be a header, so this goes by known names and by capitals."""
    named = [header_key(name).rstrip("12") in known for name in names]
    capitals = [all(cell[0].isupper() for cell in row if cell) for row in (names, *body)]
    stands_out = capitals[0] and sum(capitals[1:]) < len(body) / 2
    if sum(named) > 1 or (any(named) and stands_out):
        return True
    return None if named[0] or (stands_out and len(body) > 1) else False


def _heads_sentences(first: list[str], body: list[list[str]]) -> bool:
    """Whether nearly all the cells under one of these end as sentences do."""
    ended = Counter(i for row in body for i, cell in enumerate(row) if _ends_a_sentence(cell))
    return len(body) > 1 and any(ended[i] >= 0.8 * len(body) for i, top in enumerate(first) if top)


def _looks_like_header(
    first: list[str], body: list[list[str]], roles: Sequence[Role], plain: bool
) -> bool | None:
    """Weigh a first row that does not name every role. None means that it could be either."""
    if len(first) > 1 and [cell for cell in first if cell] == list(map(str, range(filled(first)))):
        return True  # As pandas writes columns that have no names.
    names = [cell for cell in first if cell]
    if any(_ends_a_sentence(name) and len(name.split()) > 2 for name in names):
        return False
    if len(first) > 1 and (verdict := _differs_in_type(first, body, roles)) is not None:
        return verdict
    if sum(bool(_PROGRAMMERS_NAME.fullmatch(name)) for name in names) > 1:
        return True
    if len(first) > 1 and _COMMON_HEADERS.intersection(map(header_key, names)):
        return True
    if _SPREADSHEETS_NAME.fullmatch(names[0]):
        return True
    if any(len(name.split()) > 5 or _ends_a_sentence(name) for name in names):
        return False
    if len(names) < 2:
        short = len(names[0].split()) <= 3 and not plain
        return None if short and _heads_a_list(names[0], list(map("".join, body))) else False
    known = {key.rstrip("12") for role in roles for key in role.headers() if len(key) > 3}
    short = all(len(name.split()) <= 3 for name in names)
    if not any(role.sentences for role in roles):
        return short and _heads_words(names, body, known)
    openings = [header_key(re.split(r"[ _]", name)[0]).rstrip("12") for name in names]
    if short and (known & set(map(header_key, names)) or sum(w in known for w in openings) > 1):
        return True
    usual = sum(bool(_HEADER_WORD.search(name)) for name in names) / len(names)
    if _heads_sentences(first, body):
        return True if usual >= 0.5 else None
    if usual == 1 and not any(all(map(_HEADER_WORD.search, filter(None, row))) for row in body):
        return True if short else None
    if not short:
        return False
    longest = max(len(name.split()) for name in names)
    wordier = [max(len(cell.split()) for cell in row) > longest + 1 for row in body]
    return None if wordier and sum(wordier) >= 0.9 * len(wordier) else False


def find_header(
    rows: Sequence[TextRow],
    roles: Sequence[Role],
    options: TableOptions,
    place: Callable[[int], str],
    plain: bool,
) -> tuple[int, bool]:
    """Return how many of these rows are a title, and whether the next one is a header.

    A `plain` file is not known to be a table, so a first line of one cell is rarely its header.
    """
    if options.header is False:
        return 0, False
    given = {header_key(column) for column in options.columns if not column.isdecimal()} - {""}
    if (index := _named_header(rows, roles, given)) is not None:
        return index, True
    titles = _title_rows(rows)
    titles += _spans_a_header([cells for _, cells in rows[titles:]])
    line, first = rows[titles]
    body = [cells for _, cells in rows[titles + 1 :]]
    verdict = bool(options.header or given) or _looks_like_header(first, body, roles, plain)
    if verdict is None:
        raise TableError(
            f"{place(line)}: cannot tell whether {', '.join(first)[:200]!r} is a header or data; "
            "give --header or --no-header",
            "header",
            first,
        )
    # With no header, a lone cell is a row that lacks a value, unless it is set apart.
    if titles and not verdict and len(rows[titles - 1][1]) > 1 and rows[titles - 1][0] == line - 1:
        return 0, False
    return titles, verdict

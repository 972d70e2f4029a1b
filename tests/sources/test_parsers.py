"""Properties of the small parsers. Whole files are fuzzed in test_files.py."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from lkb.errors import InputError
from lkb.pos import NAMES
from lkb.relations import BY_CODE
from lkb.sources.catalogue import catalogue, select
from lkb.sources.definitions import Extractor
from lkb.sources.mysql_dump import table_rows

_AS_MYSQL_WRITES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\0": r"\0"})
_SCRAPS = "acto de |o mesmo que |espécie de |que não é |de modo |cães|cão|, | ou |; |_|(|)|-|.| "
cells = st.text("ab'\\(),; \n\0`é")
names = st.lists(st.sampled_from(list(catalogue())) | st.text(), max_size=3)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4))
def test_any_rows_survive_a_mysql_dump(rows):
    quoted = (",".join(f"'{cell.translate(_AS_MYSQL_WRITES)}'" for cell in row) for row in rows)
    dump = f"INSERT INTO `t` (`x`, `y`) VALUES ({'),('.join(quoted)});"
    assert [(row["x"], row["y"]) for row in table_rows(dump, "t")] == rows


@given(st.lists(st.sampled_from(_SCRAPS.split("|")) | st.text()), st.sampled_from([0, *NAMES]))
def test_any_definition_gives_known_relations(parts, pos):
    for relation, word, _ in Extractor({"cão": sum(NAMES)}).relations("".join(parts), pos):
        assert relation in BY_CODE
        assert word == "cão" or "o mesmo " in "".join(parts).lower()


@given(names, names, names, st.booleans())
def test_any_names_give_sources_that_can_be_read_or_our_own_error(only, without, also, is_open):
    with suppress(InputError):
        chosen = select(only, without, also, is_open)
        assert chosen
        assert all(catalogue()[name].patterns for name in chosen if name != "core")  # it ships

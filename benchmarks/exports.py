"""Each export beside the library that would otherwise write it, from data already in memory.

Then how writing and reading each format of users' tables grow.
"""

from collections.abc import Iterator

import networkx

import lkb
from benchmarks.harness import Context, Result, python_process, timed
from lkb.exports import FORMATS, export
from lkb.io.tables.save import FILE_FORMATS

_WRITE = """
import sys
from lkb.io.tables.save import save_table
numbers = range(int(sys.argv[2]))
rows = ([f"O cão ladra há {n} noites.", f"Um cão cala-se {n} vezes.", n] for n in numbers)
save_table(rows, ["a", "b", "id"], sys.argv[1])
"""
_READ = """
import sys
from lkb.io.tables.read import Role, read_table
with read_table(sys.argv[1], [Role("a"), Role("b")]) as table:
    assert sum(1 for _ in table) == int(sys.argv[2])
"""


def run(context: Context) -> Iterator[Result]:
    kb, out = lkb.open(context.database), context.scratch / "out"
    sizes = {row.graph: row.relations for row in kb.stats()}

    table, network = kb.to_pandas("redun3"), kb.to_networkx("redun3")
    table["sources"] = table["sources"].map(", ".join)
    for *_, data in network.edges(data=True):
        data.update(sources=", ".join(data["sources"]))
        data.update({key: "" for key, value in data.items() if value is None})
    triples = kb.to_rdflib("redun3", "hypernym")
    peers = {
        "csv": ("pandas", None, lambda: table.to_csv(out, index=False)),
        "graphml": ("networkx", None, lambda: networkx.write_graphml(network, out)),
        "turtle": ("rdflib", "hypernym", lambda: triples.serialize(out, "turtle")),
        "ntriples": ("rdflib", "hypernym", lambda: triples.serialize(out, "nt", encoding="utf-8")),
    }
    for name, (peer, relation, work) in peers.items():

        def ours(name=name, relation=relation):
            return export(kb, name, out, "redun3", relation=relation).written

        size, seconds = ours(), timed(ours, 3)
        yield Result(f"export {name}", "python", size, seconds, None, peer, timed(work, 3), 2)

    for name in sorted(FORMATS.keys() - {"tsv", "review", "mythes"}):
        for graph in ("redun3", "all"):
            usage = python_process(["-m", "lkb", "export", name, out, "--graph", graph])
            note = f"{graph}: {out.stat().st_size / 2**20:,.0f} MB of output"
            yield Result(f"export {name}", "cli", sizes[graph], *usage, note=note)
            out.unlink()

    for ending in FILE_FORMATS:
        for size in (20_000, 200_000):
            for verb, script in (("write", _WRITE), ("read", _READ)):
                usage = python_process(["-c", script, f"{out}.{ending}", str(size)])
                yield Result(f"{verb} a table as {ending}", "python", size, *usage)

"""GraphML, with the nodes and edges of `KnowledgeBase.to_networkx`."""

import re
from functools import partial
from html import escape
from typing import Any, TextIO

from lkb.exports.pieces import Piece, write_pieces
from lkb.exports.selection import Selection
from lkb.graph.views import decoded
from lkb.io.tables.write import flat_cell
from lkb.records import Link

_TYPES = {"votes": "int", "confidence": "double"}
_NOT_IN_AN_ID = re.compile(r"[^0-9A-Za-zÀ-ÖØ-öø-ÿ .-]")


def _node_id(word: str) -> str:
    """Return an NMTOKEN, as GraphML's schema requires: `d'água doce` is `d:27:água_doce`."""
    return _NOT_IN_AN_ID.sub(lambda sign: f":{ord(sign[0]):X}:", word).replace(" ", "_")


def _key(name: str, owner: str) -> str:
    kind = _TYPES.get(name, "string")
    return f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'


def _data(name: str, value: Any, ending: str = "") -> str:
    if value is None:
        return ending
    return f'<data key="{name}">{escape(str(flat_cell(value)))}</data>{ending}'


def write_graphml(selection: Selection, stream: TextIO) -> int:
    stream.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    )
    stream.write(_key("name", "graph") + _key("attribution", "graph") + _key("label", "node"))
    stream.writelines(_key(name, "edge") for name in Link._fields)
    stream.write('<graph edgedefault="undirected">\n' + _data("name", selection.title, "\n"))
    stream.write(_data("attribution", "\n".join(s.attribution for s in selection.sources), "\n"))

    nodes: dict[str, Any] = {}
    for a, _, b, *_ in decoded(selection.fields):
        nodes |= dict.fromkeys(a.tolist() + b.tolist())
    stream.writelines(
        f'<node id="{_node_id(word)}">{_data("label", word)}</node>\n' for word in nodes
    )

    *fields, last = Link._fields
    pieces: list[Piece] = [
        (fields.index("a"), lambda word: f'<edge source="{_node_id(word)}"'),
        (fields.index("b"), lambda word: f' target="{_node_id(word)}">'),
        *((field, partial(_data, name)) for field, name in enumerate(fields)),
        (len(fields), partial(_data, last, ending="</edge>\n")),
    ]
    written = write_pieces(selection, pieces, stream)
    stream.write("</graph>\n</graphml>\n")
    return written

"""Writing a graph in the formats of other tools: `export(kb, "turtle", "lkb.ttl")`."""

from lkb.exports.formats import FORMATS, Exported, export

__all__ = ["FORMATS", "Exported", "export"]

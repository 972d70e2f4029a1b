"""MyThes, LibreOffice's thesaurus: a data file and its index, alone or as an extension."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.io.files import replacing_file
from lkb.paths import StrPath
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.relations import SYNONYM
from lkb.senses.inventory import Inventory
from lkb.storage.layout import LABELS, answers_id

DEFAULT_CONFIDENCE = 0.5
_CLASSES = {NOUN: "(s.)", VERB: "(v.)", ADJECTIVE: "(adj.)", ADVERB: "(adv.)"}
# MyThes cuts a line at 16,384 bytes.
_MOST_IN_A_SENSE = 30
_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
<manifest:file-entry manifest:full-path="dictionaries.xcu"
 manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_REGISTRATION = """<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
 xmlns:xs="http://www.w3.org/2001/XMLSchema"
 oor:name="Linguistic" oor:package="org.openoffice.Office">
<node oor:name="ServiceManager"><node oor:name="Dictionaries">
<node oor:name="ThesDic_lkb-pt" oor:op="fuse">
<prop oor:name="Locations" oor:type="oor:string-list">
<value>%origin%/th_lkb.dat %origin%/th_lkb.idx</value></prop>
<prop oor:name="Format" oor:type="xs:string"><value>DICT_THES</value></prop>
<prop oor:name="Locales" oor:type="oor:string-list"><value>{locales}</value></prop>
</node></node></node>
</oor:component-data>
"""


def _entries(selection: Selection) -> Iterator[tuple[str, list[str]]]:
    """Yield each spelling of each word, with a line of synonyms for each of its senses."""
    snapshot, words = selection.snapshot, selection.words
    edges = selection.adjacency.where(selection.adjacency.relation == SYNONYM)
    least = DEFAULT_CONFIDENCE if selection.min_confidence is None else selection.min_confidence
    unfit = LABELS["obscene"] | LABELS["delicate"]
    labels, local = snapshot.vocabulary.labels, snapshot.lookup.variety(selection.variety)
    hidden = [
        w
        for w, bits in labels.items()
        if bits & unfit == LABELS["obscene"] or bits & LABELS["misspelt"]
    ]
    hidden += [word for word, text in enumerate(words) if "|" in text]
    edges = edges.where(
        (edges.by_user() | (edges.confidence >= np.float32(least)))
        & ~np.isin(edges.targets, hidden)
    )
    inventory, starts, spellings = Inventory(snapshot), edges.starts.tolist(), selection.spellings()
    for word in np.flatnonzero(np.diff(edges.starts)).tolist():
        row = slice(starts[word], starts[word + 1])
        targets = edges.targets[row][np.argsort(-edges.confidence[row], kind="stable")].tolist()
        if local:
            targets.sort(key=lambda target: -local.preference(words[target]))
        lines = []
        for sense in inventory.senses(word):
            keys = inventory.answers(sense.id)
            if own := [words[t] for t in targets if answers_id(t, SYNONYM) in keys]:
                lines.append("|".join([_CLASSES.get(sense.pos, "-"), *own[:_MOST_IN_A_SENSE]]))
        if lines and "|" not in words[word]:
            yield from ((form, lines) for form in (words[word], *spellings.get(word, ())))


def _data_and_index(selection: Selection) -> tuple[bytes, bytes, int]:
    """MyThes searches the index by bytes, and it gives each entry's offset in bytes."""
    entries = sorted((form.encode(), lines) for form, lines in dict(_entries(selection)).items())
    data, index = bytearray(b"UTF-8\n"), bytearray(b"UTF-8\n%d\n" % len(entries))
    for form, lines in entries:
        index += b"%s|%d\n" % (form, len(data))
        data += b"%s|%d\n%s\n" % (form, len(lines), "\n".join(lines).encode())
    return bytes(data), bytes(index), len(entries)


def write_mythes(selection: Selection, out: StrPath) -> int:
    """Write an extension if `out` ends in .oxt, and else the data with its .idx beside it."""
    if (ending := Path(out).suffix.lower()) not in (".oxt", ".dat"):
        raise InputError("name a thesaurus NAME.oxt, to install in LibreOffice, or NAME.dat")
    data, index, count = _data_and_index(selection)
    if ending == ".dat":
        with replacing_file(out) as draft, replacing_file(Path(out).with_suffix(".idx")) as second:
            draft.write_bytes(data)
            second.write_bytes(index)
        selection.notes.append("A .dat file has no place for credits: share `lkb sources` with it")
        return count
    parts: dict[str, str | bytes] = {
        "th_lkb.dat": data,
        "th_lkb.idx": index,
        "META-INF/manifest.xml": _MANIFEST,
        "dictionaries.xcu": _REGISTRATION.format(locales=selection.variety or "pt-PT pt-BR"),
        "CREDITS.txt": "".join(f"{source.attribution}\n" for source in selection.sources),
    }
    with replacing_file(out) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as extension:
        for name, content in parts.items():
            extension.writestr(name, content)
    return count

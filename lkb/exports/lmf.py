"""WN-LMF 1.1, the XML of the Global WordNet Association."""

import re
from collections.abc import Iterator
from html import escape
from typing import TextIO

from lkb import pos
from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.exports.synsets import Synset, group_into_synsets
from lkb.paths import StrPath, expanded
from lkb.relations import BY_CODE, BY_NAME

_LEXICON = "lkb-pt"
_ILI = re.compile(r"\b(i[0-9]+)\b[^\n]{0,40}?\b([0-9]{8})-([nvasr])\b")
_POS = {pos.UNKNOWN: "u", pos.NOUN: "n", pos.VERB: "v", pos.ADJECTIVE: "a", pos.ADVERB: "r"}
# Our relation, with WN-LMF's names for it and for its inverse. The rest are `other`.
_STANDARD_NAMES = {
    "antonym": ("antonym", "antonym"),
    "hypernym": ("hypernym", "hyponym"),
    "part-of": ("holo_part", "mero_part"),
    "member-of": ("holo_member", "mero_member"),
    "material-of": ("holo_substance", "mero_substance"),
    "causes": ("causes", "is_caused_by"),
    "similar-to": ("similar", "similar"),
    "entails": ("entails", "is_entailed_by"),
    "in-domain": ("domain_topic", "has_domain_topic"),
}
_TYPES = {code: f'relType="other" dc:type="{kind.name}"' for code, kind in BY_CODE.items()} | {
    code: f'relType="{standard}"'
    for name, standards in _STANDARD_NAMES.items()
    for code, standard in zip((BY_NAME[name].code, BY_NAME[name].inverse), standards, strict=True)
}


def _head(selection: Selection) -> str:
    attributes = {
        "id": _LEXICON,
        "label": selection.title,
        "language": selection.variety or "pt",
        "email": "",
        "license": "; ".join(f"{source.name}: {source.licence}" for source in selection.sources),
        "version": selection.graph.name,
        "citation": " | ".join(source.attribution for source in selection.sources),
    }
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
        '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n<Lexicon'
        + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        + ">\n"
    )


def _entries(selection: Selection, synsets: list[Synset]) -> Iterator[str]:
    senses: dict[tuple[int, int], list[str]] = {}
    for synset in synsets:
        for word in synset.members:
            senses.setdefault((word, synset.pos), []).append(synset.name)
    spellings = selection.spellings()
    for (word, bit), names in sorted(senses.items()):
        lines = [
            f'<LexicalEntry id="{_LEXICON}-e{word}-{_POS[bit]}">',
            f' <Lemma writtenForm="{escape(selection.words[word])}" partOfSpeech="{_POS[bit]}"/>',
            *(f' <Form writtenForm="{escape(form)}"/>' for form in spellings.get(word, ())),
            *(f' <Sense id="{_LEXICON}-{n}-e{word}" synset="{_LEXICON}-{n}"/>' for n in names),
            "</LexicalEntry>\n",
        ]
        yield "\n".join(lines)


def _read_ili_map(path: StrPath) -> dict[str, str]:
    """Return ILI ids by offset, from CILI's map for WordNet 3.0 as a table or as Turtle."""
    try:
        text = expanded(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read the ILI map {path}: {error}") from error
    found = {
        f"{offset}-{letter.replace('s', 'a')}": ili for ili, offset, letter in _ILI.findall(text)
    }
    if not found:
        raise InputError(f"{path} has no line such as 'i1<TAB>00001740-a'; give ili-map-pwn30.tab")
    return found


def _synsets(synsets: list[Synset], ili: dict[str, str]) -> Iterator[str]:
    # WordNet repeats a few glosses, which validators take for a mistake.
    glosses = set()
    for synset in synsets:
        offset = f' dc:identifier="{synset.offset}"' if synset.offset else ""
        members = " ".join(f"{_LEXICON}-{synset.name}-e{word}" for word in synset.members)
        lines = [
            f'<Synset id="{_LEXICON}-{synset.name}" ili="{ili.get(synset.offset or "", "")}" '
            f'partOfSpeech="{_POS[synset.pos]}" members="{members}"{offset}>'
        ]
        for language, text in (("pt", synset.portuguese), ("en", synset.definition)):
            if text and text not in glosses:
                glosses.add(text)
                lines.append(f' <Definition language="{language}">{escape(text)}</Definition>')
        for code, target, confidence in synset.links:
            score = "" if confidence is None else f' confidenceScore="{confidence}"'
            lines.append(
                f' <SynsetRelation {_TYPES[code]} target="{_LEXICON}-{target.name}"{score}/>'
            )
        if synset.example:
            lines.append(f" <Example>{escape(synset.example)}</Example>")
        yield "\n".join(lines) + "\n</Synset>\n"


def write_lmf(selection: Selection, stream: TextIO, ili: StrPath | None = None) -> int:
    ili_ids = {} if ili is None else _read_ili_map(ili)
    synsets, relations = group_into_synsets(selection)
    if not relations:
        raise InputError("no relation passes these filters, and WN-LMF allows no empty lexicon")
    stream.write(_head(selection))
    stream.writelines(_entries(selection, synsets))
    stream.writelines(_synsets(synsets, ili_ids))
    stream.write("</Lexicon>\n</LexicalResource>\n")
    return relations

"""The spaCy pipeline component "lkb", which gives `token._.synonyms` and the like.

spaCy imports this module for every pipeline that it makes, so it opens nothing until asked.
"""

from functools import cache, partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

import lkb
from lkb.errors import InputError
from lkb.paths import database_path
from lkb.records import Related

_RELATIONS = ("synonym", "antonym", "hypernym", "hyponym")
_CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV"})
_TABLE = "lkb"
# The key of an extension's value at the first token, the one kind that Doc.from_docs keeps.
_SETTINGS = ("._.", "lkb_settings", 0, None)


class LexicalRelations:
    """Notes on each Doc which network to ask. Tokens are looked up when an attribute is read.

    The note is plain data, so it travels with the Doc to other processes and into a DocBin.
    """

    def __init__(self, db: str | None, graph: str, variety: str | None, limit: int | None) -> None:
        path = str(database_path(db))
        self.settings = {"db": path, "graph": graph, "variety": variety, "limit": limit}
        # A missing database or a wrong setting should fail here, not at the first token.
        _open(path, variety).related("palavra", graph=graph, limit=limit)

    def __call__(self, doc: Doc) -> Doc:
        doc.user_data[_SETTINGS] = dict(self.settings)
        return doc


def make_component(
    nlp: Language, name: str, db: str | None, graph: str, variety: str | None, limit: int | None
) -> LexicalRelations:
    # Not at import: pipelines that do not use the component keep their own extensions.
    _add_extensions()
    # Span.as_doc keeps nothing of a Doc but its vocabulary, so the settings are noted there too.
    if nlp.vocab.lookups.has_table(_TABLE):
        nlp.vocab.lookups.remove_table(_TABLE)
    settings = {"db": db and str(db), "graph": graph, "variety": variety, "limit": limit}
    nlp.vocab.lookups.add_table(_TABLE, {"settings": settings})
    return LexicalRelations(db, graph, variety, limit)


@cache
def _open(path: str | None, variety: str | None) -> Any:
    return lkb.open(path, variety=variety)


def _settings(doc: Doc) -> dict[str, Any]:
    settings = doc.user_data.get(_SETTINGS) or doc.vocab.lookups.get_table(_TABLE, {}).get(
        "settings"
    )
    if settings is None:
        raise InputError('this Doc\'s pipeline lacks the component: nlp.add_pipe("lkb")')
    return dict(settings)


def _look_up(token: Token) -> tuple[Any, str | None, str | None]:
    """Return the network, the word to ask it for (None if there is none), and its tag."""
    settings = _settings(token.doc)
    kb = _open(settings["db"], settings["variety"])
    tag = token.pos_ or None
    if tag is None or tag in _CONTENT_TAGS:
        # A statistical lemmatiser sometimes makes up a word; ours then reads the token itself.
        for text in filter(str.strip, (token.lemma_, token.text)):
            if entries := kb.entries(text, tag):
                return kb, entries[0].word, tag
    return kb, None, tag


def _related(token: Token, relation: str | None = None) -> list[Related]:
    kb, word, tag = _look_up(token)
    if word is None:
        return []
    settings = _settings(token.doc)
    return list(
        kb.related(word, relation, pos=tag, graph=settings["graph"], limit=settings["limit"])
    )


def _related_words(token: Token, relation: str) -> list[str]:
    return list(dict.fromkeys(answer.word for answer in _related(token, relation)))


def _lemma(token: Token) -> str:
    """Never None, on which a Matcher raises."""
    return _look_up(token)[1] or ""


def _add_extensions() -> None:
    """No lambdas: on Windows and macOS, spaCy pickles the getters for its processes."""
    for relation in _RELATIONS:
        getter = partial(_related_words, relation=relation)
        Token.set_extension(f"{relation}s", getter=getter, force=True)
    Token.set_extension("related", method=_related, force=True)
    Token.set_extension("lkb_lemma", getter=_lemma, force=True)


Language.factory(
    "lkb",
    default_config={"db": None, "graph": "all", "variety": None, "limit": 10},
    assigns=[f"token._.{relation}s" for relation in _RELATIONS],
    func=make_component,
)

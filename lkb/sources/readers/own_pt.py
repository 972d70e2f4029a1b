"""OpenWordNet-PT: its senses in a tab file, and its nominalisations in Turtle."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from lkb.pos import NOUN, VERB
from lkb.relations import BY_NAME
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile
from lkb.sources.readers import aligned

# The file is one program's regular output. Reading it with rdflib would take a tenth of a build.
_STATEMENT_END = re.compile(r" \.\s*\n")
_ROLE = re.compile(r"owns:(noun|verb)\s([^;]*)")
_WORD = re.compile(r"word-([^\s>]{1,200})-[nv]\b(?!-)")


def _add_nominalisations(file: SourceFile, collector: Collector) -> None:
    relation = BY_NAME["nominalisation-of"].code
    statements = _STATEMENT_END.split(file.text() + "\n")
    for statement in filter(None, map(str.strip, statements)):
        if statement.startswith(("@", "#")):
            continue
        collector.count()
        roles = {role: _WORD.findall(words) for role, words in _ROLE.findall(statement)}
        if roles.get("noun") and roles.get("verb"):
            for noun in roles["noun"][:8]:
                for verb in roles["verb"][:8]:
                    collector.relate(unquote(noun), relation, unquote(verb), NOUN, VERB)
        elif "wordsense-" in statement:
            collector.skip("link between numbered senses, whose words are not given")
        else:
            collector.skip(MALFORMED)


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    turtle = [file for file in files if file.name.endswith(".ttl")]
    aligned.read([file for file in files if file not in turtle], collector)
    for file in turtle:
        _add_nominalisations(file, collector)

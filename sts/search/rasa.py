"""Reading Rasa's training data, in YAML or in the Markdown of Rasa 1, as rows of intents."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lkb.errors import InputError
from lkb.io.tables.source import TableOptions, open_source
from lkb.paths import StrPath
from sts.search.rows import Row

INTENT, ANSWER = "intent", "answer"
_YAML, _MARKDOWN = (".yml", ".yaml"), (".md", ".markdown")
# [Lisboa](cidade), [Lisboa]{"entity": "cidade"} and [Lisboa][{"entity": "cidade"}, …]
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]+\}|\[\{[^\[\]]+\}\])")
_HEADING, _ITEM = re.compile(r"##\s*(\w+):(.*)"), re.compile(r"\s*[-*+]\s*(.+)")
_COMMENT = re.compile(r"<!--.{0,5000}?-->", re.DOTALL)


def _row(example: str, intent: str, answer: str | None = None) -> Row:
    fields = {INTENT: intent} | ({} if answer is None else {ANSWER: answer})
    return _ENTITY.sub(r"\1", example).strip(), fields


def _from_markdown(text: str) -> Iterator[Row]:
    """Other sections hold synonyms, patterns and lists of words."""
    intent = ""
    for line in _COMMENT.sub("", text).splitlines():
        if heading := _HEADING.match(line):
            intent = heading[2].strip() if heading[1] == INTENT else ""
        elif intent and (item := _ITEM.fullmatch(line)):
            yield _row(item[1], intent)


def _examples(examples: Any) -> list[str]:
    """They are a block of `- ` lines, or a list whose items have a text and metadata."""
    if isinstance(examples, str):
        return [item[1] for line in examples.splitlines() if (item := _ITEM.fullmatch(line))]
    listed = [each.get("text") if isinstance(each, dict) else each for each in examples or ()]
    return [text for text in listed if isinstance(text, str)]


def _from_yaml(text: str, name: str) -> Iterator[Row]:
    import yaml

    try:
        # Every scalar stays text: an intent may be called `no`.
        data = yaml.load(text, yaml.BaseLoader)
        responses = data.get("responses") or {}
        for block in data["nlu"]:
            if isinstance(intent := block.get(INTENT), str):
                said = [each.get("text") for each in responses.get(f"utter_{intent}", ())]
                answer = next((one for one in said if isinstance(one, str)), None)
                yield from (_row(one, intent, answer) for one in _examples(block.get("examples")))
    except yaml.MarkedYAMLError as error:
        place = f"{name}, line {error.problem_mark.line + 1}" if error.problem_mark else name
        raise InputError(f"{place}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise InputError(f"{name} has no list of Rasa's intents under `nlu:`") from None


def rasa_rows(path: StrPath, options: TableOptions) -> list[Row] | None:
    """Return the examples with their intents, or None if it is some other kind of file."""
    if (ending := Path(path).suffix.lower()) not in _YAML + _MARKDOWN:
        return None
    with open_source(path, options.encoding) as source:
        text = unicodedata.normalize("NFC", "".join(source.pieces()))
        if ending in _YAML:
            return [row for row in _from_yaml(text, source.name) if row[0]]
    return [row for row in _from_markdown(text) if row[0]] or None

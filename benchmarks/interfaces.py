"""Every query through Python, the command line and HTTP, on real text and on ten times as much."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import httpx

import lkb
import sts
from benchmarks.harness import Context, Result, python_process, timed
from benchmarks.serving import serving
from benchmarks.texts import distinct_forms, news_pairs, real_sentences

Questions = list[tuple[str, ...]]
Answerer = Callable[[Questions], object]
WORD, WORDS, TEXT, TEXTS = "word", "word pair", "sentence", "sentence pair"
# A process that answers finds these in its working folder.
INDEX, SOURCE, _INDEXED = "index", "source.txt", 2000
_PLURAL = "Number=Plur"


class Query(NamedTuple):
    asks: str
    size: int
    """The usual batch."""
    answerer: Callable[[], Answerer]
    arguments: str = ""
    """The command's other arguments. `{}` stands for the question, if that is not last."""
    file_option: str | None = None
    """How the command takes a batch."""
    field: str | None = None
    """The route's batch field, if it is not the usual one. "" is for no route."""
    options: tuple[tuple[str, str], ...] = ()


def _each(answer: Callable[..., object]) -> Answerer:
    return lambda questions: list(starmap(answer, questions))


def _method(name: str, **options: Any) -> Callable[[], Answerer]:
    return lambda: _each(partial(getattr(lkb.open(), name), **options))


def _at_once(answer: Callable[[list[str]], object]) -> Answerer:
    return lambda questions: answer([text for (text,) in questions])


def _substitutes() -> Answerer:
    kb = lkb.open()
    return _each(lambda text: kb.substitutes(text, _longest_word(text)))


def _longest_word(text: str) -> str:
    return max(filter(str.isalpha, text.split()), key=len)


def _asked(method: str) -> Callable[[], Answerer]:
    return lambda: _each(getattr(sts.Index.load(INDEX), method))


def _joined(texts: list[str]) -> object:
    return sts.join(texts, Path(f"{INDEX}.txt").read_text("utf-8").splitlines()[1:])


def _checked(claims: list[str]) -> object:
    return sts.check_all(claims, Path(SOURCE).read_text("utf-8"))


QUERIES = {
    "lkb related": Query(WORD, 200, _method("related")),
    "lkb lemmas": Query(WORD, 500, _method("lemmas")),
    "lkb forms": Query(WORD, 100, _method("forms")),
    "lkb inflect": Query(
        WORD, 200, _method("inflect", features=_PLURAL), f"{{}} {_PLURAL}",
        options=(("features", _PLURAL),),
    ),
    "lkb senses": Query(WORD, 200, _method("senses")),
    "lkb chains": Query(WORD, 100, _method("hypernym_chains")),
    "lkb nearest": Query(WORD, 30, _method("nearest")),
    "lkb between": Query(WORDS, 500, _method("between")),
    "lkb path": Query(WORDS, 500, _method("path")),
    "lkb is-a": Query(WORDS, 100, _method("is_a")),
    "lkb common-hypernym": Query(WORDS, 100, _method("common_hypernym")),
    "lkb distance": Query(WORDS, 500, lambda: lkb.open().distances, "", "--pairs"),
    "lkb similarity": Query(WORDS, 500, lambda: lkb.open().similarities, "", "--pairs"),
    "lkb analyse": Query(TEXT, 100, _method("analyse"), "", "--file"),
    "lkb convert": Query(
        TEXT, 100, _method("convert", variety="pt-BR"), "--to pt-BR", "--file",
        options=(("to", "pt-BR"),),
    ),
    "lkb substitutes": Query(TEXT, 30, _substitutes, "{} {word}"),
    "sts score": Query(TEXTS, 100, lambda: sts.load().score_pairs, "", "--pairs"),
    "sts score fast": Query(
        TEXTS, 300, lambda: sts.load("fast").score_pairs, "--model fast", "--pairs",
        options=(("model", "fast"),),
    ),
    "sts explain": Query(TEXTS, 20, lambda: _each(sts.load().explain)),
    "sts substitute": Query(TEXTS, 100, lambda: _each(sts.substitute)),
    "sts augment": Query(TEXT, 10, lambda: _each(sts.augment), "", "--file"),
    "sts check": Query(
        TEXT, 10, lambda: _at_once(_checked), f"--source-file {SOURCE}", None, "claims"
    ),
    "sts embed": Query(TEXT, 100, lambda: _at_once(sts.embed), "", "--file"),
    "sts search": Query(TEXT, 30, _asked("search"), INDEX, "--queries", "queries"),
    "sts answer": Query(TEXT, 30, _asked("answer"), INDEX, "--queries", "queries"),
    "sts join": Query(TEXT, 200, lambda: _at_once(_joined), f"{{}} {INDEX}.txt", "", ""),
    "sts dedupe": Query(TEXT, 300, lambda: _at_once(sts.dedupe), "", ""),
}  # fmt: skip
_FIELDS = {WORD: "words", WORDS: "pairs", TEXT: "texts", TEXTS: "pairs"}


def _questions(context: Context) -> dict[str, Questions]:
    known = list(filter(lkb.open().entries, distinct_forms(context.data)))
    pairs = news_pairs(context.data)
    return {
        WORD: [(word,) for word in known],
        WORDS: list(zip(known[::2], known[1::2], strict=False)),
        TEXT: [(text,) for text in dict.fromkeys(text for pair in pairs for text in pair)],
        TEXTS: pairs,
    }


def _batches(name: str, questions: Questions) -> list[Questions]:
    """Return the usual batch and ten times it, with no question in common, nor the first."""
    size = QUERIES[name].size
    return [questions[1 : 1 + size], questions[1 + size : 1 + 11 * size]]


def _table(questions: Questions) -> str:
    header = ("a", "b") if len(questions[0]) == 2 else ("text",)
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in questions)


def _through_python(name: str, questions: Questions) -> Iterator[Result]:
    for batch in _batches(name, questions):
        Path("questions.json").write_text(json.dumps(questions[:1] + batch))
        usage = python_process(["-m", __name__, name])
        yield Result(
            name, "python", len(batch), float(Path("seconds").read_text()), usage.megabytes
        )


def _through_cli(name: str, questions: Questions) -> Iterator[Result]:
    query = QUERIES[name]

    def command(*question: str) -> list[str]:
        before, _, after = query.arguments.partition("{}")
        after = after.format(word=_longest_word(question[0]) if "{word}" in after else "")
        return ["-m", *name.split()[:2], *before.split(), *question, *after.split()]

    if query.file_option != "":
        yield Result(f"{name}, once", "cli", 1, *python_process(command(*questions[0]), 2))
    for batch in _batches(name, questions) if query.file_option is not None else ():
        is_plain = query.file_option == "--file" and name != "sts embed"
        file = Path("batch.txt" if is_plain else "batch.jsonl")
        file.write_text(
            "\n".join(text for text, *_ in batch) if is_plain else _table(batch), "utf-8"
        )
        usage = python_process(command(*query.file_option.split(), file.name))
        yield Result(name, "cli", len(batch), *usage)


def _post(http: httpx.Client, name: str, questions: Questions) -> None:
    query, route = QUERIES[name], "/api/" + "/".join(name.removeprefix("lkb ").split()[:2])
    items = [question if len(question) > 1 else question[0] for question in questions]
    body: dict[str, Any] = {query.field or _FIELDS[query.asks]: items, **dict(query.options)}
    if name == "sts dedupe":
        http.post(f"{route}/file", content=_table(questions)).raise_for_status()
    elif name == "lkb substitutes":
        for (text,) in questions:
            http.post(route, json={"text": text, "word": _longest_word(text)}).raise_for_status()
    else:
        source = {"source": Path(SOURCE).read_text("utf-8")} if name == "sts check" else {}
        http.post(route, json=body | source).raise_for_status()


def _through_http(name: str, questions: Questions) -> Iterator[Result]:
    """Each query gets a new server, or it would find the last one's words in the caches."""
    with (
        serving("lkb", "serve", "--index", INDEX) as server,
        httpx.Client(base_url=server.url, timeout=600) as http,
    ):
        server.wait_until_idle()
        _post(http, name, questions[:1])
        for batch in _batches(name, questions):
            seconds = timed(partial(_post, http, name, batch))
            yield Result(name, "http", len(batch), seconds, server.megabytes())


def run(context: Context) -> Iterator[Result]:
    questions, texts = _questions(context), real_sentences(context.data)[:_INDEXED]
    root = {"PYTHONPATH": str(Path(__file__).parents[1])}
    with chdir(context.scratch), patch.dict(os.environ, root):
        sts.Index(texts).save(INDEX)
        Path(f"{INDEX}.txt").write_text("\n".join(["text", *texts]), "utf-8")
        Path(SOURCE).write_text(" ".join(text for (text,) in questions[TEXT][:30]), "utf-8")
        for name, query in QUERIES.items():
            yield from _through_python(name, questions[query.asks])
            yield from _through_cli(name, questions[query.asks])
            if query.field != "":
                yield from _through_http(name, questions[query.asks])


def _time_in_this_process(name: str) -> None:
    first, *batch = map(tuple, json.loads(Path("questions.json").read_text()))
    answer = QUERIES[name].answerer()
    answer([first])
    Path("seconds").write_text(str(timed(partial(answer, batch))))


if __name__ == "__main__":
    _time_in_this_process(sys.argv[1])

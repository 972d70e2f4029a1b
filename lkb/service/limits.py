"""The most that one request may ask for, and the request fields that carry those limits."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lkb.graph.vocabulary import MAX_WORD_LENGTH

MEGABYTE = 1 << 20

LIMITS = {
    "query_string_bytes": (QUERY_STRING_BYTES := 32 * 1024),
    "header_bytes": (HEADER_BYTES := 64 * 1024),
    "body_bytes": (BODY_BYTES := 4 * MEGABYTE),
    "file_bytes": (FILE_BYTES := 16 * MEGABYTE),
    "unpacked_bytes": (UNPACKED_BYTES := 64 * MEGABYTE),
    "answer_bytes": (ANSWER_BYTES := 32 * MEGABYTE),
    "batch_items": (BATCH_ITEMS := 10_000),
    "word_characters": MAX_WORD_LENGTH,
    "text_characters": (TEXT_CHARACTERS := 5_000),
    "source_characters": (SOURCE_CHARACTERS := 50_000),
    "path_steps": (PATH_STEPS := 32),
    "nearest": (NEAREST := 1_000),
    "body_seconds": (BODY_SECONDS := 60),
    "waiting_requests": (WAITING_REQUESTS := 512),
    "waiting_batches": (WAITING_BATCHES := 96),
}


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


ONE_OR_MORE = BeforeValidator(_listed)
"""Lets a field that is a tuple be given a single value."""

Name = Annotated[str, Field(max_length=100)]
Word = Annotated[str, Field(min_length=1, max_length=MAX_WORD_LENGTH, description="In any form.")]
Text = Annotated[str, Field(min_length=1, max_length=TEXT_CHARACTERS)]
Context = Annotated[Text | None, Field(description="A sentence that shows the sense.")]
Document = Annotated[str, Field(min_length=1, max_length=SOURCE_CHARACTERS)]
Graph = Annotated[Name, Field(description="all, redun2, redun3 or a source's name.")]
Relations = Annotated[
    tuple[Name, ...],
    Field(max_length=100, fail_fast=True, description="Keep to these relations or groups."),
    ONE_OR_MORE,
]
Pos = Annotated[Name | None, Field(description="noun, verb, adjective or adverb.")]
Variety = Annotated[Name | None, Field(description="pt-PT or pt-BR: its spelling and words.")]
OneSense = Annotated[
    Name | int | None, Field(description="A sense's number, a WordNet offset, or a word of it.")
]
Limit = Annotated[int | None, Field(ge=0, description="The most rows to return.")]
Few = Annotated[int, Field(ge=0, le=NEAREST, description="The most rows to return.")]
Steps = Annotated[int, Field(ge=0, le=PATH_STEPS, description="Look no further than this.")]

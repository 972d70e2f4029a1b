"""The base classes of queries: pydantic models of a request, which can answer themselves."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from lkb.errors import InputError
from lkb.io.tables.source import TableOptions
from lkb.service.limits import Name
from lkb.service.responses import batch_response, rows_response

if TYPE_CHECKING:
    from lkb.service.service import Service

# The field of a batch, and the fields that each of its items stands for.
BATCH_FIELDS = {
    "pairs": ("a", "b"),
    "words": ("word",),
    "queries": ("query",),
    "texts": ("text",),
    "claims": ("claim",),
}
Progress = Callable[[int, int], None]
"""Takes how much is done, and of how much. It raises once the client has left."""


class Options(BaseModel):
    """Fields are named as the command's options: `sense_a` is `sense-a` too."""

    model_config = ConfigDict(
        extra="forbid", alias_generator=lambda name: name.replace("_", "-"), populate_by_name=True
    )


class Query(Options):
    """Its fields are a route's parameters, and its docstring describes it to clients."""

    is_lookup: ClassVar[bool] = False
    """Whether it takes microseconds, so that handing it to a thread would cost more."""
    is_private: ClassVar[bool] = False
    """Whether clients beyond loopback need the token."""

    format: Literal["json", "jsonl", "csv", "tsv"] = "json"

    def answer(self, service: "Service") -> list[Any]:
        """Return the rows: named tuples or dictionaries."""
        raise NotImplementedError

    def arguments(self, *without: str) -> dict[str, Any]:
        """Return the fields, as the keyword arguments of the call that does the work."""
        fields = vars(self).copy()
        for name in ("format", *without):
            fields.pop(name, None)
        return fields

    @classmethod
    def row_type(cls) -> Any:
        return get_args(cls.answer.__annotations__["return"])[0]

    @classmethod
    def batch_field(cls) -> str | None:
        fields = cls.model_fields.keys()
        return next((name for name, item in BATCH_FIELDS.items() if fields >= set(item)), None)

    def is_quick(self) -> bool:
        # Telling a word's senses apart takes many look-ups.
        return self.is_lookup and not any(map(vars(self).get, ("sense", "context", "inflect")))

    def response(self, service: "Service") -> Response:
        return rows_response(self.answer(service), self.format, self.row_type)

    def batch_response(self, service: "Service", items: Sequence[Any]) -> Response:
        """Answer with a list of rows for each item, which takes the place of the word or pair."""
        field = self.batch_field() or ""

        def rows(position: int, item: Any) -> list[Any]:
            values = item if isinstance(item, tuple) else (item,)
            one = self.model_copy(update=dict(zip(BATCH_FIELDS[field], values, strict=True)))
            try:
                return one.answer(service)
            except InputError as error:
                raise type(error)(f"{field}[{position}]: {error}") from None

        return batch_response(rows(*numbered) for numbered in enumerate(items))


class Measure(Query):
    """A query with one row for `a` and `b`. A batch of pairs is measured in one call."""

    a: str
    b: str

    def rows(self, service: "Service", pairs: Sequence[tuple[str, str]]) -> list[Any]:
        raise NotImplementedError

    def answer(self, service: "Service") -> list[Any]:
        return self.rows(service, [(self.a, self.b)])

    @classmethod
    def row_type(cls) -> Any:
        return get_args(cls.rows.__annotations__["return"])[0]

    def batch_response(self, service: "Service", items: Sequence[Any]) -> Response:
        return rows_response(self.rows(service, items), self.format, self.row_type)


class Edit(Query):
    """A query that changes the user's edits. It is posted, with the token."""


class Upload(Query):
    """A query on a table, which is the request's body. Its fields are in the query string."""

    reads_it_all: ClassVar[bool] = True
    """If not, it is quick however large the file is."""

    ending: Annotated[
        Literal["csv", "tsv", "txt", "json", "jsonl", "xml", "xlsx", "parquet"] | None,
        Field(description="How the file's name ends. Without it, the content decides."),
    ] = None
    columns: Annotated[
        str | None, Field(max_length=1000, description="By name or position, with commas between.")
    ] = None
    header: Annotated[bool | None, Field(description="Whether the first row names columns.")] = None
    delimiter: Name | None = None
    encoding: Name | None = None
    sheet: Name | None = None
    keep_going: Annotated[bool, Field(description="Skip a bad row with a note.")] = False
    progress: Annotated[bool, Field(description="Stream the progress, then the answer.")] = False

    def table_options(self) -> TableOptions:
        names = tuple(name.strip() for name in self.columns.split(",")) if self.columns else ()
        return TableOptions(
            names, self.header, self.delimiter, self.encoding, self.sheet, self.keep_going
        )

    @classmethod
    def row_type(cls) -> Any:
        return dict[str, Any]

    def file_response(self, service: "Service", path: Path, progress: Progress) -> Response:
        """`path` is alone in a temporary folder, where other files may be written."""
        raise NotImplementedError

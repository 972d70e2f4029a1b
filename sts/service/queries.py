"""The queries of the `sts` command, with its option names and its rows.

The models' libraries are imported on first use, so that the server starts at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from fastapi import Response
from pydantic import Field

from lkb.errors import InputError
from lkb.service.limits import ONE_OR_MORE, Document, Few, Graph, Limit, Name, Text, Variety
from lkb.service.query import Measure, Progress, Query, Upload
from lkb.service.responses import batch_response, rows_response
from lkb.service.service import Service
from sts.models.systems import DEFAULT_MODEL
from sts.results import Check, Factor, WordLink
from sts.service.registry import Indexes, Models

if TYPE_CHECKING:
    from lkb.io.tables.read import Preview
    from sts.models.scorer import Scorer
    from sts.search.index import Index
    from sts.search.rows import Hit

Row = dict[str, Any]
Offered = Annotated[Name | None, Field(description="One that /api/service lists.")]
TableFormat = Literal["json", "jsonl", "csv", "tsv", "xlsx", "parquet"]
Raw = Annotated[bool, Field(description="Plain CSV, with formulas as they are.")]


class Explained(NamedTuple):
    a: str
    b: str
    score: float
    entailment: str | None
    links: list[WordLink]
    unmatched_a: list[str]
    unmatched_b: list[str]
    factors: list[Factor]
    probabilities: dict[str, float] | None
    relation: str | None
    contradiction: float | None


class Embedded(NamedTuple):
    text: str
    embedding: list[float]


class WithModel(Query):
    model: Offered = None

    def scorer(self, service: Service) -> "Scorer":
        return service.shared(Models).get(self.model)


class ScoreQuery(WithModel, Measure):
    """Score two sentences from 1 to 5, and say whether A implies B.

    Each row has `a`, `b`, `score` and `entailment`.
    """

    a: Text
    b: Text
    probabilities: bool = False

    def rows(self, service: Service, pairs: Sequence[tuple[str, str]]) -> list[Row]:
        from sts.batch.rows import answer_cells, answer_columns

        answers = answer_cells(self.scorer(service).predict(pairs), self.probabilities, ())
        columns = ["a", "b", *answer_columns(self.probabilities)]
        return [
            dict(zip(columns, pair + answer, strict=True))
            for pair, answer in zip(pairs, answers, strict=True)
        ]


class ScoreFileQuery(WithModel, Upload):
    """Score the file of pairs in the body. Each row keeps its columns.

    The header `Lkb-Rows` counts the file's rows, and `Lkb-Notes` lists what was skipped.
    """

    format: Literal[TableFormat, "xml"] = "json"  # type: ignore[assignment]
    probabilities: bool = False
    raw: Raw = False
    limit: Limit = None

    def file_response(self, service: Service, path: Path, progress: Progress) -> Response:
        from sts.batch.rows import Job
        from sts.service.files import scored_file

        job = Job(self.scorer(service), self.table_options(), self.probabilities, raw=self.raw)
        return scored_file(path, job, self.format, self.limit, progress)


class DedupeFileQuery(Upload):
    """Group the rows of the file in the body whose texts say the same.

    Each row gains `group`, `duplicate` and `score`. The headers are those of sts/score/file.
    """

    format: TableFormat = "json"  # type: ignore[assignment]
    model: Offered = None
    threshold: Annotated[float | None, Field(description="The least similarity, 1 to 5.")] = None
    unique: Annotated[bool, Field(description="Keep only the first row of each group.")] = False
    loose: Annotated[bool, Field(description="Let the model pass rewordings too.")] = False
    raw: Raw = False

    def file_response(self, service: Service, path: Path, progress: Progress) -> Response:
        from sts.search import duplicates
        from sts.service.files import deduplicated_file

        scorer = service.shared(Models).get(self.model or duplicates.DEFAULT_MODEL)
        criteria = duplicates.Criteria(scorer, self.threshold, self.loose)
        return deduplicated_file(
            path, self.table_options(), criteria, self.unique, self.format, self.raw, progress
        )


class PairsPreviewQuery(Upload):
    """Show how the file in the body would be read, and what is left to choose.

    The row has `sheets`, `sheet`, `header`, `columns`, the first `rows`, the `chosen` columns from
    1, `notes`, and `ask`: those of sheet, header and columns that must be given.
    """

    reads_it_all = False

    def preview(self, path: Path) -> "Preview":
        from sts.datasets.pair_files import preview_pairs

        return preview_pairs(path, self.table_options())

    def file_response(self, service: Service, path: Path, progress: Progress) -> Response:
        from sts.service.files import shortened

        return rows_response([shortened(self.preview(path), path)], self.format, self.row_type)


class TextsPreviewQuery(PairsPreviewQuery):
    """As sts/score/file/preview, for a file of single texts."""

    def preview(self, path: Path) -> "Preview":
        from lkb.io.tables.read import preview_table
        from sts.search.rows import TEXT

        return preview_table(path, [TEXT], self.table_options())


class ExplainQuery(WithModel):
    """Show the words that were matched, the relations behind them, and what moved the score."""

    a: Text
    b: Text

    def answer(self, service: Service) -> list[Explained]:
        # The command's JSON, which has the fields of Explained.
        return [self.scorer(service).explain(self.a, self.b).as_dict()]  # type: ignore[list-item]


class CheckQuery(Query):
    """Say whether a source supports a claim, contradicts it or does not state it, and where."""

    claim: Text
    source: Document
    model: Annotated[Name, Field(description="One that tells contradictions.")] = DEFAULT_MODEL

    def checks(self, service: Service, claims: Sequence[str]) -> list[Check]:
        from sts.models.checking import check_all

        scorer = service.shared(Models).get(self.model)
        if not getattr(scorer, "tells_contradictions", False):
            raise InputError(f"the model {self.model!r} cannot tell a contradiction")
        return check_all(claims, self.source, scorer)

    def answer(self, service: Service) -> list[Check]:
        return self.checks(service, [self.claim])

    def batch_response(self, service: Service, items: Sequence[str]) -> Response:
        return batch_response([check] for check in self.checks(service, items))


class EmbedQuery(Query):
    """Give a text a unit vector, for search and clustering. /v1/embeddings does so too."""

    text: Document

    def answer(self, service: Service) -> list[Embedded]:
        return next(_embedded([self.text]))

    def batch_response(self, service: Service, items: Sequence[str]) -> Response:
        return batch_response(_embedded(items))


def _embedded(texts: Sequence[str]) -> Iterator[list[Embedded]]:
    from sts.batch.embedding import embedded

    return ([Embedded(*row)] for row in embedded(texts))


class SubstituteQuery(Query):
    """Rewrite two sentences so that synonyms, and words with their hypernyms, become one.

    The row has `a`, `b` and `replacements`. The default graph is redun2.
    """

    a: Text
    b: Text
    graph: Annotated[tuple[Graph, ...], Field(max_length=32, fail_fast=True), ONE_OR_MORE] = ()
    hypernyms: bool = True

    def answer(self, service: Service) -> list[Row]:
        from sts.models.overlap.substitution import DEFAULT_GRAPH, substitute

        graph = self.graph or DEFAULT_GRAPH
        return [substitute(self.a, self.b, service.kb, graph, hypernyms=self.hypernyms).as_dict()]


class AugmentQuery(WithModel):
    """Reword a text in ways that keep its meaning. Each row has `text` and `rewording`."""

    text: Text
    limit: Annotated[int, Field(ge=0, le=100, description="The most rewordings.")] = 5
    variety: Variety = None

    def answer(self, service: Service) -> list[Row]:
        from sts.augmentation import augment

        model = self.scorer(service)
        found = augment(self.text, self.limit, variety=self.variety, kb=service.kb, model=model)
        return [{"text": self.text, "rewording": new} for new in found]


class WithIndex(Query):
    query: Text
    index: Offered = None
    rerank: Annotated[Name | None, Field(description="A model's name, or none.")] = None

    def find(self, index: "Index", queries: Sequence[str]) -> Iterable[Sequence["Hit | None"]]:
        raise NotImplementedError

    def rows(self, service: Service, queries: Sequence[str]) -> Iterator[list[Row]]:
        from sts.search.files import listed
        from sts.search.index import DEFAULT_RERANKER

        index, models = service.shared(Indexes).get(self.index), service.shared(Models)
        model = None if self.rerank == "none" else models.get(self.rerank or DEFAULT_RERANKER)
        for hits in self.find(index.reranked_by(model), queries):
            found = listed(index, hits)
            yield [dict(zip(found.columns, row, strict=True)) for row in found.rows]

    def answer(self, service: Service) -> list[Row]:
        return next(self.rows(service, [self.query]))

    def batch_response(self, service: Service, items: Sequence[str]) -> Response:
        return batch_response(self.rows(service, items))


class SearchQuery(WithIndex):
    """List the indexed entries that are closest to a query, with their other columns."""

    limit: Few = 5
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.0

    def find(self, index: "Index", queries: Sequence[str]) -> Iterable[Sequence["Hit | None"]]:
        return index.searches(queries, self.limit, self.threshold)


class AnswerQuery(WithIndex):
    """Give the indexed entry that answers a query, as one row, or no row if none does."""

    threshold: Annotated[float | None, Field(ge=0, le=1, description="Default: the index's.")] = (
        None
    )

    def find(self, index: "Index", queries: Sequence[str]) -> Iterable[Sequence["Hit | None"]]:
        return zip(index.answer_many(queries, self.threshold))


QUERIES: dict[str, type[Query]] = {
    "sts/score": ScoreQuery,
    "sts/score/file": ScoreFileQuery,
    "sts/score/file/preview": PairsPreviewQuery,
    "sts/dedupe/file": DedupeFileQuery,
    "sts/dedupe/file/preview": TextsPreviewQuery,
    "sts/explain": ExplainQuery,
    "sts/check": CheckQuery,
    "sts/embed": EmbedQuery,
    "sts/substitute": SubstituteQuery,
    "sts/augment": AugmentQuery,
    "sts/search": SearchQuery,
    "sts/answer": AnswerQuery,
}

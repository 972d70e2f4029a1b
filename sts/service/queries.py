"""The queries of the `sts` command, with its option names and its rows.

The models' libraries are imported on first use, so that the server starts at once.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from fastapi import Response
from pydantic import Field

from lkb.service.limits import ONE_OR_MORE, Few, Graph, Limit, Name, Text, Variety
from lkb.service.query import Measure, Progress, Query, Upload
from lkb.service.service import Service
from sts.results import Factor, WordLink
from sts.service.registry import Indexes, Models

if TYPE_CHECKING:
    from sts.models.scorer import Scorer

Row = dict[str, Any]
Offered = Annotated[Name | None, Field(description="One that /api/service lists.")]
FileFormat = Literal["json", "jsonl", "csv", "tsv", "xlsx", "parquet", "xml"]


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

    format: FileFormat = "json"  # type: ignore[assignment]
    probabilities: bool = False
    raw: Annotated[bool, Field(description="Plain CSV, with formulas as they are.")] = False
    limit: Limit = None

    def file_response(self, service: Service, path: Path, progress: Progress) -> Response:
        from sts.batch.rows import Job
        from sts.service.files import scored_file

        job = Job(self.scorer(service), self.table_options(), self.probabilities, raw=self.raw)
        return scored_file(path, job, self.format, self.limit, progress)


class ExplainQuery(WithModel):
    """Show the words that were matched, the relations behind them, and what moved the score."""

    a: Text
    b: Text

    def answer(self, service: Service) -> list[Explained]:
        # The command's JSON, which has the fields of Explained.
        return [self.scorer(service).explain(self.a, self.b).as_dict()]  # type: ignore[list-item]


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


class SearchQuery(Query):
    """List the indexed texts that are closest to a query, with their other columns."""

    query: Text
    index: Offered = None
    limit: Few = 5
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.0
    rerank: Annotated[Name | None, Field(description="A model's name, or none.")] = None

    def answer(self, service: Service) -> list[Row]:
        from sts.search.files import search_one
        from sts.search.index import DEFAULT_RERANKER

        index, models = service.shared(Indexes).get(self.index), service.shared(Models)
        model = None if self.rerank == "none" else models.get(self.rerank or DEFAULT_RERANKER)
        found = search_one(index.reranked_by(model), self.query, self.limit, self.threshold)
        return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


QUERIES: dict[str, type[Query]] = {
    "sts/score": ScoreQuery,
    "sts/score/file": ScoreFileQuery,
    "sts/explain": ExplainQuery,
    "sts/substitute": SubstituteQuery,
    "sts/augment": AugmentQuery,
    "sts/search": SearchQuery,
}

"""The queries of the `sts` command, with its option names and its rows.

Only an engine runs them, so workers never import NumPy or a model.
"""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from lkb import KnowledgeBase
from lkb.service.limits import Few, Graph, Limit, Name, Text
from lkb.service.replies import Reply
from lkb.service.uploads import Columns, Ending, Header, Option, table_options, uploaded
from sts.results import Factor, WordLink
from sts.service.shelves import Indexes, Models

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


class SentenceQueries:
    def __init__(self, kb: KnowledgeBase, models: Models, indexes: Indexes) -> None:
        self.kb, self.models, self.indexes = kb, models, indexes

    def score(
        self, pairs: list[tuple[Text, Text]], model: Offered = None, probabilities: bool = False
    ) -> list[Row]:
        """Score two sentences from 1 to 5, and say whether A implies B.

        Each row has `a`, `b`, `score` and `entailment`.
        """
        from sts.batch.rows import answer_cells, answer_columns

        answers = answer_cells(self.models.get(model).predict(pairs), probabilities, ())
        columns = ["a", "b", *answer_columns(probabilities)]
        return [
            dict(zip(columns, pair + answer, strict=True))
            for pair, answer in zip(pairs, answers, strict=True)
        ]

    def score_file(
        self,
        file: bytes,
        model: Offered = None,
        format: FileFormat = "json",
        probabilities: bool = False,
        keep_going: bool = False,
        limit: Limit = None,
        ending: Ending = None,
        columns: Columns = None,
        header: Header = None,
        delimiter: Option = None,
        encoding: Option = None,
        sheet: Option = None,
    ) -> Reply:
        """Score the file of pairs in the body. Each row keeps its columns.

        The header `Lkb-Rows` counts the file's rows, and `Lkb-Notes` lists what was skipped.
        """
        from sts.batch.rows import Job
        from sts.service.files import scored_file

        table = table_options(columns, header, delimiter, encoding, sheet)
        job = Job(self.models.get(model), table, probabilities, keep_going)
        with uploaded(file, ending) as path:
            return scored_file(path, job, format, limit)

    def explain(self, a: Text, b: Text, model: Offered = None) -> list[Explained]:
        """Show the words that were matched, the relations behind them, and what moved the score."""
        return [Explained(**self.models.get(model).explain(a, b).as_dict())]

    def substitute(
        self,
        a: Text,
        b: Text,
        graph: Annotated[tuple[Graph, ...], Field(max_length=32, fail_fast=True)] = (),
        hypernyms: bool = True,
    ) -> list[Row]:
        """Rewrite two sentences so that synonyms, and words with their hypernyms, become one.

        The row has `a`, `b` and `replacements`. The default graph is redun2.
        """
        from sts.models.overlap.substitution import DEFAULT_GRAPH, substitute

        return [substitute(a, b, self.kb, graph or DEFAULT_GRAPH, hypernyms=hypernyms).as_dict()]

    def search(
        self,
        query: Text,
        index: Offered = None,
        limit: Few = 5,
        threshold: Annotated[float, Field(ge=0, le=1)] = 0.0,
        rerank: Annotated[Name | None, Field(description="A model's name, or none.")] = None,
    ) -> list[Row]:
        """List the indexed texts that are closest to a query, with their other columns."""
        from sts.search.files import search_one
        from sts.search.index import DEFAULT_RERANKER

        opened = self.indexes.get(index)
        model = None if rerank == "none" else self.models.get(rerank or DEFAULT_RERANKER)
        found = search_one(opened.reranked_by(model), query, limit, threshold)
        return [dict(zip(found.columns, row, strict=True)) for row in found.rows]

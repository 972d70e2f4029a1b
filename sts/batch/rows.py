"""Scoring a file row by row. Each row keeps its cells, and gains a score and a label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from typing import Any, NamedTuple, TextIO

from lkb.errors import warn
from lkb.extras import import_extra
from lkb.io.files import replacing_file
from lkb.io.tables.read import Table, TableOptions, distinct_names
from lkb.io.tables.roles import cell_text, named_positions
from lkb.io.tables.save import named_format, open_text_output, save_table
from lkb.paths import StrPath
from sts.batch.cores import on_cores
from sts.batch.engine import Engine, in_order
from sts.datasets.assin import write_assin
from sts.datasets.checks import Pair, checked_pair
from sts.datasets.pair_files import ID, checked_rows, open_pairs
from sts.models.scorer import Scorer
from sts.progress import progress_bar
from sts.results import LABELS, Predictions

DECIMALS = 6
_BATCH_CHARACTERS = 2_000_000


class Job(NamedTuple):
    scorer: Scorer
    table: TableOptions = TableOptions()
    probabilities: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    say: Callable[[str], None] = warn
    show_progress: bool = False
    raw: bool = False
    """Save text as it is, though a spreadsheet would run it as a formula."""

    def engine(self, total: int | None = None) -> AbstractContextManager[Engine]:
        if self.scheduler is None:
            return on_cores(self.scorer, self.jobs, total)
        import_extra("distributed", "dask")
        from sts.batch.cluster import on_cluster

        return on_cluster(self.scorer, self.scheduler, self.say)


class Batch(NamedTuple):
    table: Table
    cells: list[list[Any]]
    skipped: list[int]
    """The rows that have no pair."""
    last: bool


def answer_columns(probabilities: bool) -> dict[str, str]:
    """Return the names and Arrow types of the columns that scoring adds."""
    columns = {"score": "double", "entailment": "string"}
    if probabilities:
        columns |= {f"p_{label}": "double" for label in LABELS}
        columns |= {"relation": "string", "p_contradiction": "double"}
    return columns


def kept_names(names: Iterable[str], added: Iterable[str]) -> list[str]:
    """Rename a column of the user's that has an answer's name: score becomes input_score."""
    taken = set(added)
    return distinct_names(f"input_{name}" if name in taken else name for name in names)


def answer_cells(found: Predictions, probabilities: bool, skipped: Sequence[int]) -> list[Any]:
    """Return each row's answers, with None for the rows at `skipped`."""
    columns: list[Any] = [found.scores.round(DECIMALS).tolist(), found.labels()]
    if probabilities:
        unknown = [None] * len(found.scores)
        chances, denied = found.probabilities, found.contradictions
        columns += (
            [unknown] * len(LABELS) if chances is None else chances.round(DECIMALS).T.tolist()
        )
        columns += [
            found.relations(),
            unknown if denied is None else denied.round(DECIMALS).tolist(),
        ]
    answers, blank, gaps = zip(*columns, strict=True), (None,) * len(columns), set(skipped)
    return [blank if n in gaps else next(answers) for n in range(len(found.scores) + len(gaps))]


def read_batches(table: Table, job: Job) -> Iterator[tuple[Batch, list[Pair]]]:
    """Yield the table's rows in batches. There is always one, perhaps empty, marked as the last."""
    limit, batch_size = job.scorer.max_characters, job.scorer.batch_size
    for note in table.notes:
        job.say(note)
    batch, size, said = Batch(table, [], [], False), 0, len(table.notes)
    pairs: list[Pair] = []
    for row, pair in checked_rows(table, limit):
        if pair:
            pairs.append(pair)
        else:
            batch.skipped.append(len(batch.cells))
        size += sum(map(len, row.values))
        batch.cells.append(row.cells)
        if len(batch.cells) == batch_size or size > _BATCH_CHARACTERS:
            yield batch, pairs
            batch, pairs, size = Batch(table, [], [], False), [], 0
    for note in table.notes[said:]:
        job.say(note)
    yield batch._replace(last=True), pairs


class ScoredTable:
    """A table's rows with their answers, streamed. Read or save it once."""

    def __init__(
        self,
        results: Iterator[tuple[Batch, Predictions]],
        job: Job,
        advance: Callable[[float], None] = lambda _rows: None,
    ) -> None:
        # Taking the first batch now means that a small bad file prints nothing but its error.
        first = next(results)
        self.table = table = first[0].table
        added = answer_columns(job.probabilities)
        kept = kept_names(table.columns, added)
        self.columns, self._raw = [*kept, *added], job.raw
        self._types = added | dict(zip(kept, table.arrow_types.values(), strict=False))
        self.rows = chain.from_iterable(self._batches(chain([first], results), job, advance))

    @staticmethod
    def _batches(
        results: Iterator[tuple[Batch, Predictions]], job: Job, advance: Callable[[float], None]
    ) -> Iterator[list[list[Any]]]:
        for batch, found in results:
            answers = answer_cells(found, job.probabilities, batch.skipped)
            yield [[*cells, *answer] for cells, answer in zip(batch.cells, answers, strict=True)]
            advance(len(batch.cells))
            if batch.last:
                return

    def write_xml(self, stream: TextIO) -> None:
        """Write ASSIN's XML. Pairs with no `id` column are numbered from 1."""
        a, b, score = self.table.positions["a"], self.table.positions["b"], len(self.table.columns)
        at = named_positions(self.table.columns, [ID]).get("id")
        pairs = (
            (
                number if at is None else cell_text(row[at]),
                cell_text(row[a]),
                cell_text(row[b]),
                row[score],
                row[score + 1],
            )
            for number, row in enumerate(self.rows, 1)
        )
        write_assin(pairs, stream)

    def save(self, path: StrPath, output_format: str | None = None) -> None:
        if (output_format or named_format(path)) != "xml":
            save_table(
                self.rows,
                self.columns,
                path,
                output_format,
                self._types,
                like=self.table,
                raw=self._raw,
            )
            return
        with replacing_file(path) as draft, open_text_output(draft, path) as stream:
            self.write_xml(stream)


def score_one(a: str, b: str, job: Job) -> ScoredTable:
    found = job.scorer.predict_checked([checked_pair(a, b, job.scorer.max_characters)])
    table = Table("", ["a", "b"], {"a": 0, "b": 1}, iter(()))
    return ScoredTable(iter([(Batch(table, [[a, b]], [], True), found)]), job)


@contextmanager
def score_file(path: StrPath, job: Job) -> Iterator[ScoredTable]:
    with (
        open_pairs(path, job.table) as table,
        job.engine(table.row_count) as engine,
        progress_bar("Scoring", table.row_count, job.show_progress) as advance,
    ):
        yield ScoredTable(in_order(read_batches(table, job), engine), job, advance)

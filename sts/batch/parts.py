"""Scoring many files into a folder, so that a run that was stopped goes on where it left off."""

import glob
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.io.files import check_replaceable_folder
from lkb.io.tables.save import FILE_FORMATS, named_format
from sts.batch.bundle import fingerprint
from sts.batch.engine import in_order
from sts.batch.rows import Batch, Job, ScoredTable, read_batches
from sts.datasets.checks import Pair
from sts.datasets.pair_files import open_pairs
from sts.progress import progress_bar

# Arrow, pandas and Dask pass over hidden files when they read a folder.
LOG = ".sts-finished.jsonl"


class Part(NamedTuple):
    source: Path
    target: Path
    stamp: list[Any]
    """All that its output depends on."""


def _is_pattern(pairs: str) -> bool:
    return not Path(pairs).exists() and any(sign in pairs for sign in "*?[")


def writes_a_folder(pairs: str, out: str | None) -> bool:
    """Whether `pairs` names several files, or `out` a folder."""
    if _is_pattern(pairs) or Path(pairs).is_dir():
        return True
    return (
        out is not None
        and Path(pairs).is_file()
        and (Path(out).is_dir() or out.endswith(("/", os.sep)))
    )


def _sources(pairs: str) -> list[Path]:
    if _is_pattern(pairs):
        found = glob.glob(os.path.expanduser(pairs), recursive=True)  # noqa: PTH111, PTH207
        paths = [Path(name) for name in found]
    elif Path(pairs).is_dir():
        paths = [path for path in Path(pairs).iterdir() if not path.name.startswith((".", "_"))]
    else:
        paths = [Path(pairs)]
    if not (files := sorted(path.absolute() for path in paths if path.is_file())):
        raise InputError(f"no file matches {pairs}")
    return files


def _target(name: Path, output_format: str | None) -> Path:
    if output_format in (None, named_format(name)) and named_format(name) in (*FILE_FORMATS, "xml"):
        return name
    bare = name.with_name(name.name.removesuffix(".gz"))
    return bare.with_suffix("." + (output_format or "csv"))


def _plan(pairs: str, folder: Path, job: Job, output_format: str | None) -> list[Part]:
    sources = _sources(pairs)
    root = os.path.commonpath([source.parent for source in sources])
    settings = [version("lkb-pt"), fingerprint(job.scorer), repr(job.table)]
    settings += map(str, (job.probabilities, job.raw))
    parts: dict[Path, Part] = {}
    for source in sources:
        target = folder / _target(source.relative_to(root), output_format)
        if source.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{source} is inside --out; choose another folder for the output")
        if target in parts:
            raise InputError(f"{parts[target].source} and {source} would both become {target}")
        parts[target] = Part(source, target, [*settings, str(source), *_state(source)])
    return list(parts.values())


def _state(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _read_log(log: Path) -> dict[str, Any]:
    finished = {}
    for line in log.read_bytes().splitlines():
        with suppress(ValueError, TypeError):  # A kill may have cut a line short.
            name, record = json.loads(line)
            finished[name] = record
    return finished


def _batches(parts: Sequence[Part], job: Job) -> Iterator[tuple[Batch, list[Pair]]]:
    """Run on from one file into the next, so that small files keep every worker busy too."""
    for part in parts:
        with open_pairs(part.source, job.table) as table:
            yield from read_batches(table, job)


def score_parts(pairs: str, out: str, job: Job, output_format: str | None = None) -> None:
    """Write one scored file for each file that `pairs` matches, in its format unless told."""
    folder = Path(out)
    parts = _plan(pairs, folder, job, output_format)
    check_replaceable_folder(folder, LOG)
    folder.mkdir(parents=True, exist_ok=True)
    (log := folder / LOG).touch()
    finished = _read_log(log)

    def entry(part: Part) -> tuple[str, list[Any]]:
        written = _state(part.target) if part.target.exists() else []
        return part.target.relative_to(folder).as_posix(), part.stamp + written

    waiting = [part for part in parts if entry(part) not in finished.items()]
    if waiting:
        with (
            job.engine() as engine,
            progress_bar("Scoring files", len(waiting), job.show_progress) as advance,
        ):
            results = in_order(_batches(waiting, job), engine)
            for part in waiting:
                ScoredTable(results, job).save(part.target)
                with log.open("a", encoding="utf-8") as stream:
                    stream.write("\n" + json.dumps(entry(part)))
                advance(1)
    skipped = len(parts) - len(waiting)
    job.say(f"Scored {len(waiting)} of {len(parts)} files into {out}; {skipped} already finished.")

"""`lkb serve` on loopback, under load from wrk, beside an empty FastAPI route.

The two-minute mixed load is its own command: `python -m benchmarks.service DATA_DIR`.
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import click
import httpx
import numpy as np
import wordfreq
from fastapi import FastAPI

import lkb
import sts
from benchmarks.harness import Context, Result, timed
from benchmarks.serving import Server, get, load, post, serving

REQUESTS = 20_000
TARGET = 0.5
_SECONDS_BETWEEN_EDITS = 0.2
EMPTY_SERVER = (
    "uvicorn benchmarks.service:empty_app --factory --no-access-log --log-level warning "
    "--no-proxy-headers --no-server-header"
)


def empty_app() -> FastAPI:
    app = FastAPI()

    @app.get("/health")
    async def empty() -> None:
        return None

    return app


def running_text(count: int) -> list[str]:
    """Draw words as text has them, inflected or unknown, without the 100 most common."""
    shares = list(wordfreq.get_frequency_dict("pt").items())[100:]
    return random.Random(0).choices([w for w, _ in shares], [s for _, s in shares], k=count)


def sentence_pairs(data: Path) -> list[tuple[str, str]]:
    return list(sts.read_labelled(data / "assin" / "assin-ptpt-train.xml").pairs)


def _look_ups(context: Context, server: Server) -> Iterator[Result]:
    file, words = context.scratch / "requests", lkb.open(context.database).words()
    text, seen = running_text(2 * REQUESTS), set()
    work = {
        "look-ups, common words, each once": words[:REQUESTS],
        "look-ups, rare words, each once": random.Random(0).sample(words[REQUESTS:], REQUESTS),
        "look-ups, running text": text[:REQUESTS],
        "look-ups, more running text": text[REQUESTS:],
    }
    with serving(*EMPTY_SERVER.split()) as empty:
        for name, asked in work.items():
            peer = load(empty, ["GET\t/health\t"] * REQUESTS, file)
            requests = [get("related", word=word, relation="synonym", limit=5) for word in asked]
            ours = load(server, requests, file)
            if ours["failed"] or peer["failed"] or ours["requests"] < REQUESTS:
                raise RuntimeError(f"requests failed: {ours}, {peer}")
            new = len(set(asked) - seen) / REQUESTS
            seen.update(asked)
            note = f"{new:.0%} never asked before; {peer['cpu'] / ours['cpu']:.2f}x by CPU time"
            beside = ("empty FastAPI route", peer["seconds"], TARGET)
            yield Result(name, "http", REQUESTS, ours["seconds"], None, *beside, note)


def _singles_and_batches(context: Context, http: httpx.Client) -> Iterator[Result]:
    def ask(name: str, **options: Any) -> None:
        http.post(f"/api/{name}", json=options).raise_for_status()

    words, sentences = running_text(20_000), sentence_pairs(context.data)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    for name, items in {"distance": pairs, "path": pairs, "sts/score": sentences}.items():
        ask(name, a=items[0][0], b=items[0][1])
        seconds = sum(timed(lambda a=a, b=b, n=name: ask(n, a=a, b=b)) for a, b in items[-100:])
        yield Result(f"{name}, one a request", "http", 100, seconds)
    for size in (1000, 10_000):
        yield Result(
            "distance, a batch",
            "http",
            size,
            timed(lambda n=size: ask("distance", pairs=pairs[:n])),
        )
    for size in (50, 500):
        batch = sentences[size : 2 * size]
        yield Result(
            "sts/score, a batch", "http", size, timed(lambda b=batch: ask("sts/score", pairs=b))
        )

    def look_up(word: str) -> float:
        return timed(lambda: ask("related", word=word, relation="synonym", limit=5))

    idle = statistics.median(map(look_up, words[:300]))
    with ThreadPoolExecutor(1) as pool:
        long_batch, waits = pool.submit(ask, "related", words=words[:10_000], limit=5), []
        while not long_batch.done():
            waits.append(look_up(random.choice(words)))
        long_batch.result()
    note = f"median; the slowest of {len(waits):,} took {max(waits) * 1000:.0f} ms"
    beside = {"peer": "with no batch", "peer_seconds": idle, "note": note}
    yield Result("a look-up during a long batch", "http", 1, statistics.median(waits), **beside)


def run(context: Context) -> Iterator[Result]:
    with (
        serving("lkb", "serve", "--db", context.database) as server,
        httpx.Client(base_url=server.url, timeout=120) as http,
    ):
        server.wait_until_idle()
        yield from _look_ups(context, server)
        yield from _singles_and_batches(context, http)


def mixed_requests(data: Path, count: int, seed: int) -> list[tuple[str, str]]:
    """Return requests, each after the name of its kind."""
    chance, sentences = random.Random(seed), sentence_pairs(data)
    text = running_text(50_000)
    word = partial(chance.choice, text)

    def two(pair: Iterable[str]) -> dict[str, str]:
        return dict(zip("ab", pair, strict=True))

    kinds = {
        "synonyms": (600, lambda: get("related", word=word(), relation="synonym", limit=5)),
        "related": (100, lambda: get("related", word=word(), graph="redun2")),
        "lemmas": (60, lambda: get("lemmas", word=word())),
        "senses": (40, lambda: get("senses", word=word())),
        "completions": (40, lambda: get("completions", word=word()[:3])),
        "between": (40, lambda: get("between", a=word(), b=word())),
        "distance": (40, lambda: get("distance", a=word(), b=word())),
        "path": (20, lambda: get("path", a=word(), b=word())),
        "similarity": (20, lambda: get("similarity", a=word(), b=word())),
        "sts/score": (20, lambda: get("sts/score", **two(chance.choice(sentences)))),
        "sts/explain": (10, lambda: get("sts/explain", **two(chance.choice(sentences)))),
        "forms": (10, lambda: get("forms", word=word())),
        "analyse": (10, lambda: get("analyse", text=chance.choice(sentences)[0])),
        "convert": (5, lambda: get("convert", text=chance.choice(sentences)[0], to="pt-BR")),
        "sts/embed": (10, lambda: get("sts/embed", text=chance.choice(sentences)[0])),
        "200 related": (5, lambda: post("related", words=chance.sample(text, 200), limit=5)),
        "20 sts/score": (5, lambda: post("sts/score", pairs=chance.sample(sentences, 20))),
    }
    names = chance.choices(list(kinds), [share for share, _ in kinds.values()], k=count)
    return [(name, kinds[name][1]()) for name in names]


def _waits(server: Server, requests: list[str], loading: Future) -> list[float]:
    """Time requests of one kind, a few a second, for as long as the load lasts."""
    waits = []
    with httpx.Client(base_url=server.url, timeout=60) as http:
        for request in cycle(requests):
            method, address, body = request.split("\t")
            reply = http.request(method, address, content=body).raise_for_status()
            waits.append(reply.elapsed.total_seconds() * 1000)
            if wait([loading], timeout=0.25).done:
                break
    return waits


def _percentiles(times: list[float], weights: list[float] | None = None) -> str:
    found = np.percentile(times, [50, 90, 99], method="inverted_cdf", weights=weights)
    return "median {:.0f} ms, 90% {:.0f} ms, 99% {:.0f} ms".format(*found)


def _changes(database: Path, sources: Path, other: str | None, rebuilds: int) -> Iterator[str]:
    """Change the network at each step, and say how."""
    first = shutil.copy(database, database.with_name("first.db"))
    if other is None:
        # Leaving a source out changes the content, which shows when the server has the new file.
        other = str(database.with_name("other.db"))
        build = [sys.executable, "-m", "lkb", "build", "--offline", "--without", "wiktionary"]
        build += ["--db", str(database), "--sources-dir", str(sources)]
        subprocess.run(build, capture_output=True, check=True)
        shutil.copy(database, other)
        yield "rebuilt"
        first, other, rebuilds = other, first, rebuilds - 1
    for built in islice(cycle([other, first]), rebuilds):
        Path(shutil.copy(built, database.with_name("next.db"))).replace(database)
        yield "rebuilt"


def _edit(database: Path, count: int) -> None:
    kb = lkb.open(database)
    for number in range(count):
        kb.add(f"produto {number}", "synonym", "carro")
        time.sleep(_SECONDS_BETWEEN_EDITS)


@click.command(help="Run a mixed load from 64 clients, and change the network under it.")
@click.argument("data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--db", type=click.Path(exists=True), help="A built full network, to copy.")
@click.option("--other-db", type=click.Path(exists=True), help="Swap it in, and do not build.")
@click.option("--rebuilds", type=click.IntRange(1), default=1, help="All but one are swaps.")
@click.option("--edits", type=click.IntRange(0), default=0, help="Made in a row, after those.")
@click.option("--seconds", type=click.IntRange(10, 3600), default=300, show_default=True)
@click.option("--workers", type=click.IntRange(1, 16), default=1, show_default=True)
def main(
    data_dir: Path,
    db: str | None,
    other_db: str | None,
    rebuilds: int,
    edits: int,
    seconds: int,
    workers: int,
) -> None:
    requests, probes = [line for _, line in mixed_requests(data_dir, 50_000, 0)], defaultdict(list)
    for kind, line in mixed_requests(data_dir, 50_000, 1):
        probes[kind].append(line)
    with tempfile.TemporaryDirectory() as folder:
        database, sources = Path(folder, "lkb.db"), data_dir / "sources"
        if db:
            shutil.copy(db, database)
        else:
            lkb.build(database, sources_dir=sources, offline=True)
        pause, contents = seconds / (2 + rebuilds + bool(edits)), set()

        def change() -> None:
            time.sleep(pause)
            for said in _changes(database, sources, other_db, rebuilds):
                click.echo(said)
                time.sleep(pause)
            if edits:
                _edit(database, edits)
                click.echo(f"made {edits} edits")

        with (
            serving("lkb", "serve", "--db", database, "--workers", workers) as server,
            ThreadPoolExecutor(2 + len(probes)) as pool,
        ):
            server.wait_until_idle()
            loading = pool.submit(load, server, requests, Path(folder, "requests"), seconds)
            start, changing = time.monotonic(), pool.submit(change)
            waits = {kind: pool.submit(_waits, server, probes[kind], loading) for kind in probes}
            while not wait([loading], timeout=5).done:
                content = httpx.get(f"{server.url}/health", timeout=60).json()["content_id"]
                contents.add(content)
                elapsed = time.monotonic() - start
                click.echo(f"{elapsed:4.0f} s  {server.megabytes():5.0f} MB  database {content}")
            outcome = loading.result()
            timings = {kind: waiting.result() for kind, waiting in waits.items()}
            changing.result()
    for kind, times in sorted(timings.items(), key=lambda item: statistics.median(item[1])):
        click.echo(f"{kind:>14}: {_percentiles(times)}")
    # wrk's own percentiles add made-up samples for each slow answer, so they are left aside.
    shares = [len(probes[kind]) / len(times) for kind, times in timings.items() for _ in times]
    click.echo(f"{'the whole mix':>14}: {_percentiles(list(chain(*timings.values())), shares)}")
    click.echo(
        f"{outcome['requests']:,} requests, {outcome['failed']} failed, "
        f"{outcome['late']} took over a minute"
    )
    if outcome["failed"] or outcome["late"]:
        raise click.ClickException("some requests failed or were late")
    if len(contents) != 2:
        raise click.ClickException("the new database was not seen; was the build done in time?")


if __name__ == "__main__":
    main()
